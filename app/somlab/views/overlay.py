"""Marks that look the same in every view: the input, its winner, the neighborhood, clusters."""

from dataclasses import replace

import numpy as np

from somcore import winners
from somlab.views.drawing import palette
from somlab.views.drawing.marks import Dots, Mark, Texts, Tiles, rings
from somlab.views.drawing.palette import ACCENT, INK, WHITE
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot
from somlab.views.space import unit_radius

_OUTLINED_INFLUENCE = 0.5


def overlaid(scene: Scene, snapshot: Snapshot) -> Scene:
    marks = [*_clusters(scene, snapshot)]
    if scene.units is snapshot.backdrop.board.xy:
        marks += snapshot.backdrop.board.node_names
    if record := snapshot.record:
        marks += _neighborhood(scene, snapshot, record.influence)
        marks += input_mark(scene, snapshot, record.input)
        marks += winner_mark(scene, snapshot, record.winner)
    if snapshot.passing_row is not None:
        marks += input_mark(scene, snapshot, snapshot.backdrop.data.inputs[snapshot.passing_row])
    if probe := snapshot.probe:
        marks += input_mark(scene, snapshot, probe.vector)
        marks += winner_mark(scene, snapshot, int(snapshot.som.distances(probe.vector).argmin()))
    if snapshot.spotlight:
        marks += _spotlit(scene, snapshot, snapshot.spotlight.vectors)
    if snapshot.selected is not None:
        selection = ring(scene, snapshot, snapshot.selected, INK)
        return replace(with_marks(scene, *marks, *selection), selection_marks=len(selection))
    return with_marks(scene, *marks) if marks else scene


def with_marks(scene: Scene, *marks: Mark) -> Scene:
    """The scene with more marks, under its words so that those stay readable."""
    ordered = sorted((*scene.marks, *marks), key=lambda mark: isinstance(mark, Texts))
    return replace(scene, marks=tuple(ordered))


def winner_mark(scene: Scene, snapshot: Snapshot, unit: int) -> tuple[Mark, ...]:
    return ring(scene, snapshot, unit, ACCENT)


def _spotlit(scene: Scene, snapshot: Snapshot, vectors: np.ndarray) -> tuple[Mark, ...]:
    """The rows themselves in input space, and their winners anywhere else."""
    if scene.inputs is not None:
        return (Dots(snapshot.backdrop.projection.place(vectors), 8, ACCENT, WHITE, diamond=True),)
    return ring(scene, snapshot, np.unique(winners(snapshot.som, vectors)), ACCENT)


def ring(scene: Scene, snapshot: Snapshot, units: int | np.ndarray, color: str) -> tuple[Mark, ...]:
    copies = scene.units.reshape(-1, snapshot.som.lattice.size, 2)
    places = copies[:, units].reshape(-1, 2)
    radius = (
        max(11.0, unit_radius(snapshot.backdrop) + 5)
        if scene.inputs is not None
        else min(max(250 * snapshot.zoom.factor / scene.extent, 8), 50)
    )
    return rings(places, radius, color, 3.5)


def input_mark(scene: Scene, snapshot: Snapshot, vector: np.ndarray) -> tuple[Mark, ...]:
    if scene.inputs is None:
        return ()
    return (
        Dots(snapshot.backdrop.projection.place(vector[None]), 11, INK, WHITE, 2, diamond=True),
    )


def _neighborhood(scene: Scene, snapshot: Snapshot, influence: np.ndarray) -> tuple[Mark, ...]:
    board, inside = snapshot.backdrop.board, influence >= _OUTLINED_INFLUENCE
    if not snapshot.backdrop.has_lattice:
        return ()
    if scene.inputs is not None:
        return (Dots(scene.units[inside], unit_radius(snapshot.backdrop), ACCENT),)
    if scene.units is not board.xy:
        return ()
    return board.borders(inside, WHITE, 5), board.borders(inside, ACCENT, 2)


def _clusters(scene: Scene, snapshot: Snapshot) -> tuple[Mark, ...]:
    board, groups = snapshot.backdrop.board, snapshot.groups
    if groups is None:
        return ()
    if scene.inputs is not None:
        if scene.legend:  # colors stand for labels there already
            return ()
        fill = palette.CLASS_COLORS[groups % len(palette.CLASSES)]
        return (Dots(scene.units, unit_radius(snapshot.backdrop), fill),)
    if scene.units is not board.xy:
        return ()
    if not snapshot.backdrop.has_lattice:  # without borders, each unit needs its cluster's number
        corners, numbers = board.xy - 0.33, tuple(map(str, groups + 1))
        radius = min(0.16, board.extent / 22)
        return Tiles(corners, radius, WHITE), Texts(corners, numbers, 1.25 * radius)
    marks: list[Mark] = [board.borders(groups, WHITE, 6), board.borders(groups, INK, 3)]
    if not any(isinstance(mark, Texts) for mark in scene.marks):
        members = [board.xy[groups == group] for group in range(groups.max() + 1)]
        middles = np.array([_between_middle_units(xy) for xy in members])
        numbers = tuple(str(number) for number in range(1, len(members) + 1))
        marks.append(Dots(middles, 14 * snapshot.zoom.factor, WHITE, INK))
        marks.append(Texts(middles, numbers, board.extent / 23))
    return tuple(marks)


def _between_middle_units(xy: np.ndarray) -> np.ndarray:
    """A place where a number hides little of what the units show."""
    middle = xy[np.linalg.norm(xy - xy.mean(axis=0), axis=1).argmin()]
    return xy[np.linalg.norm(xy - middle, axis=1).argsort()[:2]].mean(axis=0)
