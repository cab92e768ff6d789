"""Checks a student's attempt at one step, and says where it first goes wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from somcore import checks, metrics, neighborhoods
from somcore.checks import Floats, Refusal, counted
from somcore.exercises.exercise import Exercise
from somcore.exercises.numerals import read_list, read_number, written
from somcore.exercises.question import GAUSSIANS
from somcore.exercises.solution import tied
from somcore.exercises.working import measure_name, scores
from somcore.rule import Step

SLIPS = {
    "farthest-wins": "You chose the node that matches the input worst. The best match wins.",
    "h-from-weights": (
        "Did you take h from the distance between weights? It depends on the distance from the "
        "winner on the lattice."
    ),
    "moved-away": "It moved away from the input. Add α · h · (x − w), in that order: x minus w.",
    "components-unchanged": "Some of its components were left unchanged. Update every one.",
    "winners-difference": "You applied the winner's (x − w) to it. Each node uses its own w.",
}


@dataclass(frozen=True)
class Attempt:
    """What was typed, in the order of the nodes. Blank weights say that a node stays put."""

    distances: Sequence[str]
    winner: str
    weights: Sequence[str]


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["right", "wrong", "unreadable", "unfinished"]
    message: str
    part: str = ""  # the field of the attempt to look at next
    node: int | None = None
    slip: str = ""  # a key of SLIPS


def check(exercise: Exercise, step: Step, attempt: Attempt) -> Verdict:
    """The first mistake, or else the first gap."""
    faults = [
        fault
        for judge in (_judge_distances, _judge_winner, _judge_weights)
        if (fault := judge(exercise, step, attempt))
    ]
    right = Verdict(
        "right", f"All correct: every {measure_name(exercise)}, the winner and the new weights."
    )
    return min(faults, key=lambda fault: fault.outcome == "unfinished", default=right)


def _agrees(typed: Decimal, right: float, carried: float) -> bool:
    """Whether `typed` is `right`, rounded sensibly, give or take rounding that was carried in."""
    _, digits, exponent = typed.as_tuple()
    places, rounding = -int(exponent), 0.0
    if places >= 2:
        rounding = 0.999 * 10.0**-places  # cutting off is as good as rounding here
    elif places >= 0 and len(digits) + places >= 3:  # 6.7 and 671, but neither 0.7 nor 67
        rounding = 0.5 * 10.0**-places
    return abs(float(typed) - right) <= rounding + carried + 1e-12 * (1 + abs(right))


def _lost(values: Floats) -> Floats:
    """What rounding to two places loses."""
    return np.abs(values - np.round(values, 2))


def _carried(step: Step) -> Floats:
    """How far each weight may be off for a student who rounded the results of earlier steps."""
    lost = _lost(step.before) * (step.t > 1)
    # From the third step on, what was rounded had itself been found from rounded weights.
    return lost + (step.t > 2) * (lost > 1e-9) * 0.005


def _judge_distances(exercise: Exercise, step: Step, attempt: Attempt) -> Verdict | None:
    measure, typed = measure_name(exercise), {}
    for node, text in enumerate(attempt.distances):
        if text.strip():
            try:
                typed[node] = read_number(text)
            except Refusal as error:
                message = f"The {measure} of {exercise.names[node]}: {error}"
                return Verdict("unreadable", message, "distances", node)
    right = scores(exercise, step)
    carried = (_carried(step) * (abs(step.input) if exercise.metric == "dot" else 1)).sum(axis=1)
    ways = [(right, carried)]
    if exercise.metric == "euclidean":  # many courses compare the squares and skip the root
        ways.append((right**2, carried * (2 * right + carried)))
    misses = [
        [node for node, value in typed.items() if not _agrees(value, values[node], slack[node])]
        for values, slack in ways
    ]
    if wrong := min(misses, key=len):
        message = f"The {measure} of {exercise.names[wrong[0]]} is not right."
        if not all(wrong[0] in missed for missed in misses):
            message += " Give every distance with its root taken, or every one squared."
        return Verdict(
            "wrong",
            message + _digits_hint([typed[wrong[0]]], right[wrong[:1]]),
            "distances",
            wrong[0],
        )
    for node, name in enumerate(exercise.names):
        if node not in typed:
            return _unfinished(attempt, f"Enter the {measure} of {name}.", "distances", node)
    return None


def _judge_winner(exercise: Exercise, step: Step, attempt: Attempt) -> Verdict | None:
    if not attempt.winner:
        return _unfinished(attempt, "Choose the winner.", "winner")
    node = exercise.names.index(checks.one_of("winner", attempt.winner, exercise.names))
    if node == step.winner:
        return None
    wrong, slip = f"{attempt.winner} is not the winner.", ""
    if node in tied(step):
        why = "There is a tie, and the node that is listed first wins it."
    elif np.isclose(step.distances[node], step.distances.max(), rtol=1e-12, atol=0):
        why = SLIPS[slip := "farthest-wins"]
    else:
        why = f"Compare the {measure_name(exercise)}s again."
    return Verdict("wrong", f"{wrong} {why}", "winner", slip=slip)


def _judge_weights(exercise: Exercise, step: Step, attempt: Attempt) -> Verdict | None:
    typed = {}
    for node, text in enumerate(attempt.weights):
        try:
            if text.strip():
                typed[node] = _read_weights(text, exercise.dimension)
        except Refusal as error:
            message = f"The new weights of {exercise.names[node]}: {error}"
            return Verdict("unreadable", message, "weights", node)
    shares = step.alpha * step.influence
    # A Gaussian h, or α · h with it, may have been rounded too.
    rounded = np.maximum(step.alpha * _lost(step.influence), _lost(shares))
    gaussian = exercise.kernel in GAUSSIANS
    rounded *= gaussian
    from_h = rounded[:, None] * np.abs(step.input - step.before)
    carried = _carried(step) + from_h
    # A Gaussian moves every node, but a far one by less than two places show. It may be blank.
    unseen = (from_h + 0.005) * (gaussian & (step.influence < 0.05))[:, None]

    def matches(weights: Floats) -> np.ndarray:
        found = np.isclose(weights, step.before, rtol=1e-12, atol=1e-12 + unseen)
        for node, vector in typed.items():
            found[node] = list(map(_agrees, vector, weights[node], carried[node]))
        return found

    right, unchanged = matches(step.after), matches(step.before)
    wrong = np.flatnonzero(~right.all(axis=1)).tolist()
    if not wrong:
        return None
    if not typed:
        return _unfinished(attempt, "Enter the new weights.", "weights", wrong[0])
    # A node that was moved wrongly says more about the slip than one that was left alone.
    node = min(wrong, key=lambda node: unchanged[node].all())
    fits = [(slip, matches(weights)) for slip, weights in _slipped(exercise, step)]
    # A slip that explains every node is surer than one that explains only this one.
    slips = [slip for slip, fit in fits if fit.all()]
    if not unchanged[node].all():
        if (right[node] | unchanged[node]).all():
            slips.append("components-unchanged")
        slips += [slip for slip, fit in fits if fit[node].all()]
    slip, name = slips[0] if slips else "", exercise.names[node]
    if unchanged[node].all():
        why = f"It has h = {written(step.influence[node])}, so it moves."
        why += f" {SLIPS[slip]}" if slip else ""
    elif slip:
        why = SLIPS[slip]
    elif not step.influence[node]:
        why = "It has h = 0, so it stays where it is."
    else:
        why = f"Look again at component {right[node].argmin() + 1}."
        why += _digits_hint(typed[node], step.after[node])
    return Verdict(
        "wrong", f"The new weights of {name} are not right. {why}", "weights", node, slip
    )


def _read_weights(text: str, length: int) -> list[Decimal]:
    weights = read_list(text, length)
    if len(weights) != length:
        raise Refusal(f"Enter {counted(length, 'number')}, not {len(weights)}.")
    return weights


def _slipped(exercise: Exercise, step: Step) -> Iterator[tuple[str, Floats]]:
    """The new weights that a student with each slip would find."""
    w, h = step.before, step.influence[:, None]
    pulls = step.alpha * (step.input - w)
    yield "moved-away", w - h * pulls
    for share in (h, h != 0, 1):
        yield "winners-difference", w + share * pulls[step.winner]
    measure = metrics.for_reports(exercise.metric)
    apart = measure(w[step.winner][:, None], w.T)
    if exercise.kernel == "table":
        table = np.array([*exercise.reach, 0])
        mistaken = table[np.minimum(np.ceil(apart), len(table) - 1).astype(int)]
    else:
        mistaken = neighborhoods.KERNELS[exercise.kernel](apart**2, step.sigma)
    # Or the right values of h went to the nodes whose weights are nearest to the winner's.
    by_rank = np.sort(step.influence)[::-1][apart.argsort(kind="stable").argsort()]
    for influence in (mistaken, by_rank):
        yield "h-from-weights", w + influence[:, None] * pulls


def _digits_hint(typed: list[Decimal], right: Floats) -> str:
    too_coarse = all(
        abs(float(value) - exact) <= 0.5 * 10.0 ** min(int(value.as_tuple().exponent), 0)
        for value, exact in zip(typed, right, strict=True)
    )
    return " If you rounded, keep two decimal places." * bool(too_coarse)


def _unfinished(attempt: Attempt, todo: str, part: str, node: int | None = None) -> Verdict:
    begun = "".join([*attempt.distances, attempt.winner, *attempt.weights]).strip()
    return Verdict("unfinished", f"Right so far. {todo}" if begun else todo, part, node)
