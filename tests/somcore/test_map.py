"""Every member of Map, on lattices of one, two and three dimensions."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from somcore import Map, Parameters


@pytest.fixture(params=[(7,), (3, 4), (2, 3, 4)], ids=str)
def som(request):
    """Each unit holds its own coordinates, so lattice and input space look the same."""
    shape = request.param
    som = Map(Parameters(shape, len(shape), learning_rate=0.5, neighborhood_size=lambda t: t))
    som.reset(lambda coords: coords)
    return som


def corner(som):
    return tuple(side - 1 for side in som.shape)


def test_a_new_map_holds_its_seeds_vectors(som):
    new = Map(som.parameters)
    assert (new.step, new.neurons.shape) == (0, (*som.shape, len(som.shape)))
    assert 0.05 <= new.neurons.min() < new.neurons.max() <= 0.95
    som.learn(corner(som))
    som.reset()
    assert som.step == 0
    assert_array_equal(som.neurons, new.neurons)
    som.tune(seed=1)
    som.reset()
    assert not (som.neurons == new.neurons).any()


def test_units_are_found_by_coordinates_flat_index_and_cue(som):
    for flat, coords in enumerate(np.ndindex(som.shape)):
        cue = np.add(coords, 0.2)
        assert tuple(som.neuron(coords)) == som.flat_to_coords(flat) == som.winner(cue) == coords
        assert som.smallest(som.distances(cue)) == flat
        assert som.distances(corner(som))[coords] == pytest.approx(math.dist(coords, corner(som)))


def test_the_lowest_flat_index_wins_a_tie(som):
    assert som.winner(np.full(len(som.shape), 0.5)) == (0,) * len(som.shape)


def test_a_unit_wins_however_far_the_cue_is(som):
    assert som.winner(np.full(len(som.shape), 1e6)) == corner(som)


def test_weights_are_the_influence_of_the_coming_step(som):
    distances = som.distances(corner(som))
    beside = (*corner(som)[:-1], som.shape[-1] - 2)
    for expected in (0.60653, 0.88250):  # one unit away, at σ = 1 and then σ = 2
        h = som.weights(distances)
        assert (h.shape, h[corner(som)]) == (som.shape, 1)
        assert h[beside] == pytest.approx(expected, abs=1e-5)
        assert_array_equal(som.learn(corner(som)).influence, h.ravel())


def test_learn_returns_the_record_of_its_step(som):
    cue, before = np.add(corner(som), 2.0), som.neurons.copy()
    record = som.learn(cue)
    assert (record.t, som.step, record.alpha, record.sigma) == (1, 1, 0.5, 1)
    assert record.winner == som.lattice.size - 1
    assert record.distances[-1] == pytest.approx(2 * len(cue) ** 0.5)
    assert_array_equal(record.after, som.neurons.reshape(record.after.shape))
    cue[:] = 0
    som.learn(cue)
    assert_array_equal(record.input, np.add(corner(som), 2))
    assert_array_equal(record.before, before.reshape(record.before.shape))
    assert_array_equal(record.after[-1], np.add(corner(som), 1))


def test_learn_uses_the_weights_it_is_given(som):
    expected, h = som.neurons.copy(), np.zeros(som.shape)
    h.flat[0] = 1
    expected[(0,) * len(som.shape)] = 5
    som.learn(np.full(len(som.shape), 10), weights=h)
    assert_array_equal(som.neurons, expected)


def test_learn_uses_the_distances_it_is_given(som):
    origin = np.zeros(len(som.shape))
    som.learn(origin, distances=som.distances(corner(som)))
    assert_array_equal(som.neuron(corner(som)), np.divide(corner(som), 2))


def test_sample_reaches_every_unit(som):
    assert set(som.sample(500).tolist()) == set(range(som.lattice.size))
    assert som.sample(20).tolist() != som.sample(20).tolist()


def test_looking_at_a_map_does_not_change_its_run(som):
    som.tune(temperature=0.5)
    data, watched, left_alone = np.eye(len(som.shape)), Map(som.parameters), Map(som.parameters)
    for _ in range(10):
        watched.sample(3)
        watched.weights(watched.distances(data[0]))
        watched.neuron(corner(som))[:] = 9
        watched.train(data, 1)
    left_alone.train(data, 10)
    assert_array_equal(watched.neurons, left_alone.neurons)


def test_tune_acts_from_the_next_step(som):
    som.learn(corner(som))
    before = som.neurons.copy()
    som.tune(learning_rate=0)
    assert som.learn(corner(som)).t == 2
    assert_array_equal(som.neurons, before)


def test_a_number_stands_for_a_vector_of_length_1():
    som = Map(Parameters((3,), 1, learning_rate=1, neighborhood_size=0))
    som.reset(lambda coords: 10 * coords[0])
    som.learn(12)
    som.train([19], 1)
    assert som.neurons.tolist() == [[0], [12], [19]]


@pytest.mark.parametrize(
    ("weights", "options", "pixels"),
    [
        ([[0], [1], [5]], {}, [[0], [51], [255]]),
        ([[[0, 0], [1, 1], [4, 6]]], {}, [[0, 51, 255]]),
        ([[[0], [1], [5]]], {"axes": (1, 0)}, [[0], [51], [255]]),
        ([[[0], [2], [9]]], {"lower": 1, "upper": 6}, [[0, 51, 255]]),
        ([[[0], [1], [9]]], {"upper": 5}, [[0, 51, 255]]),
        ([[[3], [3]]], {}, [[0, 0]]),
        ([[[3], [4]]], {"upper": 1}, [[255, 255]]),
        ([[[3], [4]]], {"lower": 9}, [[0, 0]]),
        ([[[[0], [0]], [[1], [0]], [[2], [3]]]], {}, [[0, 51, 255]]),
        ([[[[0], [0]], [[1], [0]], [[2], [3]]]], {"axes": (2, 1)}, [[0, 85, 170], [0, 0, 255]]),
    ],
)
def test_heat_maps(weights, options, pixels, map_of):
    som = map_of(weights, metric="manhattan")
    origin = np.zeros(som.parameters.dimension)
    assert np.asarray(som.neuron_heatmap(**options)).tolist() == pixels
    assert np.asarray(som.distance_heatmap(origin, **options)).tolist() == pixels


def test_a_start_from_samples_uses_every_row_before_it_repeats_one(som):
    data = np.arange(5.0)[:, None].repeat(len(som.shape), axis=1)
    som.learn(corner(som))
    som.start_from(data)
    values, counts = np.unique(som.neurons[..., 0], return_counts=True)
    assert (som.step, values.tolist()) == (0, [0, 1, 2, 3, 4])
    assert np.ptp(counts) <= 1


def test_a_pca_start_lays_the_longest_side_along_the_first_component():
    som = Map(Parameters((2, 3), 2))
    som.start_from([[9, 15], [11, 15], [9, 25], [11, 25]], "pca")
    assert_allclose(som.neurons, [[[9, 15], [9, 20], [9, 25]], [[11, 15], [11, 20], [11, 25]]])


@pytest.mark.parametrize("how", ["samples", "pca"])
def test_a_start_fills_missing_cells_with_the_mean(how):
    som = Map(Parameters((3,), 2))
    som.start_from([[0, 7], [1, np.nan], [2, 7]], how)
    assert_allclose(som.neurons[:, 1], 7)
