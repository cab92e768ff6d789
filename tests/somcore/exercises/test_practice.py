from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somcore.exercises import (
    LEVELS,
    PRESETS,
    Attempt,
    Solution,
    check,
    generate,
    preset,
    records,
    variant,
    variants,
)

SIX = preset("six-nodes")
DISTANCES = ["6.71", "8,25", "2.2", "4.123", "√37", "3.60"]
WEIGHTS = {"B": "0.5, 2", "C": "(2,5; −3)", "D": "-1 -3.25"}


def judged(exercise=SIX, distances=DISTANCES, winner="C", weights=WEIGHTS):
    attempt = Attempt(distances, winner, [weights.get(name, "") for name in exercise.names])
    return check(exercise, Solution(exercise).step(1), attempt)


def test_sensible_rounding_and_squared_distances_are_right():
    assert judged().outcome == "right"
    assert judged(distances=["45", "68", "5", "17", "37", "13"]).outcome == "right"


@pytest.mark.parametrize("text", ["7", "6.8", "6.72", "6.710", "−6.71", "45"])
def test_the_first_wrong_step_is_the_one_reported(text):
    verdict = judged(distances=[text, *DISTANCES[1:]], winner="B", weights={"A": "9, 9"})
    assert (verdict.outcome, verdict.part, verdict.node) == ("wrong", "distances", 0)


@pytest.mark.parametrize("text", ["2.51, -3", "3, -3", "2.4, -3", "2.5, 3"])
def test_nearly_right_weights_are_wrong(text):
    verdict = judged(weights=WEIGHTS | {"C": text})
    assert (verdict.outcome, verdict.part, verdict.node) == ("wrong", "weights", 2)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("6.08", "right"), ("√37 ≈ 6.083", "right"), ("≈6.082", "right"), ("6.09", "wrong")],
)
def test_a_value_is_rounded_or_cut_but_not_raised(text, outcome):
    assert judged(distances=[*DISTANCES[:4], text, "3.61"]).outcome == outcome


def test_a_rounded_gaussian_h_may_be_carried_along():
    # With h = 0.61 and 0.37.
    weights = {"A": "0.5915, 0.261", "B": "0.3925, 0.6445", "C": "0.85, 0.5", "D": "0.522, 0.3305"}
    verdict = judged(preset("square-gaussian"), ["0.36", "0.58", "0.22", "0.41"], "C", weights)
    assert verdict.outcome == "right"


def test_a_student_may_round_all_the_way_and_skip_what_hardly_moves():
    for seed in range(12):
        exercise = generate("hard", seed)
        weights = np.array(list(exercise.nodes.values()), dtype=float)
        earlier = []
        for step in records(exercise):
            moves = step.alpha * step.influence.round(2)[:, None] * (step.input - weights)
            distances = np.linalg.norm(step.input - weights, axis=1)
            weights = (weights + moves).round(2)
            typed = [
                "{:.2f} {:.2f} {:.2f}".format(*new) if h > 0.05 or move.round(2).any() else ""
                for new, move, h in zip(weights, moves, step.influence, strict=True)
            ]
            attempt = Attempt([f"{d:.2f}" for d in distances], exercise.names[step.winner], typed)
            assert check(exercise, step, attempt, earlier).outcome == "right", (seed, step.t)
            earlier.append(attempt)


def test_the_farthest_node_wins():
    assert judged(winner="B").slip == "farthest-wins"
    assert (judged(winner="D").outcome, judged(winner="D").slip) == ("wrong", "")


@pytest.mark.parametrize(
    ("weights", "slip"),
    [
        ({"B": "-0.5, 6", "C": "3.5, -1", "D": "-3, -2.75"}, "moved-away"),
        (WEIGHTS | {"C": "3.5, -1"}, "moved-away"),
        ({"B": "0.5, 4", "C": "2.5, -2", "D": "-1, -3"}, "components-unchanged"),
        ({"B": "0, 4", "C": "2.5, -2", "D": "-1, -3"}, "components-unchanged"),
        ({"B": "-0.25, 3.5", "C": "2.5, -3", "D": "-2.25, -3.5"}, "winners-difference"),
        ({"B": "-0.5, 3", "C": "2.5, -3", "D": "-2.5, -4"}, "winners-difference"),
        # F and E hold the weights nearest to those of C.
        ({"C": "2.5, -3", "E": "2.75, 0.5", "F": "3.5, -1.75"}, "h-from-weights"),
        (WEIGHTS | {"D": "7, 7"}, ""),
        ({"B": "0.5, 2", "C": "2.5, -3"}, ""),
        ({"C": "2.5, -3"}, ""),
        ({"B": "1, 0", "C": "2, -4", "D": "0, -3.5"}, "no-rate"),
        ({"B": "1, 0", "C": "2.5, -3", "D": "0, -3.5"}, "no-influence"),
        ({"B": "1, 0"}, ""),  # either of the two
    ],
)
def test_slips_in_the_update(weights, slip):
    verdict = judged(weights=weights)
    assert (verdict.outcome, verdict.slip) == ("wrong", slip)


