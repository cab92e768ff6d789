"""How long the legs of a tour are: in straight lines, or by one of TSPLIB's distance types, or by
a table of distances.

TSPLIB rounds each leg to a whole number, and its published best tours are sums of those.
"""

from collections.abc import Callable

import numpy as np

from somcore import checks
from somcore.checks import Floats, Indices, Refusal

#: The name of one of TOUR_DISTANCES, or the distance from each row to each: TSPLIB's EXPLICIT.
TourDistance = str | tuple[tuple[float, ...], ...]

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


def checked_distance(distance: TourDistance, rows: int) -> TourDistance:
    if isinstance(distance, str):
        return checks.one_of("tour distance", distance, TOUR_DISTANCES)
    return tuple(map(tuple, checks.shaped("The distances", distance, (rows, rows)).tolist()))


def distance_name(distance: TourDistance) -> str:
    return distance if isinstance(distance, str) else "EXPLICIT"


def legs(path: Indices, places: Floats, distance: TourDistance) -> Floats:
    """The length of each leg of a path through these rows."""
    starts, ends = path[:-1], path[1:]
    if isinstance(distance, str):
        measure = TOUR_DISTANCES[checks.one_of("tour distance", distance, TOUR_DISTANCES)]
        return measure(places[starts], places[ends])
    if {len(distance), *map(len, distance)} != {len(places)}:
        raise Refusal(f"The distances must be a table of {len(places)} by {len(places)}.")
    return np.array([distance[start][end] for start, end in zip(starts, ends, strict=True)], float)
