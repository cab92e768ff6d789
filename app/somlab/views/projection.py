"""Input space as a plane."""

import numpy as np

from somcore import metrics
from somcore.data import Dataset
from somcore.starts import principal_components

_MARGIN = 0.04
_MOST_CELLS = 150_000  # for finding the components, which happens on the shared event loop


def _belongs_in_unit_square(data: Dataset, rows: np.ndarray) -> bool:
    """Scaled rows do only if they fill most of it, or they would huddle along one side."""
    inside = 0 <= rows.min() <= rows.max() <= 1
    return bool(inside and (data.scaling == "none" or np.ptp(rows, axis=0).min() > 0.6))


class Projection:
    """Maps vectors into the unit square: as they are, or along two principal components."""

    def __init__(self, data: Dataset, rows: np.ndarray) -> None:
        features = len(data.features)
        self.center, self.axes = np.zeros(features), np.eye(2, features)
        if features > 2:
            self.center, components, _ = principal_components(rows[:: 1 + rows.size // _MOST_CELLS])
            self.axes = np.vstack([components[:2], np.zeros((2, features))])[:2]
        self.axes = self.axes * [[1], [-1]]  # the second axis points up
        places = self._flattened(rows)
        if features == 2 and _belongs_in_unit_square(data, rows):
            places = np.array([(0, 0), (1, -1)])  # a random start needs the whole unit square
        self._side = (np.ptp(places, axis=0).max() or 1) * (1 + 2 * _MARGIN)
        self._origin = (places.min(axis=0) + places.max(axis=0) - self._side) / 2

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Rounded to well under a pixel, which makes frames compress."""
        xy = (self._flattened(vectors) - self._origin) * (2048 / self._side)
        return np.rint(xy).clip(-16384.0, 16384.0) / 2048

    def _flattened(self, vectors: np.ndarray) -> np.ndarray:
        return metrics.difference(vectors, self.center) @ self.axes.T

    def vector(self, x: float, y: float) -> np.ndarray:
        """The vector in the plane that is drawn at (x, y)."""
        return self.center + (np.array([x, y]) * self._side + self._origin) @ self.axes
