"""Many steps of the rule at once, with a fast loop for the common kind of map.

On a chain or a grid the Gaussian is a row factor times a column factor, so a step needs one
exponential per row and column instead of one per unit.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from somcore import checks, compiled, randomness, rule
from somcore.checks import Floats, Indices, Refusal
from somcore.lattice import Rectangular
from somcore.neighborhoods import KERNELS
from somcore.parameters import Parameters

# Smaller factors move nothing, and their products are subnormal floats, which are very slow.
_NEGLIGIBLE = 1e-100
_NUMBERS_PER_CHUNK = 20_000  # few enough to stay in the cache


class Diverged(Refusal):
    """Learning drove the weights toward infinity."""


def check_bounded(w: Floats, t: int) -> Floats:
    if not np.abs(w).max() <= checks.LARGEST:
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
        numbers_per_step = sum(parameters.shape) + parameters.dimension // 8
        self._chunk = max(1, _NUMBERS_PER_CHUNK // numbers_per_step)
        self._ahead, self._prepared = min(ahead, self._chunk), range(0)
        lattice = parameters.lattice
        self._gaps: list[Indices] = []
        if (
            isinstance(lattice, Rectangular)
            and len(lattice.shape) <= 2
            and parameters.neighborhood in ("gaussian", "gaussian-narrow")
            and parameters.metric == "euclidean"
            and not parameters.temperature
            and not np.isnan(rows).any()
        ):
            # Per axis, the gap at each offset from the winner. A chain is a grid of one row.
            gaps = [lattice.gap(axis, np.arange(1 - n, n)) for axis, n in enumerate(lattice.shape)]
            self._gaps = [np.zeros(1, np.intp), *gaps][-2:]
            self._squared_gaps = np.arange(max(lattice.shape), dtype=float) ** 2

    def upcoming(self, done: int, count: int = 1) -> Indices:
        """The rows shown at the `count` steps after step `done`."""
        order, seed = self.parameters.order, self.parameters.seed
        shown = randomness.input_rows(order, seed, len(self.rows), done, count)
        for step, row in self._chosen.items():
            if done <= step < done + count:
                shown[step - done] = row
        return shown

    def preview(self, w: Floats, done: int) -> tuple[int, rule.Step]:
        """The row that the step after `done` shows, and that step's record."""
        row = int(self.upcoming(done, 1)[0])
        after, winner = self._show(w, done, 1)
        # Where two distances differ in the last bit, the training loop's choice is the one taken.
        record = rule.guided_step(self.parameters, w, self.rows[row], done + 1, winner=winner)
        return row, replace(record, after=after.T)

    def run(self, w: Floats, done: int, steps: int) -> Floats:
        """New vectors: `w` after `steps` more steps."""
        if self._gaps and steps >= compiled.WORTH_LOADING:
            compiled.load()
        for start in range(done, done + steps, self._chunk):
            w, _ = self._show(w, start, min(self._chunk, done + steps - start))
        return w

    def _show(self, w: Floats, done: int, count: int) -> tuple[Floats, int]:
        """The vectors after the next `count` steps, and the last winner."""
        if done not in self._prepared or done + count > self._prepared.stop:
            self._prepare(done, max(count, self._ahead))
        part = slice(done - self._prepared.start, done - self._prepared.start + count)
        inputs = self._inputs[part]
        with np.errstate(under="ignore"):
            if self._gaps:
                w = w.copy()
                loop = compiled.loop or numpy_loop
                winner = loop(w, inputs, self._by_row[part], self._by_column[part])
                return w, winner
            for t, x in enumerate(inputs, done + 1):
                record = rule.step(self.parameters, w, x, t)
                w = check_bounded(record.after.T, t)
        return w, record.winner

    def _prepare(self, done: int, count: int) -> None:
        if self._gaps:
            with np.errstate(under="ignore"):
                self._by_row, self._by_column = self._axis_factors(done, count)
        self._inputs = self.rows.take(self.upcoming(done, count), axis=0)
        self._prepared = range(done, done + count)

    def _axis_factors(self, done: int, count: int) -> tuple[Floats, Floats]:
        """Per step, α·h at each row offset from the winner and h at each column offset."""
        alpha, sigma = self.parameters.factors(done, count)
        h = KERNELS[str(self.parameters.neighborhood)](self._squared_gaps, sigma[:, None])
        pull = alpha[:, None] * h
        h[h < _NEGLIGIBLE] = pull[pull < _NEGLIGIBLE] = 0
        return pull.take(self._gaps[0], axis=1), h.take(self._gaps[1], axis=1)


def numpy_loop(w: Floats, inputs: Floats, by_row: Floats, by_column: Floats) -> int:
    """Update `w` in place for each input, and return the last winner."""
    rows, columns = (by_row.shape[1] + 1) // 2, (by_column.shape[1] + 1) // 2
    difference, squares = np.empty_like(w), np.empty_like(w)
    distances, pull = np.empty(rows * columns), np.empty(rows * columns)
    pull_grid = pull.reshape(rows, columns)
    subtract, multiply, add, total = np.subtract, np.multiply, np.add, np.add.reduce
    for x, down, across in zip(inputs[:, :, None], by_row[:, :, None], by_column, strict=True):
        subtract(x, w, difference)
        multiply(difference, difference, squares)
        winner = int(total(squares, 0, out=distances).argmin())
        top, left = rows - 1 - winner // columns, columns - 1 - winner % columns
        multiply(down[top : top + rows], across[left : left + columns], pull_grid)
        multiply(difference, pull, difference)
        add(w, difference, w)
    return winner
