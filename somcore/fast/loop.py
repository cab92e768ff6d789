"""The fast loop in NumPy: `rule.step` for many inputs, in arrays that it allocates only once.

It adds and multiplies in the rule's order, so that it rounds alike and settles ties alike.
"""

import numpy as np
from numpy import absolute, add, divide, maximum, minimum, multiply, sqrt, square, subtract

from somcore.checks import Floats
from somcore.fast.pulls import BY_RANK, WINNER_ALONE, Lookup
from somcore.methods.winner_only import SHARE_RATE

#: The loops know a metric by its place here. Squares rank as Euclidean distances do.
MEASURES = ("squared", "euclidean", "manhattan", "chebyshev", "cosine", "dot")

_LONG_ROW = 256
_ZERO, _ONE, _TWO = map(np.array, (0.0, 1.0, 2.0))  # NumPy would convert plain numbers at each step


@np.errstate(all="ignore")  # this also restores the buffer's size
def numpy_loop(
    w: Floats,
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
    """The weights after a step on each input, and the last winner.

    `lengths` are the inputs' own, which only the cosine needs. With a `conscience`, the units'
    `shares` of the wins are brought up to date in place.
    """
    w, metric, units = w.copy(), MEASURES[measure], w.shape[1]
    difference, terms = np.empty(w.shape), np.empty(w.shape)
    totals, pull = np.empty(units), np.empty(units)
    pull_grid = pull.reshape(len(rows.places), len(columns.places))
    missing = np.isnan(inputs)
    if has_gaps := np.count_nonzero(missing):
        inputs = np.where(missing, 0, inputs)
    if has_long_rows := units >= _LONG_ROW:
        np.setbufsize(_LONG_ROW)  # or NumPy copies x and the pull to fill its buffer

    def spread(values: Floats) -> Floats:
        """Over short rows, a copy in the weights' shape is quicker than broadcasting."""
        if has_long_rows:
            return values
        terms[...] = values
        return terms

    for t, x in enumerate(inputs[:, :, None]):
        subtract(spread(x), w, difference)
        if has_gaps:
            difference[missing[t]] = 0

        if metric == "squared":
            winner = add.reduce(square(difference, terms), out=totals).argmin()
        elif metric == "euclidean":
            winner = sqrt(add.reduce(square(difference, terms), out=totals), totals).argmin()
        elif metric == "manhattan":
            winner = add.reduce(absolute(difference, terms), out=totals).argmin()
        elif metric == "chebyshev":
            winner = maximum.reduce(absolute(difference, terms), out=totals).argmin()
        elif metric == "dot":
            winner = add.reduce(multiply(spread(x), w, terms), out=totals).argmax()
        else:
            add.reduce(multiply(spread(x), w, terms), out=totals)
            square(w, terms)
            if has_gaps:
                terms[missing[t]] = 0
            winner = _cosine_distances(totals, sqrt(add.reduce(terms)) * lengths[t, ...]).argmin()

        if conscience:
            distances = -totals if metric == "dot" else totals
            winner = (distances + conscience * (shares - 1 / units)).argmin()
            shares += SHARE_RATE * ((columns.places == winner) - shares)
        if reach == WINNER_ALONE:
            moved = w[:, winner]
            add(moved, difference[:, winner] * by_row[rows.origins[winner], t], moved)
            continue
        if reach == BY_RANK:
            across, distances = np.empty(units), -totals if metric == "dot" else totals
            across[distances.argsort(kind="stable")] = by_column[:, t]
        else:
            across = by_column[:, t][columns.around(winner)]
        if len(pull_grid) == 1:
            multiply(by_row[0, t, ...], across, pull)
        else:
            multiply(by_row[:, t][rows.around(winner)][:, None], across, pull_grid)
        multiply(difference, spread(pull), difference)
        add(w, difference, w)
    return w, int(winner)


def _cosine_distances(products: Floats, lengths: Floats) -> Floats:
    """`metrics.cosine`, from x · w and |x| · |w|. Overwrites both."""
    lengths[lengths == _ZERO] = _ONE
    subtract(_ONE, divide(products, lengths, products), products)
    return minimum(maximum(products, _ZERO, out=products), _TWO, out=products)
