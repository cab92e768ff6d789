"""A lattice laid out for drawing. Every view of the lattice goes through it, so all agree."""

import math
from functools import cached_property

import numpy as np

from somcore.lattice import Graph, Hexagonal, Lattice
from somlab.views.scene import FAINT, Box, Lines, Mark, Raster, Texts, Tiles, segments

_DISC = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(24) * math.tau / 24])
_LONGEST_STRAIGHT_CHAIN = 12
_MOST_OUTLINED_TILES = 400


class Board:
    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.xy = _places(lattice)
        #: Sheets tile the plane; the units of chains, rings and graphs are discs joined by lines.
        self.tiled = len(lattice.shape) == 2
        self.corners = lattice.tile if self.tiled and lattice.tile is not None else _DISC * 0.4
        self.squares = len(self.corners) == 4
        reach = self.corners.max(axis=0) + (0 if self.tiled else 0.2)
        (left, top), (right, bottom) = self.xy.min(axis=0) - reach, self.xy.max(axis=0) + reach
        self.box: Box = (float(left), float(top), float(right), float(bottom))
        self.extent = float(max(right - left, bottom - top))

    def paint(self, rgb: np.ndarray, shift: tuple[float, float] = (0, 0)) -> tuple[Mark, ...]:
        """Marks that give each unit its color."""
        if self.squares:
            left, top, right, bottom = self.box
            box = (left + shift[0], top + shift[1], right + shift[0], bottom + shift[1])
            return (Raster(box, self.lattice.shape[1], rgb),)
        xy = self.xy + shift if any(shift) else self.xy
        tiles = Tiles(xy, self.corners, rgb)
        return (tiles,) if self.tiled else (Lines(xy, self.lattice.edges, FAINT, 2), tiles)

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
        return (Texts(above, self.lattice.nodes, size, np.full(len(above), 0.9)),)

    @cached_property
    def _sides(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs of neighbors drawn next to each other, and the ends of the side between."""
        pairs = self.lattice.edges
        a, b = self.xy[pairs.T]
        apart = np.linalg.norm(b - a, axis=1, keepdims=True)
        side = 3**-0.5 if isinstance(self.lattice, Hexagonal) else 1
        half = (b - a)[:, ::-1] * (1, -1) * side / 2 / np.maximum(apart, 1e-9)
        near = apart[:, 0] < (1.01 if self.tiled else np.inf)
        return pairs[near], ((a + b) / 2 - half)[near], ((a + b) / 2 + half)[near]

    def borders(self, groups: np.ndarray, stroke: str, width_pt: float) -> Lines:
        """Lines between neighbors that belong to different groups."""
        pairs, starts, ends = self._sides
        differ = groups[pairs[:, 0]] != groups[pairs[:, 1]]
        return segments(starts[differ], ends[differ], stroke, width_pt)


def _places(lattice: Lattice) -> np.ndarray:
    if len(lattice.shape) == 2 or isinstance(lattice, Graph):
        return lattice.positions * (1.3 if isinstance(lattice, Graph) else 1)
    index = np.arange(lattice.size)
    if lattice.wrap:
        turns = index * math.tau / lattice.size
        return np.column_stack([np.sin(turns), -np.cos(turns)]) * max(lattice.size / math.tau, 0.6)
    # A long chain winds back and forth, like an ox plowing.
    row, column = np.divmod(index, width := _snake_width(lattice.size))
    return np.column_stack([np.where(row % 2, width - 1 - column, column), row * 1.4])


def _snake_width(length: int) -> int:
    return length if length <= _LONGEST_STRAIGHT_CHAIN else math.ceil((1.4 * length) ** 0.5)
