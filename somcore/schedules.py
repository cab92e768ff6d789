"""How α and σ change with the step t = 1, 2, … Each is a pure function of t."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from somcore import checks
from somcore.checks import Floats


class Schedule(ABC):
    def __call__(self, t: float) -> float:
        return float(self.over(np.array([t]))[0])

    @abstractmethod
    def over(self, t: np.ndarray) -> Floats:
        """The values at many steps."""


@dataclass(frozen=True)
class Constant(Schedule):
    value: float

    def __post_init__(self) -> None:
        checks.number("value", self.value, 0)

    def over(self, t: np.ndarray) -> Floats:
        return np.full(len(t), float(self.value))


@dataclass(frozen=True)
class _Decay(Schedule):
    start: float
    time_constant: float
    floor: float = 0.0

    def __post_init__(self) -> None:
        checks.number("start", self.start, 0)
        checks.positive("time_constant", self.time_constant)
        checks.number("floor", self.floor, 0)

    def __call__(self, t: float) -> float:
        return float(max(self._decayed(np.float64(t)), self.floor))  # quicker than an array

    def over(self, t: np.ndarray) -> Floats:
        return np.maximum(self._decayed(t), self.floor)

    @abstractmethod
    def _decayed(self, t: Any) -> Any:
        """The value without the floor, at one step or at many."""


class Exponential(_Decay):
    """start · exp(−t / time_constant), but never below floor."""

    def _decayed(self, t: Any) -> Any:
        return self.start * np.exp(t / -self.time_constant)


class InverseTime(_Decay):
    """start / (1 + t / time_constant), but never below floor."""

    def _decayed(self, t: Any) -> Any:
        return self.start / (1 + t / self.time_constant)


@dataclass(frozen=True)
class Linear(Schedule):
    """A straight line from start at t = 0 to end at t = steps, and end from then on."""

    start: float
    end: float
    steps: float

    def __post_init__(self) -> None:
        checks.number("start", self.start, 0)
        checks.number("end", self.end, 0)
        checks.positive("steps", self.steps)

    def over(self, t: np.ndarray) -> Floats:
        return np.interp(t, (0, self.steps), (self.start, self.end))


@dataclass(frozen=True)
class PerEpoch(Schedule):
    """start during the first epoch, multiplied by factor after each one, but never below floor."""

    start: float
    factor: float
    epoch_length: int
    floor: float = 0.0

    def __post_init__(self) -> None:
        checks.number("start", self.start, 0)
        checks.number("factor", self.factor, 0, 1)
        checks.whole("epoch_length", self.epoch_length, 1)
        checks.number("floor", self.floor, 0)

    def over(self, t: np.ndarray) -> Floats:
        epochs_done = np.maximum(t - 1, 0) // self.epoch_length
        return np.maximum(self.start * float(self.factor) ** epochs_done, self.floor)


@dataclass(frozen=True)
class _Function(Schedule):
    name: str
    function: Callable[[int], float]

    def over(self, t: np.ndarray) -> Floats:
        values = [self.function(step) for step in t.tolist()]
        try:
            return checks.shaped(self.name, values, t.shape)
        except ValueError:
            for step, value in zip(t, values, strict=True):  # name the first bad step
                checks.number(f"{self.name} at step {step}", value)
            raise


ScheduleChoice = float | Callable[[int], float]


def resolve(name: str, choice: ScheduleChoice, highest: float) -> Schedule:
    """A number, one of our schedules or any function of t, as a Schedule."""
    if isinstance(choice, Schedule):
        checks.number(f"{name} at step 1", choice(1), 0, highest)
        return choice
    if callable(choice):
        return _Function(name, choice)
    return Constant(checks.number(name, choice, 0, highest))


def value(name: str, schedule: Schedule, t: int, highest: float) -> float:
    """A schedule's value at step t, refused if it lies outside 0 to `highest`."""
    found = schedule(t)
    return (
        found if 0 <= found <= highest else checks.number(f"{name} at step {t}", found, 0, highest)
    )


def values(name: str, schedule: Schedule, t: np.ndarray, highest: float) -> Floats:
    """A schedule's values at the steps t, refused if one lies outside 0 to `highest`."""
    found = schedule.over(t)
    if not 0 <= found.min() <= found.max() <= highest:
        for step, value in zip(t, found, strict=True):
            checks.number(f"{name} at step {step}", value, 0, highest)
    return found
