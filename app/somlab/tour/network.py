"""The first screen's picture: the input's two numbers, wired to nine units."""

import numpy as np

from somcore import Step
from somcore.lattice import Lattice
from somlab.tour.drawing import Labels, colors, discs, label, pair
from somlab.views.drawing.marks import Lines, Mark, Tiles
from somlab.views.drawing.palette import ACCENT, FAINT, INK, MUTED, WHITE
from somlab.views.scene import Scene

_BOX = (0, 0, 7.7, 4.7)
_INPUTS = np.array([(0.95, 1.7), (0.95, 3.3)])
# Each column stands a little higher, so that its wires pass between the units before it.
_UNITS = np.array([(4 + 1.45 * column, 1.5 + 1.25 * row - 0.36 * column)
                   for row in range(3) for column in range(3)])  # fmt: skip
_RADIUS, _WIDEST_GLOW, _GLOW_REACH = 0.32, 0.36, 3.5
_WIRE_POINTS = 25


def network(lattice: Lattice, record: Step, unit: int) -> Scene:
    """`unit` is the one whose wires are picked out."""
    names = tuple(map(lattice.name, range(lattice.size)))
    marks: list[Mark] = [
        _wires(_UNITS, f"{FAINT}66", 0.8),
        Lines(_UNITS, lattice.edges, FAINT, 3),
        *_glows(record.distances),
        _wires(_UNITS[[unit]], ACCENT, 2.6),
        *discs(_UNITS, _RADIUS, record.before),
        Labels(_UNITS, names, 0.3),
        Tiles(_INPUTS, 0.43, INK),
        Tiles(_INPUTS, 0.4, colors(np.array([record.input] * 2))),
        Labels(_INPUTS, tuple(f"{value:g}" for value in record.input), 0.42),
        Labels(_INPUTS - (0.68, 0), ("x₁", "x₂"), 0.28, MUTED),
        *_weight_tags(record.before[unit], _UNITS[unit]),
        label(0.95, 0.8, "Input", 0.25),
        label(4, 0.55, "Units", 0.25),
    ]
    text = (
        f"The input {pair(record.input)} is wired to nine units. Unit {names[unit]} has the "
        f"weights {pair(record.before[unit])}. Unit {names[record.winner]} responds most."
    )
    return Scene(_BOX, tuple(marks), _UNITS, "", "The network", text)


def _wire(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A curve that leaves level, and has reached its height before the first units."""
    along = np.linspace(0, 1, _WIRE_POINTS)
    x = start[0] + (end[0] - start[0]) * along
    bend = np.interp(x, (start[0], _UNITS[0, 0]), (0, 1))
    y = start[1] + (end[1] - start[1]) * (1 - np.cos(np.pi * bend)) / 2
    return np.column_stack([x, y])


def _wires(ends: np.ndarray, stroke: str, width_pt: float) -> Lines:
    xy = np.concatenate([_wire(start, end) for start in _INPUTS for end in ends])
    firsts = np.array([at for at in range(len(xy)) if (at + 1) % _WIRE_POINTS])
    return Lines(xy, np.column_stack([firsts, firsts + 1]), stroke, width_pt)


def _glows(distances: np.ndarray) -> list[Mark]:
    widths = _WIDEST_GLOW * np.exp(-((distances / _GLOW_REACH) ** 2))
    return [
        Tiles(place[None], _RADIUS * 1.07 + width, f"{ACCENT}55")
        for place, width in zip(_UNITS, widths.tolist(), strict=True)
    ]


def _weight_tags(weights: np.ndarray, end: np.ndarray) -> list[Mark]:
    wires = [_wire(start, end) for start in _INPUTS]
    places = np.array([(2.05, np.interp(2.05, *wire.T)) for wire in wires])
    ends = np.vstack([places - (0.33, 0), places + (0.33, 0)])  # noqa: RUF005
    words = (f"w₁ = {weights[0]:g}", f"w₂ = {weights[1]:g}")
    return [Lines(ends, np.array([(0, 2), (1, 3)]), ACCENT, 26), Labels(places, words, 0.23, WHITE)]
