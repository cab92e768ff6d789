"""The marks of outliers, which look the same over any view."""

from dataclasses import replace

import numpy as np

import somcore
from somlab.views.drawing.marks import rings
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot

_COLOR, _KEY = "#e11d48", "Red rings mark outliers."
_FLEETING_PICTURES = 8  # that share one search, which costs more than the rest of a picture


class _Found:
    """A map's latest outliers among the drawn rows, and their winners."""

    def __init__(self, _: Backdrop) -> None:
        self.rows = self.units = np.empty(0, np.intp)
        self._pictures_left = 0

    def follow(self, snapshot: Snapshot) -> None:
        self._pictures_left -= 1
        if snapshot.fleeting and self._pictures_left > 0:
            return
        self.rows = somcore.outliers(snapshot.som, snapshot.backdrop.rows, snapshot.winners).rows
        self.units = np.unique(snapshot.winners[self.rows])
        self._pictures_left = _FLEETING_PICTURES


def with_outliers(scene: Scene, snapshot: Snapshot) -> Scene:
    """Rings around the rows themselves in input space, and around their winners elsewhere."""
    found = snapshot.backdrop.remember(_Found)
    found.follow(snapshot)
    if scene.inputs is not None:
        places, radius = scene.inputs[found.rows], 9.0
    else:
        copies = scene.units.reshape(-1, snapshot.som.lattice.size, 2)
        places = copies[:, found.units].reshape(-1, 2)
        radius = min(max(230 * snapshot.zoom.factor / scene.extent, 6), 50)
    marks = (*scene.marks, *rings(places, radius, _COLOR, 3)) if len(places) else scene.marks
    return replace(scene, marks=marks, caption=f"{scene.caption.rstrip('.')}. {_KEY}")
