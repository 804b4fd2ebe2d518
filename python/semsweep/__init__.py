"""Sweeps over models of word and phrase meaning.

    store = semsweep.open("semsweep.db")
    sweep = store.run("sweep.toml")
    sweep.results(where={"dataset": "men"})

Every call runs the `semsweep` program, so it gives what the command of the same name gives.
"""

from . import job
from ._command import Error, SweepWarning
from ._figure import Figure
from ._model import Model
from ._store import Store, example, open
from ._sweep import Sweep

__all__ = ["Error", "Figure", "Model", "Store", "Sweep", "SweepWarning", "example", "job", "open"]
