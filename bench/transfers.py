"""One large file beside many small ones, and the share of the bytes that pass through a coordinator with a bucket."""

import re
import sys
import urllib.request
from contextlib import ExitStack
from pathlib import Path

from harness import (
    SHARED,
    Cost,
    bucket,
    build,
    compare,
    folder,
    free_port,
    measure,
    median,
    output,
    service,
    shared_sweep,
    verdict,
)
from texts import WIKI

ROUNDS = 5


def one_file(semsweep: Path, study: Path) -> bool:
    """The same text and the same compression in ten files and in one, which has a single frame or ten."""
    for place, path in enumerate(WIKI):
        output("sh", "-c", 'zstd -dc "$0" | zstd -q -o "$1"', path, study / f"ten-{place}.zst")
    output("sh", "-c", "cat ten-*.zst > frames.zst && zstd -dc frames.zst | zstd -q -o stream.zst", cwd=study)
    files = {"ten files": "ten-*.zst", "one stream": "stream.zst", "ten frames": "frames.zst"}
    costs, scores = {name: list[Cost]() for name in files}, set[str]()
    for _ in range(ROUNDS):
        for name, pattern in files.items():
            with folder() as store:
                men = SHARED / "datasets/MEN_dataset_lemma_form_full"
                (store / "s.toml").write_text(f"corpora.c.files = '{study / pattern}'\ndatasets.men = '{men}'")
                costs[name].append(measure(semsweep, "run", "s.toml", "--threads", 2, cwd=store))
                scores.add(output(semsweep, "results", "s", "--format", "csv", cwd=store))
    assert len(scores) == 1, "the scores must be the same"
    ten, *others = (median(costs[name]) for name in files)
    ratios = {name: (cost, cost.seconds / ten.seconds) for name, cost in zip(list(files)[1:], others, strict=True)}
    print(f"ten files: {ten}")
    return all(
        [
            verdict(f"{name}: {cost}, {ratio:.2f} times; at most 1.15", ratio <= 1.15)
            for name, (cost, ratio) in ratios.items()
        ]
    )


def through_coordinator(semsweep: Path, study: Path) -> bool:
    address, metrics = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    (study / "thesis.toml").write_text(shared_sweep("thesis"))
    with bucket() as keys, ExitStack() as services:
        head = ("coordinator", "--listen", address, "--metrics", metrics, "--artifacts", "s3://test/lab")
        services.enter_context(service(semsweep, *head, cwd=study, env=keys))
        for cache in "a", "b":
            worker = ("worker", "--coordinator", address, "--threads", 1, "--cache", cache)
            services.enter_context(service(semsweep, *worker, cwd=study, env={"NO_PROXY": "*"}))
        output(semsweep, "submit", "thesis.toml", "--wait", "--coordinator", address, cwd=study, env={"NO_PROXY": "*"})
        text = (
            urllib.request.build_opener(urllib.request.ProxyHandler({}))
            .open(f"http://{metrics}/metrics")
            .read()
            .decode()
        )
    measure(semsweep, "results", "thesis", "--format", "csv", cwd=study, to=study / "got.csv")
    print(compare(SHARED / "expected/thesis.csv.gz", study / "got.csv"))
    moved = {way: int(size) for way, size in re.findall(r"^\w+artifact_(\w+)_bytes\w* (\d+)", text, re.MULTILINE)}
    # What is read from the bucket is not counted, so the true share is lower still.
    share = (moved["sent"] + moved["received"]) / sum(moved.values())
    return verdict(f"{moved}: {share:.2%} through the coordinator; under 1%", share < 0.01)


def main() -> bool:
    semsweep = build()
    with folder() as study:
        return all([one_file(semsweep, study), through_coordinator(semsweep, study)])


if __name__ == "__main__":
    sys.exit(not main())
