"""Bringing features to comparable sizes, so that none decides every distance alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from somcore import checks
from somcore.checks import Floats, Refusal

SCALINGS = {
    "standard": "Each to mean 0, deviation 1",
    "range": "Each to 0…1",
    "shared": "One scale for all (coordinates)",
    "none": "As they are",
}


@dataclass(frozen=True)
class Scaling:
    offset: Floats
    spread: Floats

    @classmethod
    def fit(cls, data: ArrayLike, how: str = "standard") -> "Scaling":
        """Missing cells are left out. A constant column scales to 0."""
        rows = checks.table(data)
        if checks.one_of("scaling", how, SCALINGS) == "none":
            return cls(np.zeros(rows.shape[1]), np.ones(rows.shape[1]))
        if (empty := np.isnan(rows).all(axis=0)).any():
            raise Refusal(f"Column {empty.argmax()} has no numbers to scale. Leave it out.")
        offset = np.nanmin(rows, axis=0)
        spread = np.nanmax(rows, axis=0) - offset
        if how == "shared":
            spread = np.full_like(spread, spread.max())
        if how == "standard":
            shifted = rows - offset  # exactly 0 in a constant column, whatever its mean rounds to
            offset, spread = offset + np.nanmean(shifted, axis=0), np.nanstd(shifted, axis=0)
        return cls(offset, np.where(spread > 0, spread, 1))

    def apply(self, values: ArrayLike) -> Floats:
        return (np.asarray(values, float) - self.offset) / self.spread

    def undo(self, scaled: ArrayLike) -> Floats:
        return np.asarray(scaled, float) * self.spread + self.offset
