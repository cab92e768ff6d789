"""The lattice drawn over the data, each unit at its weights."""

import numpy as np

import somcore
from somcore.lattice import Rectangular
from somlab.templating import number
from somlab.views import palette
from somlab.views.lettering import lettered
from somlab.views.scene import ACCENT, FAINT, INK, WHITE, Dots, Lines, Mark, Paint, Scene
from somlab.views.snapshot import Backdrop, Snapshot

BOX = (0.0, 0.0, 1.0, 1.0)
_MOST_NAMED_INPUTS = 60


def input_space(snapshot: Snapshot, unit_fill: Paint = WHITE, stroke: str = INK) -> Scene:
    backdrop, som = snapshot.backdrop, snapshot.som
    units = backdrop.projection.place(som.planes.T)
    radius = unit_radius(len(units))
    dots, names = backdrop.remember(_inputs)
    marks: list[Mark] = [dots, Lines(units, backdrop.lattice.edges, stroke, min(1.3, radius / 3))]
    caption = "Dots are inputs. Circles are units, joined to their lattice neighbors."
    if len(backdrop.data.features) > 2:
        caption += " Seen along two principal components."
    if is_tour(backdrop):
        order = somcore.tour(som, backdrop.rows)
        stops = np.append(order, order[0]) if som.lattice.wrap else order
        path = np.column_stack([stops[:-1], stops[1:]])
        marks.insert(0, Lines(backdrop.input_places, path, f"{ACCENT}55", 5))
        length = somcore.tour_length(som, backdrop.rows, backdrop.data.values)
        caption = (
            f"The pale line visits the inputs in the lattice's order. Length: {number(length, 5)}"
        )
        radius *= 0.6
    marks += [Dots(units, radius, unit_fill, stroke, min(1.3, radius / 3)), *names]
    legend = backdrop.classes[1] if backdrop.has_classes else ()
    return Scene(BOX, tuple(marks), units, caption, inputs=backdrop.input_places, legend=legend)


def unit_radius(count: int) -> float:
    return min(max(42 / count**0.5, 1.0), 6.0)


def is_tour(backdrop: Backdrop) -> bool:
    lattice, data = backdrop.lattice, backdrop.data
    line = isinstance(lattice, Rectangular) and len(lattice.shape) == 1
    whole = len(backdrop.sample) == len(data)
    return line and whole and data.kind == "points" and 2 < len(data) <= lattice.size


def _inputs(backdrop: Backdrop) -> tuple[Dots, tuple[Mark, ...]]:
    places, count = backdrop.input_places, len(backdrop.rows)
    fill: Paint = FAINT
    if backdrop.data.kind == "colors":
        fill = palette.shares(backdrop.rows)
    elif backdrop.has_classes:
        fill = palette.CLASS_COLORS[backdrop.classes[0]]
    dots = Dots(places, min(max(70 / count**0.5, 2.2), 7.5), fill)
    if backdrop.has_classes or not 0 < len(backdrop.labels) <= _MOST_NAMED_INPUTS:
        return dots, ()
    stacks = [[label] for label in backdrop.labels]
    return dots, lettered(places - (0, 0.028), stacks, 1 / 42, BOX, reach=2)[0]
