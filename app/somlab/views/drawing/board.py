"""A lattice laid out for drawing. Every view of the lattice goes through it, so all agree."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from somcore.lattice import Graph, Hexagonal, Lattice, Unconnected
from somlab.views.drawing.lettering import fitting
from somlab.views.drawing.marks import Box, Lines, Mark, Raster, Texts, Tiles, segments
from somlab.views.drawing.palette import FAINT

_DISC_RADIUS, _HEXAGON_RADIUS = 0.4, 3**-0.5
_LONGEST_STRAIGHT_CHAIN, _LONGEST_ROUND_RING = 12, 40
_MOST_OUTLINED_TILES = 400

Shifts = Sequence[tuple[float, float]]


class Board:
    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.xy = _places(lattice)
        #: Sheets tile the plane; the units of chains, rings and graphs are discs joined by lines.
        self.tiled = len(lattice.shape) == 2
        self.hexagons = isinstance(lattice, Hexagonal)
        reach = np.array([0.5, _HEXAGON_RADIUS if self.hexagons else 0.5] if self.tiled else 0.6)
        (left, top), (right, bottom) = self.xy.min(axis=0) - reach, self.xy.max(axis=0) + reach
        self.box: Box = (float(left), float(top), float(right), float(bottom))
        self.extent = float(max(right - left, bottom - top))

    def paint(self, rgb: np.ndarray, shifts: Shifts = ((0, 0),)) -> tuple[Mark, ...]:
        """Marks that give each unit its color, in one copy of the lattice for each shift."""
        if self.tiled and not self.hexagons:
            left, top, right, bottom = self.box
            return tuple(
                Raster((left + x, top + y, right + x, bottom + y), self.lattice.shape[1], colors)
                for (x, y), colors in zip(shifts, rgb.reshape(len(shifts), -1, 3), strict=True)
            )
        xy = self.shifted(shifts)
        if self.tiled:  # overlapping a little hides the seams that smoothing leaves
            return (Tiles(xy, _HEXAGON_RADIUS + min(self.extent / 900, 0.06), rgb, hexagons=True),)
        firsts = np.arange(0, len(xy), len(self.xy))
        pairs = (firsts[:, None, None] + self._sides[0]).reshape(-1, 2)
        return Lines(xy, pairs, FAINT, 2), Tiles(xy, _DISC_RADIUS, rgb)

    def shifted(self, shifts: Shifts) -> np.ndarray:
        """The units' places in each copy."""
        return (np.array(shifts)[:, None] + self.xy).reshape(-1, 2)

    @cached_property
    def names(self) -> list[str]:
        return [self.lattice.name(unit) for unit in range(self.lattice.size)]

    @cached_property
    def seams(self) -> tuple[Mark, ...]:
        """White lines between the tiles, where there are few enough to count."""
        if not self.tiled or self.lattice.size > _MOST_OUTLINED_TILES:
            return ()
        return (self.borders(np.arange(self.lattice.size), "#ffffff", 1.5),)

    @cached_property
    def node_names(self) -> tuple[Mark, ...]:
        if not isinstance(self.lattice, Graph):
            return ()
        size = min(self.extent / 28, 0.25)
        above = self.xy - (0, 0.46)
        return (Texts(above, self.lattice.nodes, fitting(self.lattice.nodes, size, 0.9)),)

    @cached_property
    def _sides(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs of neighbors drawn next to each other, and the ends of the side between."""
        pairs = self.lattice.edges
        a, b = self.xy[pairs.T]
        apart = np.linalg.norm(b - a, axis=1, keepdims=True)
        side = _HEXAGON_RADIUS if self.hexagons else 1
        half = (b - a)[:, ::-1] * (1, -1) * side / 2 / np.maximum(apart, 1e-9)
        near = apart[:, 0] < (1.01 if len(self.lattice.shape) > 1 else np.inf)
        return pairs[near], ((a + b) / 2 - half)[near], ((a + b) / 2 + half)[near]

    def borders(self, groups: np.ndarray, stroke: str, width_pt: float) -> Lines:
        """Lines between neighbors that belong to different groups."""
        pairs, starts, ends = self._sides
        differ = groups[pairs[:, 0]] != groups[pairs[:, 1]]
        return segments(starts[differ], ends[differ], stroke, width_pt)


def _places(lattice: Lattice) -> np.ndarray:
    if isinstance(lattice, Graph):
        return lattice.positions * 1.3
    if isinstance(lattice, Unconnected):
        return lattice.positions
    if len(lattice.shape) > 1:
        return lattice.positions if len(lattice.shape) == 2 else _slices(lattice.shape)
    if not lattice.wrap:
        short = lattice.size <= _LONGEST_STRAIGHT_CHAIN
        return _snake(
            lattice.size, lattice.size if short else math.ceil((1.4 * lattice.size) ** 0.5)
        )
    if lattice.size > _LONGEST_ROUND_RING:
        return _closed_snake(lattice.size)
    turns = np.arange(lattice.size) * math.tau / lattice.size
    return np.column_stack([np.sin(turns), -np.cos(turns)]) * max(lattice.size / math.tau, 0.6)


def _snake(length: int, width: int) -> np.ndarray:
    """A long chain winds back and forth, like an ox plowing."""
    row, column = np.divmod(np.arange(length), width)
    return np.column_stack([np.where(row % 2, width - 1 - column, column), row * 1.4])


def _closed_snake(length: int) -> np.ndarray:
    """As a circle, a long ring would be a hairline. So it winds down, and returns up the left."""
    rows = 2 * round((length / 1.4) ** 0.5 / 2)
    width = math.ceil(length / rows) - 1
    spare = rows * (width + 1) - length
    last_turn = (rows - 1) * width  # what the ring lacks of a full rectangle is left out there
    down = np.delete(_snake(rows * width, width), last_turn - spare // 2 + np.arange(spare), axis=0)
    return np.vstack([down, [(-1, 1.4 * row) for row in reversed(range(rows))]])


def _slices(shape: tuple[int, ...]) -> np.ndarray:
    """A lattice of three axes or more, as sheets side by side."""
    *others, rows, columns = shape
    sheets = math.prod(others)
    sheet, row, column = np.indices((sheets, rows, columns)).reshape(3, -1)
    down, across = np.divmod(sheet, math.ceil((sheets * rows / columns) ** 0.5))
    return np.column_stack([across * (columns + 1) + column, down * (rows + 1) + row]).astype(float)
