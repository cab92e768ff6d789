"""The ways in which a student may round, and the numbers that they lead to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

import numpy as np

from somcore.checks import Floats
from somcore.exercises.exercise import Exercise
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.exercises.solution import records
from somcore.notation.reading import places
from somcore.rule import Step

ASKED_PLACES = 2
_NOISE = 1e-9  # of a last place: in floats, 0.29 · 100 is less than 29


@dataclass(frozen=True)
class Habit:
    """How a student shortens the numbers that they go on with."""

    places: int
    cuts: bool  # drops the later digits, and never rounds up
    factor: str  # which of "h" and "α · h" is shortened as well, if any

    def shorten(self, values: Floats) -> Floats:
        nudge = _NOISE if self.cuts else 0.5 + _NOISE
        scale = 10**self.places
        return np.sign(values) * np.floor(np.abs(values) * scale + nudge) / scale

    def shorten_endless(self, values: Floats) -> Floats:
        """Nobody shortens a given 0.125, but 1/3 and exp(−1) leave no choice."""
        return np.where(_is_endless(values), self.shorten(values), values)

    def work(self, step: Step, weights: Floats) -> Step:
        """The step as this student finds it from these weights, before writing it down."""
        x, alpha = self.shorten_endless(step.input), self.shorten_endless(np.array(step.alpha))
        h = self.shorten_endless(step.influence) if self.factor == "h" else step.influence
        if self.factor == "α · h" and alpha:
            h = self.shorten_endless(step.alpha * h) / alpha
        after = weights + alpha * h[:, None] * (x - weights)
        return replace(step, input=x, alpha=float(alpha), influence=h, before=weights, after=after)


_HABITS = [
    Habit(places, cuts, factor)
    for places in (ASKED_PLACES, 3, 4)
    for cuts in (False, True)
    for factor in ("", "h", "α · h")
]


def versions(exercise: Exercise, step: Step) -> list[Step]:
    """The step itself, and as careful students with each habit find it."""
    earlier = list(islice(records(exercise), step.t - 1)) if step.t <= STEPS_BY_HAND else []
    found = [step]
    for habit in _HABITS:
        # They start from the weights on show, from those shortened, or from their own results.
        starts = [
            step.before,
            habit.shorten(step.before) if step.t > 1 else habit.shorten_endless(step.before),
        ]
        if earlier:
            carried = habit.shorten_endless(earlier[0].before)
            for done in earlier:
                carried = habit.shorten(habit.work(done, carried).after)
            starts.append(carried)
        found += [habit.work(step, weights) for weights in starts]
    return found


@dataclass(frozen=True)
class Span:
    """For each of several numbers, the least and the most that it can be."""

    low: Floats
    high: Floats

    @classmethod
    def over(cls, arrays: Sequence[Floats]) -> "Span":
        return cls(np.min(arrays, axis=0), np.max(arrays, axis=0))

    @classmethod
    def behind(cls, typed: Sequence[Decimal]) -> "Span":
        """The values that give what was typed, when they are rounded or cut."""
        low, high = np.array([_behind(number) for number in typed]).T
        return cls(low, high)

    def __getitem__(self, node: int) -> "Span":
        return Span(self.low[node], self.high[node])

    def holds(self, values: Floats) -> np.ndarray:
        return self.meets(Span(values, values))

    def meets(self, other: "Span") -> np.ndarray:
        noise = 1e-12 * (1 + np.abs(other.low))
        return (self.low <= other.high + noise) & (other.low - noise <= self.high)


def is_too_coarse(typed: Sequence[Decimal], right: Floats) -> bool:
    """Whether these are the right values, but for rounding that kept too few places."""
    last_places = np.array([10.0 ** -max(places(number), 0) for number in typed])
    near = np.abs(np.array(typed, dtype=float) - right) <= last_places / 2
    return bool((near | Span.behind(typed).holds(right)).all())


def _behind(typed: Decimal) -> tuple[float, float]:
    size = abs(float(typed))
    last_place = 10.0 ** -max(places(typed), ASKED_PLACES)  # 0.8 stands for 0.80
    rounding, cutting = last_place / 2, last_place * (1 - 1e-6)
    if (places(typed) == 1 and size >= 1) or (places(typed) == 0 and size >= 100):
        rounding = 10.0 ** -places(typed) / 2  # 6.7 and 671 say enough, unlike 0.7 and 67
    low, high = size - rounding, size + max(rounding, cutting)
    if not size:
        return -high, high
    return (low, high) if typed > 0 else (-high, -low)


def _is_endless(values: Floats) -> np.ndarray:
    return np.abs(values - np.round(values, 6)) > 1e-12
