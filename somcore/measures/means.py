"""What a map's units have in a column that it never saw."""

import numpy as np
from numpy.typing import ArrayLike

from somcore import analysis, checks
from somcore.checks import Floats, Indices, Refusal
from somcore.map import Data


def unit_means(som: analysis.Model, data: Data, values: ArrayLike) -> Floats:
    """The mean of `values` over each unit's rows, lattice-shaped.

    `values` has a number for each row, or NaN. A unit without any number gets NaN.
    """
    won, shape = analysis.winners(som, data), analysis.map_of(som).shape
    return means_by_winner(won, row_values(values, len(won)), int(np.prod(shape))).reshape(shape)


def means_by_winner(won: Indices, values: Floats, units: int) -> Floats:
    known = ~np.isnan(values)
    counts = np.bincount(won[known], minlength=units)
    return np.bincount(won[known], values[known], units) / np.where(counts, counts, np.nan)


def row_values(values: ArrayLike, rows: int) -> Floats:
    """A column as numbers, with NaN for a missing one."""
    try:
        numbers = np.array(checks.labels(values, rows), float)
    except (TypeError, ValueError):
        raise Refusal(f"A mean needs a number, or NaN, for each of the {rows:,} rows.") from None
    return np.where(np.isfinite(numbers), numbers, np.nan)
