"""α · h for many steps at once, in tables that the fast loops look up.

Many units are equally far from the winner, so h is worked out once for each distance. A unit's
pull is a factor for its row times a factor for its column. `SplitPulls` makes use of both; for
`DistancePulls` the whole lattice is one row, whose factor is α.
"""

from typing import NamedTuple

import numpy as np

from somcore import neighborhoods
from somcore.checks import Floats, Indices
from somcore.lattice import Lattice, Rectangular
from somcore.neighborhoods import GAUSSIANS, KERNELS, SMALLEST_SIZE, Neighborhood

# Smaller factors move nothing, and their products are subnormal floats, which are very slow.
_NEGLIGIBLE = 1e-100
_SIGMAS_TO_NEGLIGIBLE = 22
_MANY_DISTANCES = 100
_NEAR = 32
_SIGMAS_TO_ZERO = 39  # this far out, every neighborhood has underflowed to 0


class Lookup(NamedTuple):
    """Which entry of a step's table each row, or each column, takes."""

    entries: Indices
    origins: Indices  # by winner
    places: Indices  # by row or by column

    def around(self, winner: int | np.intp) -> Indices:
        return self.entries[self.origins[winner] :][self.places]


class DistancePulls:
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

    def tables(self, alpha: Floats, sigma: Floats) -> tuple[Floats, Floats]:
        """The rows' factors and the columns', each indexed by entry and then by step."""
        if not isinstance(self._neighborhood, str):
            h = neighborhoods.listed(self._neighborhood, self._distances[:, None])
            h = h.repeat(len(alpha), axis=1)
        elif self._terms is None:
            h = _influences(self._neighborhood, self._distances, sigma)
        else:
            factors = _influences(self._neighborhood, self._terms, sigma)
            h = factors[self._round] * factors[self._small]
        return alpha[None].copy(), h


class SplitPulls:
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

    def tables(self, alpha: Floats, sigma: Floats) -> tuple[Floats, Floats]:
        """The rows' factors and the columns', each indexed by entry and then by step."""
        squares = self._squared_gaps[: int(_SIGMAS_TO_NEGLIGIBLE * sigma.max()) + 1, None]
        h = np.zeros((self.width, len(sigma)))
        exponents = self._steepness * squares / np.maximum(sigma, SMALLEST_SIZE) ** 2
        np.exp(exponents, out=h[: len(squares)])
        pull = alpha * h
        h[h < _NEGLIGIBLE] = pull[pull < _NEGLIGIBLE] = 0
        return pull, h


def _influences(neighborhood: str, squares: Floats, sigma: Floats) -> Floats:
    """h for each of the ascending d² (down) and each σ (across)."""
    within = squares.searchsorted((_SIGMAS_TO_ZERO * sigma.max()) ** 2, side="right")
    h = np.zeros((len(squares), len(sigma)))
    h[:within] = KERNELS[neighborhood](squares[:within, None], sigma)
    return h


def _one_row(lattice: Lattice) -> Lookup:
    only = np.zeros(1, np.intp)
    return Lookup(only, np.zeros(lattice.size, np.intp), only)
