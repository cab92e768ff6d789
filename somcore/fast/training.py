"""Many steps of the online rule at once, prepared a chunk at a time for the fast loops."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from somcore import checks, rule
from somcore.checks import Floats, Indices, Refusal
from somcore.fast import compiled
from somcore.fast.loop import MEASURES, numpy_loop
from somcore.fast.pulls import DistancePulls, SplitPulls
from somcore.helpers import randomness
from somcore.lattice import Rectangular
from somcore.neighborhoods import GAUSSIANS
from somcore.parameters import Parameters

_NUMBERS_PER_CHUNK = 32_000  # few enough to stay in the cache
_FEWEST_PER_CHUNK = 64
_MOST_AXES = 6  # each axis doubles the size of the lookup


class Diverged(Refusal):
    """Learning drove the weights toward infinity."""


def is_bounded(w: Floats) -> bool:
    return checks.is_ordinary(w) or bool(np.abs(w).max() <= checks.LARGEST)


def check_bounded(w: Floats, t: int) -> Floats:
    if not is_bounded(w):
        raise Diverged(
            f"The weights diverge by step {t:,}, so the map was left as it was. Negative "
            "influence, as in the Mexican hat, pushes units away without end: lower the "
            "learning rate or choose another neighborhood."
        )
    return w


class Trainer(Protocol):
    """A learning rule, bound to its parameters and its data."""

    def run(self, w: Floats, done: int, steps: int) -> Floats:
        """New vectors: `w`, which has taken `done` steps, after `steps` more."""


class OnlineTrainer:
    """Trains maps of the given parameters on rows that have been checked already.

    An animation asks for a few steps at a time. Preparing those costs more than taking them, so
    `ahead` steps are prepared at once, which evaluates the schedules past the last step taken.
    `chosen` holds the rows picked by hand, by the number of steps before each is shown.
    """

    def __init__(
        self,
        parameters: Parameters,
        rows: Floats,
        chosen: Mapping[int, int] | None = None,
        ahead: int = 0,
    ) -> None:
        self._chosen = chosen or {}
        self.parameters, self.rows = parameters, np.ascontiguousarray(rows)
        self._pulls, self._measure = _fast_plan(parameters, rows)
        numbers_per_step = (self._pulls.width if self._pulls else 1) + parameters.dimension // 8
        self._chunk = max(_FEWEST_PER_CHUNK, _NUMBERS_PER_CHUNK // numbers_per_step)
        self._ahead, self._prepared = min(ahead, self._chunk), range(0)

    def upcoming(self, done: int, count: int = 1) -> Indices:
        """The rows shown at the `count` steps after step `done`."""
        order, seed = self.parameters.order, self.parameters.seed
        shown = randomness.input_rows(order, seed, len(self.rows), done, count)
        for step, row in self._chosen.items():
            if done <= step < done + count:
                shown[step - done] = row
        return shown

    def row_after(self, done: int) -> int:
        """The row shown at the step after `done`."""
        if done in self._prepared:
            return int(self._shown[done - self._prepared.start])
        return int(self.upcoming(done)[0])

    def preview(self, w: Floats, done: int) -> tuple[int, rule.Step]:
        """The row that the step after `done` shows, and that step's record."""
        row = self.row_after(done)
        after, winner = self._show(w, done, 1)
        # Where two distances differ in the last bit, the training loop's choice is the one taken.
        record = rule.guided_step(self.parameters, w, self.rows[row], done + 1, winner=winner)
        return row, replace(record, after=after.T)

    def run(self, w: Floats, done: int, steps: int) -> Floats:
        """New vectors: `w` after `steps` more steps."""
        if self._pulls and steps >= compiled.WORTH_LOADING:
            compiled.load()
        for start in range(done, done + steps, self._chunk):
            w, _ = self._show(w, start, min(self._chunk, done + steps - start))
        return w

    def _show(self, w: Floats, done: int, count: int) -> tuple[Floats, int]:
        """The vectors after the next `count` steps, and the last winner."""
        if done not in self._prepared or done + count > self._prepared.stop:
            self._prepare(done, max(count, self._ahead))
        part = slice(done - self._prepared.start, done - self._prepared.start + count)
        inputs, pulls = self._inputs[part], self._pulls
        if pulls:
            loop, w = compiled.loop or numpy_loop, np.ascontiguousarray(w)
            shown = (inputs, self._lengths[part], self._measure)
            tables = (self._by_row[:, part], self._by_column[:, part])
            moved, winner = loop(w, *shown, *tables, pulls.rows, pulls.columns)
            if self.parameters.neighborhood in GAUSSIANS or is_bounded(moved):
                return moved, winner
        # Weights that diverged come here too, to find the step at which they did.
        with np.errstate(all="ignore"):
            for t, x in enumerate(inputs, done + 1):
                record = rule.step(self.parameters, w, x, t)
                w = check_bounded(record.after.T, t)
        return w, record.winner

    def _prepare(self, done: int, count: int) -> None:
        self._shown = self.upcoming(done, count)
        self._inputs = self.rows.take(self._shown, axis=0)
        self._lengths = np.empty(0)
        with np.errstate(under="ignore"):
            if self._pulls:
                factors = self.parameters.factors(done, count)
                self._by_row, self._by_column = self._pulls.tables(*factors)
            if self.parameters.metric == "cosine":
                self._lengths = np.sqrt(np.nansum(self._inputs**2, axis=1))
        self._prepared = range(done, done + count)


def _fast_plan(
    parameters: Parameters, rows: Floats
) -> tuple[DistancePulls | SplitPulls | None, int]:
    """The pulls and the measure for the fast loops. Without pulls, a map takes the plain rule."""
    lattice, neighborhood, metric = parameters.lattice, parameters.neighborhood, parameters.metric
    if callable(metric) or parameters.temperature > 0 or len(lattice.shape) > _MOST_AXES:
        return None, 0
    # Stored runs replay only if each kind of map keeps its way of rounding.
    if (
        isinstance(lattice, Rectangular)
        and len(lattice.shape) <= 2
        and neighborhood in GAUSSIANS
        and metric == "euclidean"
        and not np.isnan(rows).any()
    ):
        return SplitPulls(lattice, str(neighborhood)), MEASURES.index("squared")
    return DistancePulls(lattice, neighborhood), MEASURES.index(metric)
