"""Geometry against brute force, on oblong lattices with odd and even sides."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from somcore import Graph, u_matrix
from somcore.lattice import Hexagonal, Rectangular

EDGES = ["AB", "BC", "CD", "DA", "DE", "BA"]
PLANES = [(4, 7), (7, 4), (3, 5), (6, 4), (2, 3), (1, 4), (4, 1), (2, 2), (1, 1)]
LATTICES = [
    *(
        ("rectangular", shape, wrap)
        for shape in [(1,), (2,), (5,), (6,), *PLANES, (2, 3, 4), (3, 1, 2, 3)]
        for wrap in (False, True)
    ),
    *(("hexagonal", shape, False) for shape in PLANES),
    *(("hexagonal", shape, True) for shape in PLANES if shape[0] % 2 == 0),
]


def measured(topology, shape, wrap):
    """All distances, by laying the units out and, to wrap, laying copies all around them."""
    places, period = np.array(list(np.ndindex(shape)), float), np.array(shape, float)
    if topology == "hexagonal":
        places[:, 1] += places[:, 0] % 2 / 2
        places[:, 0] *= math.sin(math.pi / 3)
        period[0] *= math.sin(math.pi / 3)
    copies = itertools.product((-1, 0, 1) if wrap else (0,), repeat=len(shape))
    return np.min(
        [np.linalg.norm(places[:, None] - places + period * copy, axis=2) for copy in copies], 0
    )


@pytest.mark.parametrize(("topology", "shape", "wrap"), LATTICES, ids=str)
def test_geometry(topology, shape, wrap, map_of):
    weights = np.random.default_rng(0).random((*shape, 3))
    som = map_of(weights, topology=topology, wrap=wrap)
    lattice, units = som.lattice, np.arange(math.prod(shape))
    distances = measured(topology, shape, wrap)
    joined = np.isclose(distances, 1)

    assert_array_equal(lattice.squared_distances(units[:, None]), (distances**2).round(9))
    assert lattice.edges.tolist() == np.argwhere(np.triu(joined)).tolist()
    assert_array_equal(lattice.adjacent(units[:, None], units[None], diagonals=False), joined)

    hops, reached = np.zeros(joined.shape), np.eye(len(units), dtype=bool)
    while not reached.all():
        hops += ~reached
        reached |= reached @ joined
    assert_array_equal(lattice.hops(units[:, None]), hops)

    vectors = weights.reshape(-1, 3)
    for unit in units:
        assert_array_equal(lattice.neighbors(unit), units[joined[unit]])
        apart = [math.dist(vectors[unit], other) for other in vectors[joined[unit]]]
        assert u_matrix(som).flat[unit] == pytest.approx(np.mean(apart or 0))


@pytest.mark.parametrize(
    ("lattice", "neighbors", "with_diagonals"),
    [
        (Rectangular((5,), wrap=True), 2, 2),
        (Rectangular((4, 5), wrap=True), 4, 8),
        (Rectangular((3, 4, 5), wrap=True), 6, 26),
        (Hexagonal((4, 5), wrap=True), 6, 6),
    ],
)
def test_every_wrapped_unit_has_all_its_neighbors(lattice, neighbors, with_diagonals):
    units = np.arange(lattice.size)
    assert {len(lattice.neighbors(unit)) for unit in units} == {neighbors}
    assert set(lattice.adjacent(units[:, None], units[None]).sum(axis=1)) == {with_diagonals}


def test_odd_rows_of_hexagons_sit_to_the_right():
    expected = [(0, 0), (1, 0), (0.5, 0.866), (1.5, 0.866), (0, 1.732), (1, 1.732)]
    assert_allclose(Hexagonal((3, 2)).positions, expected, atol=1e-3)


@pytest.mark.parametrize("lattice", [Rectangular((3, 4)), Hexagonal((3, 4))])
def test_the_tiles_of_neighbors_share_two_corners(lattice):
    for a, b in lattice.positions[lattice.edges]:
        apart = np.linalg.norm((a + lattice.tile)[:, None] - (b + lattice.tile), axis=2)
        assert (apart < 1e-9).sum() == 2


def test_a_graph_counts_edges():
    graph = Graph("ABCDEZ", EDGES)
    assert graph.hops(1).tolist() == [1, 0, 1, 2, 3, math.inf]
    assert graph.edges.tolist() == [[0, 1], [0, 3], [1, 2], [2, 3], [3, 4]]
    assert [graph.name(unit) for unit in graph.neighbors(3)] == ["A", "C", "E"]


def test_a_graph_is_drawn_with_its_nodes_apart():
    places = Graph("ABCDEZ", EDGES).positions
    assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) > 0.5


@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble", "mexican-hat", (1, 0.5)])
def test_influence_does_not_reach_an_unconnected_node(neighborhood, map_of):
    som = map_of(np.eye(6), topology=Graph("ABCDEZ", EDGES), neighborhood=neighborhood)
    assert som.learn(np.eye(6)[0]).influence[[0, 5]].tolist() == [1, 0]
