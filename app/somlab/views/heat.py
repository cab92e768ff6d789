"""Views that give each unit one number, as a color."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

import somcore
from somcore import Map
from somcore.data import Dataset
from somlab.templating import number
from somlab.views.drawing import palette
from somlab.views.drawing.board import Shifts
from somlab.views.drawing.lettering import fitting, shortened
from somlab.views.drawing.marks import Texts
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Probe, Snapshot

_PLANES_AT_ONCE = 20


def heat_map(
    backdrop: Backdrop, values: np.ndarray, caption: str, span: tuple[float, float] | None = None
) -> Scene:
    board, (low, high) = backdrop.board, span or (values.min(), values.max())
    lowest, highest = (board.lattice.name(int(at)) for at in (values.argmin(), values.argmax()))
    return Scene(
        board.box,
        board.paint(palette.heat(values, low, high)),
        board.xy,
        caption,
        text=f"Lowest at unit {lowest}, highest at unit {highest}",
        ramp=(number(low if abs(low) > 1e-4 * abs(high) else 0), number(high)),
    )


def _on_one_scale(
    snapshot: Snapshot, values_of: Callable[[Snapshot], np.ndarray]
) -> tuple[np.ndarray, tuple[float, float]]:
    """This map's values, and the span of those of all maps that are shown side by side."""
    values = {it: values_of(it) for it in snapshot.on_one_scale}
    every = np.concatenate([values[it].ravel() for it in _sound(snapshot)])
    return values[snapshot], (every.min(), every.max())


def _sound(snapshot: Snapshot) -> Sequence[Snapshot]:
    """The maps that set the span. One that flies apart would leave the others all one color."""
    return [it for it in snapshot.on_one_scale if not it.flies_apart] or snapshot.on_one_scale


def _distance_map(
    snapshot: Snapshot, distances_of: Callable[[Map], np.ndarray], caption: str
) -> Scene:
    values, span = _on_one_scale(snapshot, lambda it: distances_of(it.comparable))
    if snapshot.needs_yardstick:
        caption += " Euclidean for both maps."
    if snapshot.is_off_the_scale:
        caption += " This map is flying apart, and off the scale."
    return heat_map(snapshot.backdrop, values, caption, span)


def u_matrix(snapshot: Snapshot) -> Scene:
    caption = "How much each unit differs from its neighbors. Bright ridges part clusters."
    return _distance_map(snapshot, somcore.u_matrix, caption)


def distance(snapshot: Snapshot) -> Scene:
    data = snapshot.on_one_scale[0].backdrop.data
    probe = snapshot.probe or Probe(data.row_name(0), data.inputs[0])
    caption = f"Each unit's distance to {shortened(probe.name, 40)}."
    caption += "" if snapshot.probe else " Set a probe for another input."
    return _distance_map(snapshot, lambda som: som.distances(probe.vector), caption)


def plane_choices(data: Dataset) -> dict[str, str]:
    """Groups of features, keyed "first-last", then single ones, keyed by their number from 1."""
    count = len(data.features)
    groups = [
        f"{at + 1}-{min(at + _PLANES_AT_ONCE, count)}" for at in range(0, count, _PLANES_AT_ONCE)
    ]
    titles = {group: f"Features {group}" if len(groups) > 1 else "All features" for group in groups}
    return titles | {str(at): f"{at}. {name}" for at, name in enumerate(data.features, 1)}


def planes(snapshot: Snapshot) -> Scene:
    backdrop = snapshot.backdrop
    data = backdrop.data
    ends = (backdrop.display.features or f"1-{_PLANES_AT_ONCE}").split("-")
    shown = range(len(data.features))[int(ends[0]) - 1 : int(ends[-1])]
    weights = {it: it.backdrop.data.scale.undo(it.som.w.T).T for it in snapshot.on_one_scale}

    if len(shown) == 1:
        caption = f"Each unit's {data.features[shown[0]]}, in the data's own units."
        values, span = _on_one_scale(snapshot, lambda it: weights[it][shown[0]])
        return heat_map(backdrop, values, caption, span)

    every = np.hstack([weights[it][shown.start : shown.stop] for it in _sound(snapshot)])
    low, high = every.min(axis=1, keepdims=True), every.max(axis=1, keepdims=True)
    colors = palette.heat(weights[snapshot][shown.start : shown.stop], low, high)
    empty, shifts = backdrop.remember(_empty_planes, shown)
    return replace(empty, marks=(*backdrop.board.paint(colors, shifts), *empty.marks))


def _empty_planes(backdrop: Backdrop, shown: range) -> tuple[Scene, Shifts]:
    """A scene with only these features' titles, and where each one's copy of the lattice goes."""
    board, names = backdrop.board, [backdrop.data.features[feature] for feature in shown]
    left, top, right, bottom = board.box
    across = math.ceil((len(shown) * (bottom - top) * 1.25 / (right - left)) ** 0.5)
    across = min(across, len(shown))
    width = 1.08 * (right - left)
    lines = 60 if backdrop.fine_print else 40 if across > 3 else 30  # font sizes across the picture
    size = max(across * width, len(shown) / across * (bottom - top)) / lines
    height = bottom - top + 2.2 * size
    shifts = [(rank % across * width, rank // across * height) for rank in range(len(shown))]
    letters = max(int(width / size / 0.6), 4)
    titles = tuple(shortened(name, letters, tail=letters // 3) for name in names)
    above = np.add(shifts, ((left + right) / 2, top - 0.8 * size))
    scene = Scene(
        (left, top - 1.6 * size, right + (across - 1) * width, bottom + shifts[-1][1]),
        (Texts(above, titles, fitting(titles, size, 0.95 * width)),),
        board.shifted(shifts),
        "One small map per feature, each on its own scale.",
        text=", ".join(names),
        ramp=("low", "high"),
    )
    return scene, shifts
