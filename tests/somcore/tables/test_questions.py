"""What is read without a word, what is asked, and what can be taken back."""

import json
import pickle
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from somcore import Refusal
from somcore.helpers import limits
from somcore.tables import Choices, read_table

SAMPLES = Path(__file__).parent / "samples"
NAN = np.nan


def read(text, choices=None, **given):
    """`text` may also name a sample."""
    content = text.encode() if "\n" in text else (SAMPLES / text).read_bytes()
    return read_table(content, "t", choices or Choices(**given))


def after(text, remark, reading=0):
    return read(text, Choices().changed(**remark.readings[reading].change))


@pytest.mark.parametrize(
    ("name", "shape", "labels"),
    [
        ("weeks_header.csv", (8, 6), ["shop"]),
        ("r_write_table_comma.csv", (4, 2), ["kind", "column 1"]),
        ("three_header_rows.csv", (1, 2), ["Who"]),
        ("chance_sum.csv", (7, 1), ["name"]),
        ("dose.csv", (4, 2), []),
        ("many_constant.csv", (6, 43), []),
    ],
)
def test_what_is_clear_is_read(name, shape, labels):
    data = read(name).dataset()
    assert (data.values.shape, list(data.labels)) == (shape, labels)


@pytest.mark.parametrize(
    ("text", "column", "values"),
    [
        ("sentinel.csv", "fur", [NAN, 0, 1, 0, 0, 1]),
        ("a,b\n-3.5,1\n-999.9,4\n12,2\n", "a", [-3.5, NAN, 12]),
        ("age,b\n31,1\n999,4\n64,2\n", "age", [31, NAN, 64]),
        ("price\n450\n999\n1200\n", "price", [450, 999, 1200]),
        ("depth\n-450\n-999\n-120\n", "depth", [-450, -999, -120]),
        ("yes_no.csv", "fur", [1, 0, 1, 0]),
        ("vote,a\ny,1\nn,5\n?,2\n", "vote", [1, 0, NAN]),
        ("units_in_cells.csv", "mass", [60, 72, 55]),
        ("n;a\nA;1,5 m²\nB;2m²\n", "a", [1.5, 2]),
        ("n,term\nA,36 months\nB,60 months\n", "term", [36, 60]),
        ("roundoff.csv", "rest", [0, 0, 0, 0]),
        ("a,b\n1,0.3\n5,0.30000000000000004\n", "b", [0.3, 0.3]),
        ("a,charge\n1,1.6e-19\n5,-3.2e-19\n", "charge", [1.6e-19, -3.2e-19]),
    ],
)
def test_usual_conventions(text, column, values):
    data = read(text).dataset()
    assert_array_equal(data.values[:, data.features.index(column)], values)


def test_columns_of_unlike_sizes_are_no_points():
    assert read("height_income.txt").dataset().scaling == "standard"
    assert read("0.4 0.5\n0.2 0.1\n0.9 0.7\n").dataset().kind == "points"


def test_constant_columns_share_a_note():
    (note,) = (note for note in read("many_constant.csv").notes if "constant" in note)
    assert "37 more" in note


@pytest.mark.parametrize(
    ("text", "named", "shapes"),
    [
        ("header_0_to_n.csv", "row 1", [(5, 6), (6, 6)]),
        ("hours_header.tsv", "row 1", [(8, 7), (9, 7)]),
        ("count_line.csv", "'column 10'", [(6, 9), (6, 10)]),
        ("headerless_class.txt", "'column 4'", [(12, 3), (12, 4)]),
        ("headerless_id.csv", "'column 1'", [(12, 3), (12, 4)]),
        ("rank_ties.csv", "'rank'", [(7, 2), (7, 3)]),
        ("mixed_units.csv", "'price'", [(3, 1), (3, 2)]),
        ("ragged_tabs.tsv", "Row 1", [(3, 3), (3, 2)]),
        ("average_grade.csv", "Row 5", [(3, 2), (4, 2)]),
        ("a,b\n60 kg,1\n500 g,4\n", "'a' mixes 'g', 'kg'", [(2, 1), (2, 2)]),
        ("a,b\n60 kg,NA\n72,4\n55,1\n", "'a' mixes bare numbers, 'kg'", [(2, 1), (3, 2)]),
        ("A,unknown,5\nB,3,1\nC,8,2\n", "row 1", [(2, 2), (3, 2)]),
        ("My data\n1.5 2 7\n3.5 1 4\n", "2 names for 3 columns", [(2, 3)]),
        ("150 4\n1.5 2 7\n3.5 1 4\n", "Row 1", [(2, 3)]),
        ("name,a\nA,1\nB,5\nTotal,6\nC,2\nD,7\n", "row 4", [(4, 1), (5, 1)]),
        ("n,a,b\nWorld,9,60\nA,1,20\nB,3,30\nC,5,10\n", "Row 2", [(3, 2), (4, 2)]),
        ("a,b\n1,2\n4,7\n\nc,d\n5,6\n", "Row 5", [(1, 2), (2, 2), (3, 2)]),
        ("Survey,spring\nname,a\nA,1\nB,5\n", "Which row", [(2, 1), (2, 1)]),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Row 3", [(2, 2)]),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "Row 4", [(2, 3), (3, 3)]),
    ],
)
def test_what_is_ambiguous_is_asked_and_an_answer_settles_it(text, named, shapes):
    table = pickle.loads(pickle.dumps(read(text)))
    (question,) = table.questions
    assert named in question.text
    with pytest.raises(Refusal, match="Choose"):
        table.dataset()
    assert [after(text, question, i).dataset().values.shape for i in range(len(shapes))] == shapes


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("stray_mark.csv", [[1.5, 2.5, 1.234], [1.5, 2.5, 1234]]),
        ("v;w\n1,5;1\n2,500;5\n1.234;2\n", [[1.5, 2.5, 1.234], [1.5, 2.5, 1234]]),
        ("v;w\n" + "1,5;1\n" * 300 + "1.234;2\n", [[1.5] * 300 + [1.234], [1.5] * 300 + [1234]]),
        ('v,w\n"6,835",1\n912,5\n', [[6.835, 912], [6835, 912]]),
        ("v,w\n40%,1\n0.25,5\n", [[0.4, 0.25], [40, 0.25]]),
    ],
    ids=["stray mark", "both marks", "far down", "quoted", "percents"],
)
def test_a_number_with_two_readings(text, readings):
    (question,) = read(text).questions
    assert [after(text, question, i).dataset().values[:, 0].tolist() for i in (0, 1)] == readings