def test_h_from_the_distance_between_weights():
    # For A: exp(−(0.4² + 0.4²) / 2) = 0.852.
    weights = {"A": "0.628, 0.285", "B": "0.508, 0.575", "C": "0.85, 0.5", "D": "0.569, 0.342"}
    assert judged(preset("square-gaussian"), [""] * 4, "C", weights).slip == "h-from-weights"
    # Only D's weights lie within the radius of C's, so B is left behind.
    weights = {"C": "-0.55, -0.8", "D": "-0.55, -0.65"}
    verdict = judged(preset("chain-of-seven"), [""] * 7, "C", weights)
    assert "B are not right. It has h = 1, so it moves." in verdict.message
    assert verdict.slip == "h-from-weights"


def test_the_later_node_of_a_tie_is_told_why():
    tie = replace(preset("dot-product"), nodes={"A": [1, 0], "B": [0, 2]})
    assert "listed first" in judged(tie, ["1", "1"], "B", {}).message


def test_gaps_and_typos_are_not_called_mistakes():
    assert judged(winner="", weights={}).message == "Right so far. Choose the winner."
    assert judged(distances=[""] * 6, winner="", weights={}).message == "Enter the distance of A."
    typo = judged(weights={"B": "1"})
    assert typo.outcome == "unreadable"
    assert typo.message == "The new weights of B: Enter 2 numbers, not 1."


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(list(LEVELS)), st.integers(0, 10**6))
def test_new_questions_are_tidy_clear_and_can_be_answered_to_two_places(level, seed):
    exercise = generate(level, seed)
    assert exercise == generate(level, seed) != generate(level, seed + 1)
    numbers = np.array([*exercise.nodes.values(), *exercise.inputs])
    assert (numbers == numbers.round(1 if level == "hard" else 0)).all()
    for step in records(exercise):
        first, second = np.sort(step.distances)[:2]
        assert first < 0.96 * second
        attempt = Attempt(
            [f"{distance:.2f}" for distance in step.distances],
            exercise.names[step.winner],
            ["; ".join(f"{value:.2f}" for value in weights) for weights in step.after],
        )
        assert check(exercise, step, attempt).outcome == "right"


@pytest.mark.parametrize("name", PRESETS)
def test_variants_keep_the_rules_and_differ_in_their_numbers(name):
    original = preset(name)
    found = variants(original, 20, seed=3)
    assert found[:5] == variants(original, 5, seed=3) != variants(original, 5, seed=4)
    assert found[0] == original
    assert len({str([each.nodes, each.inputs]) for each in found}) == 20
    for each in found:
        assert replace(each, nodes=original.nodes, inputs=original.inputs) == original


def test_variants_that_run_out_are_refused():
    tiny = replace(preset("dot-product"), nodes={"A": [0]}, shape=[1], inputs=[[9]])
    with pytest.raises(ValueError, match="No more tidy numbers"):
        variants(tiny, 500, seed=0)


def test_a_students_variant_never_changes():
    six, hard = (variant(source, "week-3 1 007") for source in (SIX, "hard"))
    assert list(six.nodes.values()) == [[0, 6], [3, -3], [0, -2], [-2, -1], [-1, 5], [1, 2]]
    assert replace(six, nodes=SIX.nodes, inputs=SIX.inputs) == SIX
    assert (six.inputs, hard.inputs) == ([[2, 5]], [[0.6, 0.6, 0.1], [0.8, 0.7, 0.4]])
    assert variant(SIX, "week-3 1 7") != six


def test_a_student_gets_a_variant_even_if_no_winner_is_clear():
    nodes, inputs = {name: [0, 1] * 40 for name in SIX.names}, [[1] * 80] * 12
    assert variant(replace(SIX, nodes=nodes, inputs=inputs), 1).nodes != nodes
