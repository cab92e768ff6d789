"""Everything that defines a map apart from its weights."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from somcore import checks, metrics, neighborhoods, schedules
from somcore.checks import Floats, Refusal
from somcore.helpers.randomness import ORDERS
from somcore.lattice import TOPOLOGIES, Graph, Lattice, Unconnected
from somcore.methods import METHODS, Method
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
    method: str = "som"
    conscience: float = 0.0  # for "winner-only": how much a unit is held back by winning often
    classes: Sequence[Hashable] = ()  # for "lvq": each unit's class
    normalize: bool = False  # whether a unit that has moved is put back to length 1

    learning_method: Method = field(init=False, repr=False, compare=False)
    lattice: Lattice = field(init=False, repr=False, compare=False)
    alpha: Schedule = field(init=False, repr=False, compare=False)
    sigma: Schedule = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        shape = _checked_shape(self.shape)
        metrics.resolve(self.metric)
        checks.one_of("order", self.order, ORDERS)
        method = METHODS[checks.one_of("method", self.method, METHODS)]
        rate, size = self.learning_rate, self.neighborhood_size
        if rate is None:
            rate = Exponential(method.learning_factor, 2 * TIME_CONSTANT)
        if size is None:
            size = Exponential(max(shape) / 2, TIME_CONSTANT)
        vars(self).update(
            shape=shape,
            dimension=checks.whole("dimension", self.dimension, 1),
            seed=checks.whole("seed", self.seed),
            temperature=checks.number("temperature", self.temperature, 0),
            neighborhood=neighborhoods.checked(self.neighborhood),
            conscience=_checked_conscience(method, self.conscience),
            classes=_checked_classes(method, self.classes, math.prod(shape)),
            normalize=_yes_or_no("normalize", self.normalize),
            learning_method=method,
            lattice=_lattice(method, shape, self.topology, _yes_or_no("wrap", self.wrap)),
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


def _yes_or_no(name: str, value: bool) -> bool:
    if value not in (True, False):
        raise Refusal(f"{name} must be True or False, not {checks.shown(value)}.")
    return bool(value)


def _checked_conscience(method: Method, conscience: float) -> float:
    if checks.number("conscience", conscience, 0) and "conscience" not in method.settings:
        raise Refusal(f'{method.title} has no conscience. That is for method="winner-only".')
    return float(conscience)


def _checked_classes(method: Method, classes: Sequence[Hashable], units: int) -> tuple:
    if not method.has_classes:
        if len(classes):
            raise Refusal(f'{method.title} gives its units no classes. That is for method="lvq".')
        return ()
    if len(classes) != units or None in (found := checks.classes(classes, units)):
        raise Refusal(f"{method.title} needs `classes`: one for each of its {units:,} units.")
    return tuple(found)


@lru_cache(maxsize=16)
def _regular(topology: str, shape: tuple[int, ...], wrap: bool) -> Lattice:
    """A lattice never changes, so maps share it and what it has worked out."""
    return TOPOLOGIES[topology](shape, wrap)


def _lattice(method: Method, shape: tuple[int, ...], topology: str | Graph, wrap: bool) -> Lattice:
    if not method.has_lattice:
        if len(shape) > 1 or wrap or topology != "rectangular":
            raise Refusal(
                f"{method.title} has no lattice. Give shape=({math.prod(shape)},), the number of "
                "units, and no topology or wrap."
            )
        return Unconnected(shape[0])
    if not isinstance(topology, Graph):
        return _regular(checks.one_of("topology", topology, TOPOLOGIES), shape, wrap)
    if wrap or shape != topology.shape:
        raise Refusal(f"This graph needs shape={topology.shape} and wrap=False.")
    return topology
