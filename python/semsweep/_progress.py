"""A progress bar, in a terminal or a notebook."""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

# Jobs differ too much in length for their pace to give the time left, so the command's own words stand there.
LAYOUT = "{percentage:3.0f}%|{bar:20}| {elapsed} {desc}"


class Progress:
    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def show(self, step: str, done: int, total: int, doing: str) -> None:
        if self._bar is None:
            with warnings.catch_warnings():
                # Without ipywidgets, a notebook gets the bar as text, which needs no warning.
                warnings.simplefilter("ignore")
                from tqdm.auto import tqdm

            is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
            self._bar = tqdm(total=total, bar_format=LAYOUT, leave=False, miniters=0, disable=not is_watched)
        self._bar.total = total
        self._bar.set_description_str(doing or step, refresh=False)
        self._bar.update(done - self._bar.n)

    def note(self, message: str) -> None:
        """Shows at once why nothing may be moving, as a warning is raised only when the command ends."""
        if self._bar is not None:
            self._bar.set_description_str(message.partition("\n")[0])

    def write(self, message: str) -> None:
        self._close()
        print(message, file=sys.stderr)
