"""`python -m semsweep` is the program, for when its folder is not on the PATH."""

import os
import sys

from ._command import program

os.execv(program(), ["semsweep", *sys.argv[1:]])
