"""The lines of arithmetic in a step, for the Worksheet and for "Explain this step".

Each function takes its result from the step's record, and writes the way there.
"""

from functools import partial

from somcore import schedules
from somcore.checks import Floats
from somcore.notation.calculation import Calculation, calculate, stated
from somcore.notation.terms import (
    Pen,
    Term,
    exp,
    largest,
    one_if_at_most,
    power,
    root,
    smallest,
    square,
    total,
    whole,
)
from somcore.notation.writing import is_exact, rounded


def distance(metric: str, x: Floats, w: Floats, recorded: float) -> Calculation:
    """The forms are the formula, then its parts worked out, then for some metrics their sums."""
    if metric == "cosine" and not (any(map(rounded, x)) and any(map(rounded, w))):
        return stated(recorded)  # a vector of no length has no angle
    return calculate(recorded, partial(_distance_forms, metric, x, w))


def dot_product(x: Floats, w: Floats, recorded: float) -> Calculation:
    """x · w as on paper, where the map's "dot" distance is its negative."""

    def write(pen: Pen) -> list[Term]:
        products = parts("dot", x, w, pen)
        return [total(products), total(list(map(pen.worked_out, products)))]

    return calculate(recorded, write)


def parts(metric: str, x: Floats, w: Floats, pen: Pen) -> list[Term]:
    """What each feature brings to a distance."""
    pairs = [(pen.number(a), pen.number(b)) for a, b in zip(x, w, strict=True)]
    if metric in ("dot", "cosine"):
        return [a * b for a, b in pairs]
    if metric == "euclidean":
        return [square(a - b) for a, b in pairs]
    return [abs(a - b) for a, b in pairs]


def influence(kernel: str, squared_distance: float, sigma: float, recorded: float) -> Calculation:
    if kernel != "bubble" and not rounded(sigma):
        return stated(recorded)  # the winner alone moves, and the formula would divide by 0

    def write(pen: Pen) -> list[Term]:
        squared, width = pen.number(squared_distance), pen.number(sigma)
        if kernel == "bubble":
            return [one_if_at_most(root(squared), width)]
        if kernel == "gaussian-narrow":
            return [exp(-(squared / square(width)))]
        bell = exp(-(squared / (whole(2) * square(width))))
        if kernel == "mexican-hat":
            return [(whole(1) - squared / square(width)) * bell]
        return [bell]

    return calculate(recorded, write)


def lattice_distance(squared: float) -> Calculation:
    if is_exact(squared**0.5):
        return stated(squared**0.5)
    return calculate(squared**0.5, lambda pen: [root(pen.number(squared))])


def update(x: Floats, w: Floats, alpha: float, h: float, recorded: Floats) -> Calculation:
    def write(pen: Pen) -> list[Term]:
        start = pen.vector(w)
        share, gap = pen.number(alpha) * pen.number(h), pen.vector(x) - start
        return [start + share * gap, start + pen.worked_out(share) * pen.worked_out(gap)]

    return calculate(recorded, write)


def winner_update(
    x: Floats, w: Floats, alpha: float, toward: bool, recorded: Floats
) -> Calculation:
    """w ± α · (x − w), for the methods that have no neighborhood."""

    def write(pen: Pen) -> list[Term]:
        start, rate = pen.vector(w), pen.number(alpha)
        gap = pen.vector(x) - start
        moves = [rate * gap, rate * pen.worked_out(gap)]
        return [start + move if toward else start - move for move in moves]

    return calculate(recorded, write)


def mean(vectors: Floats, recorded: Floats) -> Calculation:
    def write(pen: Pen) -> list[Term]:
        added = total([pen.vector(vector) for vector in vectors])
        return [it / whole(len(vectors)) for it in (added, pen.worked_out(added))]

    return calculate(recorded, write) if len(vectors) > 1 else stated(recorded)


def at_length_one(w: Floats, recorded: Floats) -> Calculation:
    def write(pen: Pen) -> list[Term]:
        squares = total([square(pen.number(value)) for value in w])
        return [pen.vector(w) / root(it) for it in (squares, pen.worked_out(squares))]

    return calculate(recorded, write) if any(map(rounded, w)) else stated(recorded)


def schedule(law: schedules.Schedule, t: int, recorded: float) -> Calculation:
    """α or σ at step t."""
    return calculate(recorded, partial(_schedule_forms, law, t))


def _distance_forms(metric: str, x: Floats, w: Floats, pen: Pen) -> list[Term]:
    in_full = parts(metric, x, w, pen)
    worked = list(map(pen.worked_out, in_full))
    if metric == "manhattan":
        return [total(in_full), total(worked)]
    if metric == "chebyshev":
        return [largest(in_full), largest(worked)]
    if metric == "dot":
        return [-total(in_full), -total(worked)]
    summed = pen.worked_out(total(worked))
    if metric == "euclidean":
        return [root(total(in_full)), root(total(worked)), root(summed)]
    squares = [total([square(pen.number(value)) for value in vector]) for vector in (x, w)]
    worked_squares = list(map(pen.worked_out, squares))
    return [
        _cosine(total(in_full), *squares),
        _cosine(total(worked), *worked_squares),
        _cosine(summed, *worked_squares),
    ]


def _cosine(product: Term, x_squared: Term, w_squared: Term) -> Term:
    return whole(1) - product / (root(x_squared) * root(w_squared))


def _schedule_forms(law: schedules.Schedule, t: int, pen: Pen) -> list[Term]:
    number = pen.number
    match law:
        case schedules.Linear(start, end, steps):
            progress = smallest([whole(1), whole(t) / number(steps)])
            return [number(start) + (number(end) - number(start)) * progress]
        case schedules.Exponential(start, time_constant, floor):
            falling = number(start) * exp(-(whole(t) / number(time_constant)))
        case schedules.InverseTime(start, time_constant, floor):
            falling = number(start) / (whole(1) + whole(t) / number(time_constant))
        case schedules.PerEpoch(start, factor, epoch_length, floor):
            falling = number(start) * power(number(factor), (t - 1) // epoch_length)
        case _:
            return []
    return [largest([number(floor), falling]) if floor else falling]
