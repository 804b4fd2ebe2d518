"""A plot."""

import os
import tempfile
from pathlib import Path

from ._command import Commands

# The picture has a print's resolution, which would fill the page.
SHOWN_PIXELS = 480


class Figure:
    """It shows in a notebook. `Sweep.plot` gives one."""

    def __init__(self, commands: Commands, options: list[str], sweep: str) -> None:
        self._commands, self._options, self._sweep = commands, options, sweep
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "figure.png"))
            self._png = Path(folder, "figure.png").read_bytes()

    def __repr__(self) -> str:
        return f"<semsweep.Figure of {self._sweep}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self._png, {"width": SHOWN_PIXELS}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.pdf`, `.svg` or `.png` file. A `.csv` file gets the figure's numbers."""
        self._commands.run("plot", [*self._options, f"--output={os.path.expanduser(path)}"], self._sweep)
