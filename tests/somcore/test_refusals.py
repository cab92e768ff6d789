"""Bad input gets a sentence that names the cause, and leaves the map as it was."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import somcore
from somcore import Diverged, Exponential, Graph, Linear, Map, Parameters, PerEpoch

DATA = np.random.default_rng(0).random((20, 2))
NAN, INF = np.nan, np.inf


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"shape": 5}, r"\(30,\) or \(8, 12\)"),
        ({"shape": ()}, "must list the lattice's sides"),
        ({"shape": (3, 0)}, "at least 1, not 0"),
        ({"shape": (2.5,)}, "whole number"),
        ({"dimension": 0}, "dimension must be"),
        ({"learning_rate": 1.5}, "from 0 to 1, not 1.5"),
        ({"learning_rate": NAN}, "not nan"),
        ({"learning_rate": Exponential(2, 100)}, "learning_rate at step 1"),
        ({"neighborhood_size": -1}, "at least 0"),
        ({"topology": "round"}, "rectangular, hexagonal"),
        ({"topology": "hexagonal", "shape": (4,)}, r"\(rows, columns\)"),
        ({"topology": "hexagonal", "wrap": True}, "even number of rows, not 3"),
        ({"topology": Graph("AB", [])}, r"shape=\(2,\)"),
        ({"wrap": "yes"}, "True or False"),
        ({"metric": "taxi"}, "euclidean, manhattan, chebyshev, cosine, dot"),
        ({"neighborhood": "cone"}, "gaussian, gaussian-narrow, bubble, mexican-hat"),
        ({"neighborhood": ()}, r"such as \(1, 0.5\)"),
        ({"neighborhood": (2, 1)}, "from −1 to 1"),
        ({"order": "sorted"}, "random, shuffled, sequential"),
        ({"seed": -1}, "seed must be"),
        ({"temperature": -1}, "temperature must be"),
    ],
)
def test_impossible_parameters(changes, message):
    with pytest.raises(ValueError, match=message):
        Parameters(**{"shape": (3, 4), "dimension": 2} | changes)


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (Exponential, (1, 0), "time_constant must be greater than 0"),
        (Linear, (1, -1, 5), "end must be"),
        (PerEpoch, (1, 2, 5), "factor must be"),
        (Graph, ([], []), "at least one node"),
        (Graph, ("AA", []), "a different name for each"),
        (Graph, ([1, 2], [(1, 2)]), "must be strings"),
        (Graph, ("AB", ["AA"]), "two different nodes"),
        (Graph, ("AB", [1]), "two different nodes"),
        (Graph, ("AB", ["AC"]), "Unknown node 'C'. Choose from: A, B"),
    ],
)
def test_impossible_schedules_and_graphs(make, arguments, message):
    with pytest.raises(ValueError, match=message):
        make(*arguments)


def assert_refused(call, message, error=ValueError, **parameters):
    som, twin = (Map(Parameters((3, 4), 2, **parameters)) for _ in range(2))
    som.train(DATA, 2)
    twin.train(DATA, 2)
    with pytest.raises(error, match=message):
        call(som)
    assert (som.step, som.parameters) == (2, twin.parameters)
    assert_array_equal(som.neurons, twin.neurons)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "empty"),
        (np.empty((0, 2)), "empty"),
        ([1, 2], "one input per row"),
        ([[1, 2, 3]], "length 3.*dimension is 2"),
        ([[1, 2], [3]], "rows of one length"),
        ([["a", "b"]], "real numbers"),
        ([[1j, 2]], "complex"),
        ([[1, 2], [3, -INF]], r"-inf at index \(1, 1\)"),
        ([[1e200, 0]], "no larger than"),
        ([[1, 2], [NAN, NAN]], "Every cell of input 1 is missing"),
    ],
)
def test_bad_data(data, message):
    assert_refused(lambda som: som.train(data, 5), message)
    assert_refused(lambda som: som.train_batch(data, 5), message)
    assert_refused(lambda som: som.start_from(data, "pca"), message)
    for read in (somcore.hits, somcore.errors, somcore.quantization_error, somcore.nearest_inputs):
        assert_refused(lambda som, read=read: read(som, data), message)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda som: som.learn([INF, 0]), "finite"),
        (lambda som: som.learn(DATA), "one vector of length 2"),
        (lambda som: som.learn([0, 0], weights=np.ones((4, 3))), r"\(3, 4\), not \(4, 3\)"),
        (lambda som: som.learn([0, 0], distances=np.full((3, 4), NAN)), "distances must be finite"),
        (lambda som: som.train(DATA, -1), "steps must be"),
        (lambda som: som.train(DATA, 2.5), "steps must be"),
        (lambda som: som.train_batch(DATA, -1), "epochs must be"),
        (lambda som: som.reset(lambda at: [0, NAN if at == (2, 3) else 0]), r"f\(2, 3\)"),
        (lambda som: som.reset(lambda at: [0]), r"shape \(2,\), not \(1,\)"),
        (lambda som: setattr(som, "neurons", np.ones((4, 3, 2))), r"shape \(3, 4, 2\)"),
        (lambda som: som.start_from(DATA, "grid"), "samples, pca"),
        (lambda som: som.tune(shape=(4, 3)), "cannot change"),
        (lambda som: som.tune(rate=1), "Unknown parameter 'rate'.*learning_rate"),
        (lambda som: som.neuron((3, 0)), "from 0 to 2, not 3"),
        (lambda som: som.neuron((0,)), "one coordinate per side"),
        (lambda som: som.flat_to_coords(12), "from 0 to 11"),
        (lambda som: som.sample(-1), "at least 0"),
        (lambda som: som.neuron_heatmap(axes=0), "two different axes"),
        (lambda som: som.neuron_heatmap(axes=(0, 2)), "from 0 to 1"),
        (lambda som: som.neuron_heatmap(lower=1, upper=1), "less than upper"),
        (lambda som: somcore.labels_per_unit(som, DATA, "ab"), "20 rows but 2 labels"),
        (lambda som: somcore.tour(som, DATA), "a chain or a ring"),
        (lambda som: somcore.clusters(som, 13), "from 1 to 12"),
    ],
)
def test_bad_calls(call, message):
    assert_refused(call, message)


def test_a_zero_vector_has_no_cosine():
    assert_refused(lambda som: som.learn([0, 0]), "zero vector", metric="cosine")
    assert_refused(lambda som: som.train([[1, 1], [0, NAN]], 9), "Input 1", metric="cosine")


def test_a_metric_that_returns_nan():
    def metric(x, w):
        return NAN if x[0] > 5 else 1

    assert_refused(lambda som: som.learn([6, 0]), "metric's results", metric=metric)


@pytest.mark.parametrize("value", [2, -1, NAN, None])
def test_a_schedule_that_goes_wrong_late_in_a_call(value, each_loop):
    def rate(t):
        return 0.1 if t < 8000 else value

    assert_refused(
        lambda som: som.train(DATA, 8000), "learning_rate at step 8000", learning_rate=rate
    )


def test_a_mexican_hat_that_diverges():
    hat = {"neighborhood": "mexican-hat", "learning_rate": 1, "neighborhood_size": 1}
    assert_refused(lambda som: som.train(DATA, 100_000), "diverge by step", Diverged, **hat)
