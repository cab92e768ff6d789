"""`training.numpy_loop` compiled with Numba, where the extra `fast` is installed.

Both loops do the same operations in the same order, so they agree to the last bit and a run is
the same run on any installation. Set SOMCORE_NUMBA=0 to stay with NumPy.
"""

import logging
import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

import numpy as np

from somcore.checks import Floats

#: Shorter trainings do not wait for Numba to start.
WORTH_LOADING = 2000

loop: Callable[[Floats, Floats, Floats, Floats], int] | None = None


@cache
def load() -> None:
    """Make `loop` ready, if Numba is there. Training may go on in other threads meanwhile."""
    global loop
    if os.environ.get("SOMCORE_NUMBA") != "0" and find_spec("numba"):
        signature = "intp(f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1])"
        try:
            import numba

            loop = numba.njit(signature, cache=True, nogil=True)(_fused_loop)
        except Exception as error:  # a mismatched NumPy, a missing library, a read-only cache
            logging.getLogger(__name__).warning("Training goes on without Numba: %s", error)


def _fused_loop(w: Floats, inputs: Floats, by_row: Floats, by_column: Floats) -> int:
    """Each update also sums the next input's distances, so a step reads the weights once."""
    features, units = w.shape
    rows, columns = (by_row.shape[1] + 1) // 2, (by_column.shape[1] + 1) // 2
    distances, pull = np.zeros(units), np.empty(units)
    for feature in range(features):
        for unit in range(units):
            gap = inputs[0, feature] - w[feature, unit]
            distances[unit] += gap * gap
    ranks = distances.view(np.int64)  # in the same order, and a minimum of integers vectorizes
    winner = 0
    for t in range(len(inputs)):
        winner, nearest = 0, ranks[0]
        for unit in range(units):
            nearest = min(nearest, ranks[unit])
        while ranks[winner] != nearest:
            winner += 1
        down = by_row[t, rows - 1 - winner // columns :]
        across = by_column[t, columns - 1 - winner % columns :]
        for row in range(rows):
            line, factor = pull[row * columns :], down[row]
            for column in range(columns):
                line[column] = factor * across[column]
        distances[:] = 0
        for feature in range(features):
            x, x_next = inputs[t, feature], inputs[min(t + 1, len(inputs) - 1), feature]
            plane = w[feature]
            for unit in range(units):
                moved = plane[unit] + (x - plane[unit]) * pull[unit]
                plane[unit] = moved
                distances[unit] += (x_next - moved) * (x_next - moved)
    return winner
