"""The batch rule: every unit becomes the mean of all inputs, weighted by their winners' h."""

import math
from dataclasses import dataclass

import numpy as np

from somcore import neighborhoods, rule
from somcore.checks import Floats, Indices
from somcore.fast import search
from somcore.fast.groups import Groups
from somcore.fast.training import State, check_bounded
from somcore.helpers import limits
from somcore.lattice import Rectangular
from somcore.parameters import Parameters

_FAINT = 1e-290  # below this, floats soon have too few digits to weigh a mean
_LONGEST_AXIS = 500


@np.errstate(under="ignore")
def epoch(
    parameters: Parameters,
    w: Floats,
    rows: Floats,
    t: int,
    winners: Indices | None = None,
    groups: Groups | None = None,
) -> "Epoch":
    """Step t: w = Σ h·x / Σ h per component. α plays no part.

    A caller may settle the winners. One who keeps the `groups` makes later steps quicker.
    """
    sigma = parameters.sigma_at(t)
    if parameters.learning_method.has_lattice:
        if winners is None:
            winners = search.best_units(parameters.metric, w, rows)[:, 0]
        weigh = _weigh_by_axis if _is_large_gaussian_grid(parameters, rows) else _weigh
        pulled, total = weigh(parameters, rows, winners, sigma)
    else:  # h reaches the winner alone, so these are the sum and the number of a unit's rows
        groups = groups or Groups(parameters.metric, rows, parameters.lattice.size)
        if winners is None:
            winners = groups.find_winners(w)
        else:
            groups.settle(winners)
        pulled, total = groups.totals()
    moved = np.divide(pulled, total, out=w.copy(), where=total != 0)
    if parameters.normalize:
        moved = rule.normalized(moved, np.count_nonzero(np.atleast_2d(total), axis=0) > 0)
    return Epoch(t, rows, winners, sigma, before=w.T, after=moved.T)


@dataclass(frozen=True)
class Epoch:
    """The record of one step of the batch rule. `before` and `after` have one row per unit."""

    t: int
    inputs: Floats
    winners: Indices  # of each input
    sigma: float
    before: Floats
    after: Floats

    @property
    def converged(self) -> bool:
        """Whether no unit moved. Without a σ that changes, none ever will again."""
        return not np.count_nonzero(self.before != self.after)


class BatchTrainer:
    """Takes one epoch a step, on rows that have been checked already."""

    def __init__(self, parameters: Parameters, rows: Floats) -> None:
        self.parameters, self.rows = parameters, np.asarray(rows)
        self._settled: Floats | None = None  # weights that are known to have converged
        self._latest: tuple[Floats, Epoch] | None = None  # a step's start, and its record
        self._groups = None
        if not parameters.learning_method.has_lattice:
            self._groups = Groups(parameters.metric, self.rows, parameters.lattice.size)

    def preview(self, state: State, done: int) -> Epoch:
        """The record of the step after `done`. Taking that step then costs nothing more."""
        latest = self._latest
        if not latest or latest[0] is not state.w or latest[1].t != done + 1:
            record = epoch(self.parameters, state.w, self.rows, done + 1, groups=self._groups)
            latest = self._latest = (state.w, record)
        return latest[1]

    def run(self, state: State, done: int, steps: int) -> State:
        """Once a method has converged, this returns the very `state.w` that it was given."""
        for t in range(done + 1, done + steps + 1):
            if state.w is self._settled:
                break
            record = self.preview(state, t - 1)
            if self.parameters.learning_method.converges and record.converged:
                self._settled = state.w
            else:
                state = State(check_bounded(record.after.T, t))
        return state


def _weigh(
    parameters: Parameters, rows: Floats, won: Indices, sigma: float
) -> tuple[Floats, Floats]:
    """Σ h·x and Σ h. Rows that share a winner share h, so each winner's rows are summed first."""
    lattice = parameters.lattice
    order = won.argsort(kind="stable")
    winners, firsts = np.unique(won[order], return_index=True)
    grouped = rows[order]
    missing = np.isnan(grouped)
    grouped[missing] = 0
    sums = np.add.reduceat(grouped, firsts).T
    counts = np.add.reduceat(~missing, firsts, dtype=float).T

    pulled, total = np.zeros((2, parameters.dimension, lattice.size))
    for block in search.blocks(len(winners), lattice.size):
        h = neighborhoods.influence(parameters.neighborhood, lattice, winners[block, None], sigma)
        h[np.abs(h) < _FAINT] = 0
        pulled += sums[:, block] @ h
        total += counts[:, block] @ h
    return pulled, total


def _is_large_gaussian_grid(parameters: Parameters, rows: Floats) -> bool:
    """`_weigh_by_axis` rounds differently, so it is used only above the page's limit."""
    return (
        rows.size * parameters.lattice.size > limits.BATCH_ROWS_TIMES_WEIGHTS
        and parameters.topology == "rectangular"
        and parameters.neighborhood in neighborhoods.GAUSSIANS
        and max(parameters.shape) <= _LONGEST_AXIS
        and not np.isnan(rows).any()
    )


def _weigh_by_axis(
    parameters: Parameters, rows: Floats, won: Indices, sigma: float
) -> tuple[Floats, Floats]:
    """`_weigh` for a Gaussian on a grid, which can be applied along one axis after another."""
    shape, units = parameters.shape, parameters.lattice.size
    order, counts = won.argsort(kind="stable"), np.bincount(won, minlength=units)
    sums = np.empty((units, parameters.dimension + 1))
    sums[:, -1] = counts
    for unit, end in enumerate(counts.cumsum()):
        rows.take(order[end - counts[unit] : end], axis=0).sum(axis=0, out=sums[unit, :-1])

    for axis, side in enumerate(shape):
        line, places = Rectangular((side,), parameters.wrap), np.arange(side)[:, None]
        h = neighborhoods.influence(parameters.neighborhood, line, places, sigma)
        sums = h @ sums.reshape(math.prod(shape[:axis]), side, -1)
    weighed = sums.reshape(units, -1).T
    return weighed[:-1], np.where(weighed[-1] < _FAINT, 0, weighed[-1])
