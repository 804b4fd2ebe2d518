"""One model, with all its words."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ._command import Commands, Error, flags

if TYPE_CHECKING:
    import numpy as np
    from gensim.models import KeyedVectors
    from numpy.typing import NDArray
    from pandas import DataFrame


class Model:
    """`Sweep.model` gives one. Each call loads it anew, so for thousands of questions take its vectors.

    A word may have its tag, as in `bank-v` or `bank_VERB`.
    """

    def __init__(self, commands: Commands, options: list[str], sweep: str, name: str) -> None:
        self._commands, self._options, self._names = commands, options, (sweep, name)

    def __repr__(self) -> str:
        return f"<semsweep.Model {self._names[1]} of {self._names[0]}>"

    def _ask(self, verb: str, options: list[str], *words: str) -> DataFrame:
        return self._commands.frame(verb, self._options + options, *self._names, *words)

    def neighbours(self, phrase: str, *, top: int = 10, operator: str | None = None) -> DataFrame:
        """The words that are most similar to a word or a phrase."""
        return self._ask("neighbours", flags(top=top, operator=operator), phrase)

    def similarity(self, left: str, right: str, *, operator: str | None = None) -> float:
        """The value that a dataset with this pair is scored on."""
        return float(self._ask("similarity", flags(operator=operator), left, right)["similarity"].iloc[0])

    def analogy(self, a: str, a_star: str, b: str, *, top: int = 10) -> DataFrame:
        """The answers to "a is to a_star as b is to what?"."""
        return self._ask("analogy", flags(top=top), a, a_star, b)

    def vectors(self, words: Iterable[str]) -> NDArray[np.float32]:
        """A row for each word. One that the model lacks raises `Error`."""
        words = [words] if isinstance(words, str) else list(words)
        for word in words:
            if not word.strip() or "\n" in word or "\r" in word:
                raise Error(f"{word!r} is not a word")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "words.txt").write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
            return self._export(Path(folder), flags(words=Path(folder, "words.txt")))[1]

    def to_gensim(self, *, top: int | None = None, drop_tags: bool = True) -> KeyedVectors:
        """The words that have a vector, the most frequent first. It needs gensim.

        Without `top`, a count space gives as many as fit into 1 GiB. Of a word's tags, the most frequent gives its
        vector, unless `drop_tags` is false.
        """
        from gensim.models import KeyedVectors

        with tempfile.TemporaryDirectory() as folder:
            words, rows = self._export(Path(folder), flags(top=top, drop_tags=drop_tags, drop_zero=True))
        vectors = KeyedVectors(rows.shape[1])
        vectors.add_vectors(words, rows)
        return vectors

    def _export(self, folder: Path, options: list[str]) -> tuple[list[str], NDArray[np.float32]]:
        import numpy as np

        self._commands.run("export", self._options + options + flags(output=folder / "vectors.npy"), *self._names)
        return (folder / "vectors.rows.txt").read_bytes().decode().split("\n")[:-1], np.load(folder / "vectors.npy")
