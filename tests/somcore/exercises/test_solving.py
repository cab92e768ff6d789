from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somcore.exercises import Exercise, FieldError, Solution, preset, records, working

ANSWERS = {
    "six-nodes": ("C", [[-1, 2], [0.5, 2], [2.5, -3], [-1, -3.25], [3, 2], [4, -1]]),
    "two-clusters": ("BABA", [[0.032, 0.096, 0.68, 0.984], [0.968, 0.304, 0.112, 0.048]]),
    "two-clusters-halving": (
        "BABA",
        [
            [0.0083270463, 0.0249811389, 0.5823016023, 0.9958364768],
            [0.9916729537, 0.4135348746, 0.0291446621, 0.0124905695],
        ],
    ),
    "chain-of-seven": (
        "C",
        [
            [-0.8, 0.9],
            [0.275, 0.075],
            [-0.55, -0.8],
            [-0.55, -0.65],
            [0.97, -0.8],
            [0.97, -0.3],
            [-0.2, 0.7],
        ],
    ),
    "square-gaussian": (
        "C",
        [
            [0.590979599, 0.260653066],
            [0.3919698603, 0.6448180838],
            [0.85, 0.5],
            [0.5213061319, 0.330326533],
        ],
    ),
    "dot-product": ("B", [[1, 0], [2, 1.75]]),
}


def chain(weights, inputs, **rules):
    rules = {"metric": "euclidean", "rate": 0.5, "neighborhood": {"bubble": 0}} | rules
    nodes = dict(zip("ABCDEF", weights, strict=False))
    return Exercise(nodes=nodes, shape=[len(nodes)], inputs=inputs, **rules)


def written_out(exercise, t=1):
    stages = working.stages(exercise, Solution(exercise).step(t))
    return [str(line) for stage in stages for line in (stage.text, *stage.lines)]


@pytest.mark.parametrize("name", ANSWERS)
def test_presets_give_the_independent_answers(name):
    winners, weights = ANSWERS[name]
    solution = Solution(preset(name))
    assert solution.winners[: len(winners)] == list(winners)
    np.testing.assert_allclose(list(solution.weights.values()), weights, atol=1e-9)


def test_the_exam_question_with_other_neighbors():
    star = replace(preset("six-nodes"), edges=[["C", name] for name in "AEF"])
    assert Solution(star).weights == {
        "A": [-0.25, 0.5],
        "B": [0, 4],
        "C": [2.5, -3],
        "D": [-2, -3],
        "E": [2.75, 0.5],
        "F": [3.5, -1.75],
    }


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("six-nodes", "d(A) = √((2 − (−1))² + (−4 − 2)²) = √(9 + 36) = √45 ≈ 6.7082"),
        ("six-nodes", "C has the smallest distance, 2.2361, so C wins."),
        ("six-nodes", "h(F) = 0   [3 edges away]"),
        (
            "six-nodes",
            "w′(B) = (0, 4) + 0.5 · 0.5 · ((2, −4) − (0, 4)) = (0, 4) + 0.25 · (2, −8) = (0.5, 2)",
        ),
        ("square-gaussian", "h(B) = exp(−2 / (2 · 1²)) ≈ 0.3679   [r = √2]"),
        ("dot-product", "x · w(B) = 1 · 3 + 0.5 · 3 = 3 + 1.5 = 4.5"),
        ("dot-product", "B has the largest dot product, 4.5, so B wins."),
    ],
)
def test_the_working_reads_as_on_paper(name, line):
    assert line in written_out(preset(name))


def test_manhattan_narrow_gaussian_and_a_node_without_edges():
    exercise = replace(
        preset("six-nodes"),
        metric="manhattan",
        edges=[["B", "C"]],
        neighborhood={"gaussian-narrow": 2},
    )
    lines = written_out(exercise)
    assert "d(A) = |2 − (−1)| + |−4 − 2| = 3 + 6 = 9" in lines
    assert "h(B) = exp(−1 / 2²) ≈ 0.7788   [1 edge away]" in lines
    assert "h(D) = 0   [not connected to the winner]" in lines


def test_results_are_read_from_the_record():
    exercise = preset("six-nodes")
    step = Solution(exercise).step(1)
    forged = replace(step, distances=step.distances * 0 + 77, after=step.after * 0 + 88)
    distances, _, _, updates = working.stages(exercise, forged)
    assert {line.terms[-1] for line in distances.lines} == {"= 77"}
    assert {line.terms[-1] for line in updates.lines} == {"= (88, 88)"}


@pytest.mark.parametrize(
    "exercise",
    [
        chain([[0.1], [0.3]], [[0.2]]),
        chain([[1000.1], [1000.3]], [[1000.2]], metric="manhattan"),
        chain([[0.3, 0], [0.1, 0.2]], [[1, 1]], metric="dot"),
    ],
)
def test_a_tie_on_paper_goes_to_the_first_listed_and_is_pointed_out(exercise):
    assert Solution(exercise).winners == ["A"]
    assert any(line.startswith("A and B tie for") for line in written_out(exercise))


def test_a_near_miss_is_no_tie():
    lines = written_out(chain([[1.0000001], [-1]], [[1e-8]], metric="manhattan"))
    assert any("so B wins. A only looks equal" in line for line in lines)


def test_nodes_that_close_in_on_the_input_do_not_start_to_tie():
    solution = Solution(replace(preset("six-nodes"), epochs=300))
    assert set(solution.winners) == {"C"}
    assert solution.weights["A"] == [-1, 2]


tenths = st.lists(st.integers(-6, 6).map(lambda n: Fraction(n, 10)), min_size=2, max_size=2)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(tenths, min_size=2, max_size=5),
    st.lists(tenths, min_size=1, max_size=3),
    st.sampled_from(["euclidean", "manhattan", "dot"]),
    st.sampled_from([Fraction(1), Fraction(1, 2), Fraction(3, 10)]),
)
def test_agrees_with_exact_fractions(weights, inputs, metric, rate):
    exercise = chain(
        np.array(weights, float).tolist(),
        np.array(inputs, float).tolist(),
        metric=metric,
        rate=float(rate),
        neighborhood={"bubble": 1},
        epochs=2,
    )
    w, winners = np.array(weights), []
    for x in map(np.array, inputs * 2):
        costs = {"euclidean": (x - w) ** 2, "manhattan": abs(x - w), "dot": -x * w}[metric].sum(1)
        best = list(costs).index(min(costs))
        winners.append("ABCDE"[best])
        near = slice(max(best - 1, 0), best + 2)
        w[near] = (1 - rate) * w[near] + rate * x
    solution = Solution(exercise)
    assert solution.winners == winners
    np.testing.assert_allclose(list(solution.weights.values()), w.astype(float), atol=1e-12)


def test_a_replayed_step_is_the_original():
    exercise = replace(preset("two-clusters-halving"), rate_factor=0.99)
    solution, originals = Solution(exercise), list(records(exercise))
    for t in (1, 100, 101, 102, 400):
        assert solution.step(t).t == t
        np.testing.assert_array_equal(solution.step(t).after, originals[t - 1].after)
    with pytest.raises(ValueError, match="from 1 to 400"):
        solution.step(401)


@pytest.mark.parametrize("others", [[[1e99]], [[1e97] * 9]], ids=["weights", "distances"])
def test_weights_that_run_away_name_the_neighborhood(others):
    x = [0] * len(others[0])
    exercise = chain([x, *others], [x], rate=1, neighborhood={"table": [1, -1]}, epochs=20)
    with pytest.raises(FieldError, match=r"neighborhood: The weights diverge by step \d+, because"):
        Solution(exercise)
