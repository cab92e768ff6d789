"""Agreement with MiniSom 2.3.6 where it is sound: Gaussian, rectangular and Euclidean."""

import numpy as np
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose, assert_array_equal

from somcore import hits, labels_per_unit, quantization_error, topographic_error

STEPS = 200
DATA = np.random.default_rng(0).normal(size=(60, 3))


@pytest.fixture(params=[(4, 7), (7, 4), (5, 5), (1, 8)], ids=str)
def pair(request, map_of):
    peer = MiniSom(*request.param, 3, sigma=2, learning_rate=0.5, random_seed=1)
    # MiniSom counts steps from 0, and halves both factors by the middle of the run.
    som = map_of(
        peer.get_weights(),
        learning_rate=lambda t: 0.5 / (1 + 2 * (t - 1) / STEPS),
        neighborhood_size=lambda t: 2 / (1 + 2 * (t - 1) / STEPS),
        order="sequential",
    )
    return som, peer


def test_learn_agrees_step_for_step(pair):
    som, peer = pair
    for t, x in enumerate(np.resize(DATA, (STEPS, 3))):
        assert som.winner(x) == peer.winner(x)
        som.learn(x)
        peer.update(x, peer.winner(x), t, STEPS)
        assert_allclose(som.neurons, peer.get_weights(), rtol=0, atol=1e-12)


def test_a_trained_map_reads_the_same(pair, each_loop):
    som, peer = pair
    som.train(DATA, STEPS)
    peer.train(DATA, STEPS)
    labels = ["a", "b", "c"] * 20
    assert_allclose(som.neurons, peer.get_weights(), rtol=0, atol=1e-12)
    assert quantization_error(som, DATA) == pytest.approx(peer.quantization_error(DATA))
    assert topographic_error(som, DATA) == peer.topographic_error(DATA)
    assert_array_equal(hits(som, DATA), peer.activation_response(DATA))
    assert labels_per_unit(som, DATA, labels) == peer.labels_map(DATA, labels)


def test_the_batch_rule_is_minisoms_at_a_learning_rate_of_1(map_of):
    peer = MiniSom(4, 7, 3, sigma=2, decay_function=lambda *_: 1, random_seed=1)
    som = map_of(peer.get_weights(), neighborhood_size=lambda t: 2 / (1 + (t - 1) / 3))
    som.train_batch(DATA, 6)
    peer.train_batch_offline(DATA, 6)
    assert_allclose(som.neurons, peer.get_weights(), rtol=0, atol=1e-12)
