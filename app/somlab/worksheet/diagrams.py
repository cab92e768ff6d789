"""Where everything goes in the two drawings. `templates/diagrams.html` turns them into SVG."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from somcore.checks import Floats
from somcore.exercises import Exercise
from somcore.lattice import Graph, Rectangular
from somcore.notation.writing import in_full

Point = list[float]

_GAP = 30
_LONGEST_ROW = 5
_CROWD = 16  # more nodes than this get a larger drawing
_LETTER, _LINE, _DOT_RADIUS = 10, 15, 5  # about this wide, high and large, in pixels
_ALWAYS_FITS, _LONGEST_NAME, _ALL_LETTERS = 3, 10, 40
_PLOT = np.array([340, 220])
_PLOT_CORNER = np.array([40, 8])


@dataclass(frozen=True)
class LatticeDrawing:
    size: Point
    nodes: list[Point]
    node_width: float
    edges: list[list[Point]]


@dataclass(frozen=True)
class SpaceDrawing:
    box: Point  # left, top, right, bottom
    ticks: list[list[tuple[float, str]]]  # across, then up: a place and its number
    before: list[Point]
    after: list[Point]
    edges: list[list[Point]]
    arrows: dict[int, list[Point]]  # per node that moves: the tail, the tip and the two barbs
    inputs: list[Point]
    labels: list[Point]  # one per node, then the input's if there is just one


def tags(exercise: Exercise) -> tuple[str, ...]:
    """What the drawings call each node: its name, or its number where names would not fit."""
    longest = max(map(len, exercise.names))
    if longest <= _ALWAYS_FITS or longest <= min(_LONGEST_NAME, _ALL_LETTERS / len(exercise.names)):
        return exercise.names
    return tuple(str(number) for number in range(1, len(exercise.names) + 1))


def lattice(exercise: Exercise) -> LatticeDrawing:
    places = _lattice_places(exercise)
    width = max(62, 14 + _LETTER * max(map(len, tags(exercise))))
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    closest = max(gaps[gaps > 0].min(initial=1), 0.25)
    margin = np.array([width / 2 + 2, 30])
    points = (places - places.min(axis=0)) * (width + _GAP) / closest + margin
    edges = points[exercise.lattice.edges]
    return LatticeDrawing(
        _pixels(points.max(axis=0) + margin), _pixels(points), width, _pixels(edges)
    )


def _lattice_places(exercise: Exercise) -> Floats:
    edges, count = exercise.lattice.edges, len(exercise.names)
    if count > _LONGEST_ROW and (np.diff(edges) == 1).all():  # a long chain snakes
        length = 8 if count > _CROWD else 4
        row, column = np.divmod(np.arange(count), length)
        return np.column_stack([np.where(row % 2, length - 1 - column, column), row])
    if exercise.shape is not None and len(exercise.shape) <= 2:
        return Rectangular(tuple(exercise.shape)).positions
    places = Graph(exercise.names, np.array(exercise.names)[edges].tolist()).positions
    spreads, axes = np.linalg.eigh(np.cov(places.T, bias=True))
    if spreads[1] > 1.5 * spreads[0]:  # lay a long graph on its side, its first node to the left
        places = (places - places.mean(axis=0)) @ axes[:, ::-1]
        places *= np.where(places[0] > 0, -1, 1)
    return places


def space(exercise: Exercise, x: Floats, before: Floats, after: Floats) -> SpaceDrawing:
    """The weight space of two features, at one scale on both axes so that near looks near.

    `x` is one input, or a row for each.
    """
    plot = _PLOT * (2 if len(before) > _CROWD else 1)
    everything = np.vstack([before, after, x])
    low, high = everything.min(axis=0), everything.max(axis=0)
    middle, least = (low + high) / 2, max(1e-6 * np.abs(everything).max(), 1e-6)
    per_pixel = (np.maximum(high - low, least) / (plot - 52)).max()

    def place(values: Floats) -> Floats:
        return (values - middle) / per_pixel * (1, -1) + _PLOT_CORNER + plot / 2

    ticks = [
        [
            (round(place(np.full(2, value))[axis], 1), in_full(value))
            for value in _tick_values(middle[axis], plot[axis], per_pixel)
        ]
        for axis in (0, 1)
    ]
    starts, ends, targets = place(before), place(after), place(np.atleast_2d(x))
    lengths = np.linalg.norm(ends - starts, axis=1)
    points, texts = starts, list(tags(exercise))
    if len(targets) == 1:
        points, texts = np.vstack([starts, targets]), [*texts, "x"]
    labels = _label_places(points, texts, np.vstack([ends, (starts + ends) / 2, targets]))
    return SpaceDrawing(
        box=_pixels(np.r_[_PLOT_CORNER, _PLOT_CORNER + plot]),
        ticks=ticks,
        before=_pixels(starts),
        after=_pixels(ends),
        edges=_pixels(starts[exercise.lattice.edges]),
        arrows={n: _arrow(starts[n], ends[n]) for n in np.flatnonzero(lengths > 12).tolist()},
        inputs=_pixels(targets),
        labels=list(labels),
    )


def _tick_values(middle: float, pixels: float, per_pixel: float) -> list[float]:
    wanted = 36 * per_pixel
    power = math.floor(math.log10(wanted))
    gap = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= wanted)
    reach = pixels / 2 * per_pixel
    counts = range(math.ceil((middle - reach) / gap), math.floor((middle + reach) / gap) + 1)
    return [float(f"{count * gap:.12g}") for count in counts]


def _arrow(start: Floats, end: Floats) -> list[Point]:
    along = (end - start) / np.linalg.norm(end - start)
    tip, across = end - 4 * along, along[::-1] * (4, -4)
    return _pixels(np.array([start, tip, tip - 8 * along + across, tip - 8 * along - across]))


def _label_places(points: Floats, texts: list[str], obstacles: Floats) -> Iterator[Point]:
    """Each label goes on the side of its point that has the most room."""
    angles = np.radians([-45, -135, 45, 135, -90, 90, 0, 180])
    sides = np.column_stack([np.cos(angles), np.sin(angles)])
    taken = np.vstack([points, obstacles])
    half_sizes = np.full(taken.shape, _DOT_RADIUS)
    for point, text in zip(points, texts, strict=True):
        half_size = np.array([_LETTER * len(text), _LINE]) / 2
        options = point + sides * (half_size + 10)
        gaps = (np.abs(options[:, None] - taken) - half_sizes - half_size).max(axis=2)
        room = gaps[:, (taken != point).any(axis=1)].min(axis=1, initial=20)
        taken = np.vstack([taken, options[room.argmax()]])
        half_sizes = np.vstack([half_sizes, half_size])
        yield _pixels(taken[-1])


def _pixels(values: Floats) -> list:
    return np.round(values, 1).tolist()
