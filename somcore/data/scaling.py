"""Bringing features to comparable sizes, so that none decides every distance alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from somcore import checks
from somcore.checks import Floats, Refusal
from somcore.helpers.containers import column_names

SCALINGS = {
    "standard": "Each to mean 0, deviation 1",
    "range": "Each to 0…1",
    "shared": "One scale for all (coordinates)",
    "none": "As they are",
}
# Values this close, in proportion to their size, differ as 0.1 + 0.2 and 0.3 do.
_ROUNDING = 64 * np.finfo(float).eps


class Unscaled(np.ndarray):
    """Values in their table's own units. Rows taken from them stay so; results are plain."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain


class Scaled(np.ndarray):
    """Values that a map does not scale again. Their rows, sums and means stay so."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        if plain.ndim and plain.dtype == np.float64:
            return plain.view(Scaled)
        return plain[()] if return_scalar else plain

    def __repr__(self) -> str:
        return repr(np.asarray(self))


@dataclass(frozen=True)
class Scaling:
    offset: Floats
    spread: Floats
    names: tuple[str, ...] = ()  # of the columns, where the fitted table had any

    @classmethod
    def fit(cls, data: ArrayLike, how: str = "standard") -> "Scaling":
        """Missing cells are left out. A column that is constant but for rounding scales to 0."""
        rows, names = checks.table(data), column_names(data)
        if checks.one_of("scaling", how, SCALINGS) == "none":
            return cls(np.zeros(rows.shape[1]), np.ones(rows.shape[1]), names)
        if (empty := np.isnan(rows).all(axis=0)).any():
            raise Refusal(f"Column {empty.argmax()} has no numbers to scale. Leave it out.")
        offset = np.nanmin(rows, axis=0)
        spread = np.nanmax(rows, axis=0) - offset
        size = np.abs(offset)
        is_noise = (spread > 0) & (spread <= _ROUNDING * size)
        if how == "shared":
            spread = np.full_like(spread, np.where(is_noise, 0, spread).max())
        if how == "standard":
            shifted = rows - offset  # exactly 0 in a constant column, whatever its mean rounds to
            offset, spread = offset + np.nanmean(shifted, axis=0), np.nanstd(shifted, axis=0)
        spread = np.where(is_noise, np.maximum(spread, np.maximum(size, 1)), spread)
        return cls(offset, np.where(spread > 0, spread, 1), names)

    @cached_property
    def changes_nothing(self) -> bool:
        return not self.offset.any() and bool((self.spread == 1).all())

    def apply(self, values: ArrayLike) -> Floats:
        return ((self._checked(values) - self.offset) / self.spread).view(Scaled)

    def undo(self, scaled: ArrayLike) -> Floats:
        return self._checked(scaled) * self.spread + self.offset

    def _checked(self, values: ArrayLike) -> Floats:
        array = checks.floats("The values", checks.by_name(values, self.names), missing=True)
        features = len(self.offset)
        is_one_column = features == 1 and array.ndim <= 1
        if array.shape[-1:] != (features,) and not is_one_column:
            raise Refusal(
                f"This scaling is for rows of {checks.counted(features, 'feature')}, "
                f"not for values of shape {array.shape}."
            )
        return array