@pytest.mark.parametrize(
    ("rest", "first"),
    [('"1,200,000",5', 6835), ("12.5,5", 6835), ('"1,5",5', 6.835), ("912,0.5", 6835)],
)
def test_another_number_settles_a_quoted_one(rest, first):
    assert read(f'v,w\n"6,835",1\n{rest}\n').dataset().values[0, 0] == first


def test_dollars_have_thousands():
    assert read('v,w\n"$6,835",1\n$912,5\n').dataset().values[:, 0].tolist() == [6835, 912]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("name,a,b\nA,1,2\nB,5,3\nTotal,8,9\n", 4),
        ("Year,2024\nname,a,b\nA,1,2\nB,5,3\n", 1),
        ("a,b\n1,2\n# 8,9\n5,3\n", 3),
    ],
)
def test_a_row_that_is_left_out_is_listed_and_can_be_taken_back(text, line):
    table = read(text)
    assert (table.row_count, list(table.left_out)) == (2, [line])
    (remark,) = (it for it in table.remarks if it.text.startswith(f"Left out row {line}"))
    whole = after(text, remark)
    assert (len(whole.dataset()), whole.left_out) == (3, {})


@pytest.mark.parametrize(
    ("text", "said", "value"),
    [
        ("sentinel.csv", "far outside", -9999),
        ("roundoff.csv", "rounding", 4.4e-16),
        ("id,a\n7,1\n31,5\n", "an id", 31),
        ("a;b\n1,5;2.000\n3;40\n", "as 2000", 2),
    ],
)
def test_a_convention_can_be_overruled(text, said, value):
    (remark,) = (it for it in read(text).remarks if said in it.text)
    assert value not in read(text).dataset().values
    assert value in after(text, remark).dataset().values


def test_a_table_of_categories_trains_on_them():
    data = read("categories.csv").dataset()
    assert data.features[:5] == ("cap=flat", "cap=bell", "smell=none", "smell=sweet", "smell=foul")
    assert data.inputs[1].tolist() == [0, 1, 0, 1, 0, 0, 1, 0]
    data = read("id,class,cap\n4,e,flat\n9,p,bell\n7,e,?\n2,p,flat\n").dataset()
    assert (data.features, set(data.labels)) == (("cap=flat", "cap=bell"), {"id", "class"})
    assert len(read("p,x,s\ne,x,y\ne,b,s\np,b,y\n").dataset()) == 4  # it has no header


def test_categories_count_toward_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 7)
    with pytest.raises(Refusal, match="8 features is past the limit"):
        read("categories.csv")


def test_a_transposed_table_reads_like_an_upright_one():
    text = "Pets\n\nname,Rex,Tom,Pip\nkind,dog,cat,bird\nmass,30,4.5,0.1\nlegs,4,4,2\n"
    data = read(text, transpose=True).dataset()
    assert data.labels == {"name": ("Rex", "Tom", "Pip"), "kind": ("dog", "cat", "bird")}
    assert data.features == ("mass", "legs")
    assert data.values.tolist() == [[30, 4], [4.5, 4], [0.1, 2]]
    with pytest.raises(Refusal, match="cannot be transposed"):
        read("1 2 3 4\n5 6\n", transpose=True)


def test_choices_add_up_and_survive_json():
    choices = Choices(skip_rows=[9, 2], roles={"a": "label"})
    choices = choices.changed(keep_rows=range(2, 4), roles={"b": "ignore"}, transpose=True)
    assert (choices.keep_rows, choices.skip_rows) == ((2, 3), (9,))
    assert choices.roles == {"a": "label", "b": "ignore"}
    assert Choices(**json.loads(json.dumps(asdict(choices)))) == choices


@pytest.mark.parametrize("cells", ["50k 85k 9k", "1.2M 850K 900", "5:30 6:05 4:50", "(1 (3 (2"])
def test_numbers_that_are_not_read_are_no_label_without_a_word(cells):
    first, second, third = cells.split()
    table = read(f"who,born,b,c\nA1,2001-02-03,{first},1\nB2,3.4.2002,{second},7\nC,,{third},2\n")
    assert table.notes[1:] == (f"'b' is no feature: '{first}' is not read as a number.",)
