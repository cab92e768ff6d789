"""What Numba compiles. Importing this takes a while, so `compiled.load` decides when.

Each function does the operations of its NumPy twin in the same order, and so gives the same bits.
"""

import numba
import numpy as np
from numba import float64, intp

from somcore.checks import Floats, Indices
from somcore.fast.lanes import LANES, each, least, load, sqrt, store, where_less
from somcore.fast.loop import MEASURES
from somcore.fast.pulls import BY_RANK, Lookup
from somcore.methods.winner_only import SHARE_RATE

_SQUARED, _EUCLIDEAN, _MANHATTAN, _CHEBYSHEV, _COSINE, _DOT = range(len(MEASURES))

_LINE, _TABLE, _PART = float64[::1], float64[:, ::1], float64[:, :]
_GIVEN = numba.types.Array(float64, 2, "A", readonly=True)
_LOOKUP = numba.types.NamedUniTuple(intp[::1], 3, Lookup)
_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy"}


@numba.njit(**_OPTIONS)
def _zeros(count: int) -> Floats:
    """They start a cache line, so that no eight span two."""
    room = np.zeros(count + LANES)
    first = -np.intp(room.ctypes.data // 8) % LANES
    return room[first : first + count]


@numba.njit(**_OPTIONS)
def _place(unit: int, feature: int, features: int) -> int:
    return (unit // LANES * features + feature) * LANES + unit % LANES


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
    (features, units), steps = start.shape, len(inputs)
    height, width = len(rows.places), len(columns.places)
    padded = units + -units % LANES
    w = _zeros(features * padded)  # eight units' first weights, their second, and so on
    for f in range(features):
        for unit in range(padded):  # spare units fill the last eight, and as NaN they never win
            w[_place(unit, f, features)] = start[f, unit] if unit < units else np.nan
    pull, across = _zeros(padded + LANES), _zeros(width + LANES)
    distances, handicaps = _zeros(padded), _zeros(padded)
    entries, places = columns.entries.view(np.uintp), columns.places.view(np.uintp)
    zero, one, two, far = each(0), each(1), each(2), each(np.inf)
    first_eight = load(np.arange(0.0, LANES), 0)
    is_usual = measure <= _EUCLIDEAN and reach != BY_RANK and not conscience
    for cell in inputs.ravel():
        is_usual &= not np.isnan(cell)

    winner = 0
    for t in range(steps + 1):  # the first round has no pull yet, and the last only moves
        now, later = np.uintp(max(t - 1, 0)), np.uintp(min(t, steps - 1))
        nearest, which, numbers, at = far, zero, first_eight, 0  # each lane has its own nearest
        if is_usual:  # as below, but with nothing to ask at each weight
            for eight in range(padded // LANES):
                pulls, total = load(pull, eight * LANES), zero
                for f in range(features):
                    weights = load(w, at)
                    weights = weights + (each(inputs[now, f]) - weights) * pulls
                    store(w, at, weights)
                    at += LANES
                    gap = each(inputs[later, f]) - weights
                    total = total + gap * gap
                if measure == _EUCLIDEAN:
                    total = sqrt(total)
                which = where_less(total, nearest, numbers, which)
                nearest, numbers = where_less(total, nearest, total, nearest), numbers + each(LANES)
        else:
            for unit in range(len(shares)):
                handicaps[unit] = conscience * (shares[unit] - 1 / units)
            for eight in range(padded // LANES):
                pulls, total, squares = load(pull, eight * LANES), zero, zero
                for f in range(features):
                    weights, x, x_next = load(w, at), inputs[now, f], inputs[later, f]
                    if not np.isnan(x):
                        weights = weights + (each(x) - weights) * pulls
                    store(w, at, weights)
                    at += LANES
                    if np.isnan(x_next):
                        continue
                    gap = each(x_next) - weights
                    if measure <= _EUCLIDEAN:
                        total = total + gap * gap
                    elif measure == _MANHATTAN:
                        total = total + abs(gap)
                    elif measure == _CHEBYSHEV:
                        total = where_less(abs(gap), total, total, abs(gap))
                    else:
                        total = total - each(x_next) * weights
                        squares = squares + weights * weights
                if measure == _EUCLIDEAN:
                    total = sqrt(total)
                elif measure == _COSINE:
                    both = each(lengths[later]) * sqrt(squares)
                    total = one + total / where_less(zero, both, both, one)
                    total = where_less(total, zero, zero, where_less(two, total, two, total))
                store(distances, eight * LANES, total)
                total = total + load(handicaps, eight * LANES)
                which = where_less(total, nearest, numbers, which)
                nearest, numbers = where_less(total, nearest, total, nearest), numbers + each(LANES)
        if t == steps:
            break
        winner = int(least(where_less(each(least(nearest)), nearest, far, which)))

        if conscience:
            for unit in range(units):
                shares[unit] += SHARE_RATE * ((unit == winner) - shares[unit])
        if reach == BY_RANK:
            for rank, unit in enumerate(np.argsort(distances[:units], kind="mergesort")):
                across[unit] = by_column[rank, t]
        else:
            origin = np.uintp(columns.origins[winner])
            for column in range(width):
                across[column] = by_column[entries[origin + places[column]], t]
        origin = np.uintp(rows.origins[winner])
        for row in range(height):  # what spills over a row's end is 0, and the next row's to fill
            factor = each(by_row[np.uintp(rows.entries[origin + np.uintp(rows.places[row])]), t])
            for column in range(0, width, LANES):
                store(pull, row * width + column, factor * load(across, column))

    end = np.empty((features, units))
    for f in range(features):
        for unit in range(units):
            end[f, unit] = w[_place(unit, f, features)]
    return end, winner


@numba.njit((_GIVEN, _GIVEN), **_OPTIONS)
def nearest_two(w: Floats, rows: Floats) -> tuple[Indices, Floats]:
    """Each row's two nearest columns of `w` by `metrics.euclidean`, and their distances."""
    (features, units), count = w.shape, len(rows)
    best, distances = np.empty((2, count + LANES)), np.empty((2, count + LANES))
    x = _zeros(features * LANES)  # here the lanes hold eight rows
    for first in range(0, count, LANES):
        for lane in range(min(LANES, count - first)):
            for f in range(features):
                x[np.uintp(f * LANES + lane)] = rows[np.uintp(first + lane), f]
        nearest = second = each(np.inf)
        winner = runner_up = each(0)
        for unit in range(units):
            total, number = each(0), each(unit)
            for f in range(features):
                gap = load(x, f * LANES) - each(w[f, unit])
                total = total + gap * gap
            total = sqrt(total)
            runner_up = where_less(total, second, number, runner_up)
            runner_up = where_less(total, nearest, winner, runner_up)
            winner = where_less(total, nearest, number, winner)
            second = where_less(total, nearest, nearest, where_less(total, second, total, second))
            nearest = where_less(total, nearest, total, nearest)
        store(best, first, winner)
        store(best, count + LANES + first, runner_up)
        store(distances, first, nearest)
        store(distances, count + LANES + first, second)
    return best[:, :count].astype(np.intp), distances[:, :count]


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
