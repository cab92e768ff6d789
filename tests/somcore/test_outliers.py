import numpy as np
import pandas as pd
import pytest

import somcore
from somcore import Map, Parameters, Refusal, tables
from somcore.catalog import CATALOG
from somcore.data import Dataset
from somcore.runs import Run, map_at, saved
from somcore.tables.sources import read_source


def chain(*weights):
    som = Map(Parameters(shape=(len(weights),), dimension=1))
    som.neurons = [[it] for it in weights]
    return som


def test_a_row_is_far_from_its_unit_or_has_drawn_one_away():
    som = chain(*range(10), 30)
    rows = np.array([*np.arange(9) + 0.1, *np.arange(9) - 0.2, -4, 30])[:, None]
    found = somcore.outliers(som, rows)
    assert found.rows.tolist() == [19, 18]
    assert found.reasons == [""] * 18 + ["far", "high"]
    assert (found.distances[18], found.heights[19]) == (4, 21)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("method", ["som", "k-means"])
def test_planted_rows_come_first(seed, method):
    chance = np.random.default_rng(seed)
    values = np.vstack([chance.normal(center, 1, (150, 4)) for center in (0, 6)])
    values[5] += [7, -7, 0, 0]
    values[200, 2] += 9
    values[7, 1] = np.nan
    data = Dataset("", values, tuple("abcd"), scaling="standard")
    run = Run(data, tables.suggest_settings(data, method=method))
    if method == "k-means":
        run = Run(data, run.settings.for_method(method, data, units=2))
    assert set(somcore.outliers(map_at(run, run.end), data).rows[:2]) == {5, 200}


@pytest.mark.parametrize("name", ["color", "animals", "square"])
def test_even_data_has_none(name):
    run = CATALOG[name].run(1)
    assert not somcore.outliers(map_at(run, run.end), run.data).rows.size


def test_held_out_rows_do_not_move_the_limits():
    data = CATALOG["iris"].load(0).holding_out(0.5)
    som = map_at(Run(data, CATALOG["iris"].settings), 2000)
    among_all, alone = (somcore.outliers(som, it) for it in (data, data.training_inputs))
    assert among_all.is_far[data.training].tolist() == alone.is_far.tolist()
    assert among_all.is_far.sum() > somcore.outliers(som, data.inputs).is_far.sum()


def test_unit_means_are_those_of_pandas():
    chance = np.random.default_rng(0)
    som, rows = Map(Parameters(shape=(4, 5), dimension=2)), chance.random((30, 2))
    prices = pd.Series(np.where(chance.random(30) < 0.2, np.nan, chance.normal(size=30)))
    expected = prices.groupby(somcore.winners(som, rows)).mean().reindex(range(20))
    np.testing.assert_allclose(somcore.unit_means(som, rows, prices), expected.values.reshape(4, 5))
    for unfit in (prices[:5], ["x"] * 30):
        with pytest.raises(Refusal, match="a number, or NaN, for each of the 30 rows"):
            somcore.unit_means(som, rows, unfit)


def test_a_label_keeps_its_numbers_as_they_were_read_also_in_a_saved_run():
    content = b"a;price;name\n1,5;1.200,5;x\n2,5;NA;y\n3,5;-1;z\n4,5;7,25;w\n"
    choices = tables.Choices(roles={"price": "label"}, missing_code=("-1",))
    data = read_source(content, "t.csv", choices).data
    packed = saved.pack(saved.SavedRun((Run(data, tables.suggest_settings(data)),), 0))
    rescaled = read_source(packed, "t.somrun", tables.Choices(roles={"name": "ignore"})).data
    for each in (data, saved.unpack(packed).runs[0].data, rescaled):
        assert list(each.label_values) == ["price"]
        np.testing.assert_equal(each.label_values["price"], [1200.5, np.nan, np.nan, 7.25])


def test_a_label_that_could_be_read_in_two_ways_has_no_numbers():
    choices = tables.Choices(roles={"pay": "label"})
    content = b"a\tpay\n1\t1,234\n2\t999\n3\t2,500\n"
    assert not read_source(content, "t.tsv", choices).data.label_values
    told = read_source(content, "t.tsv", choices.changed(decimal=".")).data
    assert told.label_values["pay"].tolist() == [1234, 999, 2500]
