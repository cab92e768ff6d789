"""A replay that can go back. It keeps some weights on the way, and measures its errors."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from somcore.batch import Epoch
from somcore.checks import Indices
from somcore.fast.training import State
from somcore.map import Map
from somcore.rule import Step
from somcore.runs.checkpoints import Checkpoints
from somcore.runs.replay import Replay
from somcore.runs.run import Run
from somcore.runs.settings import Settings
from somcore.runs.yardstick import Yardstick

_MEASUREMENTS_PER_CHECKPOINT = 2
_MANY_ROWS = 1000  # measuring on more takes ten times as long as 100 steps
_LARGEST_KEPT = float(np.finfo(np.float32).max)
# The columns of a history's errors. Which quantization error is shown can change with a later edit,
# so it keeps both the map's own and the one on the common yardstick.
STEP, QUANTIZATION, TOPOGRAPHIC, COMMON_QUANTIZATION = range(4)


class Trail(NamedTuple):
    """What a history has kept up to a step."""

    step: int
    checkpoints: Checkpoints[State]
    errors: np.ndarray


class History:
    def __init__(self, run: Run, compared: Sequence[Run] = ()) -> None:
        """`compared` are all the runs that are measured alike, this one among them."""
        self.replay = Replay(run)
        self.yardstick = Yardstick.of(compared or [run])
        self.furthest = 0
        self.checkpoints = Checkpoints({0: self.map.state})
        self.errors = np.empty((0, 4), np.float32)  # up to the furthest step
        self._measure()

    @property
    def run(self) -> Run:
        return self.replay.run

    @property
    def map(self) -> Map:
        return self.replay.map

    @property
    def step(self) -> int:
        return self.map.step

    @property
    def settings(self) -> Settings:
        """For the coming step."""
        return self.replay.settings

    @property
    def sample(self) -> Indices:
        return self.yardstick.rows

    @property
    def is_waiting(self) -> bool:
        return self.map.step >= self.run.final_step

    @property
    def has_converged(self) -> bool:
        return self.replay.has_converged()

    @property
    def is_finished(self) -> bool:
        return self.replay.is_finished()

    def preview_epoch(self) -> Epoch:
        """The record of the coming step, if it takes all inputs at once."""
        return self.replay.preview_epoch()

    def preview(self) -> tuple[int, Step]:
        """The row that the coming step shows, and that step's record. Nothing changes."""
        return self.replay.preview()

    def last_row(self) -> int | None:
        """The row that the latest step showed, if it showed one."""
        return self.replay.last_row()

    def branch(self, run: Run) -> None:
        """Go on with a run that agrees with this one up to here, and forget what came after."""
        self.replay = Replay(run, self.map)
        self.furthest = self.step
        self.checkpoints = self.checkpoints.up_to(self.step)
        self.errors = self.errors[self.errors[:, STEP] < self.step]
        self._measure()

    def trail(self) -> Trail:
        checkpoints = self.checkpoints.up_to(self.step)
        checkpoints[self.step] = self.map.state
        return Trail(self.step, checkpoints, self.errors)

    def borrow(self, trail: Trail) -> None:
        """Take what another history of this run has worked out, so as not to replay all of it."""
        self.furthest, self.checkpoints = trail.step, Checkpoints(trail.checkpoints)
        self.errors = trail.errors[trail.errors[:, STEP] <= trail.step]

    def move(self, goal: int, deadline: float = np.inf) -> bool:
        """Head for a step, and say whether it was reached by the `time.perf_counter` deadline."""
        if goal < self.furthest or self.step < self.furthest:
            nearest = self.checkpoints.latest(goal)
            if not nearest <= self.step <= goal:
                self.replay.jump(nearest, self.checkpoints[nearest])
        stretch = min(max(1_000_000 // self.run.step_cost, 1), 100)  # a few milliseconds at most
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
                        self.checkpoints.keep(som.step, som.state)
            if time.perf_counter() > deadline:
                break
        return som.step == goal

    def curve(self, common: bool) -> np.ndarray:
        """Rows like `Errors`, up to this step. `common` picks the kind of quantization error."""
        so_far = self.errors[self.errors[:, STEP] <= self.step]
        return so_far[:, [STEP, COMMON_QUANTIZATION if common else QUANTIZATION, TOPOGRAPHIC]]

    def _spacing(self) -> int:
        """Steps between measurements. It doubles as the run grows, so the curves stay short."""
        most = 100 if len(self.sample) <= _MANY_ROWS else 200
        first = min(max(round(self.run.settings.time_constant / 10), 1), most)
        return first << (self.step // (64 * first)).bit_length()

    def _measure(self) -> None:
        own = self.yardstick.own_errors(self.map, self.run.data)
        common = self.yardstick.in_common(own, self.map, self.run.data)
        row = [min(value, _LARGEST_KEPT) for value in (*own, common.quantization)]
        self.errors = np.concatenate([self.errors, [row]], dtype=np.float32)
