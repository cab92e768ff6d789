"""A replay that can go back. It keeps some weights on the way, and measures its errors."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from somcore import analysis
from somcore.checks import Floats, Indices
from somcore.data import Dataset
from somcore.helpers.randomness import Stream, generator
from somcore.map import Map
from somcore.runs.checkpoints import Checkpoints
from somcore.runs.replay import Replay
from somcore.runs.run import Run
from somcore.runs.yardstick import on_yardstick

_MEASUREMENTS_PER_CHECKPOINT = 2
_FEWEST_SAMPLED, _MOST_SAMPLED = 20, 2000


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


class Trail(NamedTuple):
    """What a history has kept up to a step."""

    step: int
    checkpoints: Checkpoints
    errors: np.ndarray


class History:
    def __init__(self, run: Run, compared: Sequence[Run] = ()) -> None:
        """`compared` runs are measured on the same rows, and the first gives the yardstick."""
        self.replay = Replay(run)
        self._yardstick: Dataset = compared[0].data if compared else run.data
        self.furthest = 0
        self.checkpoints = Checkpoints({0: self.map.w})
        #: Up to the furthest step, rows of: the step, the quantization error, the topographic
        #: error, and the quantization error on the common yardstick.
        self.errors = np.empty((0, 4), np.float32)
        self.branch(run, compared)

    @property
    def run(self) -> Run:
        return self.replay.run

    @property
    def map(self) -> Map:
        return self.replay.map

    @property
    def step(self) -> int:
        return self.map.step

    def branch(self, run: Run, compared: Sequence[Run] = ()) -> None:
        """Go on with a run that agrees with this one up to here, and forget what came after."""
        self.replay = Replay(run, self.map)
        self.furthest = self.step
        self.checkpoints = self.checkpoints.up_to(self.step)
        self.errors = self.errors[self.errors[:, 0] < self.step]
        self.use_sample(sample_rows(run, *compared))
        self._measure()

    def trail(self) -> Trail:
        checkpoints = self.checkpoints.up_to(self.step)
        checkpoints[self.step] = self.map.w
        return Trail(self.step, checkpoints, self.errors)

    def borrow(self, trail: Trail) -> None:
        """Take what another history of this run has worked out, so as not to replay all of it."""
        self.furthest, self.checkpoints = trail.step, Checkpoints(trail.checkpoints)
        self.errors = trail.errors[trail.errors[:, 0] <= trail.step]

    def use_sample(self, sample: Indices) -> None:
        self.sample, self._sampled = sample, self.run.data.inputs[sample]

    def move(self, goal: int, deadline: float = np.inf) -> bool:
        """Head for a step, and say whether it was reached by the `time.perf_counter` deadline."""
        if goal < self.furthest or self.step < self.furthest:
            nearest = self.checkpoints.latest(goal)
            if not nearest <= self.step <= goal:
                self.replay.jump(nearest, self.checkpoints[nearest])
        stretch = min(max(300_000 // self.run.step_cost, 1), 100)  # about a millisecond's work
        som = self.map
        while som.step < goal:
            spacing = self._spacing()
            measure_at = (som.step // spacing + 1) * spacing
            self.replay.advance(min(goal, measure_at, som.step + stretch) - som.step)
            if som.step > self.furthest:
                self.furthest = som.step
                if som.step == measure_at:
                    self._measure()
                    if som.step % (spacing * _MEASUREMENTS_PER_CHECKPOINT) == 0:
                        self.checkpoints.keep(som.step, som.w)
            if time.perf_counter() > deadline:
                break
        return som.step == goal

    def measured(self) -> Floats:
        """The present step and its errors, as a row of `errors`."""
        quantization, topographic = analysis.errors(self.map, self._sampled)
        common, plain = quantization, on_yardstick(self.map, self.run.data, self._yardstick)
        if plain is not self.map:
            common = analysis.quantization_error(plain, self._yardstick.inputs[self.sample])
        row = (self.step, quantization, topographic, common)
        return np.minimum(row, np.finfo(np.float32).max)

    def _spacing(self) -> int:
        """Steps between measurements. It doubles as the run grows, so the curves stay short."""
        first = min(max(round(self.run.settings.time_constant / 10), 1), 100)
        return first << (self.step // (64 * first)).bit_length()

    def _measure(self) -> None:
        self.errors = np.vstack([self.errors, self.measured()], dtype=np.float32)
