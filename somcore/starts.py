"""Starting weights, one column per unit."""

import numpy as np

from somcore.checks import Floats
from somcore.helpers.randomness import Stream, generator
from somcore.lattice import Graph
from somcore.parameters import Parameters


def random(parameters: Parameters) -> Floats:
    size = (parameters.lattice.size, parameters.dimension)
    low, high = 0.05, 0.95
    return (low + (high - low) * generator(parameters.seed, Stream.START).random(size)).T.copy()


def samples(parameters: Parameters, rows: Floats) -> Floats:
    """Rows in a random order, repeated only where there are more units than rows."""
    order = generator(parameters.seed, Stream.START).random(len(rows)).argsort()
    return filled(rows)[np.resize(order, parameters.lattice.size)].T.copy()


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


FROM_DATA = {"samples": samples, "pca": pca}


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
