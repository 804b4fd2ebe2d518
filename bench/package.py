"""From a wheel to the quickstart's first scores, and a million scores into a DataFrame beside pandas's read_csv.

bench/run package WHEEL
"""

import sys
import time
from pathlib import Path

from harness import folder, measure, output, shared_sweep, verdict

ROUNDS = 5
TIMING = f"""
import statistics, time, pandas, semsweep
sweep, times = semsweep.open().sweep("thesis"), ([], [])
for _ in range({ROUNDS}):
    for read, own in zip((sweep.results, lambda: pandas.read_csv("scores.csv")), times):
        start = time.perf_counter()
        assert len(read()) > 1_000_000
        own.append(time.perf_counter() - start)
print(*map(statistics.median, times))
"""


def main(wheel: Path) -> bool:
    with folder() as study:
        python, semsweep, start = study / "venv/bin/python", study / "venv/bin/semsweep", time.perf_counter()
        output(sys.executable, "-m", "venv", study / "venv")
        without_rust = {"PATH": "/usr/bin:/bin", "PIP_NO_CACHE_DIR": "1"}
        output(python, "-m", "pip", "install", wheel, env=without_rust)
        output(semsweep, "example", cwd=study, env=without_rust)
        print(output(semsweep, "run", "quickstart/quickstart.toml", "--db", "first.db", cwd=study, env=without_rust))
        seconds = time.perf_counter() - start
        is_quick = verdict(f"{seconds:.0f} s from the wheel to the first scores; under 120", seconds < 120)

        sizes = list(range(20_000, 37_000, 1_000))
        (study / "s.toml").write_text(shared_sweep("thesis").replace("wiki-*", "wiki-00") + f"max_tokens = {sizes}\n")
        output(semsweep, "run", "s.toml", cwd=study)
        measure(semsweep, "results", "thesis", "--format", "csv", cwd=study, to=study / "scores.csv")
        own, peer = map(float, output(python, "-c", TIMING, cwd=study).split())
    figures = f"a million scores in {own:.2f} s, pandas {peer:.2f} s: {own / peer:.2f} times as long; at most 2"
    return verdict(figures, own <= 2 * peer) and is_quick


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]).resolve()))
