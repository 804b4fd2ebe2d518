"""The tests run on an installed wheel, as `scripts/check-install pip` leaves one."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
import semsweep

PROGRAM = Path(sys.executable).with_name("semsweep")


def command(*words):
    return subprocess.run([PROGRAM, *words], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A sweep as a dict, with its files in the current folder. Words with near numbers occur together."""
    monkeypatch.chdir(tmp_path)
    chance = random.Random(1)
    topics = (chance.randrange(40) for _ in range(3000))
    lines = (" ".join(f"w{topic + chance.randrange(6)}" for _ in range(8)) for topic in topics)
    Path("text.txt").write_text("\n".join(lines))
    for name in "near", "far":
        pairs = sorted({tuple(sorted(chance.sample(range(40), 2))) for _ in range(60)})
        Path(f"{name}.txt").write_text("".join(f"w{a} w{b} {40 + a - b + chance.random():.2f}\n" for a, b in pairs))
    return {
        "name": "s",
        "corpora": {"c": {"files": Path("text.txt")}},
        "datasets": {"near": "near.txt", "far": "far.txt"},
        "grid": [
            {"window": range(1, 4), "dimensionality": (20, 40), "cds": ["global", 0.75], "svd": [None, 5], "neg": 0.5},
            {"model": "sgns", "dimensionality": 8, "seed": [1, 2]},
        ],
    }


@pytest.fixture
def sweep(study):
    return semsweep.open("semsweep.db").run(study)
