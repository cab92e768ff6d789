"""The batch rule: every unit becomes the mean of all inputs, weighted by their winners' h."""

import math

import numpy as np

from somcore import neighborhoods
from somcore.checks import Floats, Indices
from somcore.fast import search
from somcore.fast.training import check_bounded
from somcore.helpers import limits
from somcore.lattice import Rectangular
from somcore.parameters import Parameters

_FAINT = 1e-290  # below this, floats soon have too few digits to weigh a mean
_LONGEST_AXIS = 500


class BatchTrainer:
    """Takes one epoch a step, on rows that have been checked already."""

    def __init__(self, parameters: Parameters, rows: Floats) -> None:
        self.parameters, self.rows = parameters, rows

    def run(self, w: Floats, done: int, steps: int) -> Floats:
        for t in range(done + 1, done + steps + 1):
            w = check_bounded(epoch(self.parameters, w, self.rows, t), t)
        return w


def epoch(parameters: Parameters, w: Floats, rows: Floats, t: int) -> Floats:
    """New vectors, w = Σ h·x / Σ h per component, with σ as at step t. α plays no part."""
    won = search.best_units(parameters.metric, w, rows)[:, 0]
    weigh = _weigh_by_axis if _is_large_gaussian_grid(parameters, rows) else _weigh
    pulled, total = weigh(parameters, rows, won, parameters.sigma_at(t))
    return np.divide(pulled, total, out=w.copy(), where=total != 0)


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
    """The batch rule can make much of a last bit, so no run that the page opens changes its way."""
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

    with np.errstate(under="ignore"):
        for axis, side in enumerate(shape):
            line, places = Rectangular((side,), parameters.wrap), np.arange(side)[:, None]
            h = neighborhoods.influence(parameters.neighborhood, line, places, sigma)
            sums = h @ sums.reshape(math.prod(shape[:axis]), side, -1)
    weighed = sums.reshape(units, -1).T
    return weighed[:-1], np.where(weighed[-1] < _FAINT, 0, weighed[-1])
