"""Runs every folder of ../shared/inputs, and checks the right result that its README gives."""

import csv
import io
import json
import re
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from harness import SHARED, Row, build, folder, verdict


class Study:
    """A copy of one folder, in which commands run."""

    def __init__(self, program: Path, path: Path) -> None:
        self.program, self.path = program, path

    def command(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        ended = subprocess.run([self.program, *words], cwd=self.path, capture_output=True, text=True, timeout=120)
        expect(ended.returncode == status, f"{' '.join(words)} ended with {ended.returncode}: {ended.stderr}")
        return ended

    def plan(self) -> str:
        return self.command("plan", "sweep.toml").stdout

    def run(self, sweep: str = "sweep") -> str:
        """Gives what it says beside the results."""
        return self.command("run", f"{sweep}.toml").stderr

    def refusal(self, sweep: str = "sweep") -> str:
        return self.command("plan", f"{sweep}.toml", status=1).stderr

    def results(self, *flags: str, sweep: str = "sweep") -> list[Row]:
        return list(csv.DictReader(io.StringIO(self.command("results", sweep, "--format", "csv", *flags).stdout)))

    def tokens(self) -> int:
        with closing(sqlite3.connect(self.path / "semsweep.db")) as store:
            (output,) = store.execute("SELECT output FROM jobs WHERE stage = 'vocabulary'").fetchone()
        return int(json.loads(output)["vocabulary"]["tokens"])

    def change(self, old: str, new: str) -> None:
        sweep = self.path / "sweep.toml"
        sweep.write_text(sweep.read_text().replace(old, new))


class WrongResult(Exception):
    pass


def expect(is_right: bool, otherwise: object) -> None:
    if not is_right:
        raise WrongResult(otherwise)


def has(text: str, *parts: str) -> None:
    for part in parts:
        expect(part in text, f"{part!r} is not in: {text}")


def corpus(study: Study, tokens: int, begins: str, *sizes: str) -> str:
    has(study.plan(), f"begins: {begins}\n")
    said = study.run()
    expect(study.tokens() == tokens, f"{study.tokens()} tokens")
    for size in sizes:
        has(study.command("status", "sweep").stdout, size)
    return said


def covers_all(study: Study, sweep: str = "sweep") -> Row:
    (row,) = study.results(sweep=sweep)
    expect((row["covered"], row["items"]) == ("4", "4"), row)
    return row


def vectors(study: Study, sweep: str = "sweep") -> str:
    said = study.run(sweep)
    row = covers_all(study, sweep)
    expect(abs(float(row["score"]) - 1) < 1e-9, row)
    return said


def ratings(study: Study, *expected: float) -> None:
    study.run()
    found = [float(row["rating"]) for row in study.results("--items")]
    expect(found == list(expected), found)


def chinese(study: Study) -> None:
    has(study.run(), "warning", 'tokenizer = "whitespace"')
    study.change("[datasets]", 'tokenizer = "whitespace"\n[datasets]')
    study.run()
    covers_all(study)


def marked(study: Study) -> None:
    study.run()
    covers_all(study)


def raters(study: Study) -> None:
    has(study.plan(), "cat/N | dog/N", "tagged by PoS")
    ratings(study, 4.5, 3.5, 0.5)


def headerless(study: Study) -> None:
    message = study.refusal()
    has(message, "KS14")
    (offer,) = re.findall(r"columns = \[.*?\]", message)
    study.change('"d.txt"', f'"d.txt", {offer}')
    ratings(study, 5.5, 1)


def other_vectors(study: Study) -> None:
    has(study.refusal(), "fastText", ".vec")
    has(study.refusal("model"), "pickle", "save_word2vec_format")
    has(study.refusal("npy"), ".npy", "text file")
    has(study.refusal("lfs"), "Git LFS", "git lfs pull")
    # Each of these archives holds one file of vectors.
    vectors(study, "zip")
    vectors(study, "tar")


CHECKS: dict[str, Callable[[Study], object]] = {
    "tagged-text": lambda study: corpus(study, 10, "the/X cat/N sees/V a/X dog/N"),
    "space-columns": lambda study: corpus(study, 10, "the/X cat/N sees/V a/X dog/N", "2 sentences"),
    "wikiextractor-doc": lambda study: corpus(study, 17, "cat", "2 documents"),
    "leipzig": lambda study: corpus(study, 21, "the cat sees a dog", "4 sentences"),
    "chinese-segmented": chinese,
    "jsonl-surrogate": lambda study: has(corpus(study, 10, "the cat sees a dog"), "warning", "surrogate"),
    "bom-in-form": marked,
    "colons": lambda study: ratings(study, 3.5, 3, 0.5),
    "raters": raters,
    "headerless-ks14": headerless,
    "text-vectors-cut-word": lambda study: has(vectors(study), "warning", "UTF-8"),
    "blank-word-row": vectors,
    "glove-header": vectors,
    "binary-space-word": vectors,
    "other-vector-files": other_vectors,
}


def check(program: Path, source: Path) -> bool:
    with folder() as scratch:
        try:
            expect(source.name in CHECKS, "this folder has no check")
            copy = scratch / source.name
            copy.mkdir()
            for file in source.iterdir():
                shutil.copyfile(file, copy / file.name)
            CHECKS[source.name](Study(program, copy))
        except WrongResult as wrong:
            return verdict(f"{source.name}: {wrong}", False)
    return verdict(source.name, True)


def main() -> bool:
    program, inputs = build().resolve(), SHARED / "inputs"
    names = {path.name for path in inputs.iterdir() if path.is_dir()} | set(CHECKS)
    return all([check(program, inputs / name) for name in sorted(names)])


if __name__ == "__main__":
    sys.exit(not main())
