"""The stages of a step that shows one input, drawn from its record."""

from copy import copy
from dataclasses import replace

import numpy as np

from somcore import Step, metrics
from somlab.templating import number
from somlab.views import VIEWS
from somlab.views.drawing import palette
from somlab.views.drawing.lettering import fitting
from somlab.views.drawing.marks import Dots, Texts, arrows
from somlab.views.drawing.palette import ACCENT, FAINT, INK
from somlab.views.heat import heat_map
from somlab.views.overlay import input_mark, ring, winner_mark, with_marks
from somlab.views.scene import Scene
from somlab.views.snapshot import WHOLE, Snapshot, Zoom
from somlab.views.space import input_space

#: Every such step begins with these two stages, whatever its method calls them.
INPUT, WINNER = range(2)
_WIDEST_NUMBERED_BOARD = 13
_MOST_UNITS_IN_INK = 400
_TELLING_VIEWS = ("labels", "nearest", "classes", "hits", "distance")


def draw_stage(
    view: str, snapshot: Snapshot, record: Step, stage: int, zoom: Zoom = WHOLE
) -> list[Scene]:
    """The scenes that show one stage in the style of the named view. `zoom` is the first one's."""
    view = _as_explained(view)
    if stage == INPUT:
        riddle = _riddle(view, replace(snapshot, zoom=zoom), record)
        scenes = [replace(riddle, title="Which unit will win?")]
        if view == "space":
            scenes.append(_plain_lattice(snapshot))
    elif stage == len(snapshot.som.parameters.learning_method.stages) - 1:
        scenes = _move(view, snapshot, record)
    elif stage == WINNER:
        som = snapshot.som
        method = som.parameters.learning_method
        competing = method.handicapped(som.parameters, record.distances, som.shares)
        title = "distance to x" if competing is record.distances else "distance with the conscience"
        scenes = _in_both_places(view, snapshot, competing, title)
    else:
        scenes = _in_both_places(view, snapshot, record.influence, "influence h")
    return [_marked(scene, snapshot, record, stage) for scene in scenes]


def draw_votes(view: str, snapshot: Snapshot, record: Step, votes: np.ndarray) -> Scene:
    view = _as_explained(view)
    scene = _values(view, snapshot, votes.astype(float), "The room's guesses")
    scene.caption = "How many expect each unit to win."
    if view == "space":  # where units crowd, those with no vote would cover the others
        voted = np.flatnonzero(votes)
        places, words = scene.units[voted], tuple(map(str, votes[voted]))
        fill = _paler(palette.heat(votes[voted], 0, votes.max()))
        if words:
            scene = with_marks(
                scene, Dots(places, 13, fill, INK), Texts(places, words, scene.extent / 32)
            )
        scene.ramp = ()
    elif isinstance(numbers := scene.marks[-1], Texts):
        words = tuple(str(count or "") for count in votes)
        counts = replace(numbers, words=words, size=fitting(words, 0.6, 0.95))
        scene.marks = (*scene.marks[:-1], counts)
    return _marked(scene, snapshot, record, INPUT)


def _as_explained(view: str) -> str:
    """Cells would give the winner away, and hide the units' own colors."""
    return "space" if view == "cells" else view


def _board_title(snapshot: Snapshot) -> str:
    return "Lattice" if snapshot.backdrop.has_lattice else "Units"


def _plain_lattice(snapshot: Snapshot) -> Scene:
    board = snapshot.backdrop.board
    places = snapshot.backdrop.projection.place(snapshot.som.w.T)
    marks = (*board.paint(palette.pale(places)), *board.seams)
    where = "in their seats" if snapshot.backdrop.has_lattice else "side by side"
    caption = f"The same units {where}. Point at one to find it in both pictures."
    return Scene(board.box, marks, board.xy, caption, _board_title(snapshot))


