"""What a map's features are called and how they were scaled, so that later rows can be matched."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from somcore.checks import Floats, Refusal
from somcore.data.scaling import Scaled, Scaling, Unscaled
from somcore.helpers.containers import column_names

_ROWS_LOOKED_AT = 100
# How far rows lie outside the learned ones, as a share of a feature's range.
_JUST_OUTSIDE, _FAR_OUTSIDE = 0.05, 0.5
_HOW_TO_SAY = (
    "Give scaled numbers as data.inputs or data.scale.apply(…), and those in the table's own "
    "units as a Dataset or a DataFrame."
)


@dataclass(frozen=True, eq=False)
class InputSpace:
    names: tuple[str, ...]
    scale: Scaling | None = None
    #: Each feature's least and greatest value among the inputs that the map learned.
    bounds: tuple[Floats, Floats] | None = None

    def inputs(self, data: Any, rows: Floats) -> Floats:
        """`rows`, which are the checked numbers of `data`, on the map's scale.

        Numbers are in the table's own units, unless they came out of a scaling. Those that look
        scaled anyway are refused, and those that could be either get a warning.
        """
        if self.scale is None or self.scale.changes_nothing:
            return rows
        if isinstance(data, Scaled):
            self._check_scaled(self.scale, rows)
            return rows
        scaled = np.asarray(self.scale.apply(rows))
        if isinstance(data, Unscaled):
            return scaled
        if_own, if_scaled = self._overshoot(scaled), self._overshoot(rows)
        if if_own > _FAR_OUTSIDE and if_scaled < if_own / 4:
            raise Refusal(
                "These numbers seem to be scaled already, but the map takes them in the table's "
                f"own units. {_HOW_TO_SAY}"
            )
        if if_scaled < max(if_own, _JUST_OUTSIDE) and not column_names(data, self.names):
            warnings.warn(
                "These numbers are taken in the table's own units, though they could be scaled "
                f"ones. {_HOW_TO_SAY}",
                stacklevel=4,
            )
        return scaled

    def _check_scaled(self, scale: Scaling, rows: Floats) -> None:
        """Arithmetic keeps the mark of scaled values, even if it undoes their scaling."""
        if self.is_far(rows) and self._overshoot(scale.apply(rows)) < _JUST_OUTSIDE:
            doubt = (
                "These rows were worked out from scaled ones, but seem to be in the table's own "
                "units. If they are, give numpy.asarray(rows)."
            )
            if len(rows) > 1:
                raise Refusal(doubt)
            warnings.warn(doubt, stacklevel=5)  # a single row may well be an outlier

    def is_far(self, rows: Floats) -> bool:
        """Whether these inputs lie far outside the ones that the map learned."""
        return self._overshoot(rows) > _FAR_OUTSIDE

    def _overshoot(self, rows: Floats) -> float:
        """How far the typical row lies outside the bounds, in its worst feature."""
        if self.bounds is None:
            return 0
        low, high = self.bounds
        some = rows[:: 1 + len(rows) // _ROWS_LOOKED_AT]
        beyond = np.fmax(np.fmax(low - some, some - high), 0) / np.where(high > low, high - low, 1)
        return float(np.sort(beyond.max(axis=1))[len(some) // 2])
