"""A replay that can go back. It keeps some weights on the way, and measures its errors."""

import time
from functools import lru_cache

import numpy as np

from somcore import analysis
from somcore.checks import Floats, Indices
from somcore.map import Map
from somcore.randomness import Stream, generator
from somcore.runs.checkpoints import Checkpoints
from somcore.runs.replay import Replay
from somcore.runs.run import Run

_MEASUREMENTS_PER_CHECKPOINT = 2
_FEWEST_SAMPLED, _MOST_SAMPLED = 20, 2000


def sample_rows(run: Run) -> Indices:
    """The rows that live views use: all of them, or a fixed sample where that would be slow."""
    euclidean = all(settings.metric == "euclidean" for settings in run.periods.values())
    units = run.weight_count // len(run.data.features)
    affordable = min((20_000_000 if euclidean else 2_000_000) // run.weight_count, 10**6 // units)
    return np.sort(_shuffled(len(run.data))[: max(affordable, _FEWEST_SAMPLED)])


@lru_cache(maxsize=32)
def _shuffled(rows: int) -> Indices:
    return generator(0, Stream.DATA).permutation(rows)[:_MOST_SAMPLED].copy()


class History:
    def __init__(self, run: Run) -> None:
        self.replay = Replay(run)
        self.furthest = 0
        self.checkpoints = Checkpoints({0: self.map.planes})
        #: Rows of (step, quantization error, topographic error), up to the furthest step.
        self.errors = np.empty((0, 3), np.float32)
        self.branch(run)

    @property
    def run(self) -> Run:
        return self.replay.run

    @property
    def map(self) -> Map:
        return self.replay.map

    @property
    def step(self) -> int:
        return self.map.step

    def branch(self, run: Run) -> None:
        """Go on with a run that agrees with this one up to here, and forget what came after."""
        self.replay = Replay(run, self.map)
        self.furthest = self.step
        self.checkpoints = self.checkpoints.up_to(self.step)
        self.errors = self.errors[self.errors[:, 0] < self.step]
        self.sample = sample_rows(run)
        self._sampled = run.data.inputs[self.sample]
        self._measure()

    def move(self, goal: int, deadline: float = np.inf) -> bool:
        """Head for a step, and say whether it was reached by the `time.perf_counter` deadline."""
        if goal < self.furthest or self.step < self.furthest:
            nearest = self.checkpoints.latest(goal)
            if not nearest <= self.step <= goal:
                self.replay.jump(nearest, self.checkpoints[nearest])
        stretch = min(max(300_000 // self.run.step_cost, 1), 100)  # about a millisecond's work
        while self.step < goal:
            spacing = self._spacing()
            measure_at = (self.step // spacing + 1) * spacing
            self.replay.advance(min(goal, measure_at, self.step + stretch) - self.step)
            if self.step > self.furthest:
                self.furthest = self.step
                if self.step == measure_at:
                    self._measure()
                    if self.step % (spacing * _MEASUREMENTS_PER_CHECKPOINT) == 0:
                        self.checkpoints.keep(self.step, self.map.planes)
            if time.perf_counter() > deadline:
                break
        return self.step == goal

    def measured(self) -> Floats:
        """The present step and its errors, as a row of `errors`."""
        row = (self.step, *analysis.errors(self.map, self._sampled))
        return np.minimum(row, np.finfo(np.float32).max)

    def _spacing(self) -> int:
        """Steps between measurements. It doubles as the run grows, so the curves stay short."""
        first = min(max(round(self.run.settings.time_constant / 10), 1), 100)
        return first << (self.step // (64 * first)).bit_length()

    def _measure(self) -> None:
        self.errors = np.vstack([self.errors, self.measured()], dtype=np.float32)
