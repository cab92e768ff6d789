"""Simulated students work generated questions, with their own arithmetic."""

import random
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import product

import numpy as np
import pytest

from somcore.exercises import (
    LEVELS,
    Attempt,
    Solution,
    check,
    generate,
    mark,
    preset,
    records,
    unreadable,
    variant,
)

SIX = preset("six-nodes")
WAYS = [*product((2, 3, 4, 5, 6), (ROUND_HALF_UP, ROUND_DOWN)), (12, ROUND_HALF_UP)]
SLIPS = [
    *("moved-away", "no-rate", "no-influence", "winners-difference"),
    *("components-unchanged", "h-from-weights", "rate-not-reduced"),
]


def kept(value, places=2, mode=ROUND_HALF_UP):
    return float(Decimal(f"{value:.12f}").quantize(Decimal(10) ** -places, mode))


def exact(value):
    return value


def worked(exercise, h=exact, share=exact, square=exact, carry=kept, write=kept, slip="", at=0):
    """A student's cells. Each function shortens one kind of number; `slip` is made in step `at`."""
    h, share, square, carry, write = map(np.vectorize, (h, share, square, carry, write))
    w, cells = np.array(list(exercise.nodes.values()), dtype=float), {}
    for t, x in enumerate(list(exercise.inputs) * exercise.epochs, 1):
        made = slip if t == at else ""
        gaps = x - w
        euclidean = exercise.metric == "euclidean"
        distances = write(square(gaps**2).sum(1) ** 0.5 if euclidean else abs(gaps).sum(1))
        winner = distances.argmax() if made == "farthest-wins" else distances.argmin()
        epoch = 0 if made == "rate-not-reduced" else (t - 1) // len(exercise.inputs)
        alpha = 1 if made == "no-rate" else exercise.rate * exercise.rate_factor**epoch
        apart = exercise.lattice.squared_distances(winner)
        if made == "h-from-weights":
            apart = ((w - w[winner]) ** 2).sum(1)
        if exercise.kernel == "gaussian":
            influence = np.exp(-apart / 2)
        else:
            hops = exercise.lattice.hops(winner)
            influence = (hops == 0) + (hops == 1) * (0.5 if exercise.kernel == "table" else 1.0)
        if made == "no-influence":
            influence = np.sign(influence)
        gaps = {
            "moved-away": -gaps,
            "winners-difference": gaps[winner],
            "components-unchanged": gaps * np.eye(len(x))[0],
        }.get(made, gaps)
        w = carry(w + share(alpha * h(influence))[:, None] * gaps)
        cells[f"{t} winner"] = exercise.names[winner]
        for node, weights in enumerate(write(w)):
            cells[f"{t} distances {node}"] = spelled(distances[node])
            cells[f"{t} weights {node}"] = "; ".join(map(spelled, weights))
    return cells


def spelled(value):
    text = f"{value:.12f}".rstrip("0")
    return text + "0" * (2 - len(text.partition(".")[2]))


def verdict_at(exercise, cells, t):
    *earlier, attempt = (Attempt.at(exercise, cells, step) for step in range(1, t + 1))
    return check(exercise, Solution(exercise).step(t), attempt, earlier)


@pytest.mark.parametrize("level", LEVELS)
def test_any_mix_of_rounding_and_cutting_earns_full_credit(level):
    for seed in range(30 if level == "hard" else 8):
        chance = random.Random(seed)

        def habit(ways, chance=chance):
            ways = chance.sample(ways, chance.choice([1, 1, len(ways)]))  # steady, or anyhow
            return lambda value: kept(value, *chance.choice(ways))

        exercise = generate(level, seed)
        cells = worked(exercise, *(habit(WAYS[:4] + WAYS[-3:]) for _ in range(4)), habit(WAYS[:4]))
        marks = mark(exercise, cells)
        assert (marks.credit, marks.slips) == (1, []), seed


