"""Many steps at once: the fast loops, pauses, long runs and the batch rule."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from somcore import (
    Diverged,
    Exponential,
    Graph,
    InverseTime,
    Linear,
    Map,
    Parameters,
    PerEpoch,
    Refusal,
)
from somcore.fast import compiled
from somcore.helpers.randomness import ORDERS, input_rows
from somcore.metrics import METRICS
from somcore.neighborhoods import KERNELS

quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=80,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
schedules = st.sampled_from(
    [
        None,
        0.3,
        Exponential(0.9, 20, floor=0.1),
        InverseTime(0.9, 7),
        Linear(0.9, 0, 40),
        PerEpoch(0.9, 0.7, 3),
        lambda t: 0.99**t,
    ]
)
FAST = {
    "shape": st.lists(st.integers(1, 9), min_size=1, max_size=2),
    "dimension": st.integers(1, 20),
    "learning_rate": schedules,
    "neighborhood_size": schedules,
    "wrap": st.booleans(),
    "neighborhood": st.sampled_from(["gaussian", "gaussian-narrow"]),
    "seed": st.integers(0, 99),
    "order": st.sampled_from(ORDERS),
}
ANY = FAST | {
    "shape": st.sampled_from([(4, 3), (2, 5), (2, 1), (22, 21)]),
    "topology": st.sampled_from(["rectangular", "hexagonal"]),
    "neighborhood": st.sampled_from([*KERNELS, (1, 0.5), (0.5, 1, -0.1)]),
    "metric": st.sampled_from(list(METRICS)),
    "temperature": st.sampled_from([0, 0, 0, 0.2]),
}
SOLID = ANY | {"shape": st.just((3, 1, 2, 4)), "topology": st.just("rectangular")}
TWO_PARTS = Graph("ABCDE", ["AB", "BC", "DE"])
GRAPH = ANY | {"shape": st.just((5,)), "topology": st.just(TWO_PARTS), "wrap": st.just(False)}
any_parameters = st.one_of(st.builds(Parameters, **kind) for kind in (FAST, ANY, SOLID, GRAPH))


def rows_for(parameters):
    """Every third seed has missing cells, though none in the first column."""
    rows = np.random.default_rng(parameters.seed).random((11, parameters.dimension)) - 0.3
    if parameters.seed % 3 == 2:
        rows[:, 1:][rows[:, 1:] > 0.5] = np.nan
    return rows


def trained(parameters, *chunks, first_step=0):
    som = Map(parameters)
    som.step = first_step
    for steps in chunks:
        som.train(rows_for(parameters), steps)
    assert som.step == first_step + sum(chunks)
    return som.neurons


@quick
@given(
    parameters=any_parameters,
    chunks=st.lists(st.integers(0, 25), min_size=2, max_size=5),
    first_step=st.sampled_from([0, 1000]),  # chance is drawn 1,024 steps at a time
)
def test_pauses_change_no_bit(parameters, chunks, first_step, each_loop):
    assert_array_equal(
        trained(parameters, *chunks, first_step=first_step),
        trained(parameters, sum(chunks), first_step=first_step),
    )


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("temperature", "chunks"), [(0, (150, 150)), (0.1, (150, 150)), (0, (1, 1023, 3500))]
)
def test_a_long_run_equals_its_parts(order, temperature, chunks, each_loop):
    parameters = Parameters((9, 14), 3, order=order, temperature=temperature)
    assert_array_equal(trained(parameters, *chunks), trained(parameters, sum(chunks)))


@quick
@given(parameters=any_parameters)
def test_train_follows_the_plain_rule(parameters, each_loop):
    som, rows = Map(parameters), rows_for(parameters)
    for row in input_rows(parameters.order, parameters.seed, len(rows), 0, 30):
        som.learn(rows[row])
    assert_allclose(trained(parameters, 30), som.neurons, rtol=1e-12, atol=1e-12)


@quick
@given(parameters=any_parameters)
def test_both_loops_give_the_same_bits(parameters, numba_loop, monkeypatch):
    with_numba = trained(parameters, 100)
    with monkeypatch.context() as patch:
        patch.setattr(compiled, "kernels", None)
        assert_array_equal(trained(parameters, 100), with_numba)


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (5, 1), (5, 4), (4, 6), (30, 24)])
@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble", (1, 0.5, 0.25)])
def test_every_winner_pulls_as_the_plain_rule_says(map_of, topology, shape, neighborhood):
    start = np.arange(np.prod(shape), dtype=float).reshape(*shape, 1)
    choices = {"topology": topology, "neighborhood": neighborhood, "metric": "manhattan"}
    for unit in range(0, start.size, 1 + start.size // 30):
        fast, plain = map_of(start, **choices), map_of(start, **choices)
        fast.train([[unit + 0.25]], 1)
        assert plain.learn([unit + 0.25]).winner == unit
        assert_allclose(fast.neurons, plain.neurons, rtol=1e-14)


def test_under_the_cosine_a_zero_unit_is_at_a_right_angle(map_of, each_loop):
    som = map_of([[-1, 0], [0, 0]], metric="cosine", learning_rate=1, neighborhood=(1,))
    som.train([[3, 1]], 1)
    assert som.neurons.tolist() == [[-1, 0], [3, 1]]


def test_divergence_is_told_at_its_step(map_of, each_loop):
    som = map_of([[0], [1]], learning_rate=1, neighborhood=(1, -1))
    with pytest.raises(Diverged, match="by step 333,"):  # 2³³³ is the first power past 10¹⁰⁰
        som.train([[0]], 1500)
    assert som.neurons.tolist() == [[0], [1]]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_the_fast_loops_give_a_tie_to_the_lowest_index(map_of, metric, each_loop):
    weights = [[[9], [2], [9]], [[0], [9], [2]]]
    som = map_of(weights, learning_rate=1, neighborhood_size=0, metric=metric)
    som.train([[1]], 1)
    assert som.neurons[..., 0].tolist() == [[9, 1, 9], [0, 9, 2]]


@pytest.mark.parametrize("size", [1e49, 1e51, 1e100])
def test_large_numbers_are_neither_refused_nor_taken_for_divergence(map_of, size, each_loop):
    som = map_of([[0, 0]], learning_rate=1, neighborhood=(1,))
    with np.errstate(all="raise"):
        som.train([[size, -size]], 1)
        assert som.learn([size, np.nan]).after.tolist() == [[size, -size]]


@pytest.mark.parametrize("size", [1.1e100, 1e200, np.inf])
def test_larger_ones_are_refused_with_no_warning(map_of, size):
    with np.errstate(all="raise"), pytest.raises(Refusal, match="no larger than 1e"):
        map_of([[0, 0]]).learn([1e-200, size])


@pytest.mark.parametrize("law", [Exponential, InverseTime])
def test_a_schedule_gives_one_step_the_bits_that_it_gives_many(law):
    schedule, steps = law(0.9, 3, floor=1e-310), np.arange(1, 3000)
    assert [schedule(t) for t in steps.tolist()] == schedule.over(steps).tolist()


def test_any_array_will_do_and_is_left_alone(each_loop):
    parameters = Parameters((3, 4), 9)
    som, data = Map(parameters), np.asfortranarray(rows_for(parameters))
    data.flags.writeable = False
    start = som.neurons
    som.train(data, 20)
    assert_array_equal(som.neurons, trained(parameters, 20))
    assert_array_equal(start, Map(parameters).neurons)


@pytest.mark.parametrize(
    ("switch", "steps", "loaded"), [("1", 9, False), ("0", 5000, False), ("1", 5000, True)]
)
def test_a_long_training_loads_numba_by_itself(switch, steps, loaded, numba_loop):
    code = (
        f"import somcore; somcore.Map(somcore.Parameters((2,), 1)).train([1], {steps});"
        "print(somcore.fast.compiled.kernels is not None)"
    )
    environment = os.environ | {"SOMCORE_NUMBA": switch}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == str(loaded)


@pytest.mark.parametrize(
    "numba",
    ["raise ImportError('needs another NumPy')", "def njit(*_, **__): raise OSError('read-only')"],
)
def test_a_broken_numba_changes_nothing(numba, tmp_path):
    (tmp_path / "numba.py").write_text(numba)
    code = (
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import somcore;"
        "som = somcore.Map(somcore.Parameters((2,), 1)); som.train([7], 5000);"
        "print(round(som.neurons.max(), 6), 'PIL' in sys.modules)"
    )
    environment = os.environ | {"SOMCORE_NUMBA": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, text=True, capture_output=True, check=True
    )
    assert done.stdout.split() == ["7.0", "False"]
    assert "without Numba" in done.stderr


def test_a_million_steps_stay_finite_with_no_warning(each_loop):
    with np.errstate(all="raise"):
        weights = trained(Parameters((3, 4), 2), 1_000_000)
    assert -0.3 < weights.min() < weights.max() < 0.7


@pytest.mark.parametrize("neighborhood", KERNELS)
@pytest.mark.parametrize("step", [374_000, 745_000, 1_000_000])
def test_once_sigma_underflows_the_winner_learns_alone(neighborhood, step):
    som = Map(Parameters((3, 4), 2, neighborhood=neighborhood))
    som.step = step
    record = som.learn([0.5, 0.5])
    assert_array_equal(record.influence, np.arange(12) == record.winner)
    assert np.isfinite(som.neurons).all()


def test_the_batch_rule_takes_weighted_means(map_of):
    som = map_of([[0], [10], [20], [30]], neighborhood=(1, 0.5))
    som.train_batch([[1], [9], [3]], 1)
    assert som.step == 1
    assert_allclose(som.neurons[:, 0], [8.5 / 2.5, 11 / 2, 9, 30])


def test_the_batch_rule_leaves_missing_cells_out(map_of):
    som = map_of([[0, 0], [10, 10]], neighborhood_size=0)
    som.train_batch([[1, np.nan], [9, np.nan], [3, 4]], 1)
    assert som.neurons.tolist() == [[2, 4], [9, 10]]


@pytest.mark.parametrize(("shape", "wrap"), [((16, 25), False), ((5, 8, 10), True), ((400,), True)])
@pytest.mark.parametrize("sigma", [2, 1e-3])
def test_a_large_batch_takes_the_same_means(shape, wrap, sigma):
    rows = np.random.default_rng(0).random((250, 250))
    som = Map(Parameters(shape, 250, neighborhood_size=sigma, wrap=wrap))
    expected, places = som.neurons.reshape(400, 250).copy(), np.array(list(np.ndindex(shape)))
    gaps = abs(places[:, None] - places[[som.distances(row).argmin() for row in rows]])
    gaps = np.minimum(gaps, shape - gaps) if wrap else gaps
    h = np.exp(-(gaps**2).sum(axis=2) / (2 * sigma**2))
    moved = h.any(axis=1)
    expected[moved] = h[moved] @ rows / h[moved].sum(axis=1)[:, None]
    som.train_batch(rows, 1)
    assert_allclose(som.neurons.reshape(400, 250), expected, rtol=1e-12)


def test_a_pause_does_not_change_the_batch_rule():
    parameters = Parameters((3, 4), 2, neighborhood_size=Exponential(2, 3))
    paused, straight, data = Map(parameters), Map(parameters), rows_for(parameters)
    paused.train_batch(data, 2)
    paused.train_batch(data, 3)
    straight.train_batch(data, 5)
    assert_array_equal(paused.neurons, straight.neurons)
