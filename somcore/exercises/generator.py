"""New questions with tidy numbers and clear winners. One seed always gives the same ones."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from somcore import checks
from somcore.checks import Refusal
from somcore.exercises.exercise import Exercise, plain
from somcore.exercises.solution import records
from somcore.helpers.draws import Draws

LEVELS = {
    "easy": "a chain of four nodes and one input",
    "medium": "a ring or grid of six nodes and two inputs",
    "hard": "three features, a Gaussian neighborhood and two epochs",
}
#: As many steps as anyone works by hand.
STEPS_BY_HAND = 12
_DRAWS = 300
# The runner-up is at least this share behind, so that rounding cannot change the winner.
_CLEAR_LEAD = 0.05


def generate(level: str, seed: int) -> Exercise:
    checks.one_of("level", level, LEVELS)
    random = Draws([checks.whole("The seed", seed), list(LEVELS).index(level)])

    def pick(*choices: Any) -> Any:
        return choices[random.integers(len(choices))]

    rules: dict[str, Any] = {"metric": "euclidean", "rate": 0.5}
    span: list[float]  # a vector that sets the length and the range of the numbers
    if level == "easy":
        names, span, inputs = "ABCD", [-5, 5], 1
        rules.update(shape=[4], neighborhood=pick({"bubble": 1}, {"table": [1, 0.5]}))
    elif level == "medium":
        names, span, inputs = "ABCDEF", [-5, 5], 2
        ring = [list(edge) for edge in pairwise(names + "A")]
        rules.update(pick({"edges": ring}, {"shape": [2, 3]}), neighborhood={"table": [1, 0.5]})
        rules.update(metric=pick("euclidean", "manhattan"), rate=pick(0.2, 0.4, 0.5))
    else:
        names, span, inputs = "ABCD", [0, 0.5, 1], 2
        rules.update(shape=pick([2, 2], [4]), neighborhood={"gaussian": 1}, epochs=2)
        rules.update(rate=pick(0.4, 0.6, 0.8), rate_factor=0.5)
    title = f"{level.capitalize()} question {seed}"
    pattern = Exercise(
        title=title, nodes=dict.fromkeys(names, span), inputs=[span] * inputs, **rules
    )
    return next(_renumbered(pattern, random))


def variants(exercise: Exercise, count: int, seed: int) -> list[Exercise]:
    """The exercise itself, then others with its lattice and rules but numbers of their own."""
    random = Draws(checks.whole("The seed", seed))
    others = checks.whole("The number of variants", count, 1) - 1
    return [exercise, *islice(_renumbered(exercise, random), others)]


def _renumbered(pattern: Exercise, random: Draws) -> Iterator[Exercise]:
    vectors = np.array([*pattern.nodes.values(), *pattern.inputs], dtype=float)
    count, values = len(pattern.nodes), _tidy_values(vectors, len(pattern.nodes))
    seen = {vectors.tobytes()}
    while True:
        for _ in range(_DRAWS):
            drawn = values[random.integers(len(values), vectors.shape)]
            first = drawn[: count + min(len(pattern.inputs), 2)]
            if drawn.tobytes() in seen or len(np.unique(first, axis=0)) < len(first):
                continue
            rows = [list(map(plain, row)) for row in drawn.tolist()]
            nodes = dict(zip(pattern.names, rows[:count], strict=True))
            exercise = replace(pattern, nodes=nodes, inputs=rows[count:])
            if _has_clear_winners(exercise):
                break
        else:
            raise Refusal("No more tidy numbers without a tie could be found for this question.")
        seen.add(drawn.tobytes())
        yield exercise


def _tidy_values(vectors: np.ndarray, nodes: int) -> np.ndarray:
    """Multiples of a power of ten over the range of `vectors`, enough to keep the nodes apart."""
    low, high = vectors.min(), vectors.max()
    places = -math.ceil(math.log10(max(high - low, abs(high) / 1e6, 0.02) / 20))
    first, last = math.floor(low * 10.0**places), math.ceil(high * 10.0**places)
    needed = max(10, math.ceil((nodes * (nodes + 10)) ** (1 / vectors.shape[1])))
    return np.round(np.arange(first, max(last, first + needed) + 1) / 10.0**places, places)


def _has_clear_winners(exercise: Exercise) -> bool:
    for step in islice(records(exercise), STEPS_BY_HAND):
        best = np.sort(step.distances)[:2]
        if len(best) == 2 and best[1] - best[0] <= _CLEAR_LEAD * np.abs(best).max():
            return False
    return True
