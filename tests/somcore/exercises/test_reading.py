import contextlib
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somcore.exercises import PRESETS, Draft, Exercise, FieldError, Solution, dumps, loads, preset

SIX = json.loads(dumps(preset("six-nodes")))
DRAFT = Draft.of(preset("six-nodes"))
quick = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize("name", PRESETS)
def test_presets_survive_a_file_and_the_form(name):
    assert loads(dumps(preset(name))) == Draft.of(preset(name)).exercise() == preset(name)


@quick
@given(
    st.lists(
        st.text('ab1 "\\-–:=,;()<>é\u2028', min_size=1).filter(str.strip),
        min_size=2,
        max_size=2,
        unique=True,
    ).filter(lambda names: max(map(len, names)) <= 40),
    st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=3),
)
def test_any_names_and_numbers_survive_the_form_and_a_file(names, vector):
    exercise = Exercise(
        nodes=dict.fromkeys(names, vector),
        edges=[names],
        inputs=[vector],
        metric="dot",
        rate=0.1,
        neighborhood={"table": [0.5]},
    )
    assert loads(dumps(Draft.of(exercise).exercise())) == exercise


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "format: .* gives 3"),
        ({"format": True}, "format:"),
        ({"rate": None}, "rate: This key is missing"),
        ({"rates": 1}, "Unknown key 'rates'"),
        ({"title": "\x1b[2J"}, "title: It must be plain text"),
        ({"nodes": {"A": [1, 2], "B": [1]}}, "nodes: Node B has length 1, but node A has length 2"),
        ({"nodes": {"A": [1, float("nan")]}}, "nodes: Node A, entry 2"),
        ({"nodes": {"\ud800": [1]}}, "nodes: A name must be plain text"),
        ({"nodes": {str(n): [1] for n in range(51)}}, "nodes: 51 nodes is past the limit of 50"),
        ({"edges": [["A", "Z"]]}, "edges: Unknown node 'Z'"),
        ({"edges": ["AB"]}, "edges: An edge must be a list"),
        ({"edges": None}, "edges: Give either"),
        ({"edges": None, "shape": [2, 2]}, "shape: 2 × 2 has room for 4 nodes, but there are 6"),
        ({"inputs": [[1, 2, 3]]}, "inputs: Input 1 has length 3"),
        ({"metric": "cosine"}, "metric: .* euclidean, manhattan, dot"),
        ({"rate": "0.5"}, "rate: It must be a finite number from 0 to 1"),
        ({"epochs": 10_001}, "epochs: 10,001 steps is past the limit of 10,000"),
        ({"neighborhood": {"gaussian": 0}}, "neighborhood: σ must be greater than 0"),
    ],
)
def test_a_bad_file_names_the_field(change, message):
    with pytest.raises(ValueError, match=message):
        loads(
            json.dumps({key: value for key, value in (SIX | change).items() if value is not None})
        )


@pytest.mark.parametrize("content", [b"", b"\xff\x00\x01", b"[" * 100_000, b"[1]"], ids=len)
def test_what_is_no_exercise_file(content):
    with pytest.raises(ValueError, match="An exercise file"):
        loads(content)


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("utf-16", "σ"), ("cp1252", "Übung für Anfänger"), ("cp1251", "Задача для студентов")],
)
def test_files_as_windows_saves_them(encoding, title):
    exercise = replace(preset("six-nodes"), title=title, note="")
    assert loads(dumps(exercise).replace("\n", "\r\n").encode(encoding)) == exercise


def test_two_nodes_of_one_name_are_not_merged():
    with pytest.raises(ValueError, match="'A' is given more than once"):
        loads(json.dumps(SIX).replace('"B": [', '"A": ['))


any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["A", "B", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["A", "table", "bubble"]), inner, max_size=2)
    ),
    max_leaves=6,
)


@quick
@given(st.sampled_from([*SIX, "shape", "epochs", "rate_factor"]), any_json)
def test_any_value_is_solved_or_blamed_on_a_field(key, value):
    try:
        exercise = loads(json.dumps(SIX | {key: value}))
    except FieldError as error:
        assert error.field in (key, "edges", "inputs")
    else:
        assert Solution(replace(exercise, epochs=1)).winners[0] in exercise.nodes


def test_a_question_typed_from_print():
    typed = replace(
        DRAFT,
        nodes="w1 = (−1; 0,5)\n\nNode 2: 3,4\nw(3) = – 2 1,5\nw4 0 0",
        edges="w1 - Node 2 ‑ w(3)",
        inputs="x(1) = (2, − 4)\n0,5 1/4",
        rate="0,25",
        neighborhood="1; 0,5",
    ).exercise()
    assert typed.nodes == {"w1": [-1, 0.5], "Node 2": [3, 4], "w(3)": [-2, 1.5], "w4": [0, 0]}
    assert typed.edges == [["w1", "Node 2"], ["Node 2", "w(3)"]]
    assert (typed.inputs, typed.rate, typed.reach) == ([[2, -4], [0.5, 0.25]], 0.25, [1, 0.5])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nodes": "A: (1, two)"}, "nodes: Node A: 'two' is not a number"),
        ({"nodes": "(1, 2)"}, "nodes: .* needs a name"),
        ({"nodes": "1, 2"}, "nodes: .* needs a name"),
        ({"nodes": "A: 1\nA: 2"}, "nodes: Two nodes are named 'A'"),
        ({"nodes": "A: 1,2", "inputs": "3,4"}, "nodes: Node A: '1,2' could be one number or two"),
        ({"edges": "A–B–"}, "edges: 'A–B–' is not an edge"),
        ({"inputs": "(1, 0), (0, 1)"}, "inputs: Input 1: .* is not one list of numbers"),
        ({"nodes": "A: (1, 0"}, "nodes: Node A: .* is not one list of numbers"),
        ({"inputs": " "}, "inputs: Give at least one"),
        ({"epochs": "1,000"}, "epochs: Enter a whole number"),
        ({"rate": "1e999"}, "rate: It must be a finite number"),
        ({"layout": "shape", "shape": "2 x"}, "shape: Enter a whole number"),
    ],
)
def test_a_bad_cell_names_the_field(change, message):
    with pytest.raises(FieldError, match=message):
        replace(DRAFT, **change).exercise()


@quick
@given(st.sampled_from(list(vars(DRAFT))), st.text('AB01 \n"\\−:,;.(/)e√x'))
def test_any_typing_gives_an_exercise_that_saves_or_a_field_error(field, text):
    with contextlib.suppress(FieldError):
        exercise = replace(DRAFT, **{field: text}).exercise()
        assert Draft.of(loads(dumps(exercise))).exercise() == exercise


def test_a_note_with_the_line_ends_of_windows_opens():
    assert loads(json.dumps(SIX | {"note": "One.\r\nTwo."})).note == "One.\nTwo."


def test_fractions_and_roots_are_shown_as_such():
    typed = replace(DRAFT, inputs="(-1/3, 1/√2)\n(√3/2, 2√2)", rate="2/3").exercise()
    shown = Draft.of(loads(dumps(typed)))
    assert (shown.inputs, shown.rate) == ("(−1/3, 1/√2)\n(√3/2, √8)", "2/3")
