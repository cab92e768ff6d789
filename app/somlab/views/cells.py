"""Input space parted into Voronoi cells, each filled with the color of its unit or its class."""

import numpy as np

from somcore.measures import voronoi
from somlab.views.drawing import palette
from somlab.views.drawing.marks import Mark, Polygons, Raster, segments
from somlab.views.drawing.palette import INK, MUTED, WHITE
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
    colors = snapshot.backdrop.remember(_unit_colors)
    scene = input_space(snapshot, stroke=MUTED if snapshot.backdrop.has_lattice else INK)
    scene.marks = (*_filled(snapshot, snapshot.som.w.T, colors), *scene.marks)
    scene.caption = _BY_UNIT
    return scene


def _by_class(snapshot: Snapshot) -> Scene:
    """As in the score, units without a class of their own vote, and idle ones decide nothing."""
    units, own = snapshot.som.w.T, snapshot.own_classes
    if own is None:
        tally = snapshot.tally(by_class=True)
        units, classes = units[tally.any(axis=1)], tally[tally.any(axis=1)].argmax(axis=1)
    else:
        classes = own
    colors = palette.tinted(snapshot.backdrop.classes.colors[classes], 0.3)
    scene = input_space(snapshot)
    scene.marks = (*_filled(snapshot, units, colors, classes), *scene.marks)
    scene.caption = _BY_VOTE if own is None else _BY_OWN_CLASS
    return scene


def _unit_colors(backdrop: Backdrop) -> np.ndarray:
    """Neighbors on a lattice get similar shades, so that its order shows."""
    board = backdrop.board
    if backdrop.has_lattice:
        return palette.pale((board.xy - board.box[:2]) / board.extent)
    return palette.tinted(palette.PASTELS[np.arange(len(board.xy)) % len(palette.PASTELS)], 0.55)


def _filled(
    snapshot: Snapshot, units: np.ndarray, colors: np.ndarray, classes: np.ndarray | None = None
) -> list[Mark]:
    """The cells of these units, and dark lines between any of different classes."""
    metric, projection = snapshot.som.parameters.metric, snapshot.backdrop.projection
    low, high = projection.vector(0, 1), projection.vector(1, 0)

    def lines(which: np.ndarray | slice, stroke: str, width_pt: float) -> Mark:
        starts, ends = (projection.place(it[which]) for it in (borders.starts, borders.ends))
        return segments(starts, ends, stroke, width_pt)

    marks: list[Mark]
    if metric == "euclidean":
        borders = voronoi.exact_borders(units, low, high)
        corners, owners = voronoi.corners(units, borders, low, high)
        with_a_cell, starts = np.unique(owners, return_index=True)
        marks = [Polygons(projection.place(corners), starts, colors[with_a_cell], WHITE, 1.5)]
    else:
        borders, won = voronoi.sampled_borders(metric, units, low, high)
        from_the_top = won.T[::-1].ravel()
        marks = [Raster(BOX, len(won), colors[from_the_top]), lines(slice(None), WHITE, 1.5)]
    if classes is not None:
        one, other = classes[borders.pairs.T]
        marks.append(lines(one != other, INK, 2.5))
    return marks
