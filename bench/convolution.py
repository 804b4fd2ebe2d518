"""Shows that one expected score of the phrases sweep is the reference's rounding noise.

The reference takes a correlation from plain sums: x·x − (Σx)²/D. Five convolved words are so nearly constant that
this cancels up to 14 of 16 digits. Centring each word first gives the same correlation on paper and cancels nothing.
This runs the reference with that one change, and lists the scores that move.
"""

import contextlib
import csv
import importlib
import io
import sys

from harness import SHARED, Row


def convolution_rows(centre: bool) -> list[Row]:
    reference = importlib.reload(importlib.import_module("sweep"))
    if centre:
        convolve = reference.convolve
        vars(reference)["convolve"] = lambda *words: convolve(*(w - w.mean(-1, keepdims=True) for w in words))
    with contextlib.redirect_stdout(io.StringIO()) as out:
        reference.main()
    rows = csv.DictReader(io.StringIO(out.getvalue()))
    return [row for row in rows if (row["operator"], row["similarity"]) == ("convolution", "correlation")]


if __name__ == "__main__":
    sys.path.append(str(SHARED / "reference"))
    sys.argv[1:] = [str(SHARED / "sweeps/phrases.toml")]
    for plain, centred in zip(convolution_rows(False), convolution_rows(True), strict=True):
        if abs(float(plain["score"]) - float(centred["score"])) > 1e-6:
            print(plain["dataset"], plain["discr"], plain["dimensionality"], plain["score"], "→", centred["score"])
