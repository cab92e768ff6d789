"""All geometry: where units sit, how far apart they are and which are neighbors.

Units are numbered in row-major order. Methods take such flat indices, or arrays that broadcast.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Sized
from functools import cached_property, reduce

import numpy as np

from somcore import checks
from somcore.checks import Floats, Indices, Refusal

Units = int | Indices
EVERY_UNIT = slice(None)


class Lattice(ABC):
    shape: tuple[int, ...]
    wrap = False
    #: The corners of a unit's tile around its position, or None where units do not tile a plane.
    tile: Floats | None = None

    @cached_property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def coords(self) -> Indices:
        """Every unit's coordinates, one axis per row."""
        return np.indices(self.shape).reshape(len(self.shape), -1)

    @property
    @abstractmethod
    def positions(self) -> Floats:
        """Each unit's place. In a plane that is (x, y), with y growing downward."""

    @abstractmethod
    def squared_distances(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        """d² on the lattice, exactly."""

    @abstractmethod
    def hops(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        """The number of edges on the shortest path."""

    def pair_codes(self) -> tuple[Indices, Indices]:
        """Two numbers per unit. Pairs with the same first[a] + second[b] are equally far apart."""
        units = np.arange(self.size)
        return units * self.size, units

    def corners(self) -> Indices:
        """Units whose pairs with all the others have every code that there is."""
        return np.arange(self.size)

    def adjacent(self, a: Units, b: Units, diagonals: bool = True) -> np.ndarray:
        return self.squared_distances(a, b) == 1

    def neighbors(self, unit: int) -> Indices:
        return np.flatnonzero(self.squared_distances(unit) == 1)

    @cached_property
    def edges(self) -> Indices:
        """Each pair of neighbors once, the lower index first."""
        pairs = self._possible_edges()
        pairs = pairs[self.squared_distances(pairs[:, 0], pairs[:, 1]) == 1]
        return np.unique(np.sort(pairs, axis=1), axis=0)

    @abstractmethod
    def _possible_edges(self) -> Indices: ...

    def name(self, unit: int) -> str:
        coords = self.coords[:, unit].tolist()
        return str(coords[0] if len(coords) == 1 else tuple(coords))


class Regular(Lattice):
    """A lattice in which every unit's surroundings repeat along each axis."""

    def __init__(self, shape: tuple[int, ...], wrap: bool = False) -> None:
        self.shape, self.wrap = shape, wrap

    def gap(self, axis: int, difference: np.ndarray) -> np.ndarray:
        """How far apart two places on one axis are, going the shorter way around."""
        gap = np.abs(difference)
        return np.minimum(gap, self.shape[axis] - gap) if self.wrap else gap

    def _units_at(self, *places: Sequence[int]) -> Indices:
        """The units at each combination of the given places along the axes."""
        return np.unique(np.ravel_multi_index(np.ix_(*places), self.shape, mode="wrap"))

    def _pairs(self, moves: Iterable[Sequence[int]]) -> Indices:
        ends = [
            np.ravel_multi_index(tuple(self.coords + np.c_[list(move)]), self.shape, mode="wrap")
            for move in moves
        ]
        return np.column_stack([np.tile(np.arange(self.size), len(ends)), np.concatenate(ends)])


class Rectangular(Regular):
    """A chain, a grid, or their like in more dimensions. Wrapped, a ring or a torus."""

    tile = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])

    @cached_property
    def positions(self) -> Floats:
        if len(self.shape) == 1:
            return np.column_stack([self.coords[0], np.zeros(self.size)])
        return self.coords[::-1].T.astype(float)

    @cached_property
    def _axes(self) -> list[Floats]:
        return list(self.coords.astype(float))

    def _gaps(self, a: Units, b: Units | slice) -> list[Floats]:
        return [self.gap(axis, along[a] - along[b]) for axis, along in enumerate(self._axes)]

    def squared_distances(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        return reduce(np.add, map(np.square, self._gaps(a, b)))

    def hops(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        return reduce(np.add, self._gaps(a, b))

    def pair_codes(self) -> tuple[Indices, Indices]:
        # On a lattice twice as large, the difference of two flat indices tells the offset.
        places = np.ravel_multi_index(tuple(self.coords), [2 * side - 1 for side in self.shape])
        return places.max() - places, places

    def corners(self) -> Indices:
        return self._units_at(*[(0, -1)] * len(self.shape))

    def adjacent(self, a: Units, b: Units, diagonals: bool = True) -> np.ndarray:
        return reduce(np.maximum, self._gaps(a, b)) == 1 if diagonals else super().adjacent(a, b)

    def _possible_edges(self) -> Indices:
        return self._pairs(np.eye(len(self.shape), dtype=int).tolist())


class Hexagonal(Regular):
    """Rows of hexagons. Odd rows sit half a unit to the right."""

    tile = np.array([(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]) * (0.5, 12**-0.5)

    def __init__(self, shape: tuple[int, ...], wrap: bool = False) -> None:
        if len(shape) != 2:
            raise Refusal(f"Hexagons need a shape of (rows, columns), not {shape}.")
        if wrap and shape[0] % 2:
            raise Refusal(f"Wrapped hexagons need an even number of rows, not {shape[0]}.")
        super().__init__(shape, wrap)

    @cached_property
    def positions(self) -> Floats:
        row, column = self.coords
        return np.column_stack([column + 0.5 * (row % 2), row * math.sqrt(3) / 2])

    def _gaps(self, a: Units, b: Units | slice) -> tuple[Floats, Floats]:
        row, x = self.coords[0], self.positions[:, 0]
        return self.gap(0, row[a] - row[b]), self.gap(1, x[a] - x[b])

    def squared_distances(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        rows, across = self._gaps(a, b)
        return across**2 + 0.75 * rows**2  # exact, unlike the square of a rounded √3/2

    def hops(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        rows, across = self._gaps(a, b)
        return rows + np.maximum(0, across - rows / 2)

    def pair_codes(self) -> tuple[Indices, Indices]:
        row, column = self.coords
        places = row * 4 * self.shape[1] + 2 * column + row % 2  # across, in half units
        return places.max() - places, places

    def corners(self) -> Indices:
        return self._units_at((0, 1, -2, -1), (0, -1))

    def _possible_edges(self) -> Indices:
        return self._pairs([(0, 1), (1, -1), (1, 0), (1, 1)])


class Unconnected(Lattice):
    """Units that have no neighbors, for the methods without a lattice."""

    def __init__(self, units: int) -> None:
        self.shape = (units,)

    @cached_property
    def positions(self) -> Floats:
        """In rows, only so that they can be drawn."""
        row, column = np.divmod(np.arange(self.size), math.ceil(math.sqrt(self.size)))
        return np.column_stack([column, row]).astype(float)

    def hops(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        return np.where(a == np.arange(self.size)[b], 0, np.inf)

    def squared_distances(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        return self.hops(a, b)

    def _possible_edges(self) -> Indices:
        return np.empty((0, 2), np.intp)


class Graph(Lattice):
    """Named nodes and the edges between them. Distance is the number of edges."""

    def __init__(self, nodes: Iterable[str], edges: Iterable[Sequence[str]]) -> None:
        self.nodes = tuple(nodes)
        self.shape = (len(self.nodes),)
        if not all(isinstance(name, str) for name in self.nodes):
            raise Refusal(f"A graph's nodes must be strings, not {checks.shown(self.nodes)}.")
        index = {name: unit for unit, name in enumerate(self.nodes)}
        if not index or len(index) < len(self.nodes):
            raise Refusal("A graph needs at least one node, and a different name for each.")
        pairs = []
        for edge in edges:
            if not isinstance(edge, Sized) or len(edge) != 2 or edge[0] == edge[1]:
                raise Refusal(f"An edge joins two different nodes, not {checks.shown(edge)}.")
            pairs.append([index[checks.one_of("node", name, index)] for name in edge])
        self._joined = np.array(pairs, dtype=np.intp).reshape(-1, 2)

    @cached_property
    def _hops(self) -> Floats:
        hops = np.full((self.size, self.size), np.inf)
        hops[tuple(self._joined.T)] = hops[tuple(self._joined.T[::-1])] = 1
        np.fill_diagonal(hops, 0)
        for via in range(self.size):  # Floyd–Warshall
            hops = np.minimum(hops, hops[:, via, None] + hops[via])
        return hops

    @cached_property
    def positions(self) -> Floats:
        """A drawing whose distances come close to the hops, found by stress majorization."""
        connected = np.isfinite(self._hops)
        wanted = np.where(connected, self._hops, self._hops[connected].max() + 1)
        angles = np.arange(self.size) * 2 * np.pi / self.size
        places = np.column_stack([-np.cos(angles), -np.sin(angles)])
        for _ in range(100):
            apart = places[:, None] - places
            stretch = wanted / np.maximum(np.linalg.norm(apart, axis=2), 1e-9)
            places = (stretch[..., None] * apart).mean(axis=1)
        return places - places.min(axis=0)

    def hops(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        return self._hops[a, np.arange(self.size)[b]]

    def squared_distances(self, a: Units, b: Units | slice = EVERY_UNIT) -> Floats:
        return self.hops(a, b) ** 2

    def _possible_edges(self) -> Indices:
        return self._joined

    def name(self, unit: int) -> str:
        return self.nodes[unit]


TOPOLOGIES: dict[str, type[Regular]] = {"rectangular": Rectangular, "hexagonal": Hexagonal}
