"""`somlab.plot` and `somlab.save_png`: the page's views of any `Map`, without the page."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from bokeh import models
from bokeh.core.property.vectorization import value
from bokeh.palettes import Viridis256
from numpy.typing import ArrayLike

from somcore import Refusal, analysis, checks
from somcore.analysis import Model
from somcore.data import Dataset, Scaling
from somcore.data.scaling import Scaled
from somcore.helpers.containers import as_array, column_keys, column_names
from somcore.helpers.pipelines import unwrap
from somcore.measures.means import row_values
from somlab import views
from somlab.views import tooltips
from somlab.views.drawing.palette import MUTED
from somlab.views.heat import plane_choices
from somlab.views.output import figure
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Display, Probe, Snapshot

_NEEDS = {
    "u-matrix": "a lattice",
    "nearest": "labels, and a lattice of up to 15 units a side",
    "labels": "labels",
    "means": "a column of numbers that the map has not learned, as `shade`",
    "colors": "three features",
    "cells": "two features, and up to 625 units",
    "photo": "a photo's Dataset",
    "original": "a photo's Dataset",
}


def plot(som: Model, data: Any, view: str | None = None, *, side: int = 480, **choices: Any) -> Any:
    """A Bokeh figure of the map, `side` pixels along its longer side.

    `som` may be a fitted estimator or pipeline, and `data` an array, a DataFrame or a `Dataset`.
    `view` is one of the names that links use: by default the U-matrix, or else input space.
    The choices are `labels` (one per row, or a column's name), `features` (one feature's name
    or number from 1, or a group such as "21-40"), `clusters`, `probe` (an input to mark),
    `turn` (of input space, in degrees to the right and forward), `outliers` (True marks them) and
    `shade` (a number per row, or a column's name: the view "means" shows each unit's mean).
    """
    snapshot = _snapshot(som, data, view, **choices)
    scene = views.draw(snapshot.backdrop.display.views[0], snapshot)
    drawn = figure.filled(scene, checks.whole("side", side, 50))
    drawn.title = models.Title(text=scene.title)
    for sentence in scene.caption.replace(". ", ".\n").splitlines():
        note = models.Title(text=models.PlainText(text=sentence), text_font_style="normal")
        note.update(text_color=MUTED, text_font_size="12px")
        drawn.add_layout(note, "below")
    _add_key(drawn, scene)
    _add_hover(drawn, scene, snapshot)
    wheel = models.WheelZoomTool(modifiers="ctrl")  # the plain wheel scrolls the notebook
    drawn.add_tools(models.PanTool(), wheel, models.ResetTool(), models.SaveTool())
    drawn.toolbar.update(active_scroll=wheel, logo=None)
    return drawn


def save_png(
    path: str | PathLike, som: Model, data: Any, view: str | None = None, **choices: Any
) -> None:
    """Write what `plot` shows to a PNG file. It needs no browser."""
    from somlab.views.output import picture

    if (suffix := Path(path).suffix).lower() not in (".png", ""):
        raise Refusal(f"save_png writes PNG files. End the name in .png, not {suffix}.")
    snapshot = _snapshot(som, data, view, **choices)
    heading = f"{' × '.join(map(str, snapshot.som.shape))} units. Step {snapshot.som.step:,}."
    Path(path).write_bytes(picture.png(snapshot, snapshot.backdrop.display.views, heading))


def _snapshot(
    model: Model,
    data: Any,
    view: str | None,
    labels: Sequence[object] | str | None = None,
    features: str | int = "",
    clusters: int = 0,
    probe: ArrayLike | None = None,
    turn: tuple[int, int] = (0, 0),
    shade: ArrayLike | str | None = None,
    outliers: bool = False,
) -> Snapshot:
    som, rows = analysis.map_and_rows(model, data)
    if view is None and shade is not None:
        view = "means"
    if view is None:
        view = "u-matrix" if som.parameters.learning_method.has_lattice else "space"
    if isinstance(labels, str) and not isinstance(data, Dataset):
        labels = _column(data, labels, "a label")
    dataset = _dataset(model, data, rows, checks.one_of("view", view, views.VIEWS), labels)
    label = (
        checks.one_of("column of labels", labels, dataset.labels) if isinstance(labels, str) else ""
    )
    if features in dataset.features:
        features = dataset.features.index(features) + 1
    if features != "":
        checks.one_of("feature", str(features), plane_choices(dataset))
    angles = tuple(round(angle) for angle in checks.shaped("turn", turn, (2,)))
    display = Display((view,), label, str(features), checks.whole("clusters", clusters), angles)
    display = replace(display, outliers=bool(outliers))
    if shade is not None:
        display = replace(display, shade=_add_shade(dataset, data, shade))
    backdrop = Backdrop(dataset, som.lattice, np.arange(len(dataset)), display)
    if view not in views.offered(backdrop):
        raise Refusal(f"The view {view!r} needs {_NEEDS[view]}.")
    drawn = copy(som)
    drawn.space = None  # a view hands it inputs that are scaled already
    if probe is None:
        return Snapshot(backdrop, drawn)
    _, marked = analysis.map_and_rows(model, _one_row(probe, data))
    return Snapshot(backdrop, drawn, probe=Probe("the probe", marked[0]))


def _column(data: Any, name: str, each: str) -> Any:
    if name not in column_names(data):
        raise Refusal(f"The data has no column {checks.shown(name)}. Give {each} for each row.")
    return data[column_keys(data)[column_names(data).index(name)]]


def _add_shade(dataset: Dataset, data: Any, shade: Any) -> str:
    """Make these numbers the only ones that `dataset` offers to shade by, and give their name."""
    name = shade if isinstance(shade, str) else str(getattr(shade, "name", None) or "value")
    if isinstance(shade, str) and isinstance(data, Dataset):
        shade = data.label_values[checks.one_of("column of numbers", name, data.label_values)]
    elif isinstance(shade, str):
        shade = _column(data, name, "a number")
    vars(dataset).update(label_values={name: row_values(shade, len(dataset))})
    return name


def _one_row(probe: Any, data: Any) -> Any:
    """The probe as a table of one row. A pipeline may need a DataFrame's names on it."""
    if hasattr(probe, "to_frame"):
        return probe.to_frame().T.infer_objects() if column_names(probe) else [probe.tolist()]
    if hasattr(probe, "columns"):
        return probe
    if (
        hasattr(data, "iloc")
        and np.shape(probe) == data.shape[1:]
        and not isinstance(probe, Scaled)
    ):
        return type(data)([list(probe)], columns=data.columns)
    return np.reshape(probe if isinstance(probe, np.ndarray) else as_array(probe), (1, -1))


