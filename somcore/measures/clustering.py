"""Grouping a map's units by their weights."""

import numpy as np

from somcore import analysis, checks
from somcore.checks import Floats, Indices
from somcore.fast import search
from somcore.map import Data

_MOST_FITTED = 500


def clusters(som: analysis.Model, k: int) -> Indices:
    """Each unit's cluster by k-means, lattice-shaped, numbered from 0 in order of appearance.

    The same weights always give the same clusters, and fewer than k only if too few differ.
    """
    som = analysis.map_of(som)
    checks.whole("The number of clusters", k, 1, som.lattice.size)
    vectors = np.ascontiguousarray(som.w.T)
    # Neighbors are alike, so a few hundred units of a large map tell where the centers lie.
    fitted = np.linspace(0, len(vectors) - 1, min(len(vectors), max(_MOST_FITTED, 4 * k)))
    some = vectors[fitted.round().astype(int)]
    groups = np.zeros(len(some), np.intp)
    for new in range(1, k):
        groups = _settled(some, _split_widest(some, groups, new))
    if len(some) < len(vectors):
        groups = _nearest_center(_centers(some, groups), groups, vectors)
    _, first, numbered = np.unique(groups, return_index=True, return_inverse=True)
    return first.argsort().argsort()[numbered].reshape(som.shape)


def row_clusters(som: analysis.Model, data: Data, k: int) -> Indices:
    """Each row's cluster, which is that of its winner. The rows may be new to the map."""
    return clusters(som, k).ravel()[analysis.winners(som, data)]


def _split_widest(vectors: Floats, groups: Indices, new: int) -> Indices:
    """Cut the most scattered group in two, across the direction in which it spreads most."""
    offsets = vectors - _centers(vectors, groups)[groups]
    scatter = (offsets**2).sum(axis=1)
    members = groups == np.bincount(groups, scatter).argmax()
    direction = offsets[np.where(members, scatter, 0).argmax()]
    for _ in range(5):  # power iteration
        direction = offsets[members].T @ (offsets[members] @ direction)
        direction /= np.abs(direction).max() or 1
    return np.where(members & (offsets @ direction > 0), new, groups)


def _centers(vectors: Floats, groups: Indices) -> Floats:
    members = groups == np.arange(groups.max() + 1)[:, None]
    return members @ vectors / np.maximum(members.sum(axis=1), 1)[:, None]


def _nearest_center(centers: Floats, groups: Indices, vectors: Floats) -> Indices:
    used = np.unique(groups)
    return used[search.best_units("euclidean", centers[used].T, vectors)[:, 0]]


def _settled(vectors: Floats, groups: Indices) -> Indices:
    for _ in range(20):
        groups, before = _nearest_center(_centers(vectors, groups), groups, vectors), groups
        if (groups == before).all():
            break
    return groups
