"""α · h for many steps at once, in tables that the fast loops look up.

Many units are equally far from the winner, so h is worked out once for each distance. A unit's
pull is a factor for its row times a factor for its column. `SplitPulls` makes use of both; for
the others all units are one row, whose factor is α, or ±α in `ClassPulls`.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from somcore import neighborhoods
from somcore.checks import Floats, Indices
from somcore.lattice import Lattice, Rectangular
from somcore.methods.method import Contest
from somcore.neighborhoods import GAUSSIANS, KERNELS, SMALLEST_SIZE, Neighborhood
from somcore.parameters import Parameters

# Smaller factors move nothing, and their products are subnormal floats, which are very slow.
_NEGLIGIBLE = 1e-100
_SIGMAS_TO_NEGLIGIBLE = 22
_MANY_DISTANCES = 100
_NEAR = 32
_SIGMAS_TO_ZERO = 39  # this far out, every neighborhood has underflowed to 0


#: Which units a step moves: any, by their entry in a lookup; any, by their rank in distance from
#: the input; or the winner alone, which lets a loop pass over the others.
BY_LOOKUP, BY_RANK, WINNER_ALONE = range(3)


class Lookup(NamedTuple):
    """Which entry of a step's table each row, or each column, takes."""

    entries: Indices
    origins: Indices  # by winner
    places: Indices  # by row or by column

    def around(self, winner: int | np.intp) -> Indices:
        return self.entries[self.origins[winner] :][self.places]


class Pulls(ABC):
    rows: Lookup
    columns: Lookup
    #: About how many numbers the tables hold for each step.
    width: int
    reach = BY_LOOKUP

    @abstractmethod
    def tables(self, alpha: Floats, sigma: Floats, shown: Indices) -> tuple[Floats, Floats]:
        """The rows' factors and the columns', each indexed by entry and then by step.

        `shown` is the row of the data that each step shows.
        """


class DistancePulls(Pulls):
    """For any lattice and any neighborhood."""

    def __init__(self, lattice: Lattice, neighborhood: Neighborhood) -> None:
        self._neighborhood = neighborhood
        measure = lattice.squared_distances if isinstance(neighborhood, str) else lattice.hops
        origins, places = lattice.pair_codes()
        corners = lattice.corners()[:, None]
        by_code = np.zeros(origins.max() + places.max() + 1)
        by_code[origins[corners] + places] = measure(corners)
        self._distances, entries = np.unique(by_code, return_inverse=True)
        self.width = len(self._distances)
        self.rows = _one_row(lattice)
        self.columns = Lookup(entries, origins, places)

        # A large map has too many distances for an exponential each. But a Gaussian of d² = a + b
        # is the product of those of a and b, and a few round a and small b add up to every d².
        self._terms = None
        if neighborhood in GAUSSIANS and self.width > _MANY_DISTANCES:
            squares = np.minimum(self._distances, 2.0**1000)  # ∞ between a graph's parts
            terms = np.append(squares - squares % _NEAR, squares % _NEAR)
            self._terms, which = np.unique(terms, return_inverse=True)
            self._round, self._small = which.reshape(2, -1)

    def tables(self, alpha: Floats, sigma: Floats, shown: Indices) -> tuple[Floats, Floats]:
        if not isinstance(self._neighborhood, str):
            h = neighborhoods.listed(self._neighborhood, self._distances[:, None])
            h = h.repeat(len(alpha), axis=1)
        elif self._terms is None:
            h = _influences(self._neighborhood, self._distances, sigma)
        else:
            factors = _influences(self._neighborhood, self._terms, sigma)
            h = factors[self._round] * factors[self._small]
        return alpha[None].copy(), h


