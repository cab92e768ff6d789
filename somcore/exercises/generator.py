"""New questions with tidy numbers and clear winners. One seed always gives the same ones."""

import math
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import islice, pairwise
from typing import Any

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal
from somcore.exercises.exercise import Exercise, FieldError, plain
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
_RIGHT_TRIANGLES = [(0, 1), (0.6, 0.8), (0.28, 0.96)]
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


def variant(source: Exercise | str, seed: int | str) -> Exercise:
    """One student's own question: an exercise or a level, with the numbers that the seed gives.

    Marks are worked out from the seed again, so no later release may change what it gives.
    """
    number = int.from_bytes(sha256(str(seed).encode()).digest()[:8], "big")
    if isinstance(source, str):
        return replace(generate(source, number), title=f"{source.capitalize()} question")
    for exercise in _drawn(source, Draws(number), seen=set()):
        if _has_clear_winners(exercise):
            break
    return exercise  # if every draw had a close call, the last is still a fair question


def _renumbered(pattern: Exercise, random: Draws) -> Iterator[Exercise]:
    seen = {_vectors(pattern).tobytes()}
    while exercise := next(filter(_has_clear_winners, _drawn(pattern, random, seen)), None):
        seen.add(_vectors(exercise).tobytes())
        yield exercise
    raise Refusal("No more tidy numbers without a tie could be found for this question.")


def _drawn(pattern: Exercise, random: Draws, seen: set[bytes]) -> Iterator[Exercise]:
    """A limited number of tries at new numbers, in which no two nodes start alike."""
    vectors, count = _vectors(pattern), len(pattern.nodes)
    values = _tidy_values(vectors, count)
    is_on_sphere = np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)
    keeps_length = pattern.normalize and is_on_sphere and pattern.dimension > 1 and count <= 10
    for _ in range(_DRAWS):
        if keeps_length:
            drawn = _at_length_one(vectors.shape, random)
        else:
            drawn = values[random.integers(len(values), vectors.shape)]
        first = drawn[: count + min(len(pattern.inputs), 2)]
        if drawn.tobytes() not in seen and len(np.unique(first, axis=0)) == len(first):
            rows = [list(map(plain, row)) for row in drawn.tolist()]
            nodes = dict(zip(pattern.names, rows[:count], strict=True))
            yield replace(pattern, nodes=nodes, inputs=rows[count:])


def _at_length_one(shape: tuple[int, ...], random: Draws) -> Floats:
    """Each vector has the sides of a right triangle in two of its components."""
    drawn = np.zeros(shape)
    for vector in drawn:
        sides = np.array(_RIGHT_TRIANGLES[random.integers(len(_RIGHT_TRIANGLES))])
        vector[random.permutation(len(vector))[:2]] = sides * (1 - 2 * random.integers(2, 2))
    return drawn + 0.0  # −0 becomes 0


def _vectors(exercise: Exercise) -> Floats:
    return np.array([*exercise.nodes.values(), *exercise.inputs], dtype=float)


def _tidy_values(vectors: Floats, nodes: int) -> Floats:
    """Multiples of a power of ten over the range of `vectors`, enough to keep the nodes apart."""
    low, high = vectors.min(), vectors.max()
    places = -math.ceil(math.log10(max(high - low, abs(high) / 1e6, 0.02) / 20))
    first, last = math.floor(low * 10.0**places), math.ceil(high * 10.0**places)
    needed = max(10, math.ceil((nodes * (nodes + 10)) ** (1 / vectors.shape[1])))
    return np.round(np.arange(first, max(last, first + needed) + 1) / 10.0**places, places)


def _has_clear_winners(exercise: Exercise) -> bool:
    try:
        for step in islice(records(exercise), STEPS_BY_HAND):
            for best in np.sort(np.atleast_2d(step.distances))[:, :2]:
                if len(best) == 2 and best[1] - best[0] <= _CLEAR_LEAD * np.abs(best).max():
                    return False
    except FieldError:  # these numbers have no solution
        return False
    return True
