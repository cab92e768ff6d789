"""The influence h that a winner has on each unit, from their distance on the lattice."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal
from somcore.lattice import Lattice, Units

Neighborhood = str | Sequence[float]
Size = float | Floats

SMALLEST_SIZE = 1e-100
_KEPT_UNITS = 512


def _variance(size: Size) -> Size:
    """σ², kept above 0 so that as σ reaches 0 the winner alone is left."""
    if isinstance(size, float):
        return max(size, SMALLEST_SIZE) ** 2
    # Unlike **, float_power rounds an array of σ as ** rounds one.
    return np.float_power(np.maximum(size, SMALLEST_SIZE), 2)


def gaussian(squared: Floats, size: Size) -> Floats:
    return np.exp(squared / (-2 * _variance(size)))


def gaussian_narrow(squared: Floats, size: Size) -> Floats:
    return np.exp(squared / -_variance(size))


def bubble(squared: Floats, size: Size) -> Floats:
    return (np.sqrt(squared) <= size).astype(float)


def mexican_hat(squared: Floats, size: Size) -> Floats:
    ratio = np.minimum(squared / _variance(size), 1e4)  # finite, since ∞ · 0 is no number
    return (1 - ratio) * np.exp(-0.5 * ratio)


KERNELS: dict[str, Callable[[Floats, Size], Floats]] = {
    "gaussian": gaussian,
    "gaussian-narrow": gaussian_narrow,
    "bubble": bubble,
    "mexican-hat": mexican_hat,
}
#: The c of each h = exp(c · d²/σ²).
GAUSSIANS = {"gaussian": -0.5, "gaussian-narrow": -1.0}


def checked(neighborhood: Neighborhood) -> Neighborhood:
    if isinstance(neighborhood, str):
        return checks.one_of("neighborhood", neighborhood, KERNELS)
    values = checks.floats("A neighborhood table", neighborhood)
    if values.ndim != 1 or not values.size or np.abs(values).max() > 1:
        raise Refusal(
            "A neighborhood table lists h from −1 to 1 by edges from the winner, such as (1, 0.5)."
        )
    return tuple(values.tolist())


def influence(neighborhood: Neighborhood, lattice: Lattice, winner: Units, size: float) -> Floats:
    """h for every unit. A column of winners gives one row each."""
    if not isinstance(neighborhood, str):
        return listed(neighborhood, lattice.hops(winner))
    if isinstance(winner, int) and lattice.size <= _KEPT_UNITS:
        return KERNELS[neighborhood](_around(lattice, winner), size)
    return KERNELS[neighborhood](lattice.squared_distances(winner), size)


@lru_cache(maxsize=_KEPT_UNITS)
def _around(lattice: Lattice, winner: int) -> Floats:
    """On a small map the same units win again and again, so their d² are kept."""
    return lattice.squared_distances(winner)


def listed(table: Sequence[float], hops: Floats) -> Floats:
    """h from a table by the number of edges, and 0 beyond its end."""
    return np.array([*table, 0.0])[np.minimum(hops, len(table)).astype(int)]
