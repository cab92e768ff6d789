"""How the errors of runs are measured, and the result of measuring them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from somcore import analysis
from somcore.checks import Floats, Indices
from somcore.data import Dataset
from somcore.helpers.randomness import Stream, generator
from somcore.map import Map
from somcore.runs.run import Run

_FEWEST_SAMPLED, _MOST_SAMPLED = 20, 2000


class Errors(NamedTuple):
    step: int
    quantization: float
    topographic: float


@dataclass(frozen=True, eq=False)
class Yardstick:
    """The rows and the distance that every error of some runs is measured with."""

    data: Dataset  # scaled as the first run has it
    rows: Indices
    metrics_differ: bool  # between the runs, or along one of them
    scalings_differ: bool

    @classmethod
    def of(cls, runs: Sequence[Run], all_rows: bool = False) -> "Yardstick":
        """By default on the rows that a live view can afford."""
        data = runs[0].data
        metrics = {settings.metric for run in runs for settings in run.periods.values()}
        scalings = {run.data.scaling for run in runs}
        rows = data.training if all_rows else sample_rows(*runs)
        return cls(data, rows, len(metrics) > 1, len(scalings) > 1)

    @property
    def is_common(self) -> bool:
        """Whether distances are Euclidean in one scaling, since the maps' own cannot compare."""
        return self.metrics_differ or self.scalings_differ

    @property
    def note(self) -> str:
        if self.scalings_differ:
            return "Both quantization errors are Euclidean, in the scaling of A."
        return "The quantization error is Euclidean throughout." if self.metrics_differ else ""

    @cached_property
    def inputs(self) -> Floats:
        return self.data.inputs[self.rows]

    def own_errors(self, som: Map, data: Dataset) -> Errors:
        """In the map's own metric, and the scaling of `data`, which it learned."""
        is_scaled_alike = data.scaling == self.data.scaling
        inputs = self.inputs if is_scaled_alike else data.inputs[self.rows]
        return Errors(som.step, *analysis.errors(som, inputs))

    def in_common(self, errors: Errors, som: Map, data: Dataset) -> Errors:
        """The map's `own_errors`, with the quantization error Euclidean in the common scaling."""
        plain = on_yardstick(som, data, self.data)
        if plain is som:
            return errors
        return errors._replace(quantization=analysis.quantization_error(plain, self.inputs))


@dataclass(frozen=True, eq=False)
class Result:
    """The errors of some runs' maps. Whatever shows or exports them takes them from here."""

    runs: tuple[Run, ...]
    yardstick: Yardstick
    errors: tuple[Errors, ...]  # one for each run

    @classmethod
    def of(cls, runs: Sequence[Run], maps: Sequence[Map], yardstick: Yardstick) -> "Result":
        errors = []
        for run, som in zip(runs, maps, strict=True):
            own = yardstick.own_errors(som, run.data)
            errors.append(yardstick.in_common(own, som, run.data) if yardstick.is_common else own)
        return cls(tuple(runs), yardstick, tuple(errors))

    @property
    def steps(self) -> list[int]:
        return [errors.step for errors in self.errors]


def on_yardstick(som: Map, data: Dataset, yardstick: Dataset) -> Map:
    """The map of `data`, but Euclidean, and with its weights scaled as `yardstick` is."""
    if som.parameters.metric == "euclidean" and data.is_scaled_as(yardstick):
        return som
    plain = copy(som)
    plain.tune(metric="euclidean")
    if not data.is_scaled_as(yardstick):
        plain.restore(som.step, yardstick.scale.apply(data.scale.undo(som.w.T)).T)
    return plain


def sample_rows(*runs: Run) -> Indices:
    """The rows that live views use: all of them, or a fixed sample where that would be slow."""
    count = max(min(map(_affordable_rows, runs)), _FEWEST_SAMPLED)
    training = runs[0].data.training
    return np.sort(training[_shuffled(len(training))[:count]])


def _affordable_rows(run: Run) -> int:
    euclidean = all(settings.metric == "euclidean" for settings in run.periods.values())
    units = run.weight_count // len(run.data.features)
    return min((20_000_000 if euclidean else 2_000_000) // run.weight_count, 10**6 // units)


@lru_cache(maxsize=32)
def _shuffled(rows: int) -> Indices:
    return generator(0, Stream.DATA).permutation(rows)[:_MOST_SAMPLED].copy()
