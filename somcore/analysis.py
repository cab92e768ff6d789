"""Reading a map: where inputs land, and how well the map fits them."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from somcore import batch, checks, metrics
from somcore.checks import Floats, Indices, Refusal
from somcore.data import Dataset
from somcore.fast import search
from somcore.helpers.containers import column_names
from somcore.helpers.legs import TourDistance, legs
from somcore.helpers.pipelines import unwrap
from somcore.lattice import Rectangular
from somcore.map import Coords, Data, Map

#: A `Map`, or a fitted estimator, pipeline or search that holds one.
Model = Any


def map_of(model: Model) -> Map:
    if isinstance(som := getattr(unwrap(model)[0], "map_", model), Map):
        return som
    raise Refusal(
        "Give a Map, or a fitted estimator or pipeline that holds one, not "
        f"{'an unfitted' if hasattr(model, 'fit') else 'a'} {type(model).__name__}."
    )


def transformed(model: Model, data: Data) -> Data:
    """The data as a pipeline's earlier steps hand it to the map."""
    for step in unwrap(model)[1]:
        learned = list(getattr(step, "feature_names_in_", ()))
        if isinstance(data, Dataset):
            data = np.asarray(data.values)
        elif learned and set(learned) <= set(column_names(data)):
            data = cast(Any, data)[learned]  # a DataFrame may also hold labels
        data = step.transform(data)
    return data


def map_and_rows(model: Model, data: Data) -> tuple[Map, Floats]:
    """The map, and the data as the inputs that it takes."""
    som = map_of(model)
    rows, space = som.checked(transformed(model, data)), som.space
    # Only an estimator's map has bounds without a scale, and it cannot know of steps before it.
    is_bare = space and space.bounds and not space.scale and not unwrap(model)[1]
    if space and is_bare and space.is_far(rows):
        warnings.warn(
            "These rows lie far outside those that the map learned. If it is part of a pipeline, "
            "give the pipeline in its place, so that the earlier steps are applied.",
            stacklevel=3,
        )
    return som, rows


def winners(som: Model, data: Data) -> Indices:
    """The flat index of each row's nearest unit."""
    return _winners(*map_and_rows(som, data))


def _winners(som: Map, rows: Floats) -> Indices:
    return search.best_units(som.parameters.metric, som.w, rows)[:, 0]


def winner_distances(som: Model, data: Data, won: Indices | None = None) -> Floats:
    """Each row's distance to its winner. Pass `won` where the winners are known already."""
    som, rows = map_and_rows(som, data)
    return _distances(som, rows, _winners(som, rows) if won is None else won)


def _distances(som: Map, rows: Floats, won: Indices) -> Floats:
    measure = metrics.for_reports(som.parameters.metric)
    vectors, distances = som.w.T.copy(), np.empty(len(rows))
    for part in search.blocks(len(rows), 20 * rows.shape[1]):  # small blocks stay in the cache
        distances[part] = measure(rows[part].T, vectors.take(won[part], axis=0).T)
    return distances


def hits(som: Model, data: Data) -> Indices:
    """How many rows each unit wins, lattice-shaped."""
    som, rows = map_and_rows(som, data)
    return np.bincount(_winners(som, rows), minlength=som.lattice.size).reshape(som.shape)


def errors(som: Model, data: Data, diagonals: bool = True) -> tuple[float, float]:
    """The quantization error and the topographic error, from one search."""
    som, rows = map_and_rows(som, data)
    won, torn = _winners_and_torn_share(som, rows, diagonals)
    return float(_distances(som, rows, won).mean()), torn


def _winners_and_torn_share(som: Map, rows: Floats, diagonals: bool) -> tuple[Indices, float]:
    if not som.parameters.learning_method.has_lattice:
        return _winners(som, rows), math.nan
    best = search.best_units(som.parameters.metric, som.w, rows, min(2, som.lattice.size))
    first, second = best[:, 0], best[:, -1]
    torn = ~som.lattice.adjacent(first, second, diagonals) & (first != second)
    return first, int(np.count_nonzero(torn)) / len(rows)


def quantization_error(som: Model, data: Data) -> float:
    """The mean distance from an input to its winner."""
    return float(winner_distances(som, data).mean())


def topographic_error(som: Model, data: Data, diagonals: bool = True) -> float:
    """The share of inputs whose two best units are not adjacent. NaN without a lattice."""
    return _winners_and_torn_share(*map_and_rows(som, data), diagonals)[1]


