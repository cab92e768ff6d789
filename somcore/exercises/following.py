"""What can follow in one step from the weights that a student holds, however they round."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

import numpy as np

from somcore.checks import Floats
from somcore.exercises.rounding import ASKED_PLACES, Possible, apply, total
from somcore.notation.reading import places
from somcore.notation.writing import rounded

Vector = list[Possible]


def as_shown(vector: Floats) -> Vector:
    """A vector as it can be taken from the page or from a calculator."""
    return [_as_shown(value) for value in vector.tolist()]


@lru_cache(maxsize=1024)
def _as_shown(value: float) -> Possible:
    return Possible.of([value, float(rounded(value))]).shortened()


def carried_on(typed: Sequence[Decimal], found: Vector | None) -> Vector:
    """The weights that a student goes on with: as typed, shorter, or with digits left unwritten.

    `found` is what their working gave, if that is known.
    """
    vector = []
    for component, number in enumerate(typed):
        held = Possible.of(float(number))
        if found:
            held |= found[component].giving(number)
        elif places(number) >= ASKED_PLACES:
            held |= Possible.behind(number)
        vector.append(held.shortened())
    return vector


def score(metric: str, x: Vector, w: Vector, squared: bool = False) -> Possible:
    """A node's distance or dot product."""
    if metric == "dot":
        return total(apply(np.multiply, *pair).shortened() for pair in zip(x, w, strict=True))
    gaps = [apply(np.subtract, *pair).size() for pair in zip(x, w, strict=True)]
    if metric == "manhattan":
        return total(gaps)
    squares = _sum_of_squares(gaps)
    return squares if squared else apply(np.sqrt, squares)


@lru_cache(maxsize=1024)
def share(alpha: float, h: float) -> Possible:
    """α · h, the share of the way to the input that a node goes."""
    return apply(np.multiply, _as_shown(alpha), _as_shown(h)).shortened()


def moved(x: Vector, w: Vector, way: Possible, origin: Vector | None = None) -> Vector:
    """w + α · h · (x − w), or with (x − origin) where another node's difference was taken."""
    if origin is None:
        return [
            apply(lambda x, w, way: w + way * (x - w), x_i, w_i, way)
            for x_i, w_i in zip(x, w, strict=True)
        ]
    return [
        apply(np.add, w_i, apply(np.multiply, way, apply(np.subtract, x_i, origin_i)))
        for x_i, w_i, origin_i in zip(x, w, origin, strict=True)
    ]


def at_length_one(w: Vector) -> Vector:
    w = [component.shortened() for component in w]
    length = apply(np.sqrt, _sum_of_squares([component.size() for component in w])).shortened()
    # A length that was cut to 0 divides nothing.
    length = apply(lambda size: np.maximum(size, 1e-100), length)
    return [apply(np.divide, component, length) for component in w]


def mean(vectors: Floats) -> Vector:
    sums = (total(as_shown(column)) for column in vectors.T)
    return [apply(lambda added: added / len(vectors), it) for it in sums]


def fits(found: Vector, typed: Sequence[Decimal]) -> list[bool]:
    """For each component, whether it gives what was typed."""
    return [possible.gives(number) for possible, number in zip(found, typed, strict=True)]


def _sum_of_squares(sizes: Vector) -> Possible:
    return total(apply(np.square, size).shortened() for size in sizes).shortened()
