"""Many steps of the online rule at once, prepared a chunk at a time for the fast loops."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from somcore import checks, rule
from somcore.checks import Floats, Indices, Refusal
from somcore.fast import compiled
from somcore.fast.loop import MEASURES, numpy_loop
from somcore.fast.pulls import ClassPulls, DistancePulls, Pulls, RankPulls, SplitPulls, WinnerPulls
from somcore.helpers import randomness
from somcore.lattice import Rectangular
from somcore.methods.winner_only import fair_shares
from somcore.neighborhoods import GAUSSIANS
from somcore.parameters import Parameters

_NUMBERS_PER_CHUNK = 32_000  # few enough to stay in the cache
_FEWEST_PER_CHUNK = 64
_MOST_AXES = 6  # each axis doubles the size of the lookup
_NO_SHARES = np.empty(0)


class Diverged(Refusal):
    """Learning drove the weights toward infinity."""


def is_bounded(w: Floats) -> bool:
    return checks.is_ordinary(w) or bool(np.abs(w).max() <= checks.LARGEST)


def check_bounded(w: Floats, t: int) -> Floats:
    if not is_bounded(w):
        raise Diverged(
            f"The weights diverge by step {t:,}, so the map was left as it was. Negative "
            "influence, as in the Mexican hat or in LVQ, pushes units away without end: lower "
            "the learning rate or choose another neighborhood."
        )
    return w


class State(NamedTuple):
    """All that learning changes."""

    w: Floats
    shares: Floats | None = None  # of the wins, under a conscience

    @property
    def nbytes(self) -> int:
        return self.w.nbytes + (0 if self.shares is None else self.shares.nbytes)


class Trainer(Protocol):
    """A learning rule, bound to its parameters and its data."""

    def run(self, state: State, done: int, steps: int) -> State:
        """What becomes of `state`, which has taken `done` steps, in `steps` more."""


class OnlineTrainer:
    """Trains maps of the given parameters on rows that have been checked already.

    An animation asks for a few steps at a time. Preparing those costs more than taking them, so
    `ahead` steps are prepared at once, which evaluates the schedules past the last step taken.
    `chosen` holds the rows picked by hand, by the number of steps before each is shown.
    `labels` holds each row's class, for a method with classes.
    """

    def __init__(
        self,
        parameters: Parameters,
        rows: Floats,
        labels: Sequence[Hashable] = (),
        chosen: Mapping[int, int] | None = None,
        ahead: int = 0,
    ) -> None:
        self._labels, self._chosen = labels, chosen or {}
        self.parameters, self.rows = parameters, np.ascontiguousarray(rows)
        self._pulls, self._measure = _fast_plan(parameters, self.rows, labels)
        has_lattice = parameters.learning_method.has_lattice
        self._never_pushes = has_lattice and parameters.neighborhood in GAUSSIANS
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

    def preview(self, state: State, done: int) -> tuple[int, rule.Step]:
        """The row that the step after `done` shows, and that step's record."""
        row = self.row_after(done)
        after, winner = self._show(state, done, 1)
        # Where two distances differ in the last bit, the training loop's choice is the one taken.
        return row, replace(self._plain_step(state, row, done + 1, winner), after=after.w.T)

    def run(self, state: State, done: int, steps: int) -> State:
        if self._pulls and steps >= compiled.WORTH_LOADING:
            compiled.load()
        for start in range(done, done + steps, self._chunk):
            state, _ = self._show(state, start, min(self._chunk, done + steps - start))
        return state

    def _show(self, state: State, done: int, count: int) -> tuple[State, int]:
        """The state after the next `count` steps, and the last winner."""
        if done not in self._prepared or done + count > self._prepared.stop:
            self._prepare(done, max(count, self._ahead))
        part = slice(done - self._prepared.start, done - self._prepared.start + count)
        if self._pulls:
            after, winner = self._fast_steps(state, part, self._pulls)
            if self._never_pushes or is_bounded(after.w):
                return after, winner
        # Weights that diverged come here too, to find the step at which they did.
        with np.errstate(all="ignore"):
            for t, row in enumerate(self._shown[part].tolist(), done + 1):
                record = self._plain_step(state, row, t)
                state = State(check_bounded(record.after.T, t), record.shares)
        return state, record.winner

    def _plain_step(self, state: State, row: int, t: int, winner: int | None = None) -> rule.Step:
        x, label = self.rows[row], self._labels[row] if self._labels else None
        return rule.step(self.parameters, state.w, x, t, label, state.shares, winner=winner)

    def _fast_steps(self, state: State, part: slice, pulls: Pulls) -> tuple[State, int]:
        """Take this part of the steps that are prepared."""
        shares, conscience = _NO_SHARES, self.parameters.conscience
        if conscience:
            shares = fair_shares(state.w.shape[1]) if state.shares is None else state.shares.copy()
        w, winner = (compiled.kernels.loop if compiled.kernels else numpy_loop)(
            np.ascontiguousarray(state.w),
            self._inputs[part],
            self._lengths[part],
            self._measure,
            self._by_row[:, part],
            self._by_column[:, part],
            pulls.rows,
            pulls.columns,
            pulls.reach,
            conscience,
            shares,
        )
        return State(w, shares if conscience else None), winner

    def _prepare(self, done: int, count: int) -> None:
        self._shown = self.upcoming(done, count)
        self._inputs = self.rows.take(self._shown, axis=0)
        self._lengths = np.empty(0)
        with np.errstate(under="ignore"):
            if self._pulls:
                factors = self.parameters.factors(done, count)
                self._by_row, self._by_column = self._pulls.tables(*factors, self._shown)
            if self.parameters.metric == "cosine":
                self._lengths = np.sqrt(np.nansum(self._inputs**2, axis=1))
        self._prepared = range(done, done + count)


def _fast_plan(
    parameters: Parameters, rows: Floats, labels: Sequence[Hashable]
) -> tuple[Pulls | None, int]:
    """The pulls and the measure for the fast loops. Without pulls, a map takes the plain rule."""
    lattice, metric = parameters.lattice, parameters.metric
    if callable(metric) or parameters.temperature > 0 or parameters.normalize:
        return None, 0
    measure = MEASURES.index(metric)
    match parameters.learning_method.pulls:
        case "by lattice" if _can_split(parameters, rows):
            assert isinstance(lattice, Rectangular)
            return SplitPulls(lattice, str(parameters.neighborhood)), MEASURES.index("squared")
        case "by lattice" if len(lattice.shape) <= _MOST_AXES:
            return DistancePulls(lattice, parameters.neighborhood), measure
        case "winner alone":
            return WinnerPulls(lattice), measure
        case "by class":
            return ClassPulls(parameters, labels), measure
        case "by rank":
            return RankPulls(parameters), measure
    return None, 0


def _can_split(parameters: Parameters, rows: Floats) -> bool:
    """`SplitPulls` round differently, so widening this would change how stored runs replay."""
    return (
        isinstance(parameters.lattice, Rectangular)
        and len(parameters.shape) <= 2
        and parameters.neighborhood in GAUSSIANS
        and parameters.metric == "euclidean"
        and not np.isnan(rows).any()
    )
