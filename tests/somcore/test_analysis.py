"""Reading a map, on weights set by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import somcore
from somcore import Graph

GRID = [[[0, 0], [1, 0], [2, 0]], [[0, 5], [1, 5], [2, 5]]]
DATA = [[2, 1], [0, 3], [2, 0]]


def test_where_rows_land(map_of):
    som = map_of(GRID)
    assert somcore.winners(som, DATA).tolist() == [2, 3, 2]
    assert somcore.winner_distances(som, DATA).tolist() == [1, 2, 0]
    assert somcore.errors(som, DATA) == (1, 0)
    assert somcore.hits(som, DATA).tolist() == [[0, 0, 2], [1, 0, 0]]
    assert somcore.nearest_inputs(som, DATA).tolist() == [[2, 2, 2], [1, 1, 1]]
    assert somcore.labels_per_unit(som, DATA, "abc") == {(0, 2): {"a": 1, "c": 1}, (1, 0): {"b": 1}}


def test_component_planes_are_one_copy_per_feature(map_of):
    som = map_of(GRID)
    somcore.component_planes(som)[:] = 9
    assert somcore.component_planes(som).tolist() == [[[0, 1, 2]] * 2, [[0, 0, 0], [5, 5, 5]]]


def test_a_dot_product_picks_the_winner_but_reports_stay_euclidean(map_of):
    som = map_of([[1, 0], [4, 4]], metric="dot")
    assert somcore.quantization_error(som, [[1, 0]]) == 5
    assert somcore.u_matrix(som).tolist() == [5, 5]


def test_the_u_matrix_uses_the_metric(map_of):
    assert somcore.u_matrix(map_of([[1, 0], [4, 4]], metric="manhattan")).tolist() == [7, 7]


@pytest.mark.parametrize(
    ("lattice", "error"),
    [({}, 0.5), ({"wrap": True}, 0), ({"topology": Graph("ABCD", ["AB"])}, 1)],
)
def test_the_topographic_error_asks_the_lattice(lattice, error, map_of):
    som = map_of([[0], [10], [11], [1]], **lattice)
    assert somcore.topographic_error(som, [[0.4], [10.4]]) == error


def test_a_single_unit_cannot_be_torn(map_of):
    assert somcore.errors(map_of([[1]]), [[3]]) == (2, 0)


def test_rows_that_share_a_winner_follow_the_direction_of_the_chain(map_of):
    som, data = map_of([[20], [10], [0]]), [[9], [1], [21], [11], [-1], [19]]
    assert somcore.tour(som, data).tolist() == [2, 5, 3, 0, 1, 4]
    assert somcore.tour_length(som, data) == 22


@pytest.mark.parametrize(("wrap", "length"), [(False, 10), (True, 14)])
def test_a_tour_closes_only_on_a_ring(wrap, length, map_of):
    corners = np.array([[0, 0], [3, 0], [3, 4], [0, 4]])
    som, cities = map_of(corners, wrap=wrap), corners[[2, 0, 3, 1]]
    assert somcore.tour_length(som, cities) == length
    assert somcore.tour_length(som, cities, places=10 * cities) == 10 * length


def test_clusters_are_numbered_in_order_of_appearance(map_of):
    som = map_of([[[50], [51], [0]], [[20], [1], [21]]])
    assert somcore.clusters(som, 3).tolist() == [[0, 0, 1], [2, 1, 2]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=6), st.integers(1, 6))
def test_there_are_k_clusters_unless_too_few_units_differ(map_of, vectors, k):
    found = somcore.clusters(map_of(np.divide(vectors, 10)), k)
    assert set(found.tolist()) == set(range(min(k, len(set(vectors)))))