class SplitPulls(Pulls):
    """For a Gaussian on a chain or a grid: it is a factor for the row times one for the column."""

    def __init__(self, lattice: Rectangular, neighborhood: str) -> None:
        self._steepness = GAUSSIANS[neighborhood]
        lookups = [
            Lookup(lattice.gap(axis, np.arange(1 - side, side)), side - 1 - along, np.arange(side))
            for axis, (side, along) in enumerate(zip(lattice.shape, lattice.coords, strict=True))
        ]
        self.rows = lookups[0] if len(lookups) == 2 else _one_row(lattice)
        self.columns = lookups[-1]
        self.width = max(lattice.shape)
        self._squared_gaps = np.arange(self.width, dtype=float) ** 2

    def tables(self, alpha: Floats, sigma: Floats, shown: Indices) -> tuple[Floats, Floats]:
        squares = self._squared_gaps[: int(_SIGMAS_TO_NEGLIGIBLE * sigma.max()) + 1, None]
        both = np.zeros((2, self.width, len(sigma)))
        # In place, since fresh memory costs more than the exponentials.
        pull, h = near = both[:, : len(squares)]
        np.divide(self._steepness * squares, np.maximum(sigma, SMALLEST_SIZE) ** 2, out=h)
        np.multiply(alpha, np.exp(h, out=h), out=pull)
        near[near < _NEGLIGIBLE] = 0
        return both[0], both[1]


class WinnerPulls(Pulls):
    """For an h of 1 at the winner, which takes the first entry, and 0 at every other unit."""

    width, reach = 2, WINNER_ALONE

    def __init__(self, lattice: Lattice) -> None:
        units, last = np.arange(lattice.size), lattice.size - 1
        is_loser = np.arange(-last, last + 1) != 0  # by the difference from the winner's index
        self.rows = _one_row(lattice)
        self.columns = Lookup(is_loser.astype(np.intp), last - units, units)

    def tables(self, alpha: Floats, sigma: Floats, shown: Indices) -> tuple[Floats, Floats]:
        return alpha[None].copy(), np.array([[1.0], [0.0]]).repeat(len(alpha), axis=1)


class ClassPulls(WinnerPulls):
    """For LVQ. The winner's class picks the row's factor: α for the input's class, else −α."""

    def __init__(self, parameters: Parameters, labels: Sequence[Hashable]) -> None:
        super().__init__(parameters.lattice)
        codes = {name: code for code, name in enumerate(dict.fromkeys(parameters.classes))}
        self._labels, self._codes, self.width = labels, codes, len(codes) + 2
        of_units = np.array([codes[name] for name in parameters.classes], np.intp)
        self.rows = Lookup(np.arange(len(codes)), of_units, self.rows.places)

    def tables(self, alpha: Floats, sigma: Floats, shown: Indices) -> tuple[Floats, Floats]:
        labels = [self._labels[row] for row in shown.tolist()]
        is_own = self.rows.entries[:, None] == [self._codes.get(it, -1) for it in labels]
        alpha, h = super().tables(alpha * [it is not None for it in labels], sigma, shown)
        return np.where(is_own, alpha, -alpha), h


class RankPulls(Pulls):
    """For any h that depends only on σ and on a unit's rank in distance from the input."""

    reach = BY_RANK

    def __init__(self, parameters: Parameters) -> None:
        self._parameters, self.width = parameters, parameters.lattice.size
        self.rows, ranks = _one_row(parameters.lattice), np.arange(self.width)
        self.columns = Lookup(ranks, self.rows.origins, ranks)

    def tables(self, alpha: Floats, sigma: Floats, shown: Indices) -> tuple[Floats, Floats]:
        parameters, in_order = self._parameters, Contest(np.arange(self.width, dtype=float), 0)
        h = parameters.learning_method.influence(parameters, in_order, sigma[:, None])  # type: ignore[arg-type]
        h[np.abs(h) < _NEGLIGIBLE] = 0
        return alpha[None].copy(), h.T


def _influences(neighborhood: str, squares: Floats, sigma: Floats) -> Floats:
    """h for each of the ascending d² (down) and each σ (across)."""
    within = squares.searchsorted((_SIGMAS_TO_ZERO * sigma.max()) ** 2, side="right")
    h = np.zeros((len(squares), len(sigma)))
    h[:within] = KERNELS[neighborhood](squares[:within, None], sigma)
    return h


def _one_row(lattice: Lattice) -> Lookup:
    only = np.zeros(1, np.intp)
    return Lookup(only, np.zeros(lattice.size, np.intp), only)
