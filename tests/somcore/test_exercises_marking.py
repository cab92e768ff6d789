"""Simulated students work generated questions, with their own arithmetic."""

from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from somcore.exercises import Attempt, Solution, check, generate, records

QUESTIONS = [("easy", 4), ("medium", 6), ("hard", 14)]


def questions():
    seeds = [(level, seed) for level, count in QUESTIONS for seed in range(40, 40 + count)]
    return [generate(level, seed) for level, seed in seeds]


def kept(values, places, mode=ROUND_HALF_UP):
    def one(value):
        return float(Decimal(f"{value:.12f}").quantize(Decimal(10) ** -places, mode))

    return np.vectorize(one)(values)


def marked(exercise, step, before, after, spelling="{:g}"):
    order = 1 if exercise.metric == "manhattan" else 2
    distances = kept(np.linalg.norm(step.input - before, order, axis=1), 2)
    weights = ["; ".join(map(spelling.format, row)) for row in after]
    attempt = Attempt([f"{d:g}" for d in distances], exercise.names[step.winner], weights)
    return check(exercise, step, attempt)


def moved(step, w, h, slip=""):
    h, gaps = h[:, None], step.input - w
    from_weights = np.exp(-((w - w[step.winner]) ** 2).sum(axis=1, keepdims=True) / 2)
    moves = {
        "": step.alpha * h * gaps,
        "moved-away": -step.alpha * h * gaps,
        "no-rate": h * gaps,
        "no-influence": step.alpha * (h > 0) * gaps,
        "winners-difference": step.alpha * h * gaps[step.winner],
        "components-unchanged": step.alpha * h * gaps * np.eye(len(step.input))[0],
        "h-from-weights": step.alpha * from_weights * gaps,
    }
    return w + moves[slip]


@pytest.mark.parametrize("mode", [ROUND_HALF_UP, ROUND_DOWN])
@pytest.mark.parametrize("h_places", [2, 10])
def test_whoever_keeps_two_places_and_carries_them_on_is_never_marked_wrong(mode, h_places):
    outcomes = []
    for exercise in questions():
        w = np.array(list(exercise.nodes.values()), dtype=float)
        for step in records(exercise):
            after = kept(moved(step, w, kept(step.influence, h_places, mode)), 2, mode)
            verdict = marked(exercise, step, w, after)
            outcomes.append(verdict.outcome)
            if verdict.outcome != "right":
                assert "to 3 decimal places" in verdict.message, (exercise.title, step.t)
                finer = kept(step.after, 3, mode)
                assert marked(exercise, step, w, finer, "{:.3f}").outcome == "right"
            w = after
    assert outcomes.count("right") > 0.9 * len(outcomes)


@pytest.mark.parametrize("carries", [False, True])
@pytest.mark.parametrize(
    "slip",
    [
        *("moved-away", "no-rate", "no-influence", "winners-difference"),
        *("components-unchanged", "h-from-weights"),
    ],
)
def test_no_slip_passes_and_none_is_taken_for_another(slip, carries):
    named = []
    for exercise in questions()[::2]:
        if slip == "h-from-weights" and exercise.kernel != "gaussian":
            continue
        w = np.array(list(exercise.nodes.values()), dtype=float)
        for step in records(exercise):
            right, wrong = (moved(step, w, step.influence, made) for made in ("", slip))
            if not np.allclose(right, wrong):
                verdict = marked(exercise, step, w, kept(wrong, 2))
                assert verdict.outcome != "right", (exercise.title, step.t)
                assert verdict.slip in (slip, ""), (exercise.title, step.t)
                named.append(verdict.slip)
            w = kept(right, 2) if carries else right
    assert named.count(slip) > len(named) / 2


def test_two_places_that_cannot_tell_lead_to_a_third_that_can():
    exercise = generate("hard", 45)
    step = Solution(exercise).step(3)
    wrong = moved(step, step.before, step.influence, "winners-difference")
    assert marked(exercise, step, step.before, kept(wrong, 2)).outcome != "right"
    assert marked(exercise, step, step.before, wrong, "{:.3f}").slip == "winners-difference"
    assert marked(exercise, step, step.before, step.after, "{:.3f}").outcome == "right"