def has_converged(som: Model, data: Data) -> bool:
    """Whether the coming step of the batch rule, as in k-means, would move no unit."""
    som, data = map_of(som), transformed(som, data)
    return batch.epoch(som.parameters, som.w, som.to_learn(data), som.step + 1).converged


def u_matrix(som: Model) -> Floats:
    """Each unit's mean distance to its neighbors' weights, lattice-shaped; 0 without neighbors."""
    som = map_of(som)
    if not (method := som.parameters.learning_method).has_lattice:
        raise Refusal(f"{method.title} has no lattice, so its units have no neighbors to compare.")
    ends, size = som.lattice.edges, som.lattice.size
    measure = metrics.for_reports(som.parameters.metric)
    lengths = measure(som.w.take(ends[:, 0], axis=1), som.w.take(ends[:, 1], axis=1))
    totals = np.bincount(ends.ravel(), lengths.repeat(2), size)
    return (totals / np.maximum(np.bincount(ends.ravel(), minlength=size), 1)).reshape(som.shape)


def component_planes(som: Model) -> Floats:
    """One lattice-shaped array per feature."""
    som = map_of(som)
    return som.w.reshape(-1, *som.shape).copy()


def labels_per_unit(som: Model, data: Data, labels: Iterable[Any]) -> dict[Coords, Counter[Any]]:
    """For each unit that wins a row, how often it wins each label. Missing ones count as None."""
    som, rows = map_and_rows(som, data)
    won = _winners(som, rows)
    counts: defaultdict[int, Counter[Any]] = defaultdict(Counter)
    for unit, label in zip(won.tolist(), checks.labels(labels, len(won)), strict=True):
        counts[unit][label] += 1
    return {som.flat_to_coords(unit): counts[unit] for unit in sorted(counts)}


def nearest_inputs(som: Model, data: Data) -> Indices:
    """The row nearest to each unit, lattice-shaped."""
    som, rows = map_and_rows(som, data)
    if som.parameters.metric == "euclidean" and checks.is_ordinary(rows):
        # The search for winners, with the roles of rows and units swapped.
        return search.best_units("euclidean", rows.T, som.w.T)[:, 0].reshape(som.shape)
    measure = metrics.resolve(som.parameters.metric)
    parts = search.blocks(som.lattice.size, rows.size)
    found = [measure(rows.T[:, :, None], som.w[:, None, part]).argmin(0) for part in parts]
    return np.concatenate(found).reshape(som.shape)


def tour(som: Model, data: Data) -> Indices:
    """The rows in the order in which a chain or a ring passes them."""
    return _tour(*map_and_rows(som, data))


def _tour(som: Map, rows: Floats) -> Indices:
    if not isinstance(som.lattice, Rectangular) or max(som.shape) != som.lattice.size:
        raise Refusal(f"A tour needs a chain or a ring, not this lattice of shape {som.shape}.")
    w, won = som.w.T, _winners(som, rows)
    beside = np.take(w, won + np.c_[[-1, 1]], axis=0, mode="wrap" if som.lattice.wrap else "clip")
    # Rows that share a winner follow the direction in which the lattice runs there.
    along = np.nansum((rows - w[won]) * (beside[1] - beside[0]), axis=1)
    return np.lexsort((along, won))


def tour_length(
    som: Model, data: Data, places: ArrayLike | None = None, distance: TourDistance = "euclidean"
) -> float:
    """The length of `tour`, back to its start on a ring.

    `places` gives the rows in other units to measure in, such as before scaling. `distance` may
    be one of TSPLIB's types, such as "EUC_2D" or "GEO", or a table of the distance from each row
    to each.
    """
    return float(tour_legs(som, data, places, distance).sum())


def tour_legs(
    som: Model, data: Data, places: ArrayLike | None = None, distance: TourDistance = "euclidean"
) -> Floats:
    """The length of each leg that `tour_length` adds up."""
    som, rows = map_and_rows(som, data)
    order = _tour(som, rows)
    stops = rows if places is None else checks.table(places, som.parameters.dimension)
    if len(stops) != len(order):
        raise Refusal(f"There are {len(order)} rows but {len(stops)} places. Give one per row.")
    return legs(np.append(order, order[0]) if som.lattice.wrap else order, stops, distance)
