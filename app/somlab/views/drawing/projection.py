"""Input space as a plane, seen from a direction that the user can turn."""

import itertools

import numpy as np

from somcore import metrics
from somcore.data import Dataset
from somcore.starts import principal_components

_MARGIN = 0.04
_MOST_CELLS = 150_000  # for finding the components, which happens on the shared event loop
_FROM_A_CORNER = (-30, 20)  # three sides of a box show from here

#: In degrees: how far the space is turned to the right, and how far its top is tipped forward.
Turn = tuple[int, ...]


def _belongs_in_unit_square(data: Dataset, rows: np.ndarray) -> bool:
    """Scaled rows do only if they fill most of it, or they would huddle along one side."""
    inside = 0 <= rows.min() <= rows.max() <= 1
    return bool(inside and (data.scaling == "none" or np.ptp(rows, axis=0).min() > 0.6))


class Projection:
    """Maps vectors into the unit square: by their own axes, or by their principal components."""

    def __init__(self, data: Dataset, rows: np.ndarray, turn: Turn = ()) -> None:
        features = len(data.features)
        self.center, self.axes = np.zeros(features), np.eye(2, features)
        #: With three features, the corners of the box around the data; the lowest comes first.
        self.corners = np.empty((0, features))
        if features == 3:
            self.corners = _corners(data)
            self.center = self.corners.mean(axis=0)
            self.axes = _turned(*np.add(turn or (0, 0), _FROM_A_CORNER))
        elif features > 3:
            self.center, components, _ = principal_components(rows[:: 1 + rows.size // _MOST_CELLS])
            first_three = np.vstack([components[:3], np.zeros((3, features))])[:3]
            self.axes = _turned(*turn or (0, 0)) @ first_three
        self.axes = self.axes * [[1], [-1]]  # the second axis points up
        places = self._flattened(rows)
        if features == 3:  # room for the box however it is turned
            places = np.linalg.norm(self.corners[0] - self.center) * np.array([(-1, -1), (1, 1)])
        elif features == 2 and _belongs_in_unit_square(data, rows):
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


def _turned(right: float, forward: float) -> np.ndarray:
    """What points across the picture and what points up, in three dimensions."""
    (sin_r, sin_f), (cos_r, cos_f) = (f(np.radians([right, forward])) for f in (np.sin, np.cos))
    return np.array([(cos_r, 0, sin_r), (sin_r * sin_f, cos_f, -cos_r * sin_f)])


def _corners(data: Dataset) -> np.ndarray:
    ends = data.scale.apply([(0, 0, 0), (1, 1, 1)] if data.kind == "colors" else data.bounds)
    return np.array(list(itertools.product(*ends.T)))
