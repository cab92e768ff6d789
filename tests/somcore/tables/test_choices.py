"""Each metric, neighborhood, schedule and order of inputs, against values worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from somcore import Constant, Exponential, InverseTime, Linear, Map, Parameters, PerEpoch
from somcore.helpers.randomness import input_rows


@pytest.mark.parametrize(
    ("metric", "whole", "first_cell_missing"),
    [
        ("euclidean", [5, 13**0.5], [4, 2]),
        ("manhattan", [7, 5], [4, 2]),
        ("chebyshev", [4, 3], [4, 2]),
        ("cosine", [1, 0.2], [1, 0]),
        ("dot", [0, -8], [0, -8]),
        (lambda x, w: (x - w).prod(), [12, 6], [4, 2]),
    ],
)
def test_metrics(metric, whole, first_cell_missing, map_of):
    som = map_of([[0, 0], [0, 2]], metric=metric)
    assert_allclose(som.distances([3, 4]), whole)
    assert_allclose(som.distances([np.nan, 4]), first_cell_missing)


@pytest.mark.parametrize(
    ("neighborhood", "size", "h"),
    [
        ("gaussian", 2, [1, 0.8825, 0.6065, 0.3247]),
        ("gaussian-narrow", 2, [1, 0.7788, 0.3679, 0.1054]),
        ("bubble", 2, [1, 1, 1, 0]),
        ("mexican-hat", 2, [1, 0.6619, 0, -0.4058]),
        ((1, 0.5), 2, [1, 0.5, 0, 0]),
        *(
            (name, size, [1, 0, 0, 0])
            for name in ("gaussian", "gaussian-narrow", "bubble", "mexican-hat")
            for size in (0, 1e-170)
        ),
    ],
)
def test_neighborhoods(neighborhood, size, h):
    som = Map(Parameters((4,), 1, neighborhood=neighborhood, neighborhood_size=size))
    assert_allclose(som.weights([0, 1, 1, 1]), h, atol=1e-4)


def test_a_table_goes_by_edges_so_a_diagonal_is_two_away():
    som = Map(Parameters((2, 3), 1, neighborhood=[1, 0.5, 0.25]))
    assert som.weights(np.arange(6)).tolist() == [[1, 0.5, 0.25], [0.5, 0.25, 0]]


@pytest.mark.parametrize(
    ("schedule", "values"),
    [
        (Constant(3), {1: 3, 999: 3}),
        (Exponential(2, 10), {10: 0.735759, 10**6: 0}),
        (Exponential(2, 10, floor=0.5), {10: 0.735759, 20: 0.5}),
        (InverseTime(6, 10, floor=1), {10: 3, 20: 2, 90: 1}),
        (Linear(5, 1, 8), {2: 4, 8: 1, 9: 1}),
        (PerEpoch(8, 0.5, 3, floor=1.5), {1: 8, 3: 8, 4: 4, 7: 2, 10: 1.5}),
    ],
)
def test_schedules(schedule, values):
    assert {t: schedule(t) for t in values} == pytest.approx(values, abs=1e-6)


def test_the_default_size_starts_at_half_the_longest_side():
    assert Parameters((3, 12, 5), 1).sigma(0) == 6


def test_inputs_in_order_go_on_from_the_step_reached():
    assert input_rows("sequential", 0, rows=3, done=4, count=4).tolist() == [1, 2, 0, 1]


def test_each_shuffled_epoch_shows_every_row_once():
    epochs = input_rows("shuffled", 0, rows=20, done=0, count=100).reshape(5, 20)
    assert (np.sort(epochs) == np.arange(20)).all()
    assert len(np.unique(epochs, axis=0)) == 5


def test_random_inputs_are_uniform_and_drawn_with_replacement():
    shown = input_rows("random", 0, rows=5, done=0, count=20_000)
    assert_allclose(np.bincount(shown) / len(shown), 0.2, atol=0.01)
    assert (shown[1:] == shown[:-1]).mean() == pytest.approx(0.2, abs=0.01)


def test_a_temperature_halves_the_odds_for_each_ln_2_of_distance(map_of):
    som = map_of([[501], [500], [502]], learning_rate=0, temperature=1 / np.log(2))
    won = [som.learn(0).winner for _ in range(2000)]
    assert_allclose(np.bincount(won) / len(won), [2 / 7, 4 / 7, 1 / 7], atol=0.03)


def test_a_tiny_temperature_picks_the_nearest(map_of):
    som = map_of([[1e9], [1], [2]], learning_rate=0, temperature=1e-300)
    assert {som.learn(0).winner for _ in range(20)} == {1}
