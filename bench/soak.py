"""Real sweeps on Postgres, with two coordinators and four workers, through seeded random faults.

Needs root, iproute2 and nftables. All of it runs in namespaces of its own, which end with it.
"""

import argparse
import contextlib
import json
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from harness import SHARED, build, folder, output, verdict
from soak_cluster import LEASE, Cluster, Heal

SECONDS_A_FAULT = 0.9
LONGEST = 3600
OPEN_SWEEPS = 3


def write_sweep(study: Path, name: str, chance: random.Random) -> None:
    """Sweeps overlap, and each adds counts and scores of its own."""
    files = {"simlex": "SimLex-999.txt", "ks14": "emnlp2013_turk.txt", "relevance": "relevance-from-ks14.csv"}
    grid = {
        "window": [5, chance.randint(1, 20)],
        "max_tokens": [False, chance.randint(500_000, 1_500_000)],
        "dimensionality": [500, 2000],
        "discr": ["spmi", "scpmi"],
        "neg": [1, round(chance.uniform(0.5, 3), 3)],
        "cds": ["global", 0.75],
        "similarity": ["cos", "correlation"],
        "operator": ["add", "kron"],
    }
    lines = [f"corpora.wiki.files = {json.dumps(str(SHARED / 'corpus/wiki-01.conllu.zst'))}"]
    lines += [f"datasets.{key} = {json.dumps(str(SHARED / 'datasets' / file))}" for key, file in files.items()]
    lines += ["[[grid]]", *(f"{key} = {json.dumps(values)}" for key, values in grid.items())]
    (study / f"{name}.toml").write_text("\n".join(lines))


def faults(cluster: Cluster, sweep: str) -> dict[str, tuple[str, int, Callable[[], Heal]]]:
    """Each kind, with what it hits, how often it is chosen, and how it begins."""
    node, server = cluster.chance.choice(cluster.nodes), cluster.chance.choice(cluster.coordinators)
    worker, on_node, on_server = node.worker, str(node.cache), str(server.log)
    return {
        "worker killed": (on_node, 6, lambda: cluster.kill(worker)),
        "worker terminated": (on_node, 4, lambda: cluster.terminate(worker)),
        "worker frozen": (on_node, 3, lambda: cluster.freeze(worker)),
        "packets dropped": (on_node, 3, lambda: cluster.cut_off(node)),
        "jobs crash": (on_node, 1, lambda: worker.replace(SEMSWEEP_DRILL="crash:")),
        "jobs fail or panic": (on_node, 1, lambda: worker.replace(SEMSWEEP_DRILL="error:count;panic:score simlex")),
        "other release": (on_node, 1, lambda: worker.replace(SEMSWEEP_DRILL_RELEASE="9.9.9 score")),
        "too little memory": (on_node, 1, lambda: worker.replace("--memory", "1MiB")),
        "cache damaged": ("cache", 2, lambda: cluster.damage(node.cache)),
        "coordinator killed": (on_server, 4, lambda: cluster.kill(server)),
        "reply lost": (on_server, 2, lambda: server.replace(SEMSWEEP_DRILL_DIE_BEFORE_REPLY="1")),
        "Postgres crashed": ("postgres", 1, cluster.crash_postgres),
        "disk full": ("disk", 1, cluster.fill_disk),
        "artifact damaged": ("artifact", 2, lambda: cluster.damage(cluster.artifacts)),
        "sweep cancelled": ("sweep", 1, lambda: cluster.hold("cancel", sweep)),
        "sweep paused": ("sweep", 1, lambda: cluster.hold("pause", sweep)),
    }


class Team:
    """Keeps some sweeps under way, and does what `status` asks of a user."""

    def __init__(self, cluster: Cluster, chance: random.Random) -> None:
        self.cluster, self.chance, self.names = cluster, chance, list[str]()

    def tend(self, least_open: int) -> list[str]:
        sweeps = json.loads(self.cluster.ask("status", "--format", "json"))
        states = dict.fromkeys(self.names, "unsent") | {sweep["sweep"]: sweep["state"] for sweep in sweeps}
        if sum(state != "done" for state in states.values()) < least_open:
            self.names.append(f"sweep-{len(self.names)}")
            write_sweep(self.cluster.study, self.names[-1], self.chance)
            states[self.names[-1]] = "unsent"
        for name, state in states.items():
            if state not in ("running", "done"):
                self.cluster.ask("submit", f"{name}.toml")
        return [name for name, state in states.items() if state != "done"]


def soak(semsweep: Path, study: Path, count: int, seed: int) -> bool:
    chance, start, done = random.Random(seed), time.monotonic(), Counter[str]()
    cluster = Cluster(semsweep, study, chance)
    team, healing = Team(cluster, random.Random(seed)), dict[str, tuple[float, Heal]]()
    unfinished = team.tend(OPEN_SWEEPS)
    while done.total() < count or healing or unfinished:
        assert time.monotonic() - start < LONGEST, cluster.ask("status")
        time.sleep(SECONDS_A_FAULT * chance.uniform(0.2, 1.8))
        for place in [place for place, (end, _) in healing.items() if end < time.monotonic()]:
            healing.pop(place)[1]()
        cluster.keep_alive()
        # A command fails while Postgres is down or the disk is full, and is tried again.
        with contextlib.suppress(RuntimeError):
            if "postgres" not in healing and "disk" not in healing:
                unfinished = team.tend(OPEN_SWEEPS if done.total() < count else 0)
            if done.total() < count and unfinished:
                kinds = faults(cluster, chance.choice(unfinished))
                kind = chance.choices(list(kinds), [weight for _, weight, _ in kinds.values()])[0]
                place, _, begin = kinds[kind]
                if place not in healing:
                    healing[place] = (time.monotonic() + LEASE * chance.choice([0.1, 0.2, 0.5, 1.5, 3]), begin())
                    done[kind] += 1
    print(f"{done.total()} faults in {time.monotonic() - start:.0f} s: {dict(done.most_common())}")
    print("jobs, attempts:", cluster.query("SELECT COUNT(*), SUM(attempt)::bigint FROM jobs")[0], flush=True)

    scores, wrong, whole = 0, 0, {"SEMSWEEP_DRILL_CHUNK_TOKENS": "4000000"}
    for name in team.names:
        output(semsweep, "run", f"{name}.toml", cwd=study, env=whole)
        expected = Counter(output(semsweep, "results", name, "--format", "csv", cwd=study).splitlines())
        got = Counter(cluster.ask("results", name, "--format", "csv").splitlines())
        scores, wrong = scores + expected.total() - 1, wrong + ((expected - got) + (got - expected)).total()
    cluster.postgres("stop")
    return verdict(f"{len(team.names)} sweeps, {scores} scores, {wrong} lost, repeated or changed", wrong == 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inside", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        os.environ["SEMSWEEP_DRILL_CHUNK_TOKENS"] = "200000"
        sys.exit(not soak(options.inside[0], options.inside[1], options.faults, options.seed))
    with folder() as study:
        apart = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
        inside = [sys.executable, *sys.argv, "--inside", str(build("drills")), str(study)]
        sys.exit(os.spawnvp(os.P_WAIT, "unshare", apart + inside))
