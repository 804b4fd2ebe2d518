"""How fast each format is ingested, on the same tokens, uncompressed and on one thread."""

import sqlite3
import sys
from contextlib import closing

from harness import build, folder, measure, output, verdict
from texts import WIKI, write_sweep


def main() -> bool:
    semsweep, conllu = build(), output("zstd", "-dc", *WIKI[:2])
    sentences = [[line.split("\t") for line in part.split("\n") if "\t" in line] for part in conllu.split("\n\n")]
    ukwac = ("".join("\t".join(row[i] for i in (1, 2, 3, 0, 6, 7)) + "\n" for row in rows) for rows in sentences)
    texts = {
        "conllu": conllu,
        "vertical": "".join(f"<s>\n{lines}</s>\n" for lines in ukwac),
        "text": "".join(" ".join(row[1].replace(" ", "_") for row in rows) + "\n" for rows in sentences),
    }
    rates: dict[str, float] = {}
    with folder() as study:
        for number, (name, text) in enumerate([*texts.items()] * 5):
            (study / name).write_text(text)
            sweep = write_sweep(study / "s.toml", name, "dimensionality = 10")
            sweep.write_text(sweep.read_text().replace("format = 'text'", f"format = '{name}'\ncolumns = 'ukwac'"))
            measure(semsweep, "run", sweep, "--threads", 1, "--db", f"{number}.db", cwd=study)
            with closing(sqlite3.connect(study / f"{number}.db")) as store:
                (milliseconds,) = store.execute("SELECT milliseconds FROM jobs WHERE stage = 'ingest'").fetchone()
                (tokens,) = store.execute(
                    "SELECT output ->> '$.vocabulary.tokens' FROM jobs WHERE stage = 'vocabulary'"
                ).fetchone()
            assert tokens == sum(map(len, sentences))
            rates[name] = max(rates.get(name, 0), tokens / milliseconds / 1000)
    figures = ", ".join(f"{name} {rate:.1f}" for name, rate in rates.items())
    return verdict(f"million tokens a second: {figures}; none below conllu", min(rates.values()) == rates["conllu"])


if __name__ == "__main__":
    sys.exit(not main())
