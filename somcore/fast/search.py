"""The best units for many inputs, found a block of rows at a time so memory stays bounded."""

from collections.abc import Iterator

import numpy as np

from somcore import metrics
from somcore.checks import Floats, Indices, is_ordinary
from somcore.fast import compiled

_NUMBERS_PER_BLOCK = 250_000
_WORTH_ESTIMATING = 30_000
_TERMS = 200
_MANY_FEATURES = 200  # from here on, a matrix product beats the compiled search


def blocks(count: int, numbers_each: int) -> Iterator[slice]:
    size = max(1, _NUMBERS_PER_BLOCK // numbers_each)
    return (slice(start, start + size) for start in range(0, count, size))


def best_units(
    metric: metrics.MetricChoice,
    w: Floats,
    rows: Floats,
    count: int = 1,
    precisions: tuple[type, ...] = (np.float32, np.float64),
) -> Indices:
    """For each row, the `count` nearest columns of `w`, nearest first. Ties go to the lowest."""
    is_compiled = metric == "euclidean" and count <= 2 and len(w) < _MANY_FEATURES
    if is_compiled and compiled.kernels and is_ordinary(rows):
        return compiled.kernels.nearest_two(w, rows)[0][:count].T
    if metric == "euclidean" and precisions and len(rows) * w.size > _WORTH_ESTIMATING:
        # Each way is slower and finer than the last, and takes only the rows that are left.
        best, sure = _estimate(w, rows, count, precisions[0])
        if not sure.all():
            best[~sure] = best_units(metric, w, rows[~sure], count, precisions[1:])
        return best
    best, measure = np.empty((len(rows), count), np.intp), metrics.resolve(metric)
    for block in blocks(len(rows), w.size):
        x = rows[block].T.copy()  # features first, as in w: the sums run faster
        best[block], _ = _smallest(measure(x[:, :, None], w[:, None, :]), count)
    return best


@np.errstate(all="ignore")  # a row that overflows is not sure
def _estimate(w: Floats, rows: Floats, count: int, precision: type) -> tuple[Indices, np.ndarray]:
    """Rank by |x − w|² = |x|² − 2x·w + |w|², a fast matrix product that loses digits.

    Also says for each row whether the ranking is clear enough to trust.
    """
    features, units = w.shape
    center = w.sum(axis=1) / units
    w = w - center[:, None]
    squares = w**2
    lengths = squares.sum(axis=0)
    longest = np.sqrt(lengths.max())
    factors: np.ndarray = np.empty((features + 1, units), precision)
    factors[:-1], factors[-1] = -2 * w, lengths  # for (x, 1) · (−2w, |w|²)
    kind: np.finfo = np.finfo(precision)
    # Rounding grows with the length of a sum, so a long one is taken in parts.
    first, *others = (slice(at, at + _TERMS) for at in range(0, features + 1, _TERMS))
    additions = min(features, _TERMS) + len(others) + 4

    best, sure = np.empty((len(rows), count), np.intp), np.empty(len(rows), bool)
    # Long rows go in larger blocks, since the product repacks all of `factors` for each.
    for block in blocks(len(rows), max(w.shape) // min(1 + features // 100, 4)):
        padded: np.ndarray = np.empty((len(rows[block]), features + 1), precision)
        padded[:, -1] = 1
        x = np.subtract(rows[block], center, out=padded[:, :-1])
        missing = np.isnan(x)
        if has_gaps := np.count_nonzero(missing):
            x[missing] = 0
        scores = padded[:, first] @ factors[first]
        for part in others:
            scores += padded[:, part] @ factors[part]
        if has_gaps:
            scores -= missing @ squares
        ranked, values = _smallest(scores, min(count + 1, units))
        reach = np.sqrt(np.einsum("ij,ij->i", x, x), dtype=float) + longest  # |x| + |w| at most
        reach_squared = reach * reach
        lost_here = additions * kind.eps * 2 * longest * reach + additions * features * kind.tiny
        lost_by_metric = features * 1e-14 * reach_squared
        is_clear = (values[1:] - values[:-1] > lost_here + lost_by_metric).all(axis=0)
        sure[block] = is_clear & (reach_squared < kind.max)
        best[block] = ranked[:, :count]
    return best, sure


def _smallest(scores: Floats, count: int) -> tuple[Indices, Floats]:
    """Each row's `count` smallest scores: places by row, values by rank. Overwrites `scores`."""
    each = np.arange(len(scores))
    places, values = np.empty((len(scores), count), np.intp), np.empty((count, len(scores)))
    for rank in range(count):
        places[:, rank] = place = scores.argmin(axis=1)
        values[rank] = scores[each, place]
        scores[each, place] = np.inf
    return places, values
