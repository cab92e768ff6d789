"""Views in which each unit shows its own weights."""

import numpy as np

from somlab.views import palette
from somlab.views.marks import Raster
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot


def colors(snapshot: Snapshot) -> Scene:
    board = snapshot.backdrop.board
    marks = board.paint(palette.shares(snapshot.som.planes).T)
    return Scene(board.box, marks, board.xy, "Each unit is painted with its own three weights.")


def pictures(snapshot: Snapshot) -> Scene:
    board, planes = snapshot.backdrop.board, snapshot.som.planes
    side = round(len(planes) ** 0.5)
    gray = palette.shares(1 - planes.T.reshape(-1, side, side))
    # All pictures go into one raster, with a pixel of margin each so that hexagon rows fit too.
    pixels = side + 2
    left, top, *_ = board.box
    corner = np.rint((board.xy - (left, top)) * pixels - side / 2).astype(int).clip(0)
    width, height = corner.max(axis=0) + side + 1
    if width * height > 40 * gray.size:  # a long ring is mostly its empty middle
        return Scene(board.box, (), board.xy, "This lattice is too wide to show its pictures.")
    sheet = np.full((height, width), 255, np.uint8)
    within = np.arange(side)
    sheet[corner[:, 1, None, None] + within[:, None], corner[:, 0, None, None] + within] = gray
    box = (left, top, left + width / pixels, top + height / pixels)
    raster = Raster(box, int(width), (255 - sheet.ravel()) // 16 * 17)  # 16 shades send well
    return Scene(board.box, (raster,), board.xy, "Each unit's weights, drawn as a little picture.")
