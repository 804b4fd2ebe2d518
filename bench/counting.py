"""Counting 50,000 words against each other, with a window of 5, from text, beside hyperhyper.

semsweep counts the rows that a dataset needs, so its dataset here holds the 50,000 words. Its time includes scoring
that dataset. Afterwards both matrices are compared.
"""

import json
import sys
from collections import Counter

from harness import build, folder, measure, median, verdict
from scipy.io import mmread
from scipy.sparse import load_npz
from texts import WIKI, write_text

WORDS = 50_000
HYPERHYPER = """
import json
import hyperhyper
from scipy.sparse import save_npz

def split(lines):
    return [line.split() for line in lines]

if __name__ == "__main__":
    corpus = hyperhyper.Corpus.from_file("text.txt", preproc_func=split, keep_n=50_000)
    bunch = hyperhyper.Bunch("bunch", corpus)
    counts = hyperhyper.count_pairs(bunch.corpus, window=5, dynamic_window=None, delete_oov=False, subsample=None)
    save_npz("peer.npz", counts, compressed=False)
    json.dump(corpus.vocab.token2id, open("peer.json", "w"))
"""
SWEEP = f"""corpora.text = {{ files = 'text.txt', format = 'text', tokenizer = 'whitespace' }}
datasets.words = 'words.tsv'
[[grid]]
dimensionality = {WORDS}
discr = 'none'
freq = 'n'
"""


def main() -> bool:
    semsweep = build()
    with folder() as study:
        frequencies = Counter(write_text(WIKI, study / "text.txt").read_text().split())
        words = ['"' + word.replace('"', '""') + '"' for word, _ in frequencies.most_common(WORDS)]
        pairs = "".join(f"{words[i]}\t{words[-1 - i]}\t{i}\n" for i in range(WORDS // 2))
        (study / "words.tsv").write_text("word1\tword2\tscore\n" + pairs)
        (study / "count.toml").write_text(SWEEP)
        (study / "peer.py").write_text(HYPERHYPER)
        peer = measure(sys.executable, "peer.py", cwd=study)
        own = median([measure(semsweep, "run", "count.toml", "--db", f"{number}.db", cwd=study) for number in range(3)])

        measure(semsweep, "export", "count", "", "-o", "own.mtx", "--db", "0.db", cwd=study)
        places, theirs = json.loads((study / "peer.json").read_text()), load_npz(study / "peer.npz").tocsr()
        # hyperhyper picks its words by the number of sentences that have them, so the two lists differ at the end.
        columns = (study / "own.columns.txt").read_text().split("\n")
        ours_at, theirs_at = zip(*((i, places[word]) for i, word in enumerate(columns) if word in places), strict=True)
        ours = mmread(study / "own.mtx").tocsr()[list(ours_at)][:, list(ours_at)]
        assert len(ours_at) > 0.9 * WORDS and (ours != theirs[list(theirs_at)][:, list(theirs_at)]).nnz == 0
        print(f"the same {ours.nnz} cells over the {len(ours_at)} words that both chose")
    print(f"hyperhyper: {peer}\nsemsweep run: {own}")
    return verdict(f"{peer.seconds / own.seconds:.1f} times as fast; at least 20", peer.seconds >= 20 * own.seconds)


if __name__ == "__main__":
    sys.exit(not main())
