"""`loop.numpy_loop` compiled with Numba, where the extra `fast` is installed.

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
from somcore.fast.loop import MEASURES
from somcore.fast.pulls import BY_RANK, Lookup
from somcore.methods.winner_only import SHARE_RATE

#: Shorter trainings do not wait for Numba to start.
WORTH_LOADING = 2000

_SQUARED, _EUCLIDEAN, _MANHATTAN, _CHEBYSHEV, _COSINE, _DOT = range(len(MEASURES))
_LANES = 8  # floats in a cache line
_ALL_BUT_SIGN = 2**63 - 1

loop: Callable[..., tuple[Floats, int]] | None = None


def repays_loading(steps: int, weights: int) -> bool:
    """Whether one training alone saves the half second that Numba takes to start."""
    seconds_saved_per_step = 4e-6 + 1e-9 * weights
    return steps * seconds_saved_per_step > 0.5


@cache
def load() -> None:
    """Make `loop` ready, if Numba is there. Training may go on in other threads meanwhile."""
    global loop
    if os.environ.get("SOMCORE_NUMBA") != "0" and find_spec("numba"):
        try:
            import numba

            line, table, part = numba.float64[::1], numba.float64[:, ::1], numba.float64[:, :]
            lookup = numba.types.NamedUniTuple(numba.intp[::1], 3, Lookup)
            shown, pulls = (table, line, numba.intp), (part, part, lookup, lookup, numba.intp)
            signature = (table, *shown, *pulls, numba.float64, line)
            loop = numba.njit(signature, cache=True, nogil=True, error_model="numpy")(_fused_loop)
        except Exception as error:  # a mismatched NumPy, a missing library, a read-only cache
            logging.getLogger(__name__).warning("Training goes on without Numba: %s", error)


def _fused_loop(
    start: Floats,
    inputs: Floats,
    lengths: Floats,
    measure: int,
    by_row: Floats,
    by_column: Floats,
    rows: Lookup,
    columns: Lookup,
    reach: int,
    conscience: float,
    shares: Floats,
) -> tuple[Floats, int]:
    """Each update also sums the next input's distances, so a step reads the weights once."""
    features, real_units = start.shape
    units = real_units + -real_units % _LANES  # spare units fill the last cache line

    def aligned(lines: int) -> Floats:
        """Zeros whose lines each start a cache line, so that no load or store spans two."""
        room = np.zeros(lines * units + _LANES)
        first = -np.intp(room.ctypes.data // 8) % _LANES
        return room[first : first + lines * units].reshape(lines, units)

    w = aligned(features)
    w[:, :real_units] = start
    height, width = len(rows.places), len(columns.places)
    # A missing cell takes the second line of each: it has no pull, and its sums go unread.
    pulls, totals, squares = aligned(2), aligned(2), aligned(2)
    pull, distances, norms, across = pulls[0], totals[0], squares[0], np.empty(width)
    bits = distances.view(np.int64)  # in the same order, and a minimum of integers vectorizes
    entries, places = columns.entries.view(np.uintp), columns.places.view(np.uintp)
    winner = 0
    for t in range(len(inputs) + 1):  # the first round only measures, and the last only moves
        for f in range(features):
            x = inputs[t - 1, f] if t > 0 else np.nan
            x_next = inputs[t, f] if t < len(inputs) else np.nan
            x, now = (0.0, 1) if np.isnan(x) else (x, 0)
            later = 1 if np.isnan(x_next) else 0
            if measure in (_SQUARED, _EUCLIDEAN):
                for unit in range(units):
                    w[f, unit] = moved = w[f, unit] + (x - w[f, unit]) * pulls[now, unit]
                    totals[later, unit] += (x_next - moved) * (x_next - moved)
            elif measure == _MANHATTAN:
                for unit in range(units):
                    w[f, unit] = moved = w[f, unit] + (x - w[f, unit]) * pulls[now, unit]
                    totals[later, unit] += abs(x_next - moved)
            elif measure == _CHEBYSHEV:
                for unit in range(units):
                    w[f, unit] = moved = w[f, unit] + (x - w[f, unit]) * pulls[now, unit]
                    gap, widest = abs(x_next - moved), totals[later, unit]
                    totals[later, unit] = abs(gap if gap > widest else widest)  # vectorizes best
            else:
                for unit in range(units):
                    w[f, unit] = moved = w[f, unit] + (x - w[f, unit]) * pulls[now, unit]
                    totals[later, unit] -= x_next * moved
                    squares[later, unit] += moved * moved
        if t == len(inputs):
            break

        if measure == _EUCLIDEAN:
            for unit in range(units):
                distances[unit] = np.sqrt(distances[unit])
        elif measure == _COSINE:
            for unit in range(units):
                both = lengths[t] * np.sqrt(norms[unit])
                distances[unit] = min(max(1 + distances[unit] / (both if both > 0 else 1), 0), 2)
                norms[unit] = 0
        if conscience:
            for unit in range(real_units):
                distances[unit] += conscience * (shares[unit] - 1 / real_units)
        if conscience or measure == _DOT:  # the bits of negative floats count the wrong way
            for unit in range(units):
                bits[unit] = bits[unit] ^ _ALL_BUT_SIGN if bits[unit] < 0 else bits[unit]
        if reach == BY_RANK:
            for rank, unit in enumerate(np.argsort(bits[:real_units], kind="mergesort")):
                across[unit] = by_column[rank, t]
        winner, nearest = real_units, bits[0]
        for unit in range(real_units):
            nearest = min(nearest, bits[unit])
        for unit in range(units):  # with no early exit, this vectorizes too
            winner = min(winner, unit if bits[unit] == nearest else real_units)
            bits[unit] = 0  # for the next input's sums
        if conscience:
            for unit in range(real_units):
                shares[unit] += SHARE_RATE * ((unit == winner) - shares[unit])

        if reach != BY_RANK:
            origin = np.uintp(columns.origins[winner])
            for column in range(width):
                across[column] = by_column[entries[origin + places[column]], t]
        for row in range(height):
            factor = by_row[rows.entries[rows.origins[winner] + rows.places[row]], t]
            first = np.uintp(row * width)
            for column in range(width):
                pull[first + np.uintp(column)] = factor * across[column]
    return w[:, :real_units].copy(), winner
