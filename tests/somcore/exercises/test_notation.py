import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somcore.data import Dataset
from somcore.notation.reading import read_list, read_number
from somcore.notation.writing import written
from somcore.runs import Settings


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−0,5", -0.5),
        ("– 4", -4),
        (".5", 0.5),
        ("+1e−3", 0.001),
        ("−1/4", -0.25),
        ("√6,25", 2.5),
        ("3√4", 6),
        ("1/√4", 0.5),
        ("-√9", -3),
        ("2*sqrt(9)/4", 1.5),
        ("√45 = 6.71", 6.71),
        ("≈6.71", 6.71),
        ("1/3 ≈ 0,33", 0.33),
    ],
)
def test_numbers_as_printed(text, value):
    assert float(read_number(text)) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1_000", "1,234.5", "1/0", "--1", "2 3", "٣"])
def test_what_is_no_number(text):
    with pytest.raises(ValueError, match=r"number|zero"):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "length", "values"),
    [
        ("(2, −4)", None, [2, -4]),
        ("2,−4", None, [2, -4]),
        ("[0.2,0.6]", None, [0.2, 0.6]),
        ("1,1,0,0", None, [1, 1, 0, 0]),
        ("0,5; −1,5", None, [0.5, -1.5]),
        ("0,5\t1,5", 4, [0.5, 1.5]),
        ("0,5, 1,5", None, [0.5, 1.5]),
        ("1,2, 3", 3, [1, 2, 3]),
        ("2,4", 2, [2, 4]),
        ("2,4", 1, [2.4]),
        ("(2,4)", None, [2, 4]),
        ("(2,4)", 1, [2.4]),
        ("(2, −4)ᵀ,", None, [2, -4]),
        ("[1,2]^T", None, [1, 2]),
        ("≈ (0.5, 2)", None, [0.5, 2]),
        ("(√2 ≈ 1.41, ≈ 2)", None, [1.41, 2]),
        ("[ 2. -4.]", None, [2, -4]),
        ("(sqrt(4); √(9)).", None, [2, 3]),
    ],
)
def test_lists(text, length, values):
    assert list(map(float, read_list(text, length))) == values


def test_a_list_that_could_go_either_way_is_refused():
    with pytest.raises(ValueError, match=r"one number or two\. Write 2\.4 or 2; 4"):
        read_list("2,4")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-1e-17, "0"),
        (-2 / 3, "−0.6667"),
        (0.075625, "0.075625"),
        (1.8123e-6, "1.81×10⁻⁶"),
        (1200, "1200"),
        (1 / 3000, "0.000333"),
    ],
)
def test_written_numbers(value, text):
    assert written(value) == text


def test_two_sides_that_differ_are_refused():
    with pytest.raises(ValueError, match="are not equal"):
        read_number("√44 = 6.71")


def parameters(**chosen):
    return Settings(**chosen).parameters(Dataset("Line", [[0.0], [1.0]], ("x",)))


@pytest.mark.parametrize("edges", ["A-B-C", "A–B–C", "A-B;B-C", " A — B, B-C,", '"A"-B\nB-C'])
def test_the_lab_reads_edges_as_the_worksheet_does(edges):
    graph = parameters(lattice="graph", edges=edges).lattice
    assert (graph.nodes, graph.edges.tolist()) == (("A", "B", "C"), [[0, 1], [1, 2]])


def test_the_lab_takes_lone_nodes_and_odd_names():
    graph = parameters(lattice="graph", edges='New York-"a" b, c=%').lattice
    assert (graph.nodes, graph.edges.tolist()) == (("New York", '"a" b', "c=%"), [[0, 1]])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([1, 0, 0.5, -0.25, 0.125]), min_size=1, max_size=4),
    st.sampled_from(".,"),
    st.lists(st.sampled_from([" ", ", ", ";", "; ", " ; "]), min_size=4, max_size=4),
)
def test_an_influence_table_means_what_it_did_in_the_first_release(values, mark, separators):
    words = [str(value).replace(".", mark) for value in values]
    text = "".join(map(str.__add__, words[:-1], separators)) + words[-1]
    assert parameters(neighborhood="table", table=text).neighborhood == tuple(values)
