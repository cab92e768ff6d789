"""When the functions of `kernels.py` take over from NumPy, where Numba is installed.

They agree with NumPy to the last bit, so a run is the same run on any installation. Set
SOMCORE_NUMBA=0 to stay with NumPy.
"""

import logging
import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

#: Shorter trainings do not wait for Numba to start.
WORTH_LOADING = 2000

kernels: ModuleType | None = None


def repays_loading(steps: int, weights: int) -> bool:
    """Whether one training alone saves the half second that Numba takes to start."""
    seconds_saved_per_step = 4e-6 + 1e-9 * weights
    return steps * seconds_saved_per_step > 0.5


@cache
def load() -> None:
    """Make `kernels` ready, if Numba is there. Training may go on in other threads meanwhile."""
    global kernels
    if os.environ.get("SOMCORE_NUMBA") != "0" and find_spec("numba"):
        try:
            kernels = import_module("somcore.fast.kernels")
        except Exception as error:  # a mismatched NumPy, a missing library, a read-only cache
            logging.getLogger(__name__).warning("Training goes on without Numba: %s", error)
