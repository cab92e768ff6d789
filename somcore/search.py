"""The best units for many inputs, found a block of rows at a time so memory stays bounded."""

from collections.abc import Iterator

import numpy as np

from somcore import metrics
from somcore.checks import Floats, Indices

_NUMBERS_PER_BLOCK = 250_000
_WORTH_ESTIMATING = 30_000
_TERMS = 200


def blocks(count: int, numbers_each: int) -> Iterator[slice]:
    size = max(1, _NUMBERS_PER_BLOCK // numbers_each)
    return (slice(start, start + size) for start in range(0, count, size))


def best_units(metric: metrics.MetricChoice, w: Floats, rows: Floats, count: int = 1) -> Indices:
    """For each row, the `count` nearest columns of `w`, nearest first. Ties go to the lowest."""
    best = np.empty((len(rows), count), np.intp)
    unsure = np.arange(len(rows))
    if metric == "euclidean":
        # Each way is slower and finer than the last, and takes only the rows that are left.
        for precision in (np.float32, np.float64):
            if len(unsure) * w.size > _WORTH_ESTIMATING:
                left = rows if len(unsure) == len(rows) else rows[unsure]
                best[unsure], sure = _estimate(w, left, count, precision)
                unsure = unsure[~sure]
    measure = metrics.resolve(metric)
    for block in blocks(len(unsure), w.size):
        x = rows[unsure[block]].T.copy()  # features first, as in w: the sums run faster
        distances = measure(x[:, :, None], w[:, None, :])
        best[unsure[block]], _ = _smallest(distances, count)
    return best


@np.errstate(all="ignore")  # a row that overflows is not sure
def _estimate(w: Floats, rows: Floats, count: int, precision: type) -> tuple[Indices, np.ndarray]:
    """Rank by |x − w|² = |x|² − 2x·w + |w|², a fast matrix product that loses digits.

    Also says for each row whether the ranking is clear enough to trust.
    """
    features, units = w.shape
    center = w.mean(axis=1)
    w = w - center[:, None]
    squares = w**2
    lengths = squares.sum(axis=0)
    longest = np.sqrt(lengths.max())
    factors: np.ndarray = np.vstack([-2 * w, lengths], dtype=precision)  # for (x, 1) · (−2w, |w|²)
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
        if has_gaps := missing.any():
            x[missing] = 0
        scores = padded[:, first] @ factors[first]
        for part in others:
            scores += padded[:, part] @ factors[part]
        if has_gaps:
            scores -= missing @ squares
        ranked, values = _smallest(scores, min(count + 1, units))
        length = np.sqrt(np.einsum("ij,ij->i", x, x), dtype=float)
        lost_here = kind.eps * 2 * longest * (length + longest) + features * kind.tiny
        lost_by_metric = 1e-14 * (length**2 + longest**2)
        rounding = additions * lost_here + features * lost_by_metric
        fits = (length + longest) ** 2 < kind.max
        sure[block] = fits & (np.diff(values) > rounding[:, None]).all(axis=1)
        best[block] = ranked[:, :count]
    return best, sure


def _smallest(scores: Floats, count: int) -> tuple[Indices, Floats]:
    """The places and values of each row's `count` smallest scores. Overwrites `scores`."""
    each = np.arange(len(scores))
    places, values = np.empty((len(scores), count), np.intp), np.empty((len(scores), count))
    for rank in range(count):
        places[:, rank] = place = scores.argmin(axis=1)
        values[:, rank] = scores[each, place]
        scores[each, place] = np.inf
    return places, values