def _in_both_places(view: str, snapshot: Snapshot, values: np.ndarray, title: str) -> list[Scene]:
    """On the lattice and in input space. Whichever the user was looking at stays first."""
    lattice = _values("lattice", snapshot, values, f"{_board_title(snapshot)}: {title}")
    space = _values("space", snapshot, values, "Input space")
    space.caption = "The same units at their weights. The diamond is x."
    if len(snapshot.backdrop.data.features) > 2:
        space.caption += " Flattened to two dimensions, so distances are only roughly right."
    if lattice.ramp:
        space.ramp = ()
    return [space, lattice] if view == "space" else [lattice, space]


def _riddle(view: str, snapshot: Snapshot, record: Step) -> Scene:
    """The map, without anything that would point at the input's winner."""
    if view not in _TELLING_VIEWS:
        return VIEWS[view].draw(snapshot)
    backdrop = snapshot.backdrop
    is_input = np.isclose(backdrop.rows, record.input, equal_nan=True).all(axis=1)
    if view == "distance" or is_input.all():
        return input_space(snapshot)
    others = replace(backdrop, sample=backdrop.sample[~is_input])
    others.projection, others.has_classes = backdrop.projection, backdrop.has_classes
    scene = VIEWS[view].draw(replace(snapshot, backdrop=others))
    return replace(scene, caption=f"The input itself is left out. {scene.caption}")


def _marked(scene: Scene, snapshot: Snapshot, record: Step, stage: int) -> Scene:
    marks = [*input_mark(scene, snapshot, record.input)]
    if snapshot.selected is not None:
        marks += ring(scene, snapshot, snapshot.selected, INK)
    if stage != INPUT:
        marks += winner_mark(scene, snapshot, record.winner)
    return with_marks(scene, *marks)


def _values(
    view: str,
    snapshot: Snapshot,
    values: np.ndarray,
    title: str,
    span: tuple[float, float] | None = None,
) -> Scene:
    board = snapshot.backdrop.board
    scene = heat_map(snapshot.backdrop, values, "Click a unit to see its own arithmetic.", span)
    if view == "space":
        fill = palette.heat(values, values.min(), values.max())
        space = input_space(snapshot, fill, _net_color(snapshot))
        scene = replace(space, caption=scene.caption, ramp=scene.ramp, text=scene.text, legend=())
    elif board.extent <= _WIDEST_NUMBERED_BOARD and span is None:
        pale = _paler(palette.heat(values, values.min(), values.max()))
        scene = replace(scene, marks=(*board.paint(pale), *board.seams), ramp=())
        words = tuple(number(round(value, 2)) for value in values.tolist())
        size = min(board.extent / (34 if snapshot.backdrop.has_lattice else 18), 0.3)
        scene = with_marks(scene, Texts(board.xy, words, fitting(words, size, 0.95)))
    return replace(scene, title=title)


def _paler(colors: np.ndarray) -> np.ndarray:
    """For numbers to be read on."""
    return 255 - (255 - colors) // 2


def _net_color(snapshot: Snapshot) -> str:
    """The lines of a large net would bury its units."""
    return INK if snapshot.som.lattice.size <= _MOST_UNITS_IN_INK else f"{INK}18"


def _move(view: str, snapshot: Snapshot, record: Step) -> list[Scene]:
    moved = copy(snapshot.som)
    moved.w = record.after.T
    after = replace(snapshot, som=moved)
    if view == "space":
        scene = input_space(snapshot, stroke=FAINT if snapshot.backdrop.has_lattice else INK)
        shares = record.alpha * record.influence
        ends = snapshot.backdrop.projection.place(record.after)
        marks = (*scene.marks, arrows(scene.units, ends, 0.014, ACCENT, 1.8))
        return [
            replace(scene, marks=marks, title="The move", caption="Arrows show where units go."),
            _values("lattice", snapshot, shares, f"{_board_title(snapshot)}: α · h"),
        ]
    if view in ("colors", "pictures"):
        return [
            replace(VIEWS[view].draw(moment), title=title)
            for title, moment in (("Before", snapshot), ("After", after))
        ]
    measure = metrics.resolve(moved.parameters.metric)
    distances = np.array([record.distances, measure(record.input[:, None], moved.w)])
    span = (distances.min(), distances.max())
    return [
        _values(view, snapshot, values, f"Distance {moment}", span)
        for moment, values in zip(("before", "after"), distances, strict=True)
    ]
