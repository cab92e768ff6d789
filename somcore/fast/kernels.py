"""What Numba compiles. Importing this takes a while, so `compiled.load` decides when.

Each function does the operations of its NumPy twin in the same order, and so gives the same bits.
"""

import numba
import numpy as np
from numba import float64, intp

from somcore.checks import Floats, Indices
from somcore.fast.loop import MEASURES
from somcore.fast.pulls import BY_RANK, Lookup
from somcore.methods.winner_only import SHARE_RATE

_SQUARED, _EUCLIDEAN, _MANHATTAN, _CHEBYSHEV, _COSINE, _DOT = range(len(MEASURES))
_CACHE_LINE = 8  # floats
_ALL_BUT_SIGN = 2**63 - 1
_BLOCK = 64  # rows that are searched together

_LINE, _TABLE, _PART = float64[::1], float64[:, ::1], float64[:, :]
_GIVEN = numba.types.Array(float64, 2, "A", readonly=True)
_LOOKUP = numba.types.NamedUniTuple(intp[::1], 3, Lookup)
_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy"}


@numba.njit(**_OPTIONS)
def _aligned(lines: int, width: int) -> Floats:
    """Zeros whose lines each start a cache line, so that no load or store spans two."""
    room = np.zeros(lines * width + _CACHE_LINE)
    first = -np.intp(room.ctypes.data // 8) % _CACHE_LINE
    return room[first : first + lines * width].reshape(lines, width)


@numba.njit(
    (_TABLE, _TABLE, _LINE, intp, _PART, _PART, _LOOKUP, _LOOKUP, intp, float64, _LINE), **_OPTIONS
)
def loop(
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
    """`numpy_loop`. A move also sums the next input's distances, so it reads the weights once."""
    features, real_units = start.shape
    units = real_units + -real_units % _CACHE_LINE  # spare units fill the last cache line
    w = _aligned(features, units)
    for f in range(features):  # Numba copies a slice far more slowly
        for unit in range(real_units):
            w[f, unit] = start[f, unit]
    height, width = len(rows.places), len(columns.places)
    # A missing cell takes the second line of each: it has no pull, and its sums go unread.
    pulls, totals, squares = _aligned(2, units), _aligned(2, units), _aligned(2, units)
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


@numba.njit((_GIVEN, _GIVEN), **_OPTIONS)
def nearest_two(w: Floats, rows: Floats) -> tuple[Indices, Floats]:
    """Each row's two nearest columns of `w` by `metrics.euclidean`, and their distances."""
    (features, units), count = w.shape, len(rows)
    best, distances = np.zeros((2, count), np.intp), np.full((2, count), np.inf)
    x, totals = _aligned(features, _BLOCK), _aligned(1, _BLOCK)[0]
    # The innermost loops run over a block's rows, which the compiler takes several at a time.
    for first in range(0, count, _BLOCK):
        size = min(_BLOCK, count - first)
        for row in range(size):
            for f in range(features):
                x[f, row] = rows[first + row, f]
        winner, runner_up = best[0, first:], best[1, first:]
        nearest, second = distances[0, first:], distances[1, first:]
        for unit in range(units):
            totals[:] = 0
            for f in range(0, features - 3, 4):  # four a pass, to store the sums less often
                a, b, c, d = w[f, unit], w[f + 1, unit], w[f + 2, unit], w[f + 3, unit]
                for row in range(size):
                    total = totals[row] + (x[f, row] - a) ** 2 + (x[f + 1, row] - b) ** 2
                    totals[row] = total + (x[f + 2, row] - c) ** 2 + (x[f + 3, row] - d) ** 2
            for f in range(features - features % 4, features):
                a = w[f, unit]
                for row in range(size):
                    totals[row] += (x[f, row] - a) ** 2
            for row in range(size):
                distance, least, next_least = np.sqrt(totals[row]), nearest[row], second[row]
                is_first, is_second = distance < least, distance < next_least
                old_winner, old_runner_up = winner[row], runner_up[row]
                runner_up[row] = old_winner if is_first else unit if is_second else old_runner_up
                second[row] = least if is_first else distance if is_second else next_least
                winner[row] = unit if is_first else old_winner
                nearest[row] = distance if is_first else least
    return best, distances


@numba.njit((_GIVEN, intp[:], intp[:], _LINE, float64[:, :, ::1], _TABLE), **_OPTIONS)
def regroup(
    rows: Floats, before: Indices, winners: Indices, rounders: Floats, sums: Floats, counts: Floats
) -> int:
    """`Groups._regroup`, for rows without gaps. Returns how many levels of `sums` it used."""
    rest, part, levels = np.empty(rows.shape[1]), np.empty(rows.shape[1]), 0
    for row in range(len(rows)):
        old, new = before[row], winners[row]
        if old == new:
            continue
        if old >= 0:
            counts[old, 0] -= 1
        counts[new, 0] += 1
        for f in range(len(rest)):
            rest[f] = rows[row, f]
        for level, rounder in enumerate(rounders):
            is_left = False
            for f in range(len(rest)):
                part[f] = (rest[f] + rounder) - rounder
                rest[f] -= part[f]
                sums[level, new, f] += part[f]
                is_left |= rest[f] != 0
            if old >= 0:
                for f in range(len(rest)):
                    sums[level, old, f] -= part[f]
            if not is_left:
                levels = max(levels, level + 1)
                break
    return levels
