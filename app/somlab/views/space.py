"""The lattice drawn over the data, each unit at its weights."""

import numpy as np

import somcore
from somcore.helpers.legs import distance_name
from somcore.measures import tours
from somlab.templating import number
from somlab.views.drawing import palette
from somlab.views.drawing.lettering import lettered, shortened
from somlab.views.drawing.marks import Dots, Lines, Mark, Paint, Texts, within
from somlab.views.drawing.palette import ACCENT, FAINT, INK, WHITE
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot, Zoom

BOX = (0.0, 0.0, 1.0, 1.0)
_MOST_NAMED_INPUTS = 60
_NAME_SIZES = (1 / 28, 1 / 32, 1 / 36, 1 / 42)  # the first at which all names find room is used
_MOST_OUTLINED = 400  # more units than this are too small for their color to show in an outline
# Corners of a box are numbered so that the two ends of an edge differ in one bit.
_BOX_EDGES = np.array([(at, at | bit) for at in range(8) for bit in (1, 2, 4) if not at & bit])


def input_space(snapshot: Snapshot, unit_fill: Paint | None = None, stroke: str = INK) -> Scene:
    """Without a `unit_fill`, units are white, or have the color of their own class."""
    backdrop, som, classes = snapshot.backdrop, snapshot.som, snapshot.own_classes
    units = backdrop.projection.place(som.w.T)
    radius = unit_radius(backdrop)
    if unit_fill is None:
        unit_fill = WHITE if classes is None else backdrop.classes.colors[classes]
    dots, names = backdrop.remember(_dots), backdrop.remember(_names, snapshot.zoom)
    if snapshot.sketching:  # a scrambled net would hide the drawing
        dots, stroke = Dots(dots.xy, 5, ACCENT), f"{INK}1f"
        unit_fill = ""
    marks: list[Mark] = [dots]
    if backdrop.has_lattice:
        width = min(1.3, radius / 3)
        marks.append(Lines(units, backdrop.lattice.edges, stroke, width))
        caption = "Dots are inputs. Circles are units, joined to their lattice neighbors."
    else:
        width = radius / 3.5
        caption = "Dots are inputs. Circles are units"
        caption += "." if classes is None else ", in the color of their class."
    features = len(backdrop.data.features)
    if features == 3:
        edges, axis_names = backdrop.remember(_box)
        marks.insert(0, edges)
        # Inputs called red, green and blue stand where the axes' names would.
        if not (names and {*backdrop.data.features} <= {*backdrop.labels}):
            names = (*names, axis_names)
    elif features > 3:
        caption += " Seen by its principal components."
    if is_tour(backdrop):
        order = somcore.tour(som, backdrop.rows)
        stops = np.append(order, order[0]) if som.lattice.wrap else order
        path = np.column_stack([stops[:-1], stops[1:]])
        marks.insert(0, Lines(backdrop.input_places, path, f"{ACCENT}55", 5))
        distance = backdrop.data.tour_distance
        length = somcore.tour_length(som, backdrop.rows, backdrop.data.values, distance)
        caption = (
            f"The pale line visits the inputs in the lattice's order. Length: {number(length, 5)}"
        )
        if distance != "euclidean":
            caption += f", in TSPLIB's {distance_name(distance)} distances"
        radius *= 0.6
    marks += [Dots(units, radius, unit_fill, stroke, width), *names]
    return Scene(
        BOX,
        tuple(marks),
        units,
        caption,
        inputs=backdrop.input_places,
        legend=backdrop.classes.legend if backdrop.has_classes or classes is not None else (),
        turns=features > 2,
        drags=features == 2,
    )


def net(snapshot: Snapshot) -> Scene:
    """Units that are colors show them."""
    data = snapshot.backdrop.data
    if data.kind != "colors":
        return input_space(snapshot)
    fill = palette.of_vectors(data, snapshot.som.w.T)
    if len(fill) <= _MOST_OUTLINED:
        return input_space(snapshot, fill)
    scene = input_space(snapshot, fill, f"{INK}88")
    scene.marks += (Dots(scene.units, 2.2, fill),)
    return scene


def _box(backdrop: Backdrop) -> tuple[Lines, Texts]:
    """The box around three features, each named at the far end of its axis."""
    corners = backdrop.projection.place(backdrop.projection.corners)
    beyond = (0.5 + 1.1 * (corners[[4, 2, 1]] - 0.5)).clip(0.08, 0.92)
    names = tuple(shortened(name, 12) for name in backdrop.data.features)
    return Lines(corners, _BOX_EDGES, FAINT, 1), Texts(beyond, names, 1 / 30)


def empty_scenes(count: int) -> list[Scene]:
    """A square to draw on, and room for the other pictures."""
    nothing = np.empty((0, 2))
    square = Scene(BOX, (), nothing, "Drag here to draw the inputs.", "Input space", inputs=nothing)
    return [square, Scene(BOX, (), nothing, "", "Nothing to show yet")][:count]


def unit_radius(backdrop: Backdrop) -> float:
    """Units that no net points out are larger."""
    largest = 6.0 if backdrop.has_lattice else 9.0
    return min(max(42 / backdrop.lattice.size**0.5, 1.0), largest)


def is_tour(backdrop: Backdrop) -> bool:
    shows_all_rows = len(backdrop.sample) == len(backdrop.data)
    return shows_all_rows and tours.is_tour(backdrop.data, backdrop.lattice)


def _dots(backdrop: Backdrop) -> Dots:
    fill: Paint = FAINT
    if backdrop.data.kind == "colors":
        fill = palette.of_vectors(backdrop.data, backdrop.rows)
    elif backdrop.has_classes:
        fill = backdrop.classes.colors[backdrop.classes.of_rows]
    return Dots(backdrop.input_places, min(max(70 / len(backdrop.rows) ** 0.5, 2.2), 7.5), fill)


def _names(backdrop: Backdrop, zoom: Zoom) -> tuple[Mark, ...]:
    """The names of the inputs that are in sight, once those are few enough to read."""
    if backdrop.has_classes or not backdrop.labels:
        return ()
    window = zoom.window(BOX)
    rows = np.flatnonzero(within(backdrop.input_places, window))
    if len(rows) > _MOST_NAMED_INPUTS:
        return ()
    stacks = [[shortened(backdrop.labels[row])] for row in rows]
    for size in _NAME_SIZES:
        above = backdrop.input_places[rows] - (0, 1.1 * size / zoom.factor)
        is_smallest = size == _NAME_SIZES[-1]
        reach = 200 if is_smallest else 45  # a large name is no gain if it stands far off
        marks, placed = lettered(above, stacks, size / zoom.factor, window, reach)
        if placed == len(stacks):
            break
    return marks
