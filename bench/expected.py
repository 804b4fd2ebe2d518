"""Holds the release build against the expected results in ../shared. Needs only the standard library."""

import csv
import gzip
import json
import re
from contextlib import ExitStack
from pathlib import Path

from harness import SHARED, UNIVERSAL, build, compare, folder, free_port, output, postgres, rows, service

TARGETS = {
    "simlex": "simlex",
    "ks14": "ks14",
    "lexical": "simlex+men",
    "universal": UNIVERSAL,
    "independent": "(simlex+men)+(ks14:add+gs11:add+relevance:add+ks14:mult+gs11:mult+relevance:mult)",
}
# One expected score is the reference's own rounding noise. `bench/run convolution` derives the right one from it.
NOISE, CORRECTED = "\ngs12,spearman,-0.053768,", "\ngs12,spearman,-0.0533779,"

GS11_COLUMNS = "columns = ['participant', 'verb', 'subject', 'object', 'landmark', 'input', 'hilo']"
ITEMS = {
    ("SimLex-999.txt", ""): 999,
    ("SimLex-999.txt", "where = { POS = 'V' }"): 222,
    ("MEN_dataset_lemma_form_full", ""): 3000,
    ("MEN_dataset_natural_form_full", ""): 3000,
    ("wordsim353.csv", ""): 353,
    ("SimVerb-3500.txt", ""): 3500,
    ("emnlp2013_turk.txt", ""): 108,
    ("GS2011data.txt", ""): 199,
    ("GS2012data.txt", ""): 194,
    ("ML2008.txt", ""): 120,
    ("mitchell-lapata-2010.txt", "part = 'verbobjects'"): 108,
    ("hj.csv", ""): 398,
    ("MSimLex999_Russian.txt", ""): 999,
    ("relevance-from-ks14.csv", ""): 644,
    ("wild/gensim-simlex999.txt", ""): 999,
    ("wild/leviant-MSimLex999_English.txt", ""): 999,
    ("wild/wordsim353-set1.csv", ""): 153,
    ("wild/rw.txt", ""): 2034,
    ("wild/faruqui-EN-SimVerb-3500.txt", ""): 3500,
    ("wild/simcross-SimVerb-3500-spaced-header.txt", ""): 3500,
    ("wild/vecto-men.csv", ""): 3000,
    ("wild/vecto-wordsim353-sim.csv", ""): 203,
    ("wild/corus-ru_simlex965_tagged-SAMPLE.tsv", ""): 6,
    ("wild/txt2space-ml_10.csv", "part = 'compoundnouns'"): 108,
    ("wild/ML2008-meyer.txt", ""): 120,
    ("wild/GS2011data-noheader.txt", GS11_COLUMNS): 199,
}


def check_datasets(semsweep: Path, study: Path) -> None:
    (study / "words.txt").write_text("some words\n")
    for (name, setting), expected in ITEMS.items():
        dataset = f"file = {json.dumps(str(SHARED / 'datasets' / name))}\n{setting}"
        (study / "one.toml").write_text(f"corpora.c.files = 'words.txt'\n[datasets.d]\n{dataset}\n")
        plan = output(semsweep, "plan", "one.toml", cwd=study)
        assert re.findall(r"dataset d: (\d+) items", plan) == [str(expected)], plan
    print(f"datasets: {len(ITEMS)} have their item counts")


def check_scores(semsweep: Path, study: Path, name: str, *store: str) -> None:
    expected = gzip.decompress((SHARED / f"expected/{name}.csv.gz").read_bytes()).decode()
    (study / "expected.csv").write_text(expected.replace(NOISE, CORRECTED) if name == "phrases" else expected)
    (study / "got.csv").write_text(output(semsweep, "results", name, "--format", "csv", *store, cwd=study))
    print(f"{name}: {compare(study / 'expected.csv', study / 'got.csv')}", flush=True)


def check_analysis(semsweep: Path, study: Path) -> None:
    output(semsweep, "import", SHARED / "expected/thesis.csv.gz", "--name", "imported", cwd=study)
    tables = sorted(SHARED.glob("expected/analysis/*.csv"))
    for path in tables:
        target, kind = path.stem.split("-")
        command = ["ablate"] if kind == "ablate" else ["select", "--method", kind]
        got = rows(semsweep, *command, "imported", "--on", TARGETS[target], cwd=study)
        expected = list(csv.DictReader(path.read_text().splitlines()))
        numbers = [column for column in expected[0] if column in ("score", "partial_r2", "full_r2")]
        keys = [column for column in expected[0] if column not in numbers]
        found = {tuple(row[key] for key in keys): row for row in got}
        assert len(got) == len(expected), path.name
        for row in expected:
            own = found[tuple(row[key] for key in keys)]
            assert all(abs(float(own[name]) - float(row[name])) <= 1e-5 for name in numbers), (path.name, row, own)
    assert len(tables) == 15
    print("analysis: all 15 tables agree")


def check_cluster(semsweep: Path) -> None:
    address = f"127.0.0.1:{free_port()}"
    with postgres() as url, folder() as study, ExitStack() as services:
        services.enter_context(service(semsweep, "coordinator", "--db", url, "--listen", address, cwd=study))
        for cache in "first", "second":
            worker = ("worker", "--coordinator", address, "--threads", "1", "--cache", cache)
            services.enter_context(service(semsweep, *worker, cwd=study))
        output(semsweep, "submit", SHARED / "sweeps/thesis.toml", "--coordinator", address, "--wait")
        print("on Postgres with two workers, ", end="")
        check_scores(semsweep, study, "thesis", "--coordinator", address)


def main() -> None:
    semsweep = build()
    with folder() as study:
        check_datasets(semsweep, study)
        for name in "small", "thesis", "phrases", "categorical":
            output(semsweep, "run", SHARED / f"sweeps/{name}.toml", cwd=study)
            check_scores(semsweep, study, name)
        check_analysis(semsweep, study)
    check_cluster(semsweep)


if __name__ == "__main__":
    main()
