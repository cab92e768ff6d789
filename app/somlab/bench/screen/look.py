"""What the panes are told once: the empty figure, and the style of what they add to it."""

from typing import Any

import numpy as np

from somlab.views.drawing import palette
from somlab.views.drawing.marks import Dots, rings
from somlab.views.output import figure

_NOWHERE = np.empty((0, 2))


def _unplaced(*marks: Dots) -> list[dict[str, Any]]:
    return [mark.properties | {"x": [], "y": []} for mark in marks]


LOOK = {
    "figure": figure.empty(),
    "heat": [f"#{bytes(rgb).hex()}" for rgb in palette.HEAT[::15]],
    "ink": palette.INK,
    "muted": palette.MUTED,
    "pen": _unplaced(Dots(_NOWHERE, 5, palette.ACCENT)),
    "inputRings": _unplaced(*rings(_NOWHERE, 7, palette.INK, 2)),
    "unitRings": _unplaced(*rings(_NOWHERE, 10, palette.INK, 2)),
}
