"""What a number can have become in the hands of a student who rounds or cuts as they go."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from somcore.checks import Floats
from somcore.notation.reading import places

ASKED_PLACES = 2
_SCALES = 10.0 ** np.arange(ASKED_PLACES, 7)[:, None]
_NOISE = 1e-9  # of a last place: in floats, 0.29 · 100 is less than 29
_MOST_RANGES = 60  # beyond this the narrowest gaps are closed, so that long sums stay quick


@dataclass(frozen=True)
class Possible:
    """The values that one number can have, as ranges in rising order. Most hold a single value."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: ArrayLike) -> "Possible":
        points = np.array(values, dtype=float, ndmin=1)
        return _joined(points, points)

    @classmethod
    def behind(cls, typed: Decimal) -> "Possible":
        """The values that give what was typed, when they are rounded or cut."""
        size = abs(float(typed))
        last_place = 10.0 ** -max(places(typed), ASKED_PLACES)  # 0.8 stands for 0.80
        rounding, cutting = last_place / 2, last_place * (1 - 1e-6)
        if (places(typed) == 1 and size >= 1) or (places(typed) == 0 and size >= 100):
            rounding = 10.0 ** -places(typed) / 2  # 6.7 and 671 say enough, unlike 0.7 and 67
        high = size + max(rounding, cutting)
        low = size - rounding if size else -high
        if typed < 0:
            low, high = -high, -low
        return cls(np.array([low]), np.array([high]))

    def __or__(self, other: "Possible") -> "Possible":
        return _joined(np.append(self.low, other.low), np.append(self.high, other.high))

    def shortened(self) -> "Possible":
        """These values, and each of them rounded or cut to two or more places."""
        ends = np.append(self.low, self.high)
        scaled = np.abs(ends) * _SCALES + _NOISE
        kept = np.sign(ends) * np.floor([scaled, scaled + 0.5]) / _SCALES
        return _joined(np.append(self.low, kept), np.append(self.high, kept))

    def size(self) -> "Possible":
        """The absolute values."""
        nearest_to_zero = np.abs(np.clip(0, self.low, self.high))
        return _joined(nearest_to_zero, np.maximum(-self.low, self.high))

    def meets(self, other: "Possible") -> bool:
        starts_in_time = self.low[:, None] <= other.high + 1e-12
        return bool((starts_in_time & (other.low <= self.high[:, None] + 1e-12)).any())

    def gap_to(self, value: float) -> float:
        return float(np.abs(np.clip(value, self.low, self.high) - value).min())

    def gives(self, typed: Decimal) -> bool:
        return bool(self.giving(typed).low.size)

    def giving(self, typed: Decimal) -> "Possible":
        """Those of these values that give what was typed."""
        behind = Possible.behind(typed)
        low, high = np.maximum(self.low, behind.low), np.minimum(self.high, behind.high)
        meets = low <= high + 1e-12 * (1 + np.abs(self.high))
        return Possible(low[meets], np.maximum(low, high)[meets])


def apply(formula: Callable[..., Floats], *numbers: Possible) -> Possible:
    """All results of a formula that only rises or only falls as any one of its numbers grows."""
    lows = np.ix_(*(number.low for number in numbers))
    highs = np.ix_(*(number.high for number in numbers))
    corners = np.array([formula(*corner) for corner in product(*zip(lows, highs, strict=True))])
    return _joined(corners.min(axis=0).ravel(), corners.max(axis=0).ravel())


def total(terms: Iterable[Possible]) -> Possible:
    return reduce(lambda first, second: apply(np.add, first, second), terms)


def is_too_coarse(typed: Iterable[Decimal], right: ArrayLike) -> bool:
    """Whether these are the right values, but for rounding that kept too few places."""
    return all(
        abs(float(number) - value) <= 10.0 ** -max(places(number), 0) / 2
        or Possible.of(value).gives(number)
        for number, value in zip(typed, np.ravel(right), strict=True)
    )


def _joined(low: Floats, high: Floats) -> Possible:
    """The ranges in order, with those that overlap made one."""
    order = low.argsort()
    low, high = low[order], np.maximum.accumulate(high[order])
    gaps = low[1:] - high[:-1]
    breaks = np.flatnonzero(gaps > 1e-12)
    if len(breaks) >= _MOST_RANGES:
        breaks = np.sort(breaks[gaps[breaks].argsort()[1 - _MOST_RANGES :]])
    return Possible(low[np.append(0, breaks + 1)], high[np.append(breaks, -1)])
