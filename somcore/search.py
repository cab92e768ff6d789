"""The best units for many inputs, found a block of rows at a time so memory stays bounded."""

from collections.abc import Iterator

import numpy as np

from somcore import metrics
from somcore.checks import Floats, Indices

_NUMBERS_PER_BLOCK = 250_000


def blocks(count: int, numbers_each: int) -> Iterator[slice]:
    size = max(1, _NUMBERS_PER_BLOCK // numbers_each)
    return (slice(start, start + size) for start in range(0, count, size))


def best_units(metric: metrics.MetricChoice, w: Floats, rows: Floats, count: int = 1) -> Indices:
    """For each row, the `count` nearest columns of `w`, nearest first. Ties go to the lowest."""
    best = np.empty((len(rows), count), np.intp)
    unsure = np.arange(len(rows))
    if metric == "euclidean" and len(rows) * w.size > 30_000:
        unsure = _estimate(w, rows, best)
    measure = metrics.resolve(metric)
    for block in blocks(len(unsure), w.size):
        x = rows[unsure[block]].T.copy()  # features first, as in w: the sums run faster
        distances = measure(x[:, :, None], w[:, None, :])
        best[unsure[block]], _ = _smallest(distances, count)
    return best


def _estimate(w: Floats, rows: Floats, best: Indices) -> Indices:
    """Fill `best` using |x − w|² = |x|² − 2x·w + |w|², a fast matrix product that loses digits.

    Returns the rows whose ranking is too close to trust.
    """
    center = w.mean(axis=1)
    w = w - center[:, None]
    squares, minus_twice = w**2, -2 * w
    lengths = squares.sum(axis=0)
    unsure = np.empty(len(rows), bool)
    for block in blocks(len(rows), max(w.shape)):
        x = rows[block] - center
        missing = np.isnan(x)
        x[missing] = 0
        scores = x @ minus_twice
        scores += ~missing @ squares if missing.any() else lengths
        units, values = _smallest(scores, min(best.shape[1] + 1, w.shape[1]))
        rounding = 1e-14 * len(w) * ((x**2).sum(axis=1) + lengths.max())
        unsure[block] = (np.diff(values) <= rounding[:, None]).any(axis=1)
        best[block] = units[:, : best.shape[1]]
    return np.flatnonzero(unsure)


def _smallest(scores: Floats, count: int) -> tuple[Indices, Floats]:
    """The places and values of each row's `count` smallest scores. Overwrites `scores`."""
    each = np.arange(len(scores))
    places, values = np.empty((len(scores), count), np.intp), np.empty((len(scores), count))
    for rank in range(count):
        places[:, rank] = place = scores.argmin(axis=1)
        values[:, rank] = scores[each, place]
        scores[each, place] = np.inf
    return places, values
