"""Four runs computed by Adam Krawitz's Observable notebook "HINF 485 Demo: Self-organizing Maps".

The animals' attributes are from Ritter and Kohonen (1989).
"""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from somcore import Exponential, Map, Parameters, nearest_inputs, winners
from somcore.fast import compiled

THREE_NETS = ["color", "space", "animals"]
ALL_RUNS = [*THREE_NETS, "oblong"]


def reference(name):
    with np.load(Path(__file__).with_name("reference_runs.npz")) as file:
        keys = [key for key in file if key.startswith(f"{name}.")]
        run = SimpleNamespace(**{key.split(".")[1]: file[key] for key in keys})
    alpha, sigma, time_constant = run.factors
    run.laws = {
        "learning_rate": Exponential(alpha, 2 * time_constant),
        "neighborhood_size": Exponential(sigma, time_constant),
    }
    return run


@pytest.mark.parametrize("name", ALL_RUNS)
def test_learn_reproduces_the_notebook(name, map_of):
    run = reference(name)
    som = map_of(run.start, **run.laws)
    for step, weights in zip(run.steps, run.weights, strict=True):
        for row in run.order[som.step : step]:
            som.learn(run.data[row])
        assert_allclose(som.neurons, weights, rtol=0, atol=1e-9)
    assert_array_equal([som.winner(x) for x in run.data], run.winners)


@pytest.mark.parametrize("name", ALL_RUNS)
def test_train_reproduces_the_notebook(name, map_of, each_loop):
    run = reference(name)
    som = map_of(run.start, order="sequential", **run.laws)
    for step, weights in zip(run.steps, run.weights, strict=True):
        som.train(run.data[run.order], step - som.step)
        assert_allclose(som.neurons, weights, rtol=0, atol=1e-9)
    assert_array_equal([som.flat_to_coords(i) for i in winners(som, run.data)], run.winners)


def test_the_default_laws_are_those_of_the_space_net(map_of):
    run = reference("space")
    som = map_of(run.start, order="sequential")
    som.train(run.data[run.order], run.steps[-1])
    assert_allclose(som.neurons, run.weights[-1], rtol=0, atol=1e-9)


def test_every_unit_is_named_after_the_same_animal(map_of):
    run = reference("animals")
    assert_array_equal(nearest_inputs(map_of(run.weights[-1]), run.data), run.nearest)


@pytest.mark.parametrize("name", THREE_NETS)
def test_both_loops_give_the_same_bits_over_10000_steps(name, numba_loop, monkeypatch):
    run = reference(name)
    parameters = Parameters(run.start.shape[:2], run.start.shape[2], **run.laws)
    with_numba, with_numpy = Map(parameters), Map(parameters)
    with_numba.train(run.data, 10_000)
    monkeypatch.setattr(compiled, "kernels", None)
    with_numpy.train(run.data, 10_000)
    assert_array_equal(with_numba.neurons, with_numpy.neurons)
