"""The marks of outliers, which look the same over any view."""

from dataclasses import replace

import numpy as np

from somlab.views.drawing.marks import rings
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot

_COLOR, _KEY = "#e11d48", "Red rings mark outliers."


def with_outliers(scene: Scene, snapshot: Snapshot) -> Scene:
    """Rings around the rows themselves in input space, and around their winners elsewhere."""
    found = snapshot.outliers
    if scene.inputs is not None:
        places, radius = scene.inputs[found], 9.0
    else:
        copies = scene.units.reshape(-1, snapshot.som.lattice.size, 2)
        places = copies[:, np.unique(snapshot.winners[found])].reshape(-1, 2)
        radius = min(max(230 * snapshot.zoom.factor / scene.extent, 6), 50)
    marks = (*scene.marks, *rings(places, radius, _COLOR, 3)) if len(places) else scene.marks
    return replace(scene, marks=marks, caption=f"{scene.caption.rstrip('.')}. {_KEY}")
