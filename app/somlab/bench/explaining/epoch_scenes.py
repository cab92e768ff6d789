"""The two stages of a step that takes all inputs at once, drawn from its record."""

from dataclasses import replace

import numpy as np

from somcore.batch import Epoch
from somlab.views import VIEWS
from somlab.views.cells import has_cells
from somlab.views.drawing.marks import Dots, Texts, arrows, segments
from somlab.views.drawing.palette import ACCENT, INK, MUTED
from somlab.views.overlay import ring, with_marks
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot
from somlab.views.space import input_space

_MOST_NUMBERED_UNITS = 30


def draw_epoch_stage(snapshot: Snapshot, record: Epoch, stage: str) -> list[Scene]:
    backdrop = snapshot.backdrop
    scene = VIEWS["cells"].draw(snapshot) if has_cells(backdrop) else input_space(snapshot)
    if stage == "assign":
        ties = segments(backdrop.input_places, scene.units[snapshot.winners], f"{MUTED}66", 0.8)
        first_dots = next(at for at, mark in enumerate(scene.marks) if isinstance(mark, Dots))
        title, caption = "Each input's unit", "A line ties each input to its nearest unit."
        scene = replace(scene, marks=(*scene.marks[:first_dots], ties, *scene.marks[first_dots:]))
    else:
        ends = backdrop.projection.place(record.after)
        title, caption = "The move", "An arrow leads each unit to the mean of its inputs."
        scene = with_marks(scene, arrows(scene.units, ends, 0.03, ACCENT, 3))
    if len(backdrop.data.features) > 2:
        caption += " Flattened to two dimensions, so distances are only roughly right."
    if len(scene.units) <= _MOST_NUMBERED_UNITS:
        beside = np.clip(scene.units - (0, 0.045), 0.02, 0.98)
        scene = with_marks(scene, Texts(beside, tuple(backdrop.board.names), 1 / 26))
    if snapshot.selected is not None:
        scene = with_marks(scene, *ring(scene, snapshot, snapshot.selected, INK))
    hits = replace(VIEWS["hits"].draw(snapshot), title="The inputs of each unit")
    return [replace(scene, title=title, caption=caption), hits]
