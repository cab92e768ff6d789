"""Input space parted into Voronoi cells, each filled with the color of its unit or its class."""

import numpy as np

from somcore.measures import voronoi
from somlab.views.drawing import palette
from somlab.views.drawing.marks import CELL_SIDE, Cells, Mark, Raster, group_borders, segments
from somlab.views.drawing.palette import INK, MUTED
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot
from somlab.views.space import BOX, input_space

_MOST_CELLS = 625
_BY_UNIT = "A unit, drawn as a circle, wins every input that falls in its cell."
_BY_OWN_CLASS = "A unit's cell has the color of its class. The dark line is the decision border."
_BY_VOTE = "A unit's cell has the color of the class that it wins most. An idle unit has no cell."


def has_cells(backdrop: Backdrop) -> bool:
    return len(backdrop.data.features) == 2 and backdrop.lattice.size <= _MOST_CELLS


def cells(snapshot: Snapshot) -> Scene:
    """By class where units have classes, and then also for a map that is shown beside them."""
    if all(it.own_classes is None for it in snapshot.on_one_scale):
        return _by_unit(snapshot)
    return _by_class(snapshot)


def _by_unit(snapshot: Snapshot) -> Scene:
    scene = input_space(snapshot, stroke=MUTED if snapshot.backdrop.has_lattice else INK)
    colors = snapshot.backdrop.remember(_unit_colors)
    scene.marks = (*_measured(snapshot, Cells(scene.units, colors)), *scene.marks)
    scene.caption = _BY_UNIT
    return scene


def _by_class(snapshot: Snapshot) -> Scene:
    """As in the score, units without a class of their own vote, and idle ones decide nothing."""
    scene, own = input_space(snapshot), snapshot.own_classes
    deciding: np.ndarray | slice
    if own is None:
        tally = snapshot.tally(by_class=True)
        deciding = np.flatnonzero(tally.any(axis=1))
        classes = tally[deciding].argmax(axis=1)
    else:
        deciding, classes = slice(None), own
    colors = snapshot.backdrop.remember(_class_colors)[classes]
    filled = _measured(snapshot, Cells(scene.units[deciding], colors, classes), deciding)
    scene.marks = (*filled, *scene.marks)
    scene.caption = _BY_VOTE if own is None else _BY_OWN_CLASS
    return scene


def _class_colors(backdrop: Backdrop) -> np.ndarray:
    return palette.tinted(backdrop.classes.colors, 0.3)


def _unit_colors(backdrop: Backdrop) -> np.ndarray:
    """Neighbors on a lattice get similar shades, so that its order shows."""
    board = backdrop.board
    if backdrop.has_classes:  # the dots' colors stand for those, and a cell's would seem to as well
        return palette.GRAYS[np.arange(len(board.xy)) % len(palette.GRAYS)]
    if backdrop.has_lattice:
        return palette.pale((board.xy - board.box[:2]) / board.extent)
    return palette.tinted(palette.PASTELS[np.arange(len(board.xy)) % len(palette.PASTELS)], 0.55)


def _measured(
    snapshot: Snapshot, cells: Cells, units: np.ndarray | slice = slice(None)
) -> list[Mark]:
    """The cells of these units in the map's metric. Any but the Euclidean bends them."""
    som, projection = snapshot.som, snapshot.backdrop.projection
    if som.parameters.metric == "euclidean":
        return [cells]
    low, high = projection.vector(0, 1), projection.vector(1, 0)
    borders, won = voronoi.sampled_borders(som.parameters.metric, som.w.T[units], low, high)
    starts, ends = projection.place(borders.starts), projection.place(borders.ends)
    from_the_top = won.T[::-1].ravel()
    marks: list[Mark] = [Raster(BOX, len(won), cells.fill[from_the_top])]
    marks.append(segments(starts, ends, *CELL_SIDE))
    if cells.groups is not None:
        marks.append(group_borders(borders._replace(starts=starts, ends=ends), cells.groups))
    return marks