def shortenings(values):
    return {kept(value, *way) for value in values for way in WAYS}


@pytest.mark.parametrize(("level", "seed"), [*product(LEVELS, (1, 2)), ("hard", 3), ("hard", 4)])
def test_a_value_passes_only_if_some_mix_gives_it(level, seed):
    """Every mix is tried by brute force, from the weights on show."""
    exercise, chance = generate(level, seed), random.Random(seed)
    for step in records(exercise):
        node, component = chance.randrange(4), chance.randrange(exercise.dimension)
        x, starts = step.input, [shortenings([w, kept(w, 4)]) for w in step.before[node]]
        shares = shortenings(step.alpha * h for h in shortenings([step.influence[node]]))
        weights = {w + share * (x[component] - w) for w in starts[component] for share in shares}
        parts = [{abs(x_i - w) for w in start} for x_i, start in zip(x, starts, strict=True)]
        if exercise.metric == "euclidean":
            parts = [shortenings(gap**2 for gap in gaps) for gaps in parts]
        sums = np.unique(sum(np.ix_(*map(list, parts))))
        if exercise.metric == "euclidean":
            scaled = [sums * 10**places + 1e-7 for places in (2, 3, 4)]
            short = [(it + up) // 1 / 10**n for n, it in enumerate(scaled, 2) for up in (0, 0.5)]
            sums = np.append(sums, short) ** 0.5
        for part, given, right in (
            ("distances", sums, step.distances[node]),
            ("weights", np.array(list(weights)), step.after[node, component]),
        ):
            hundredths = np.abs(given) * 100 + 1e-7
            possible = {
                *np.sign(given) * (hundredths // 1),
                *np.sign(given) * ((hundredths + 0.5) // 1),
            }
            for typed in range(round(right * 100) - 4, round(right * 100) + 5):
                numbers = [f"{value:.2f}" for value in step.after[node]]
                numbers[component] = f"{typed / 100:.2f}"
                text = numbers[component] if part == "distances" else "; ".join(numbers)
                items = mark(exercise, {f"{step.t} {part} {node}": text}, step.t).items
                (item,) = (it for it in items if it.cell == f"{step.t} {part} {node}")
                is_square = part == "distances" and abs(typed / 100 - right**2) < 0.05
                assert is_square or item.earns == (typed in possible), (step.t, part, typed)


def test_hard_question_1_with_a_rounded_h():
    exercise = generate("hard", 1)
    for cells in (
        worked(exercise, h=kept, share=kept),
        worked(exercise, h=kept, carry=lambda w: kept(w, 3), write=lambda w: kept(w, 3)),
    ):
        for t in range(1, 5):
            assert verdict_at(exercise, cells, t).message.startswith("All correct")


@pytest.mark.parametrize("has_earlier_steps", [False, True])
def test_rounding_does_not_explain_099_for_09521(has_earlier_steps):
    exercise = generate("hard", 5)
    node = abs(Solution(exercise).step(4).distances - 0.9521).argmin()
    cells = worked(exercise, carry=exact) | {f"4 distances {node}": "0.99"}
    if not has_earlier_steps:
        cells = {cell: text for cell, text in cells.items() if cell.startswith("4 ")}
    verdict = verdict_at(exercise, cells, 4)
    assert (verdict.outcome, verdict.part, verdict.node) == ("wrong", "distances", node)


def test_a_rate_that_was_not_halved_is_named():
    exercise = generate("hard", 10)
    verdict = verdict_at(exercise, worked(exercise, slip="rate-not-reduced", at=3), 3)
    assert verdict.slip == "rate-not-reduced"
    assert "α was not reduced" in verdict.message


@pytest.mark.parametrize("slip", [*SLIPS, "farthest-wins"])
def test_a_slip_costs_once_and_is_never_taken_for_another(slip):
    named = []
    for seed in range(40, 48):
        exercise, at = generate("hard", seed), 3 if slip == "rate-not-reduced" else 1 + seed % 3
        marks = mark(exercise, worked(exercise, h=kept, slip=slip, at=at))
        part = "winner" if slip == "farthest-wins" else "weights"
        assert {(item.t, item.part) for item in marks.items if not item.earns} == {(at, part)}
        assert "follows" in {item.result for item in marks.items if item.t > at}
        assert marks.slips in ([slip], []), seed
        named += marks.slips
    assert len(named) >= 6


def test_an_error_of_arithmetic_names_no_slip():
    for seed in range(25):
        exercise, chance = generate("hard", seed), random.Random(seed)
        cells, cell = worked(exercise), f"4 weights {chance.randrange(4)}"
        first, others = cells[cell].split(";", 1)
        cells[cell] = f"{float(first) + chance.choice([-0.04, 0.03, 0.04]):.2f};{others}"
        marks = mark(exercise, cells)
        assert (marks.credit, marks.slips) == (0.975, []), seed


def test_a_misread_rate_is_taken_for_no_slip():
    for seed in range(100, 120):
        exercise = generate("hard", seed)
        assert mark(exercise, worked(replace(exercise, rate=0.5))).slips == [], seed


def test_practice_says_that_a_step_only_follows():
    exercise = generate("medium", 1)
    verdict = verdict_at(exercise, worked(exercise, slip="no-rate", at=1), 2)
    assert (verdict.outcome, verdict.follows) == ("right", True)


def test_the_credit_of_the_exam_question():
    right = worked(SIX)
    assert mark(SIX, {}).credit == 0
    assert mark(SIX, {"1 winner": "C", "9 junk": "x"}).credit == 0.2
    assert mark(SIX, right | {"1 weights 0": "", "1 weights 4": ""}).credit == 1
    assert mark(SIX, right | {"1 weights 1": ""}).credit == pytest.approx(1 - 0.4 / 3)
    assert mark(SIX, right | {"1 weights 0": "9, 9"}).credit == 0.9
    # D is given a distance of 1, so it wins, and C and E move with it.
    moved = {"1 weights 1": "", "1 weights 2": "2.75, -2.5", "1 weights 3": "0, -3.5"}
    own = right | moved | {"1 distances 3": "1", "1 winner": "D", "1 weights 4": "2.75, 0.5"}
    marks = mark(SIX, own)
    assert [item.cell for item in marks.items if not item.earns] == ["1 distances 3"]
    assert marks.credit == pytest.approx(1 - 0.4 / 6)
    assert mark(SIX, worked(variant(SIX, 1))).credit < 0.3


@pytest.mark.parametrize(
    "text", ["x", "1e999", "1/0", "1e119; 1e119", "1e-999; 0e999", "9" * 99_999]
)
def test_any_text_is_marked(text):
    exercise = replace(SIX, epochs=2)
    cells = worked(exercise) | dict.fromkeys(["1 winner", "1 distances 0", "1 weights 2"], text)
    assert 0 < mark(exercise, cells).credit < 1
    assert {"1 winner", "1 distances 0"} <= set(unreadable(exercise, cells, 1))
    assert unreadable(exercise, cells, 2) == {}


@pytest.mark.parametrize(("again", "credit"), [("", 0.875), ("3", 0.875), ("2", 0.75)])
def test_a_wrong_mean_costs_once_while_its_node_keeps_the_same_inputs(again, credit):
    exercise = replace(
        preset("k-means"), nodes={"A": [0], "B": [20]}, inputs=[[1], [2], [4], [30]], epochs=2
    )
    answers = {f"{t} winners {index}": name for t in "12" for index, name in enumerate("AAAB")}
    answers |= {"1 weights 0": "3", "1 weights 1": "30", "2 weights 0": again}  # for 7/3
    marks = mark(exercise, answers)
    assert marks.credit == credit
    assert ("keep two decimal places" in marks.items[-2].remark) == (again == "2")
