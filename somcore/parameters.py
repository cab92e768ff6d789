"""Everything that defines a map apart from its weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from somcore import checks, metrics, neighborhoods, schedules
from somcore.checks import Floats, Refusal
from somcore.helpers.randomness import ORDERS
from somcore.lattice import TOPOLOGIES, Graph, Lattice
from somcore.schedules import Exponential, Schedule, ScheduleChoice

TIME_CONSTANT = 1000


@dataclass(frozen=True)
class Parameters:
    shape: Sequence[int]  # units along each axis of the lattice
    dimension: int  # the length of an input, and of each unit's weight vector
    learning_rate: ScheduleChoice | None = None  # α(t), from 0 to 1
    neighborhood_size: ScheduleChoice | None = None  # σ(t), in lattice distance
    topology: str | Graph = "rectangular"
    wrap: bool = False  # whether opposite sides of the lattice meet
    metric: metrics.MetricChoice = "euclidean"  # the distance from an input to a weight vector
    neighborhood: neighborhoods.Neighborhood = "gaussian"  # h(d, σ)
    seed: int = 0
    order: str = "random"  # how `train` picks its inputs
    temperature: float = 0.0  # above 0, the winner is drawn ∝ exp(−distance / temperature)

    lattice: Lattice = field(init=False, repr=False, compare=False)
    alpha: Schedule = field(init=False, repr=False, compare=False)
    sigma: Schedule = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        shape = _checked_shape(self.shape)
        metrics.resolve(self.metric)
        checks.one_of("order", self.order, ORDERS)
        rate, size = self.learning_rate, self.neighborhood_size
        if rate is None:
            rate = Exponential(0.25, 2 * TIME_CONSTANT)
        if size is None:
            size = Exponential(max(shape) / 2, TIME_CONSTANT)
        vars(self).update(
            shape=shape,
            dimension=checks.whole("dimension", self.dimension, 1),
            seed=checks.whole("seed", self.seed),
            temperature=checks.number("temperature", self.temperature, 0),
            neighborhood=neighborhoods.checked(self.neighborhood),
            lattice=_lattice(shape, self.topology, self.wrap),
            alpha=schedules.resolve("learning_rate", rate, 1),
            sigma=schedules.resolve("neighborhood_size", size, math.inf),
        )

    def alpha_at(self, t: int) -> float:
        return schedules.value("learning_rate", self.alpha, t, 1)

    def sigma_at(self, t: int) -> float:
        return schedules.value("neighborhood_size", self.sigma, t, math.inf)

    def factors(self, done: int, count: int = 1) -> tuple[Floats, Floats]:
        """α and σ for each of the `count` steps after step `done`."""
        t = np.arange(done + 1, done + count + 1)
        return (
            schedules.values("learning_rate", self.alpha, t, 1),
            schedules.values("neighborhood_size", self.sigma, t, math.inf),
        )


def _checked_shape(shape: Sequence[int]) -> tuple[int, ...]:
    if not isinstance(shape, tuple | list | np.ndarray) or not len(shape):
        raise Refusal(
            f"shape must list the lattice's sides, as (30,) or (8, 12), not {checks.shown(shape)}."
        )
    return tuple(checks.whole("Each side of shape", side, 1) for side in shape)


def _lattice(shape: tuple[int, ...], topology: str | Graph, wrap: bool) -> Lattice:
    if wrap not in (True, False):
        raise Refusal(f"wrap must be True or False, not {checks.shown(wrap)}.")
    if not isinstance(topology, Graph):
        return TOPOLOGIES[checks.one_of("topology", topology, TOPOLOGIES)](shape, wrap)
    if wrap or shape != topology.shape:
        raise Refusal(f"This graph needs shape={topology.shape} and wrap=False.")
    return topology
