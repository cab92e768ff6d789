"""How long the legs of a tour are: in straight lines, or by one of TSPLIB's distance types.

TSPLIB rounds each leg to a whole number, and its published best tours are sums of those.
"""

from collections.abc import Callable

import numpy as np

from somcore.checks import Floats

# TSPLIB's own values. More exact ones would round a few legs differently.
_PI, _EARTH_RADIUS = 3.141592, 6378.388


def _straight(starts: Floats, ends: Floats) -> Floats:
    return np.sqrt(np.nansum((ends - starts) ** 2, axis=1))


def _nearest_whole(lengths: Floats) -> Floats:
    return np.floor(lengths + 0.5)


def _radians(places: Floats) -> Floats:
    """38.24 stands for 38 degrees and 24 minutes."""
    degrees = np.trunc(places)
    return _PI * (degrees + 5 * (places - degrees) / 3) / 180


def _over_the_globe(starts: Floats, ends: Floats) -> Floats:
    """In kilometers, between places given as longitude and latitude."""
    (east, north), (next_east, next_north) = _radians(starts).T, _radians(ends).T
    along_meridians = np.sin(north) * np.sin(next_north)
    cosine = along_meridians + np.cos(north) * np.cos(next_north) * np.cos(east - next_east)
    return np.floor(_EARTH_RADIUS * np.arccos(np.clip(cosine, -1, 1)) + 1)


TOUR_DISTANCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "euclidean": _straight,
    "EUC_2D": lambda starts, ends: _nearest_whole(_straight(starts, ends)),
    "CEIL_2D": lambda starts, ends: np.ceil(_straight(starts, ends)),
    "MAN_2D": lambda starts, ends: _nearest_whole(np.abs(ends - starts).sum(axis=1)),
    "MAX_2D": lambda starts, ends: _nearest_whole(np.abs(ends - starts).max(axis=1)),
    "ATT": lambda starts, ends: np.ceil(np.sqrt(((ends - starts) ** 2).sum(axis=1) / 10)),
    "GEO": _over_the_globe,
}