def _dataset(
    model: Model, data: Any, rows: np.ndarray, view: str, labels: Sequence[object] | str | None
) -> Dataset:
    """The rows as the map sees them: in its order of columns, and on its scale."""
    som = analysis.map_of(model)
    names = (som.space.names if som.space else ()) or _feature_names(model, data)
    names = names or tuple(f"feature {at + 1}" for at in range(rows.shape[1]))
    scale = som.space.scale if som.space else getattr(data, "scale", None)
    if isinstance(data, Dataset) and not unwrap(model)[1]:
        dataset = replace(data, values=rows, features=names, scaling="none", held_out=0)
    else:
        own_labels = data.labels if isinstance(data, Dataset) else {}
        dataset = Dataset(
            "", rows, names, own_labels, kind="points" if len(names) == 2 else "table"
        )
    if view == "pictures":
        dataset = replace(dataset, kind=view)
    if labels is not None and not isinstance(labels, str):
        texts = tuple("" if it is None else str(it) for it in checks.labels(labels, len(rows)))
        dataset = replace(dataset, labels={str(getattr(labels, "name", None) or "label"): texts})
    if isinstance(scale, Scaling):  # a Dataset would fit a scale of its own to these rows
        vars(dataset).update(scale=scale, values=scale.undo(rows))
    return dataset


def _feature_names(model: Model, data: Any) -> tuple[str, ...]:
    """The data's own, or what a pipeline's steps make of them. None if a step does not say."""
    names = data.features if isinstance(data, Dataset) else column_names(data)
    for step in unwrap(model)[1]:
        if not names or not hasattr(step, "get_feature_names_out"):
            return ()
        known = hasattr(step, "feature_names_in_")
        names = tuple(map(str, step.get_feature_names_out(None if known else names)))
    return tuple(names)


def _add_key(drawn: models.Plot, scene: Scene) -> None:
    items = []
    for color, meaning in scene.legend:
        swatch = models.Scatter(x="x", y="y", fill_color=color, line_color=None)
        renderer = drawn.add_glyph(models.ColumnDataSource({"x": [np.nan], "y": [np.nan]}), swatch)
        items.append(models.LegendItem(label=value(meaning), renderers=[renderer]))
    if items:
        drawn.add_layout(models.Legend(items=items, border_line_color=None), "right")
    if scene.ramp:
        bar = models.ColorBar(
            color_mapper=models.LinearColorMapper(palette=Viridis256, low=0, high=1),
            ticker=models.FixedTicker(ticks=[0, 1]),
            major_label_overrides=dict(enumerate(scene.ramp)),
            width=12,
        )
        drawn.add_layout(bar, "right")


def _add_hover(drawn: models.Plot, scene: Scene, snapshot: Snapshot) -> None:
    backdrop, lattice = snapshot.backdrop, snapshot.som.lattice
    order = snapshot.winners.argsort(kind="stable")
    won = np.split(order, np.bincount(snapshot.winners, minlength=lattice.size).cumsum()[:-1])
    units = [
        (
            ("unit", lattice.name(unit)),
            *tooltips.values(backdrop.data, weights),
            ("inputs", tooltips.wins(backdrop, won[unit].tolist())),
        )
        for unit, weights in enumerate(snapshot.som.w.T)
    ]
    copies = len(scene.units) // lattice.size
    _add_tooltips(
        drawn, "units", scene.units, units * copies, 0.5 if scene.inputs is None else 0.015
    )
    if scene.inputs is not None:
        inputs = [
            (("input", backdrop.data.row_name(row)), ("winner", lattice.name(unit)))
            for row, unit in enumerate(snapshot.winners.tolist())
        ]
        _add_tooltips(drawn, "inputs", scene.inputs, inputs, 0.01)


def _add_tooltips(
    drawn: models.Plot,
    name: str,
    xy: np.ndarray,
    facts: Sequence[Sequence[tuple[str, str]]],
    radius: float,
) -> None:
    """An unseen disc at each place, which tells its facts: pairs of a heading and a text."""
    columns = {f"fact_{at}": [each[at][1] for each in facts] for at in range(len(facts[0]))}
    source = models.ColumnDataSource({"x": xy[:, 0], "y": xy[:, 1], **columns})
    discs = models.Circle(x="x", y="y", radius=radius, fill_alpha=0, line_color=None)
    lines = [
        (heading, f"@{column}") for (heading, _), column in zip(facts[0], columns, strict=True)
    ]
    renderer = drawn.add_glyph(source, discs, name=name)
    drawn.add_tools(models.HoverTool(renderers=[renderer], tooltips=lines, visible=False))
