"""The real memory of `run` against its --memory, on inputs whose needs do not show in their sizes."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

from harness import SHARED, build, folder, verdict

MOST = 1.25
SIMLEX = f"datasets.simlex = '{SHARED}/datasets/SimLex-999.txt'"


def distinct_tokens(study: Path) -> str:
    for name in "ab":
        with (study / f"{name}.txt").open("w") as file:
            for line in range(1_200_000):
                print(*(f"{name}{10 * line + place}" for place in range(10)), file=file)
    return f"corpora.c.files = ['a.txt', 'b.txt']\n{SIMLEX}"


def distinct_pairs(study: Path) -> str:
    chance, words = random.Random(1), [f"w{number}" for number in range(30_000)]
    with (study / "pairs.txt").open("w") as file:
        for _ in range(1_000_000):
            print(*chance.choices(words, k=16), file=file)
    return f"corpora.c.files = 'pairs.txt'\n{SIMLEX}\n[[grid]]\ncollocations = true\nwindow = 1\ndimensionality = 300"


def million_rows(study: Path) -> str:
    chance, words = random.Random(1), [f"w{number}" for number in range(3_000)]
    (study / "text.txt").write_text("".join(" ".join(chance.choices(words, k=10)) + "\n" for _ in range(50_000)))
    rows = (f"{chance.choice(words)},{chance.choice(words)},{chance.random():.3f}\n" for _ in range(999_999))
    (study / "rows.csv").write_text("word1,word2,score\n" + "".join(rows))
    return "corpora.c.files = 'text.txt'\ndatasets.rows = 'rows.csv'\n[[grid]]\nneg = [1, 2, 3, 4]"


def holds(semsweep: Path, study: Path, name: str, mebibytes: int) -> bool:
    """The sweep may end with the message that a job needs more, but not take it."""
    command = [str(semsweep), "run", f"{name}.toml", "--db", f"{name}-{mebibytes}.db", "--memory", f"{mebibytes}MiB"]
    with subprocess.Popen(command, cwd=study, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        assert run.stderr
        log = run.stderr.read()
        _, status, usage = os.wait4(run.pid, 0)
        run.returncode = os.waitstatus_to_exitcode(status)
    need = re.search(r"they need up to [^);]*", log)
    assert run.returncode == 0 or need, log
    ending = f"jobs were refused, as {need[0]}" if run.returncode and need else "finished"
    ratio = usage.ru_maxrss / 1024 / mebibytes
    return verdict(f"{name} under {mebibytes} MiB: {ratio:.2f} times that; {ending}", ratio <= MOST)


def main() -> bool:
    semsweep, verdicts = build(), []
    for make in distinct_tokens, distinct_pairs, million_rows:
        with folder() as study:
            (study / f"{make.__name__}.toml").write_text(make(study))
            verdicts += [holds(semsweep, study, make.__name__, mebibytes) for mebibytes in (400, 1024)]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
