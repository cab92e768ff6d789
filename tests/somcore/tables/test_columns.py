"""Columns are judged by their values: classes, ids and codes for "missing"."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from somcore import Refusal
from somcore.tables import Choices, read_table

ROOT = Path(__file__).parents[3]
SAMPLES = Path(__file__).parent / "samples"
NAN = np.nan


def read(text, choices=None, **given):
    """`text` may also name a sample."""
    content = text.encode() if "\n" in text else (SAMPLES / text).read_bytes()
    return read_table(content, "t", choices or Choices(**given))


def answered(text, reading):
    choices = Choices()
    for question in read(text).questions:
        choices = choices.changed(**question.readings[reading].change)
    return read(text, choices)


def as_csv(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in (columns, *rows))


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("class_named_c.csv", ["c"]),
        ("class_after_row_number.txt", ["column 2"]),
        ("repeated_id_class_2_4.csv", ["column 1", "column 5"]),
        ("id_in_third_column.txt", ["column 3"]),
        ("zip_codes.csv", ["zip_code"]),
        ("ticket_codes.csv", ["ticket"]),
        ("only_a_class.csv", ["Classe"]),
    ],
)
def test_a_class_or_an_id_is_asked_about_at_its_column(name, columns):
    assert [question.column for question in read(name).questions] == columns
    for reading, role in enumerate(("label", "feature")):
        table = answered(name, reading)
        assert not table.questions
        assert {it.role for it in table.columns if it.name in columns} == {role}


def test_missing_codes_are_asked_about_and_each_answer_holds():
    data, kept = (answered("missing_codes.csv", reading).dataset() for reading in (0, -1))
    assert kept.values[np.isnan(data.values)].tolist() == [99, -1, -99.9, 9.96921e36, 999, -32768]
    assert not np.isnan(kept.values).any()


def test_a_repeated_extreme_is_asked_about_and_one_answer_may_hold_for_all_columns():
    text = as_csv(a=[1, 3, 88, 2, 5, 88, 4], b=[88, 2, 1, 88, 4, 5, 3], c=[7.5, 1, 2, 3, 4, 5, 6])
    first, _ = read(text).questions
    table = read(text, Choices().changed(**first.readings[1].change))
    assert [column.missing for column in table.columns] == [2, 2, 0]
    assert not table.questions


@pytest.mark.parametrize(
    ("codes", "age"),
    [(["99", "-1"], NAN), ("99,-1", NAN), (["rating=99", "-1"], 99), ("rating=99, -1", 99)],
)
def test_missing_codes_add_up_and_may_name_their_column(codes, age):
    values = read("two_missing_codes.csv", missing_code=codes).dataset().values
    assert_array_equal(values[:3, :2], [[age, 1], [40, NAN], [35, NAN]])


@pytest.mark.parametrize("seed", range(20))
def test_ordinary_counts_ratings_incomes_and_ages_ask_nothing(seed):
    chance = np.random.default_rng(seed)
    rows = int(chance.choice([15, 60, 400]))
    rooms = chance.integers(1, 6, rows)
    columns = {
        "rooms": rooms,
        "area": (25 * rooms + chance.normal(0, 5, rows)).round(1),
        "Kinder": chance.poisson(1.2, rows),
        "satisfaction": chance.integers(1, 6, rows),
        "income": chance.integers(100_000, 400_000, rows),
        "Gehalt": 1000 * chance.integers(100, 400, rows),
        "bonus": chance.integers(0, 2, rows) * chance.integers(5000, 6000, rows),
        "Alter": chance.integers(18, 100, rows),
    }
    shuffled = {name: columns[name] for name in chance.permutation(list(columns))}
    assert read(as_csv(**shuffled)).questions == ()


@pytest.mark.parametrize("seed", range(5))
def test_a_class_under_any_name_is_known_by_what_it_explains(seed):
    chance = np.random.default_rng(seed)
    kinds = chance.integers(1, 4, 50)
    text = as_csv(Sorte=kinds, a=chance.normal(kinds % 3 * 5), b=chance.normal(size=50))
    assert [question.column for question in read(text).questions] == ["Sorte"]


@pytest.mark.parametrize(
    "path",
    [*ROOT.glob("assets/*/*.csv"), *ROOT.glob("somcore/data/files/*.csv")],
    ids=lambda it: it.name,
)
def test_the_shipped_tables_ask_nothing(path):
    assert read_table(path.read_bytes(), "t").questions == ()


@pytest.mark.parametrize(
    ("name", "features", "labels"),
    [
        ("stray_cell.csv", ["a", "b", "c"], []),
        ("orange_discrete.tab", ["size", "weight", "color", "ripe"], ["kind"]),
        ("orange_one_prefix.csv", ["a", "b"], ["quality"]),
        ("category_named_type.csv", ["kind", "cap", "ring_type", "smell"], []),
    ],
)
def test_roles_that_need_no_question(name, features, labels):
    table = read(name)
    assert [column.name for column in table.with_role("feature")] == features
    assert list(table.dataset().labels) == labels


def test_a_format_that_declares_its_columns_has_no_missing_codes():
    assert read("city_at_minus_99.tsp").dataset().values[:, 0].tolist() == [1, 4, -99, 7, 3]
    arff = "@relation r\n@attribute a real\n@data\n1\n2\n-9999\n3\n"
    assert_array_equal(read(arff).dataset().values[:, 0], [1, 2, -9999, 3])


def test_a_column_for_each_input_is_asked_about():
    shapes = [answered("column_per_input.csv", it).dataset().values.shape for it in (0, 1)]
    assert shapes == [(200, 2), (2, 200)]


@pytest.mark.parametrize(
    ("name", "likeness"), [("bitmap_rows.txt", "bitmaps"), ("sparse_pairs.txt", "index:value")]
)
def test_other_layouts_are_refused_by_name(name, likeness):
    with pytest.raises(Refusal, match=likeness):
        read(name)


def test_histograms_count_every_known_cell():
    rating, mass, kind = read(
        as_csv(rating=[1, 1, 4, 2, ""], mass=[0, 0.5, 16, 8.2, 15.9], kind=[*"abbb", ""])
    ).columns
    assert (rating.histogram, kind.histogram) == ((2, 1, 0, 1), (3, 1))
    assert {at: n for at, n in enumerate(mass.histogram) if n} == {0: 2, 8: 1, 15: 2}


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (range(1, 6), [98, 99]),
        (range(1, 6), [77, 88, 99]),
        (range(1, 6), [-9, -8, -1]),
        (range(18, 99), [998, 999]),
        (range(18, 100), []),
    ],
)
def test_codes_for_missing_that_lie_side_by_side_are_each_asked_about(values, codes):
    column = np.random.default_rng(0).permutation([*values, *values, *values, *codes])
    text, choices = as_csv(a=np.sqrt(range(len(column))), q=column, b=column % 7 / 8), Choices()
    while questions := read(text, choices).questions:  # one at a time, as in the page
        choices = choices.changed(**questions[-1].readings[0].change)
    read_back = read(text, choices).dataset().columns(["q"])
    assert sorted(column[np.isnan(read_back[:, 0])]) == sorted(codes)


def test_an_amount_is_known_within_a_joined_name():
    prices = np.random.default_rng(0).integers(100_000, 999_999, 30)
    assert not read(as_csv(a=np.sqrt(range(30)), SalePrice=prices, b=prices % 7 / 8)).questions
