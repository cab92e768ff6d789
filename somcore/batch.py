"""The batch rule: every unit becomes the mean of all inputs, weighted by their winners' h."""

import numpy as np

from somcore import limits, neighborhoods, search
from somcore.checks import Floats, Indices
from somcore.parameters import Parameters
from somcore.training import check_bounded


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
    lattice = parameters.lattice
    sigma = parameters.sigma_at(t)
    won = search.best_units(parameters.metric, w, rows)[:, 0]
    winners, sums, counts = _grouped(rows, won, w.size)

    pulled, total = np.zeros_like(w), np.zeros((len(counts), lattice.size))
    for block in search.blocks(len(winners), lattice.size):
        h = neighborhoods.influence(parameters.neighborhood, lattice, winners[block, None], sigma)
        h[np.abs(h) < 1e-290] = 0  # subnormal floats have too few digits to weigh a mean
        pulled += sums[:, block] @ h
        total += counts[:, block] @ h
    return np.divide(pulled, total, out=w.copy(), where=total != 0)


def _grouped(rows: Floats, won: Indices, weights: int) -> tuple[Indices, Floats, Floats]:
    """The winners, and for each a column of its rows' sums and a column of their counts.

    Rows that share a winner share h, so they need not be weighed one by one.
    """
    order = won.argsort(kind="stable")
    winners, firsts, sizes = np.unique(won[order], return_index=True, return_counts=True)
    # This way is quicker, but rounds differently, and the batch rule can make much of a last bit.
    # So it is kept for jobs too large for a link or a run that the page opens.
    if len(rows) * weights > limits.BATCH_ROWS_TIMES_WEIGHTS and not np.isnan(rows).any():
        sums = [rows.take(group, axis=0).sum(axis=0) for group in np.split(order, firsts[1:])]
        return winners, np.array(sums).T, sizes[None].astype(float)
    grouped = rows[order]
    missing = np.isnan(grouped)
    grouped[missing] = 0
    counts = np.add.reduceat(~missing, firsts, dtype=float)
    return winners, np.add.reduceat(grouped, firsts).T, counts.T
