"""The rate of a program that does nothing, beside the same program under Ray Tune on the same cores."""

import os
import subprocess
import sys
import time

from harness import build, folder, measure, rows, verdict
from ray import init, shutdown, tune

COMMAND = ["sh", "-c", """echo '{"dev": 1}' > metrics.json"""]
# Ray Tune gets fewer, as it takes so long. Its rate leaves out the start of Ray itself.
OURS, THEIRS = 2000, 200
CORES = len(os.sched_getaffinity(0))


def our_rate() -> float:
    semsweep = build()
    with folder() as study:
        arguments = ", ".join(f'"""{word}"""' for word in COMMAND)
        program = f'programs.p = {{ command = [{arguments}], gives = "metrics" }}'
        grid = f'model = "program"\nprogram = "p"\nparams.x = {list(range(OURS))}'
        (study / "s.toml").write_text(f"{program}\n[[grid]]\n{grid}")
        cost = measure(semsweep, "run", "s.toml", "--threads", CORES, cwd=study)
        assert len(rows(semsweep, "results", "s", cwd=study)) == OURS
    return OURS / cost.seconds


def ray_rate(reuses_actors: bool, trials: int) -> float:
    def trial(_: dict[str, int]) -> dict[str, float]:
        subprocess.run(COMMAND, check=True)
        return {"dev": 1}

    with folder() as study:
        init(num_cpus=CORES, include_dashboard=False, log_to_driver=False, _node_ip_address="127.0.0.1")
        tuner = tune.Tuner(
            trial,
            param_space={"x": tune.grid_search(list(range(trials)))},
            tune_config=tune.TuneConfig(reuse_actors=reuses_actors),
            run_config=tune.RunConfig(storage_path=str(study), verbose=0),
        )
        start = time.perf_counter()
        results = tuner.fit()
        seconds = time.perf_counter() - start
        shutdown()
    assert len(results) == trials and not results.errors
    return trials / seconds


def main() -> bool:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ours, usual, reusing = our_rate(), ray_rate(False, THEIRS // 20), ray_rate(True, THEIRS)
    print(f"a second on {CORES} cores: semsweep {ours:.1f}, Ray Tune {usual:.2f}, and with reuse_actors {reusing:.1f}")
    ratio = ours / max(usual, reusing)
    return verdict(f"{ratio:.1f} times the rate of Ray Tune at its best; the target is 10", ratio >= 10)


if __name__ == "__main__":
    sys.exit(not main())
