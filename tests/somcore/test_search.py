"""The search for many rows' best units, against brute force."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from somcore import Map, Parameters, errors, hits, nearest_inputs, winners
from somcore.fast import compiled
from somcore.fast.search import best_units
from somcore.metrics import METRICS


@pytest.mark.usefixtures("each_loop")
@settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    seed=st.integers(0, 999),
    units=st.sampled_from([2, 3, 150]),
    dimension=st.integers(2, 12) | st.just(450),
    levels=st.sampled_from([2, 5, 1000]),  # few levels make many ties
    offset=st.sampled_from([0, 2**30, -(2**50)]),
    scale=st.sampled_from([1, 2.0**-200, 2.0**200]),
    outlier=st.sampled_from([0, 2**28]),
    missing=st.sampled_from([0, 0.4]),
    count=st.integers(1, 2),
)
def test_the_fast_search_ranks_as_whole_numbers_do(
    seed, units, dimension, levels, offset, scale, outlier, missing, count
):
    random = np.random.default_rng(seed)
    w = random.integers(levels, size=(units, dimension))
    w[-1, 0] += outlier  # draws the center away, so the matrix product loses its digits
    rows = random.integers(levels, size=(40_000 // w.size + 3, dimension))
    known = random.random(rows.shape) >= missing
    known[:, 0] = True
    exact = (((rows[:, None] - w) * known[:, None]) ** 2).sum(axis=2)

    cues = np.where(known, (rows + offset) * float(scale), np.nan)
    found = best_units("euclidean", (w.T + offset) * float(scale), cues, count)
    assert_array_equal(found, exact.argsort(axis=1, kind="stable")[:, :count])


@pytest.mark.parametrize("seed", range(12))
def test_k_means_has_the_same_bits_with_numba(seed, numba_loop, monkeypatch):
    random = np.random.default_rng(seed)
    rows, width, units = (
        random.choice([9, 300, 9000]),
        random.integers(1, 20),
        random.integers(1, 9),
    )
    data = random.normal(size=(rows, width)) * 10.0 ** random.choice([0, -8, -320], width)
    data = data.round(1) if seed % 3 == 0 else data  # ties

    def trained():
        som = Map(Parameters((units,), width, method="k-means", seed=seed))
        som.start_from(data)
        som.train(data, 15)
        return som.neurons

    with_numba = trained()
    monkeypatch.setattr(compiled, "kernels", None)
    assert_array_equal(trained(), with_numba)


@pytest.mark.parametrize("metric", METRICS)
def test_many_rows_find_the_winners_that_single_cues_do(metric):
    som = Map(Parameters((30, 41), 4, metric=metric))
    data = np.random.default_rng(0).random((300, 4))
    data[::3, 1] = np.nan
    assert [som.flat_to_coords(i) for i in winners(som, data)] == [som.winner(x) for x in data]


@pytest.mark.parametrize(
    ("read", "metric", "rows"),
    [
        (errors, "euclidean", 100_000),
        (hits, "euclidean", 100_000),
        (lambda som, data: som.train_batch(data, 1), "euclidean", 100_000),
        (errors, "manhattan", 5000),
        (nearest_inputs, "euclidean", 5000),
    ],
)
def test_no_full_table_of_distances_is_built(read, metric, rows):
    som = Map(Parameters((50, 50), 3, metric=metric))
    data = np.random.default_rng(0).random((rows, 3))
    tracemalloc.start()
    try:
        read(som, data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 30e6  # the table takes 100 MB for every 5,000 rows
