"""Reading a map: where inputs land, and how well the map fits them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from somcore import checks, metrics
from somcore.checks import Floats, Indices, Refusal
from somcore.fast import search
from somcore.helpers.legs import TourDistance, legs
from somcore.lattice import Rectangular
from somcore.map import Coords, Data, Map


def winners(som: Map, data: Data) -> Indices:
    """The flat index of each row's nearest unit."""
    return _winners(som, som.checked(data))


def _winners(som: Map, rows: Floats) -> Indices:
    return search.best_units(som.parameters.metric, som.w, rows)[:, 0]


def winner_distances(som: Map, data: Data, won: Indices | None = None) -> Floats:
    """Each row's distance to its winner. Pass `won` where the winners are known already."""
    rows = som.checked(data)
    return _distances(som, rows, _winners(som, rows) if won is None else won)


def _distances(som: Map, rows: Floats, won: Indices) -> Floats:
    measure = metrics.for_reports(som.parameters.metric)
    vectors, distances = som.w.T.copy(), np.empty(len(rows))
    for part in search.blocks(*rows.shape):
        distances[part] = measure(rows[part].T, vectors.take(won[part], axis=0).T)
    return distances


def hits(som: Map, data: Data) -> Indices:
    """How many rows each unit wins, lattice-shaped."""
    return np.bincount(winners(som, data), minlength=som.lattice.size).reshape(som.shape)


def errors(som: Map, data: Data, diagonals: bool = True) -> tuple[float, float]:
    """The quantization error and the topographic error, from one search."""
    rows = som.checked(data)
    won, torn = _winners_and_torn_share(som, rows, diagonals)
    return float(_distances(som, rows, won).mean()), torn


def _winners_and_torn_share(som: Map, rows: Floats, diagonals: bool) -> tuple[Indices, float]:
    best = search.best_units(som.parameters.metric, som.w, rows, min(2, som.lattice.size))
    first, second = best[:, 0], best[:, -1]
    torn = ~som.lattice.adjacent(first, second, diagonals) & (first != second)
    return first, int(np.count_nonzero(torn)) / len(rows)


def quantization_error(som: Map, data: Data) -> float:
    """The mean distance from an input to its winner."""
    return float(winner_distances(som, data).mean())


def topographic_error(som: Map, data: Data, diagonals: bool = True) -> float:
    """The share of inputs whose two best units are not adjacent on the lattice."""
    return _winners_and_torn_share(som, som.checked(data), diagonals)[1]


def u_matrix(som: Map) -> Floats:
    """Each unit's mean distance to its neighbors' weights, lattice-shaped; 0 without neighbors."""
    ends, size = som.lattice.edges, som.lattice.size
    measure = metrics.for_reports(som.parameters.metric)
    lengths = measure(som.w[:, ends[:, 0]], som.w[:, ends[:, 1]])
    totals = np.bincount(ends.ravel(), lengths.repeat(2), size)
    return (totals / np.maximum(np.bincount(ends.ravel(), minlength=size), 1)).reshape(som.shape)


def component_planes(som: Map) -> Floats:
    """One lattice-shaped array per feature."""
    return som.w.reshape(-1, *som.shape).copy()


def labels_per_unit(som: Map, data: Data, labels: Iterable[Any]) -> dict[Coords, Counter[Any]]:
    """For each unit that wins a row, how often it wins each label."""
    won = winners(som, data)
    counts: defaultdict[int, Counter[Any]] = defaultdict(Counter)
    for unit, label in zip(won.tolist(), checks.labels(labels, len(won)), strict=True):
        counts[unit][label] += 1
    return {som.flat_to_coords(unit): counts[unit] for unit in sorted(counts)}


def nearest_inputs(som: Map, data: Data) -> Indices:
    """The row nearest to each unit, lattice-shaped."""
    rows, measure = som.checked(data), metrics.resolve(som.parameters.metric)
    parts = search.blocks(som.lattice.size, rows.size)
    found = [measure(rows.T[:, :, None], som.w[:, None, part]).argmin(0) for part in parts]
    return np.concatenate(found).reshape(som.shape)


def tour(som: Map, data: Data) -> Indices:
    """The rows in the order in which a chain or a ring passes them."""
    if not isinstance(som.lattice, Rectangular) or max(som.shape) != som.lattice.size:
        raise Refusal(f"A tour needs a chain or a ring, not this lattice of shape {som.shape}.")
    rows, w = som.checked(data), som.w.T
    won = _winners(som, rows)
    beside = np.take(w, won + np.c_[[-1, 1]], axis=0, mode="wrap" if som.lattice.wrap else "clip")
    # Rows that share a winner follow the direction in which the lattice runs there.
    along = np.nansum((rows - w[won]) * (beside[1] - beside[0]), axis=1)
    return np.lexsort((along, won))


def tour_length(
    som: Map, data: Data, places: ArrayLike | None = None, distance: TourDistance = "euclidean"
) -> float:
    """The length of `tour`, back to its start on a ring.

    `places` gives the rows in other units to measure in, such as before scaling. `distance` may
    be one of TSPLIB's types, such as "EUC_2D" or "GEO", or a table of the distance from each row
    to each.
    """
    return float(tour_legs(som, data, places, distance).sum())


def tour_legs(
    som: Map, data: Data, places: ArrayLike | None = None, distance: TourDistance = "euclidean"
) -> Floats:
    """The length of each leg that `tour_length` adds up."""
    order = tour(som, data)
    stops = som.checked(data) if places is None else checks.table(places, som.parameters.dimension)
    if len(stops) != len(order):
        raise Refusal(f"There are {len(order)} rows but {len(stops)} places. Give one per row.")
    return legs(np.append(order, order[0]) if som.lattice.wrap else order, stops, distance)
