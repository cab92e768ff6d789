"""The rows that stand apart from the others on a map."""

from typing import NamedTuple

import numpy as np

from somcore import analysis, metrics
from somcore.checks import Floats, Indices
from somcore.data import Dataset
from somcore.map import Data, Map

_FENCE = 3  # interquartile ranges above the third quartile: Tukey's "far out"
_NEGLIGIBLE = 0.05  # of the distance across the map
_REASONS = ("", "far", "high", "far and high")


class Outliers(NamedTuple):
    """Each field has a value for each row."""

    is_far: np.ndarray  # from its winner
    is_high: np.ndarray  # on the U-matrix: its winner is unlike that unit's neighbors
    distances: Floats
    heights: Floats  # NaN without a lattice

    @property
    def remoteness(self) -> Floats:
        """The way from a row to its winner, and on to that unit's neighbors."""
        return self.distances + np.nan_to_num(self.heights)

    @property
    def rows(self) -> Indices:
        """The outliers' indices, the most remote first."""
        found = np.flatnonzero(self.is_far | self.is_high)
        return found[np.argsort(-self.remoteness[found], kind="stable")]

    @property
    def reasons(self) -> list[str]:
        """For each row: "far", "high", "far and high", or ""."""
        return [_REASONS[at] for at in (self.is_far + 2 * self.is_high).tolist()]


def outliers(som: analysis.Model, data: Data, won: Indices | None = None) -> Outliers:
    """The rows that are far from their winners, or on high ground of the U-matrix.

    An odd row is either left far from every unit, or draws one away from its neighbors. Each limit
    is a Tukey fence over the rows; of a `Dataset`, over those that are not held out. Pass `won`
    where the winners are known already.
    """
    usual = data.training if isinstance(data, Dataset) else slice(None)
    won = analysis.winners(som, data) if won is None else won
    distances = analysis.winner_distances(som, data, won)
    least = _NEGLIGIBLE * _width(analysis.map_of(som))
    is_far = distances > _limit(distances[usual], least)
    heights, is_high = np.full(len(won), np.nan), np.zeros(len(won), bool)
    if analysis.map_of(som).parameters.learning_method.has_lattice:
        heights = analysis.u_matrix(som).ravel()[won]
        is_high = heights > _limit(heights[usual], least)
    return Outliers(is_far, is_high, distances, heights)


def _limit(values: Floats, least: float) -> float:
    """Where most rows are alike, the fence alone would count the slightest difference."""
    ordered, last = np.sort(values), len(values) - 1
    lower, upper = np.interp([last / 4, 3 * last / 4], np.arange(last + 1), ordered)
    return max(upper + _FENCE * (upper - lower), 1.5 * upper, least)


def _width(som: Map) -> float:
    """The mean distance between the weights of units at opposite places."""
    return float(metrics.for_reports(som.parameters.metric)(som.w, som.w[:, ::-1]).mean())
