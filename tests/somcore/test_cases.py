"""Small inputs that other SOM tools got wrong, each with its right value."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from somcore import Map, Parameters, hits, quantization_error, topographic_error, u_matrix
from somcore.data.scaling import Scaling

LINE = [[0], [1], [2], [3]]


def hexagon_places(shape):
    return Parameters(shape, 2, topology="hexagonal").lattice.positions.reshape(*shape, 2)


def influence_around(unit, shape, size, **parameters):
    distances = np.ones(shape)
    distances[unit] = 0
    return Map(Parameters(shape, 1, neighborhood_size=size, **parameters)).weights(distances)


@pytest.mark.parametrize(("unit", "columns"), [((2, 2), [1, 2]), ((1, 2), [2, 3])])
@pytest.mark.parametrize("shape", [(5, 4), (4, 5), (11, 7)])
def test_a_hexagonal_bubble_of_radius_1_covers_seven_units(shape, unit, columns):
    h = influence_around(unit, shape, 1, topology="hexagonal", neighborhood="bubble")
    expected = np.zeros(shape)
    expected[unit[0], 1:4] = expected[unit[0] - 1, columns] = expected[unit[0] + 1, columns] = 1
    assert_array_equal(h, expected)


@pytest.mark.parametrize("shape", [(11, 7), (7, 11), (6, 9)])
def test_hexagon_axes_are_not_swapped(shape, map_of):
    places = hexagon_places(shape)
    data = np.add(places.reshape(-1, 2), (0.01, 0.02))
    assert topographic_error(map_of(places, topology="hexagonal"), data) == 0


@pytest.mark.parametrize("shape", [(5, 4), (4, 5), (4, 4)])
def test_the_u_matrix_of_even_hexagons_is_1(shape, map_of):
    assert_allclose(u_matrix(map_of(hexagon_places(shape), topology="hexagonal")), np.ones(shape))


def test_diagonals_are_adjacent_unless_excluded(map_of):
    som = map_of([[[0], [10]], [[20], [1]]])
    assert topographic_error(som, [[0.4]]) == 0
    assert topographic_error(som, [[0.4]], diagonals=False) == 1


def test_u_matrix_borders_do_not_read_low(map_of):
    assert u_matrix(map_of(LINE)).tolist() == [1, 1, 1, 1]


def test_the_u_matrix_wraps(map_of):
    assert u_matrix(map_of(LINE, wrap=True)).tolist() == [2, 1, 1, 2]


def test_the_quantization_error_is_a_distance_not_its_square(map_of):
    assert quantization_error(map_of([[5, 6, 7, 8]]), [[1, 2, 3, 4]]) == 8


def test_reports_use_the_metric(map_of):
    som = map_of([[3, 0], [2, 2]], metric="manhattan")
    assert som.winner([0, 0]) == (0,)
    assert quantization_error(som, [[0, 0]]) == 3


def test_chebyshev_ignores_the_sign(map_of):
    assert map_of([[0, 0], [9, 9]], metric="chebyshev").winner([0, 0]) == (0,)


@pytest.mark.parametrize(("radius", "h"), [(1, [0, 1, 1, 1, 0]), (0, [0, 0, 1, 0, 0])])
def test_a_bubble_includes_its_rim(radius, h):
    assert influence_around(2, (5,), radius, neighborhood="bubble").tolist() == h


def test_the_kernel_reaches_across_a_large_map():
    assert influence_around((0, 0), (40, 40), 20)[0, 39] == pytest.approx(0.149, abs=5e-4)


@pytest.mark.parametrize(
    ("shape", "spread"), [((5, 4), (100, 1)), ((4, 7), (100, 1)), ((6,), (100, 0))]
)
def test_a_pca_start_keeps_the_proportions_of_the_data(shape, spread):
    som = Map(Parameters(shape, 2))
    som.start_from([[100, 0], [-100, 0], [0, 1], [0, -1]], "pca")
    assert_allclose(np.ptp(som.neurons.reshape(-1, 2), axis=0) / 2**0.5, spread, atol=1e-9)


def test_one_feature_trains_from_a_pca_start():
    data = np.linspace(0, 1, 30)[:, None]
    som = Map(Parameters((3, 4), 1))
    som.start_from(data, "pca")
    before = quantization_error(som, data)
    som.train(data, 3000)
    assert quantization_error(som, data) < before / 2


@pytest.mark.parametrize("teach", [Map.learn, lambda som, x: som.train([x], 1)])
def test_a_missing_cell_does_not_spread(teach, map_of):
    som = map_of([[0, 0], [5, 4]], learning_rate=0.5, neighborhood_size=0)
    teach(som, [np.nan, 3])
    assert som.neurons.tolist() == [[0, 0], [5, 3.5]]


@pytest.mark.parametrize("how", ["standard", "range", "shared"])
@pytest.mark.parametrize("constant", [5, 0.1])
def test_a_constant_column_scales_to_0(constant, how):
    data = [[constant, 1], [constant, 2], [constant, 6]]
    assert Scaling.fit(data, how).apply(data)[:, 0].tolist() == [0, 0, 0]


def test_no_column_swamps_the_rest_by_default():
    data = [[1000, 0.1], [3000, 0.3]]
    assert_allclose(Scaling.fit(data).apply(data), [[-1, -1], [1, 1]])


def test_a_cue_of_the_wrong_length_names_both_lengths():
    with pytest.raises(ValueError, match=r"length 2.*dimension is 4"):
        Map(Parameters((3, 2), 4)).winner([1, 2])


def test_row_0_column_2_is_top_right(map_of):
    som = map_of([[[0], [0], [1]], [[0], [0], [0]]])
    assert hits(som, [[1]]).tolist() == [[0, 0, 1], [0, 0, 0]]
    assert som.neuron_heatmap().getpixel((2, 0)) == 255
    assert som.distance_heatmap([1]).getpixel((2, 0)) == 0
    assert som.lattice.positions[2].tolist() == [2, 0]


def test_random_steps_can_show_any_row():
    seen = np.zeros(150, bool)
    for seed in range(40):
        # With these settings the one unit keeps a trace of each row that it is shown.
        som = Map(Parameters((1,), 150, learning_rate=0.01, seed=seed))
        som.reset(lambda _: np.zeros(150))
        som.train(np.eye(150), 50)
        seen |= som.neuron((0,)) > 0
    assert seen.all()
