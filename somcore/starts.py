"""Starting weights, one column per unit."""

import itertools
import math
from collections.abc import Hashable, Sequence

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal
from somcore.helpers.randomness import Stream, generator
from somcore.lattice import Graph
from somcore.parameters import Parameters

# `spread` looks at no more than this, so that a start is quick for any map and table.
_MOST_SPREAD, _NUMBERS_TO_SPREAD_OVER = 64, 64_000


def random(parameters: Parameters) -> Floats:
    size = (parameters.lattice.size, parameters.dimension)
    low, high = 0.05, 0.95
    return (low + (high - low) * generator(parameters.seed, Stream.START).random(size)).T.copy()


def samples(parameters: Parameters, rows: Floats) -> Floats:
    """Rows in a random order, repeated only where there are more units than rows."""
    order = generator(parameters.seed, Stream.START).random(len(rows)).argsort()
    return filled(rows)[np.resize(order, parameters.lattice.size)].T.copy()


def spread(parameters: Parameters, rows: Floats) -> Floats:
    """Rows that lie far apart, by greedy k-means++ (Arthur and Vassilvitskii 2007).

    A few rows are drawn, with odds of their squared distance from the nearest unit so far. The
    next unit goes to the one that leaves the least error.
    """
    draws, w = generator(parameters.seed, Stream.SPREAD), samples(parameters, rows)
    count = min(parameters.lattice.size, _MOST_SPREAD)
    most_rows = max(_NUMBERS_TO_SPREAD_OVER // parameters.dimension, 4 * count)
    pool = filled(rows[draws.random(len(rows)).argsort()[:most_rows]]).T.copy()
    errors = np.square(pool - w[:, :1]).sum(axis=0)
    for unit in range(1, count):
        odds = errors.cumsum()
        drawn = odds.searchsorted(draws.random(4 + int(math.log(count))) * odds[-1])
        left = [np.minimum(errors, np.square(pool - pool[:, [it]]).sum(axis=0)) for it in drawn]
        best = np.sum(left, axis=1).argmin()
        w[:, unit], errors = pool[:, drawn[best]], left[best]
    return w


def of_classes(parameters: Parameters, rows: Floats, labels: Sequence[Hashable]) -> Floats:
    """For each unit a random row of its own class, repeated only where a class has too few."""
    rows_of: dict[Hashable, list[int]] = {name: [] for name in parameters.classes}
    for row in generator(parameters.seed, Stream.START).random(len(rows)).argsort().tolist():
        if labels[row] in rows_of:
            rows_of[labels[row]].append(row)
    for name, found in rows_of.items():
        if not found:
            raise Refusal(f"No row has the class {checks.shown(name)}, for its units to start at.")
    turns = {name: itertools.cycle(found) for name, found in rows_of.items()}
    return filled(rows)[[next(turns[name]) for name in parameters.classes]].T.copy()


def pca(parameters: Parameters, rows: Floats) -> Floats:
    """The mean ± one standard deviation along each leading component, longest side first."""
    lattice = parameters.lattice
    sides = lattice.positions.T if isinstance(lattice, Graph) else lattice.coords
    sides = sides[np.argsort(-np.ptp(sides, axis=1), kind="stable")]
    mean, components, deviations = principal_components(rows)
    w = np.tile(mean[:, None], lattice.size)
    for side, component, deviation in zip(sides, components, deviations, strict=False):
        if side.max() > 0:
            w += np.outer(deviation * component, 2 * side / side.max() - 1)
    return w


FROM_DATA = {"samples": samples, "pca": pca, "spread": spread}


def filled(rows: Floats) -> Floats:
    """The rows with each missing cell replaced by its column's mean."""
    missing = np.isnan(rows)
    if not missing.any():
        return rows
    return np.where(missing, np.nansum(rows, axis=0) / np.maximum((~missing).sum(axis=0), 1), rows)


def principal_components(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, the components as rows (widest first) and the standard deviation along each."""
    rows = filled(rows)
    mean = rows.mean(axis=0)
    _, lengths, components = np.linalg.svd(rows - mean, full_matrices=False)
    # A component's sign is arbitrary. Fix it, so that a map faces the same way everywhere.
    largest = np.abs(components).round(9).argmax(axis=1)
    signs = np.sign(components[np.arange(len(components)), largest])
    return mean, components * signs[:, None], lengths / np.sqrt(len(rows))
