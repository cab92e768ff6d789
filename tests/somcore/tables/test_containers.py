"""Data as notebooks hold it: frames, masked, sparse and structured arrays, and data sets."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from somcore import (
    Exponential,
    Graph,
    Map,
    Parameters,
    Refusal,
    errors,
    labels_per_unit,
    quantization_error,
    topographic_error,
    winners,
)
from somcore.catalog import CATALOG
from somcore.data import Dataset, Scaling
from somcore.runs import Run, map_at
from somcore.tables import read_table, suggest_settings

ROWS = np.random.default_rng(0).random((40, 3)) * (1, 2, 4)
FRAME = pd.DataFrame(ROWS, columns=["a", "b", "c"])
GAPS = np.arange(120).reshape(40, 3) % 7 == 0
WITH_GAPS = np.where(GAPS, np.nan, ROWS)


def trained(data):
    som = Map(Parameters((4, 5), 3))
    som.train(data, 200)
    return som


@pytest.mark.parametrize(
    "shuffled",
    [
        FRAME[["c", "a", "b"]],
        FRAME.assign(name="x")[["name", "b", "c", "a"]],
        FRAME[["c", "b", "a"]].to_records(index=False),
        Dataset("Shuffled", ROWS[:, ::-1], ("c", "b", "a")),
    ],
)
def test_columns_are_matched_by_name(shuffled):
    som, plain = trained(FRAME), trained(ROWS)
    assert_array_equal(winners(som, shuffled), winners(plain, ROWS))
    som.train(shuffled, 20)
    plain.train(ROWS, 20)
    assert_array_equal(som.neurons, plain.neurons)


@pytest.mark.parametrize(
    "names", [[2019, 2020, 2021], ["a", 0, 1.5], pd.MultiIndex.from_product([["a"], [*"xyz"]])]
)
def test_names_need_not_be_text(names):
    frame = FRAME.set_axis(names, axis=1)
    som, turned = trained(frame), frame.iloc[:, ::-1]
    assert_array_equal(winners(som, turned), winners(som, ROWS))
    assert_array_equal(som.distances(turned.iloc[1]), som.distances(ROWS[1]))
    assert_allclose(Scaling.fit(frame).apply(turned), (ROWS - ROWS.mean(0)) / ROWS.std(0))


def test_the_numbers_that_pandas_makes_up_are_no_names():
    som = trained(FRAME)
    assert_array_equal(winners(som, pd.DataFrame(ROWS)), winners(som, ROWS))
    line = Map(Parameters((4,), 1))
    line.train(pd.DataFrame({7: ROWS[:, 0]}), 50)
    assert len(winners(line, FRAME["a"][::-1])) == len(ROWS)


def test_one_row_is_matched_by_name():
    som = Map(Parameters((4, 5), 3))
    som.learn(FRAME.iloc[0])
    assert_array_equal(som.distances(FRAME.iloc[1][["c", "a", "b"]]), som.distances(ROWS[1]))


def test_names_last_until_a_reset():
    som, renamed = trained(FRAME), FRAME.rename(columns={"b": "z"})
    with pytest.raises(Refusal, match="no column 'b'"):
        som.start_from(renamed)
    with pytest.raises(Refusal, match="Two columns are named 'a'"):
        winners(som, FRAME[["a", "a", "b", "c"]])
    som.reset()
    som.train(renamed, 200)
    assert_array_equal(som.neurons, trained(ROWS).neurons)


@pytest.mark.parametrize(
    "data",
    [
        np.ma.array(np.where(GAPS, -999, ROWS), mask=GAPS),
        list(np.ma.array(ROWS, mask=GAPS)),
        np.ma.masked_invalid(np.where(GAPS, np.inf, ROWS)),
        FRAME.astype("Float64").mask(GAPS),
        FRAME.astype(object).mask(GAPS, pd.NA),
        np.where(GAPS, pd.NA, ROWS).tolist(),
    ],
)
def test_masked_and_na_mean_missing(data):
    assert_array_equal(trained(data).neurons, trained(WITH_GAPS).neurons)
    assert_allclose(Scaling.fit(data).offset, np.nanmean(WITH_GAPS, axis=0))
    assert_array_equal(np.isnan(Scaling.fit(ROWS).apply(data)), GAPS)


@pytest.mark.parametrize("make", [sparse.csr_array, sparse.coo_matrix, FRAME.to_records])
def test_sparse_and_structured_arrays_work(make):
    data = make(index=False) if make == FRAME.to_records else make(ROWS)
    assert_array_equal(trained(data).neurons, trained(ROWS).neurons)


@pytest.mark.parametrize("cell", ["text", pd.Timestamp("2024-03-01")])
def test_a_column_without_numbers_is_named(cell):
    with pytest.raises(Refusal, match="column 'b' holds others"):
        trained(FRAME.assign(b=cell))


def test_labels_may_be_one_column(map_of):
    som, rows, names = map_of([[0], [9]]), [1, 8, 2], ["x", "y", "x"]
    expected = {(0,): {"x": 2}, (1,): {"y": 1}}
    for labels in (np.c_[names], pd.DataFrame(names), pd.Series(names), [[it] for it in names]):
        assert labels_per_unit(som, rows, labels) == expected
    with pytest.raises(Refusal, match="single column"):
        labels_per_unit(som, rows, np.c_[names, names])


def test_a_scaling_takes_only_its_own_columns():
    scale = Scaling.fit(FRAME)
    assert_allclose(scale.apply(FRAME[["c", "a", "b"]]), (ROWS - ROWS.mean(0)) / ROWS.std(0))
    for use in (scale.apply, scale.undo):
        with pytest.raises(Refusal, match=r"3 features, not for values of shape \(40, 1\)"):
            use(ROWS[:, :1])


@pytest.mark.parametrize("how", ["standard", "range", "shared"])
@pytest.mark.parametrize("size", [1e-30, 1, 1e30])
def test_rounding_noise_is_no_feature(how, size):
    rows = np.array([[0.1 + 0.2, 0.3], [0.3, 0.3 + 1e-9]]) * size
    scaled = Scaling.fit(rows, how).apply(rows)
    assert np.abs(scaled[:, 0]).max() < 1e-12
    assert np.ptp(scaled[:, 1]) >= 1


def test_a_runs_map_takes_the_tables_own_values():
    fruit = Path(__file__).parents[3] / "assets" / "tables" / "fruit.csv"
    data = read_table(fruit.read_bytes(), "Fruit").dataset()
    som = pickle.loads(pickle.dumps(map_at(Run(data, suggest_settings(data)), 500)))
    scaled = (data.values - np.nanmean(data.values, 0)) / np.nanstd(data.values, 0)
    expected = np.nansum((scaled[:, None] - som.w.T) ** 2, axis=2).argmin(axis=1)
    frame = pd.DataFrame(data.values, columns=data.features).iloc[:, ::-1]
    for rows in (data, data.values, data.values.tolist(), data.inputs, frame):
        assert_array_equal(winners(som, rows), expected)
    assert_array_equal(winners(som, data.values[[7, 2]]), expected[[7, 2]])
    assert som.winner(data.values[3]) == som.flat_to_coords(int(expected[3]))
    for rows in (scaled, data.inputs.tolist(), pd.DataFrame(scaled, columns=data.features)):
        with pytest.raises(Refusal, match="scaled already"):
            winners(som, rows)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["iris", "wine", "penguins", "digits", "cities"])
def test_equal_numbers_give_equal_winners(name):
    data = CATALOG[name].load(0)
    som = Map(Parameters((5, 5), len(data.features)))
    som.train(data, 500)
    scaled = np.array(data.inputs)
    nearest = np.linalg.norm(scaled[:, None] - som.w.T, axis=2).argmin(axis=1)
    for row in range(0, len(data), 1 + len(data) // 200):
        typed = data.values[row].tolist()
        cues = typed, np.array(typed), data.values[row], data.inputs[row], data.scale.apply(typed)
        assert {som.winner(cue) for cue in cues} == {divmod(nearest[row], 5)}
    assert_array_equal(winners(som, data.inputs * 1.0), nearest)
    with pytest.raises(Refusal, match="worked out from scaled ones"):
        winners(som, data.inputs * data.scale.spread + data.scale.offset)
    with pytest.warns(UserWarning, match="worked out from scaled ones"):
        som.winner(data.inputs[0] * data.scale.spread + data.scale.offset)
    assert som.winner(som.neuron((3, 1))) == som.winner(som.neurons[3, 1]) == (3, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["iris", "wine", "penguins", "digits", "cities"])
def test_scaled_numbers_that_lost_their_mark_never_pass_in_silence(name):
    run = CATALOG[name].run()
    som = map_at(run, 0)
    for cue in run.data.inputs.tolist()[:200]:
        with pytest.raises((Refusal, UserWarning), match="table's own units"):
            som.winner(cue)


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, pd.NaT])
def test_missing_labels_count_as_one(map_of, gap):
    for labels in ([gap, 1, gap], pd.Series([gap, 1, gap]), np.ma.array([0, 1, 0], mask=[1, 0, 1])):
        found = labels_per_unit(map_of([[0], [9]]), [1, 8, 2], labels)
        assert found == {(0,): {None: 2}, (1,): {1: 1}}


def test_held_out_rows_are_scaled_as_the_map_learned():
    iris = CATALOG["iris"].load(0)
    som = Map(Parameters((5, 5), 4))
    som.train(iris, 300)
    one_species = replace(iris, values=iris.values[:50], labels={})
    assert errors(som, one_species) == errors(som, iris.inputs[:50])


def test_a_cold_map_can_be_warmed_up():
    points = CATALOG["square"].load(0).inputs
    som = Map(Parameters((6, 6), 2))
    som.train(points, 30_000)
    before = som.neurons
    with pytest.raises(Refusal):
        som.warm_up(learning_rate=7)
    assert som.step == 30_000
    som.warm_up(neighborhood_size=Exponential(2, 1000))
    assert_array_equal(som.neurons, before)
    som.train(points + 1, 4000)
    assert quantization_error(som, points + 1) < 0.08
    assert topographic_error(som, points + 1) < 0.05


def test_a_map_prints_what_it_is():
    som = Map(Parameters((4, 6), 3, 0.5, 2, topology="hexagonal", wrap=True))
    som.train(ROWS, 1200)
    assert repr(som) == (
        "<Map of 4 × 6 units (hexagonal, wrapped) and 3 features, at step 1,200: α = 0.5, σ = 2>"
    )
    assert "2 units (graph) and 1 feature," in repr(
        Map(Parameters((2,), 1, topology=Graph("AB", [])))
    )


@pytest.mark.filterwarnings("error")
def test_a_parameter_may_be_a_float32():
    assert Map(Parameters((2,), 1, np.float32(0.5))).learn([1]).alpha == 0.5
