"""Google's analogies on a file of 50,000 words and 300 dimensions, beside gensim's `evaluate_word_analogies`.

The vectors are an SVD of the shared corpus's counts. Both sides' times are those of whole processes, loading included.
"""

import json
import sys

from gensim.models import KeyedVectors
from harness import SHARED, build, folder, measure, median, output, rows, verdict

QUESTIONS = SHARED / "datasets/tasks/questions-words.txt"
GENSIM = """
import sys
from gensim.models import KeyedVectors
_, sections = KeyedVectors.load_word2vec_format(sys.argv[1], binary=True).evaluate_word_analogies(sys.argv[2])
print(len(sections[-1]["correct"]), len(sections[-1]["incorrect"]))
"""


def main() -> bool:
    semsweep = build()
    # gensim leaves out the items that have an unknown word.
    dataset = f"datasets.google = {{ file = {json.dumps(str(QUESTIONS))}, missing = 'skip' }}\n"
    corpus = f"corpora.wiki.files = {json.dumps(str(SHARED / 'corpus/wiki-*.conllu.zst'))}\n"
    with folder() as study:
        grid = "unit = 'form'\npos = false\nwindow = 2\ndimensionality = 5000\ndiscr = 'ppmi'\nfreq = '1'\nsvd = 300"
        (study / "make.toml").write_text(f"{corpus}{dataset}[[grid]]\n{grid}\n")
        output(semsweep, "run", "make.toml", cwd=study)
        output(semsweep, "export", "make", "", "-o", "all.bin", cwd=study)
        first = KeyedVectors.load_word2vec_format(study / "all.bin", binary=True, limit=50_000)
        first.save_word2vec_format(study / "vectors.bin", binary=True)
        (study / "file.toml").write_text(f"{dataset}[[grid]]\nmodel = 'vectors'\nvectors = 'vectors.bin'\n")
        peer = measure(sys.executable, "-c", GENSIM, study / "vectors.bin", QUESTIONS, to=study / "peer.txt")
        own = median([measure(semsweep, "run", "file.toml", "--db", f"{run}.db", cwd=study) for run in range(3)])
        right, wrong = map(int, (study / "peer.txt").read_text().split())
        (row,) = rows(semsweep, "results", "file", "--db", "0.db", cwd=study)
    found = round(float(row["score"]) * int(row["covered"])), int(row["covered"])
    print(f"gensim: {right} of {right + wrong} in {peer}\nsemsweep: {found[0]} of {found[1]} in {own}")
    ratio = peer.seconds / own.seconds
    return verdict(
        f"{ratio:.1f} times as fast; at least 20, with the same score", ratio >= 20 and found == (right, right + wrong)
    )


if __name__ == "__main__":
    sys.exit(not main())
