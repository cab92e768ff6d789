"""Format 2: the other methods, length 1, diagonals and a textbook's own letters."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from somcore.exercises import (
    Attempt,
    Draft,
    FieldError,
    Solution,
    check,
    dumps,
    loads,
    mark,
    preset,
    question,
    records,
    variant,
    working,
)

FILES = Path(__file__).parent / "samples"
ANSWERS = json.loads((FILES / "answers.json").read_text())
LVQ, MEANS, UNIT = map(preset, ("lvq", "k-means", "unit-length"))


def written_out(exercise):
    lines = [*question.rules(exercise).values()]
    for step in records(exercise):
        lines.append(working.heading(exercise, step))
        for stage in working.stages(exercise, step):
            lines += map(str, [stage.text, *stage.lines])
    return lines


def by_hand(exercise):
    """The cells of a student who rounds to two places and goes on with that."""
    w, cells, names = np.array(list(exercise.nodes.values()), float), {}, exercise.names
    inputs = np.array(exercise.inputs, float)
    for t in range(1, exercise.steps + 1):
        if exercise.method == "k-means":
            winners = np.linalg.norm(inputs[:, None] - w, axis=2).round(9).argmin(axis=1)
            cells |= {f"{t} winners {index}": names[it] for index, it in enumerate(winners)}
            moved = {node: inputs[winners == node].mean(axis=0) for node in set(winners)}
        else:
            place = (t - 1) % len(inputs)
            x = inputs[place]
            scores = w @ x if exercise.metric == "dot" else np.linalg.norm(x - w, axis=1)
            winner = scores.argmax() if exercise.metric == "dot" else scores.argmin()
            cells |= {f"{t} distances {node}": f"{it:.2f}" for node, it in enumerate(scores)}
            cells[f"{t} winner"] = names[winner]
            rate = exercise.rate
            if exercise.method == "lvq":
                same = exercise.node_classes[names[winner]] == exercise.input_classes[place]
                rate = rate if same else -rate
            moved = {winner: w[winner] + rate * (x - w[winner])}
        for node, new in moved.items():
            w[node] = (new / np.linalg.norm(new).round(2) if exercise.normalize else new).round(2)
            cells[f"{t} weights {node}"] = "; ".join(f"{it:.2f}" for it in w[node]) + ";"
    return cells


@pytest.mark.parametrize("name", ANSWERS)
def test_files_and_presets_give_the_independent_answers(name):
    for exercise in (loads((FILES / f"{name}.json").read_bytes()), preset(name)):
        solution = Solution(exercise)
        assert solution.winners == ANSWERS[name].get("winners", solution.winners)
        for node, weights in ANSWERS[name]["weights"].items():
            assert solution.weights[node] == pytest.approx(weights, abs=1e-9)


def test_a_file_has_the_oldest_format_that_holds_it():
    assert [json.loads(dumps(it))["format"] for it in (preset("six-nodes"), LVQ)] == [1, 2]


@pytest.mark.parametrize(
    ("exercise", "line"),
    [
        (LVQ, "Step 3: x = (0, 1, 1, 0) of class 2, η = 0.1"),
        (LVQ, "w1 is of class 1 and x is of class 2, so w1 moves away from x."),
        (LVQ, "w′ = w − η · (x − w)"),
        (UNIT, "w″(C) = (−0.3, 0.9) / √((−0.3)² + 0.9²) = (−0.3, 0.9) / √0.9 ≈ (−0.3162, 0.9487)"),
        (
            MEANS,
            "x = (2): d(A) = 1.5, d(B) = 0.5, d(C) = 0.5, so B wins   "
            "[a tie, and it is listed first]",
        ),
        (MEANS, "w′(B) = ((1.5) + (2)) / 2 = (3.5) / 2 = (1.75)   [wins 2 inputs]"),
        (replace(MEANS, epochs=5), "No node has moved, so no later epoch changes any."),
        (replace(MEANS, inputs=[[0], [1]]), "w′(C) = (2.5)   [unchanged, as it wins no input]"),
        (preset("eight-neighbors"), "h(A1) = 0.5   [1 edge away]"),
    ],
)
def test_the_working_reads_as_on_paper(exercise, line):
    assert line in written_out(exercise)


@pytest.mark.parametrize("kernel", [{"gaussian": 1}, {"bubble": 1}, {"table": [1]}])
def test_a_questions_own_letters_replace_ours_everywhere(kernel):
    symbols = {"rate": "η", "neighborhood": "Λ", "radius": "R"}
    exercise = replace(preset("square-gaussian"), symbols=symbols, neighborhood=kernel)
    remarks = [it.remark for it in mark(exercise, {"1 weights 2": "0.8, 0.4"}).items]
    text = "\n".join([*written_out(exercise), *remarks, *working.columns(exercise)])
    assert not re.search(r"[ασ]|\bh\b", text)
    assert "w′ = w + η · Λ · (x − w)" in text
    assert ("with R = 1" in text) == ("table" not in kernel)


@pytest.mark.parametrize("exercise", [LVQ, MEANS, UNIT], ids=lambda it: it.method)
def test_rounded_work_on_any_variant_earns_full_credit(exercise):
    for own in (exercise, *(variant(exercise, seed) for seed in range(8))):
        assert mark(own, by_hand(own)).credit == 1
        assert mark(own, {}).credit == 0


def test_variants_of_the_new_methods_never_change():
    assert variant(UNIT, 1).nodes == {"A": [0, -1], "B": [-0.8, -0.6], "C": [0.6, 0.8]}
    assert variant(MEANS, 1).nodes == {"A": [11], "B": [20], "C": [3]}


@pytest.mark.parametrize(
    ("exercise", "t", "weights", "slip"),
    [
        (LVQ, 1, ["", "0, 0, -0.1, 1"], "wrong-direction"),
        (LVQ, 3, ["0.9, 0.91, 0.1, 0", ""], "wrong-direction"),
        (LVQ, 1, ["1.1, 1.1, -0.1, -0.1", "0, 0, 0.1, 1"], "loser-moved"),
        (LVQ, 1, ["0.9, 0.9, 0.1, 0.1", ""], "loser-moved"),
        (LVQ, 1, ["", "0, 0, 0.3, 1"], ""),
        (UNIT, 2, ["", "", "-0.30, 0.90"], "not-normalized"),
    ],
)
def test_slips(exercise, t, weights, slip):
    verdict = check(exercise, Solution(exercise).step(t), Attempt([], "", weights))
    assert (verdict.outcome, verdict.slip) == ("wrong", slip)


def test_k_means_follows_through_from_a_tie_given_to_the_later_node():
    cells = by_hand(MEANS) | {"1 winners 2": "C", "1 weights 1": ""}
    cells["1 weights 2"] = f"{sum(x for (x,) in MEANS.inputs[2:]) / 10:.2f}"
    marks = mark(MEANS, cells, steps=1)
    (fault,) = (item for item in marks.items if not item.earns)
    assert (fault.cell, "listed first" in fault.remark) == ("1 winners 2", True)
    assert [item.result for item in marks.items[-3:]] == ["right", "follows", "follows"]
    all_to_a = {f"1 winners {index}": "A" for index in range(12)} | {"1 weights 0": "2.96"}
    assert mark(MEANS, all_to_a, steps=1).credit < 0.25


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 1}, 'method: This key needs "format": 2'),
        ({"method": "gas"}, "method: .*som, winner-only, k-means, lvq"),
        ({"method": "winner-only"}, 'node_classes: Only the method "lvq"'),
        ({"node_classes": {"w1": "1"}}, "node_classes: Node w2 has no class"),
        ({"node_classes": None}, "node_classes: LVQ needs a class for each node"),
        ({"input_classes": ["1"]}, "input_classes: LVQ needs one class for each input, 3 in all"),
        ({"input_classes": [1, 2, None]}, "input_classes: A class must be plain text"),
        ({"normalize": 1}, "normalize: It must be true or false"),
        ({"symbols": {"alpha": "η"}}, "symbols: Unknown symbol 'alpha'"),
        ({"rate": 1, "epochs": 3000, "input_classes": [3, 3, 3]}, "rate: The weights diverge"),
    ],
)
def test_a_bad_file_names_the_field(change, message):
    with pytest.raises(FieldError, match=message):
        Solution(loads(json.dumps(json.loads(dumps(LVQ)) | change)))


def test_a_node_that_shrinks_to_nothing_has_no_length_1():
    with pytest.raises(FieldError, match="A has length 0 after step 1"):
        Solution(replace(UNIT, nodes={"A": [1, 0]}))


@pytest.mark.parametrize(
    "matrix",
    [
        ".2 .8 1\n.6 -.4 0",
        "W = [0.2 0.8 1; 0.6 −0.4 0]",
        "[[0.2, 0.8, 1], [0.6, -0.4, 0]]",
        "[0.2,0.8,1;0.6,-0.4,0]",
        "0,2, 0,8, 1,0\n0,6, -0,4, 0,0",
        "array([[ 0.2,  0.8,  1. ],\n       [ 0.6, -0.4,  0. ]])",
        r"$\mathbf{W} = \begin{pmatrix} .2 & .8 & 1 \\ .6 & -.4 & 0 \end{pmatrix}$",
        "    ⎡ 0,2   0,8  1 ⎤\nW = ⎣ 0,6  − 0,4  0 ⎦",
        "A\tB\tC\n0.2\t0.8\t1\n0.6\t-0.4\t0\n",
        r"\begin{bmatrix} .2 & .8 & 1 \\ .6 & -.4 & 0 \end{bmatrix}",
    ],
)
def test_a_matrix_has_a_column_for_each_node(matrix):
    nodes = Draft(nodes=matrix, inputs="(1, 0)").exercise().nodes
    assert nodes == {"A": [0.2, 0.6], "B": [0.8, -0.4], "C": [1, 0]}


@pytest.mark.parametrize(
    ("nodes", "inputs", "expected"),
    [
        ("1 0 3\n4 2 1", "(1, 0)", {"A": [1, 4], "B": [0, 2], "C": [3, 1]}),
        ("1 0 3\n2 2 1\n3 0 0", "(1, 0)", {"1": [0, 3], "2": [2, 1], "3": [0, 0]}),
        ("W = [1,2;3,4]", "(1, 0)", {"A": [1, 3], "B": [2, 4]}),
        ("w(1,1) w(1,2)\n.1 .2\n.3 .4", "(1, 0)", {"w(1,1)": [0.1, 0.3], "w(1,2)": [0.2, 0.4]}),
        ("0.5 1.5", "3", {"A": [0.5], "B": [1.5]}),
        ("A = [0,5; 1,5]", "x1 (2, -4)", {"A": [0.5, 1.5]}),
        ("w(1,1): (1, 2)\nw(1,2) = 3 4", "x(1) [2 -4]", {"w(1,1)": [1, 2], "w(1,2)": [3, 4]}),
        ("w(1,1) (1, 2)\nA(3,4)", "x1 2 -4\nsqrt(4), 1", {"w(1,1)": [1, 2], "A": [3, 4]}),
    ],
)
def test_names_are_told_from_numbers(nodes, inputs, expected):
    assert Draft(nodes=nodes, inputs=inputs).exercise().nodes == expected


def test_edges_join_names_that_hold_a_comma():
    draft = Draft(nodes="w(1,1): 1\nw(1,2): 2", edges="w(1,1)-w(1,2)", inputs="x1 (2)")
    assert (draft.exercise().edges, draft.exercise().inputs) == ([["w(1,1)", "w(1,2)"]], [[2]])


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("1 0 3\n2 2 1", "could be a matrix, or nodes named 1, 2"),
        (".1 .2\n.3 .4\n.5 .6", "This has 3 rows, but an input has length 2"),
        ("[[1, 0,1],[0, 1,1]]", "a comma may be a decimal mark"),
        (".1 .2\n.3 .4 .5", "Row 2 of the matrix has 3 numbers, not 2"),
    ],
)
def test_a_doubtful_matrix_says_why(nodes, message):
    with pytest.raises(FieldError, match=message):
        Draft(nodes=nodes, inputs="(1, 0)").exercise()
