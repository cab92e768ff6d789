"""Which unit wins each row, and the sum of each unit's rows, kept from one epoch to the next.

Late in k-means few rows change their unit, so only those are worked on. The sums are exact, so
the result has the same bits however the epochs were paused or rewound.
"""

import math
from functools import reduce

import numpy as np

from somcore import metrics
from somcore.checks import Floats, Indices
from somcore.fast import compiled, search

_NO_UNIT = -1
_SLACK = 1e-9  # far more than a distance can be off by rounding
_FINEST = -1074  # every float is a whole multiple of 2 to this power
_WORTH_LEADS = 300_000  # with fewer rows × weights, the compiled search is quicker than these


class Groups:
    def __init__(self, metric: metrics.MetricChoice, rows: Floats, units: int) -> None:
        self._metric, self._rows, self._units = metric, rows, np.arange(units)[:, None]
        self._squares = np.einsum("ij,ij->i", rows, rows)
        self._has_gaps = bool(np.isnan(self._squares).any())
        self._longest = np.sqrt(np.fmax.reduce(self._squares))
        self._winners = np.full(len(rows), _NO_UNIT)
        #: How much nearer each row's winner is, at least, than any other unit of `_w`.
        self._leads = np.zeros(len(rows))
        self._w: Floats | None = None

        self._counts = np.zeros((units, rows.shape[1] if self._has_gaps else 1))
        # A cell is cut into parts that are whole multiples of ever finer steps. Each part has so
        # few bits that adding up all rows never rounds.
        bits = 51 - len(rows).bit_length()
        largest = np.nanmax(np.abs(rows)) if self._has_gaps else self._longest
        steps = np.arange(math.frexp(max(largest, 1e-100))[1] - bits, _FINEST - bits, -bits)
        # Adding one of these and taking it away again rounds to a multiple of its level's step.
        self._rounders = np.ldexp(1.5, np.maximum(steps, _FINEST) + 52)
        self._sums, self._levels = np.zeros((len(steps), units, rows.shape[1])), 1  # those in use

    def find_winners(self, w: Floats) -> Indices:
        """Each row's nearest column of `w`."""
        is_small = compiled.kernels and len(self._rows) * w.size < _WORTH_LEADS
        if self._metric != "euclidean" or self._has_gaps or is_small:
            self.settle(search.best_units(self._metric, w, self._rows)[:, 0])
            return self._winners.copy()
        if self._w is not None:
            # A lead shrinks by no more than two units have moved (Hamerly 2010).
            moves = np.sqrt(np.square(w - self._w).sum(axis=0))
            self._leads -= (moves + moves.max()).take(self._winners)
        self._w, unsure = w, np.flatnonzero(self._leads <= 0)
        for block in search.blocks(len(unsure), 4 * max(w.shape)):
            at = unsure[block]
            rows = self._rows.take(at, axis=0)
            winners, self._leads[at] = self._nearest(w, rows, self._squares.take(at))
            self._regroup(rows, self._winners.take(at), winners)
            self._winners[at] = winners
        return self._winners.copy()

    def settle(self, winners: Indices) -> None:
        """Take these as the rows' winners."""
        self._leads.fill(0)
        self._regroup(self._rows, self._winners, winners)
        self._winners[:] = winners

    def totals(self) -> tuple[Floats, Floats]:
        """The sum and the number of the cells that each unit (across) wins, by feature (down)."""
        return reduce(np.add, self._sums[self._levels - 1 :: -1]).T, self._counts.T

    def _nearest(self, w: Floats, rows: Floats, squares: Floats) -> tuple[Indices, Floats]:
        """The rows' winners and their leads. NumPy uses |x − w|² = |x|² − 2x·w + |w|²."""
        if compiled.kernels:
            units, (nearest, second) = compiled.kernels.nearest_two(w, rows)
            return units[0], second * (1 - _SLACK) - nearest
        lengths = np.square(w).sum(axis=0)
        scores = (-2 * w.T) @ rows.T  # units down, since a minimum down an array is quickest
        scores += lengths[:, None]
        best = scores.min(axis=0)
        is_best = scores == best
        winners = (self._units[:, 0].astype(float) @ is_best).astype(np.intp)
        winners = np.minimum(winners, len(lengths) - 1)  # a tie gives nonsense, and no lead
        scores[winners, np.arange(len(rows))] = np.inf
        error = 1e-14 * (len(w) + 10) * (self._longest + np.sqrt(lengths.max())) ** 2
        second = np.sqrt(np.maximum(scores.min(axis=0) + squares - error, 0))
        leads = second - np.sqrt(np.maximum(best + squares + error, 0))
        if (close := leads <= 0).any():
            winners[close] = search.best_units("euclidean", w, rows[close])[:, 0]
        return winners, leads

    def _regroup(self, rows: Floats, before: Indices, winners: Indices) -> None:
        """Take the rows out of the sums of the units they had `before`, and into their winners'."""
        if compiled.kernels and not self._has_gaps:
            totals = (self._rounders, self._sums, self._counts)
            levels = compiled.kernels.regroup(rows, before, winners, *totals)
            self._levels = max(self._levels, levels)
            return
        changed = np.flatnonzero(before != winners)
        for block in search.blocks(len(changed), 4 * max(self._sums.shape[1:])):
            at = changed[block]
            rest, signs = rows.take(at, axis=0), (self._units == winners.take(at)).astype(float)
            signs -= self._units == before.take(at)
            if self._has_gaps:
                self._counts += signs @ ~np.isnan(rest)
                rest[np.isnan(rest)] = 0
            else:
                self._counts += signs.sum(axis=1, keepdims=True)
            level = 0
            while rest.any():
                part = rest + self._rounders[level]
                part -= self._rounders[level]
                rest -= part
                self._sums[level] += signs @ part
                level += 1
            self._levels = max(self._levels, level)
