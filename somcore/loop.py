"""The fast loop in NumPy: `rule.step` for many inputs, in arrays that it allocates only once.

It adds and multiplies in the rule's order, so that it rounds alike and settles ties alike.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy import absolute, add, divide, maximum, minimum, multiply, sqrt, subtract

from somcore.checks import Floats, Indices
from somcore.pulls import Lookup

#: The loops know a metric by its place here. Squares rank as Euclidean distances do.
MEASURES = ("squared", "euclidean", "manhattan", "chebyshev", "cosine", "dot")

_ENTRIES_KEPT = 200_000
_LONG_ROW = 256
_FEW_STEPS = 10  # as in one frame of an animation: too few to repay a cache

Nearest = Callable[[int, Floats, np.ndarray | None], np.intp]


def numpy_loop(
    w: Floats,
    inputs: Floats,
    lengths: Floats,
    measure: int,
    by_row: Floats,
    by_column: Floats,
    rows: Lookup,
    columns: Lookup,
) -> tuple[Floats, int]:
    """The weights after a step on each input, and the last winner.

    `lengths` are the inputs' own, which only the cosine needs.
    """
    w = w.copy()
    difference, pull = np.empty_like(w), np.empty(w.shape[1])
    pull_grid = pull.reshape(len(rows.places), len(columns.places))
    nearest = _search(MEASURES[measure], w, difference, lengths)

    def look_up(winner: int) -> tuple[Indices, Indices]:
        return rows.around(winner)[:, None], columns.around(winner)

    cache = lru_cache(maxsize=_ENTRIES_KEPT // len(columns.places))
    entries = cache(look_up) if len(inputs) > _FEW_STEPS else look_up
    missing = np.isnan(inputs)
    has_gaps = np.any(missing, axis=1).tolist()
    one_row = len(rows.places) == 1
    with np.errstate():  # restores the buffer's size
        if w.shape[1] >= _LONG_ROW:
            np.setbufsize(_LONG_ROW)  # or NumPy copies x and the pull to fill its buffer
        for t, x in enumerate(np.where(missing, 0, inputs)[:, :, None]):
            gaps = missing[t] if has_gaps[t] else None
            subtract(x, w, difference)
            if gaps is not None:
                difference[gaps] = 0
            winner = int(nearest(t, x, gaps))
            down, across = entries(winner)
            if one_row:
                multiply(by_row[t, 0], by_column[t].take(across), pull)
            else:
                multiply(by_row[t].take(down), by_column[t].take(across), pull_grid)
            multiply(difference, pull, difference)
            add(w, difference, w)
    return w, winner


def _search(measure: str, w: Floats, difference: Floats, lengths: Floats) -> Nearest:
    """A function that finds the winner of step t, once `difference` holds x − w."""
    terms, totals, norms = np.empty_like(w), np.empty(w.shape[1]), np.empty(w.shape[1])
    total, largest = add.reduce, maximum.reduce

    def squared(t: int, x: Floats, gaps: np.ndarray | None) -> np.intp:
        return total(multiply(difference, difference, terms), 0, out=totals).argmin()

    def euclidean(t: int, x: Floats, gaps: np.ndarray | None) -> np.intp:
        total(multiply(difference, difference, terms), 0, out=totals)
        return sqrt(totals, totals).argmin()

    def manhattan(t: int, x: Floats, gaps: np.ndarray | None) -> np.intp:
        return total(absolute(difference, terms), 0, out=totals).argmin()

    def chebyshev(t: int, x: Floats, gaps: np.ndarray | None) -> np.intp:
        return largest(absolute(difference, terms), 0, out=totals).argmin()

    def dot(t: int, x: Floats, gaps: np.ndarray | None) -> np.intp:
        return total(multiply(x, w, terms), 0, out=totals).argmax()

    def cosine(t: int, x: Floats, gaps: np.ndarray | None) -> np.intp:
        total(multiply(x, w, terms), 0, out=totals)
        multiply(w, w, terms)
        if gaps is not None:
            terms[gaps] = 0
        multiply(sqrt(total(terms, 0, out=norms), norms), lengths[t], norms)
        norms[norms == 0] = 1
        subtract(1, divide(totals, norms, totals), totals)
        return minimum(maximum(totals, 0, out=totals), 2, out=totals).argmin()

    searches = (squared, euclidean, manhattan, chebyshev, cosine, dot)
    return searches[MEASURES.index(measure)]
