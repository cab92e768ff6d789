"""The batch rule: every unit becomes the mean of all inputs, weighted by their winners' h."""

import numpy as np

from somcore import neighborhoods, search
from somcore.checks import Floats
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
    # Rows that share a winner share h, so each winner's rows are summed first.
    order = won.argsort(kind="stable")
    winners, firsts = np.unique(won[order], return_index=True)
    grouped = rows[order]
    missing = np.isnan(grouped)
    grouped[missing] = 0
    sums = np.add.reduceat(grouped, firsts).T
    counts = np.add.reduceat(~missing, firsts, dtype=float).T

    pulled, total = np.zeros_like(w), np.zeros_like(w)
    for block in search.blocks(len(winners), lattice.size):
        h = neighborhoods.influence(parameters.neighborhood, lattice, winners[block, None], sigma)
        h[np.abs(h) < 1e-290] = 0  # subnormal floats have too few digits to weigh a mean
        pulled += sums[:, block] @ h
        total += counts[:, block] @ h
    return np.divide(pulled, total, out=w.copy(), where=total != 0)
