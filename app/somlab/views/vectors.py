"""Views in which each unit shows its own weights."""

import math

import numpy as np

from somlab.views.drawing import palette
from somlab.views.drawing.lettering import shortened
from somlab.views.drawing.marks import Raster
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot

_FEWEST_PIXELS = 16
_FLEETING_SHADES = 5  # besides white. With more, a class's pictures fill the Wi-Fi.


def colors(snapshot: Snapshot) -> Scene:
    board, data = snapshot.backdrop.board, snapshot.backdrop.data
    marks = board.paint(palette.of_vectors(data, snapshot.som.w.T))
    caption = "Each unit is painted with its own three weights."
    if data.kind != "colors":
        caption += " Red is {}, green {} and blue {}.".format(*map(shortened, data.features))
    return Scene(board.box, marks, board.xy, caption)


def could_be_pictures(backdrop: Backdrop) -> bool:
    features = len(backdrop.data.features)
    is_square = features >= _FEWEST_PIXELS and math.isqrt(features) ** 2 == features
    return is_square or backdrop.data.kind == "pictures"


def pictures(snapshot: Snapshot) -> Scene:
    board, w = snapshot.backdrop.board, snapshot.som.w
    side = round(len(w) ** 0.5)
    data = snapshot.backdrop.data
    ink = (data.scale.undo(w.T) - data.bounds.min()) / (np.ptp(data.bounds) or 1)
    if snapshot.fleeting:
        ink = np.rint(ink * _FLEETING_SHADES) / _FLEETING_SHADES
    inked = palette.shares(ink.reshape(-1, side, side))
    # All pictures go into one raster, with a pixel of margin each so that hexagon rows fit too.
    pixels = side + 2
    left, top, *_ = board.box
    corner = np.rint((board.xy - (left, top)) * pixels - side / 2).astype(int).clip(0)
    width, height = corner.max(axis=0) + side + 1
    if width * height > 40 * inked.size:  # a long ring is mostly its empty middle
        return Scene(board.box, (), board.xy, "This lattice is too wide to show its pictures.")
    sheet = np.zeros((height, width), np.uint8)
    within = np.arange(side)
    sheet[corner[:, 1, None, None] + within[:, None], corner[:, 0, None, None] + within] = inked
    box = (left, top, left + width / pixels, top + height / pixels)
    raster = Raster(box, int(width), sheet.ravel())
    return Scene(board.box, (raster,), board.xy, "Each unit's weights, drawn as a little picture.")
