"""Checks an update function that a student wrote, on small cases that can be worked by hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from somcore import neighborhoods, rule
from somcore.checks import Floats
from somcore.exercises import Exercise, Solution
from somcore.exercises.slips import SLIPS, slipped
from somcore.exercises.solution import tied
from somcore.notation.writing import written, written_vector
from somcore.rule import Step

#: Takes the weights, shaped (rows, columns, features), the input x, α and σ. Gives new weights.
Update = Callable[[Floats, Floats, float, float], ArrayLike]

_TOLERANCE = 1e-6  # wide enough for float32


@dataclass(frozen=True)
class Report:
    """True where all was right. In a notebook it prints as its message."""

    message: str
    right: bool = False
    slip: str = ""  # a key of the Worksheet's SLIPS

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.message


def _case(title: str, weights: list[Any], x: list[float], alpha: float, sigma: float) -> Exercise:
    sheet = np.array(weights, float)
    return Exercise(
        title=title,
        nodes={str(place): sheet[place].tolist() for place in np.ndindex(sheet.shape[:2])},
        shape=sheet.shape[:2],
        inputs=[x],
        metric="euclidean",
        rate=alpha,
        neighborhood={"gaussian": sigma},
    )


_CASES = (
    _case("a row of three", [[(1, 2), (4, 0), (3, 5)]], [0, 1], 0.5, 1),
    _case("a square", [[(1, 2), (3, 7)], [(9, 6), (4, 3)]], [8, 4], 0.4, 2),
    # (1, 2) wins. By the Manhattan distance (0, 1) would, by two features alone (0, 2), and by
    # the largest difference (1, 1), which also overtakes the winner once it has moved.
    _case(
        "two rows of three",
        [[(-4, 0, 1), (4, 1, 0), (1, 2, 5)], [(6, 6, -1), (2.5, 2.5, 1.5), (3, 2, 1)]],
        [1, 1, 0],
        0.3,
        0.8,
    ),
    _case("a tie", [[(9,), (1,)], [(3,), (7,)], [(-4,), (6,)]], [2], 0.5, 1.5),
)


def check_update(update: Update) -> Report:
    """Compare `update(weights, x, alpha, sigma)` with the rule, and say where it first differs.

    The metric is Euclidean, h = exp(−d² / 2σ²), and the first unit in row order wins a tie.
    """
    for number, case in enumerate(_CASES, 1):
        step = Solution(case).step(1)
        assert isinstance(step, Step)
        weights = step.before.reshape(*case.lattice.shape, -1)
        result = update(weights.copy(), step.input.copy(), step.alpha, step.sigma)
        problem, slip = _problem(case, step, result, weights.shape)
        if problem:
            return Report(
                f"Case {number} of {len(_CASES)}, {case.title}: "
                f"x = {written_vector(step.input)}, α = {written(step.alpha)}, "
                f"σ = {written(step.sigma)}, weights = {weights.tolist()}.\n{problem}",
                slip=slip,
            )
    return Report(f"All correct: the new weights in each of {len(_CASES)} cases.", right=True)


def _problem(case: Exercise, step: Step, result: Any, shape: tuple[int, ...]) -> tuple[str, str]:
    """What is wrong with a result, if anything, and the slip if that names one."""
    if result is None:
        return "The function returned nothing. Return the new weights.", ""
    try:
        theirs = np.asarray(result, float)
    except (TypeError, ValueError):
        return "Return the new weights alone, as one array of numbers.", ""
    if theirs.shape != shape:
        return f"The new weights must have the shape of the old ones, {shape}.", ""
    theirs = theirs.reshape(step.after.shape)
    right = _same(theirs, step.after).all(axis=1)
    if right.all():
        return "", ""
    unit = int(right.argmin())
    found, expected = theirs[unit].round(6).tolist(), step.after[unit].round(6).tolist()
    difference = (
        f"The new weights of unit {case.names[unit]} are not right: {found}. "
        f"With h = {step.influence[unit]:.6g} they are {expected}."
    )
    for why, slip, weights in _mistakes(case, step, theirs):
        if _same(theirs, weights).all():
            return f"{difference}\n{why}", slip
    return f"{difference}\nThe winner is {case.names[step.winner]}. Work this unit out by hand.", ""


def _same(first: Floats, second: Floats) -> np.ndarray:
    return np.isclose(first, second, rtol=_TOLERANCE, atol=_TOLERANCE)


def _mistakes(case: Exercise, step: Step, theirs: Floats) -> Iterator[tuple[str, str, Floats]]:
    """What to say about each mistake, its slip if it is one, and the weights that it leads to."""

    def with_influence(h: Floats) -> Floats:
        return rule.update(step.before.T, step.input, step.alpha, h).T

    yield "Nothing has moved yet.", "", step.before
    yield "These are the moves alone. Add them to the old weights.", "", step.after - step.before
    for slip, weights in slipped(case, step):
        yield SLIPS[slip], slip, weights
    alone = np.eye(len(theirs))[step.winner]
    yield "Only the winner moved. Every unit moves, by its own h.", "", with_influence(alone)
    for unit, name in enumerate(case.names):
        why, slip = "Compare the Euclidean distances again.", ""
        if unit in tied(step):
            why = "There is a tie, and the unit that comes first in row order wins it."
        elif unit == step.distances.argmax():
            why, slip = SLIPS["farthest-wins"], "farthest-wins"
        h = neighborhoods.influence("gaussian", case.lattice, unit, step.sigma)
        yield f"{name} is not the winner. {why}", slip, with_influence(h)
    # Whatever their formula for h is, it shows in how far each unit went toward the input.
    pulls = step.alpha * (step.input - step.before)
    h = ((theirs - step.before) * pulls).sum(axis=1) / (pulls**2).sum(axis=1)
    h[step.winner] = 1
    formula = "h = exp(−d² / 2σ²), with d measured in a straight line on the lattice."
    yield f"Look again at {formula}", "", with_influence(h)
