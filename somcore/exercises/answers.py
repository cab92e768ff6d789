"""What a student has typed for an exercise.

A form keeps it as text by cell: "1 distances 0" and "1 weights 0" are step 1's entries for the
first node, and "1 winner" is a node's name. In k-means, "1 winners 0" names the winner of the first
input.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from somcore import checks
from somcore.checks import Refusal, counted
from somcore.exercises.exercise import Exercise
from somcore.exercises.working import measure_name
from somcore.notation.reading import read_list, read_number

Answers = Mapping[str, str]
#: The part of a step, and the node if the part has an entry for each.
Place = tuple[str, int | None]


@dataclass(frozen=True)
class Attempt:
    """One step's texts, in the order of the nodes. Blank weights say that a node stays put."""

    distances: Sequence[str]
    winner: str
    weights: Sequence[str]
    winners: Sequence[str] = ()  # in k-means, one for each input

    @classmethod
    def at(cls, exercise: Exercise, answers: Answers, t: int) -> "Attempt":
        def listed(part: str, count: int) -> list[str]:
            return [answers.get(cell(t, part, index), "") for index in range(count)]

        nodes = len(exercise.names)
        if exercise.takes_means:
            return cls([], "", listed("weights", nodes), listed("winners", len(exercise.inputs)))
        winner = answers.get(cell(t, "winner"), "")
        return cls(listed("distances", nodes), winner, listed("weights", nodes))

    @property
    def is_blank(self) -> bool:
        return not "".join([*self.distances, self.winner, *self.weights, *self.winners]).strip()


@dataclass(frozen=True)
class Reading:
    """An attempt as numbers. An entry that is blank or cannot be read is left out."""

    distances: dict[int, Decimal]
    winner: int | None
    weights: dict[int, list[Decimal]]
    winners: dict[int, int]
    problems: dict[Place, str]  # why an entry cannot be read


def cell(t: int, part: str, index: int | None = None) -> str:
    return f"{t} {part}" if index is None else f"{t} {part} {index}"


def read(exercise: Exercise, attempt: Attempt) -> Reading:
    names, problems = exercise.names, dict[Place, str]()
    distances, weights = {}, {}
    for node, text in _filled(attempt.distances):
        try:
            distances[node] = _within_reason(read_number(text))
        except Refusal as error:
            problems["distances", node] = f"The {measure_name(exercise)} of {names[node]}: {error}"
    chosen: dict[Place, str] = {("winner", None): attempt.winner}
    chosen |= {("winners", index): name for index, name in enumerate(attempt.winners)}
    for place, name in chosen.items():
        if name and name not in names:
            problems[place] = f"No node is named {checks.shown(name)}."
    winner = names.index(attempt.winner) if attempt.winner in names else None
    winners = {index: names.index(it) for index, it in enumerate(attempt.winners) if it in names}
    for node, text in _filled(attempt.weights):
        try:
            weights[node] = _read_weights(text, exercise.dimension)
        except Refusal as error:
            problems["weights", node] = f"The new weights of {names[node]}: {error}"
    return Reading(distances, winner, weights, winners, problems)


def unreadable(exercise: Exercise, answers: Answers, t: int) -> dict[str, str]:
    """Why each of a step's cells cannot be read. It gives nothing of the solution away."""
    problems = read(exercise, Attempt.at(exercise, answers, t)).problems
    return {cell(t, *place): problem for place, problem in problems.items()}


def _filled(texts: Sequence[str]) -> list[tuple[int, str]]:
    return [(index, text) for index, text in enumerate(texts) if text.strip()]


def _read_weights(text: str, length: int) -> list[Decimal]:
    weights = read_list(text, length)
    if len(weights) != length:
        raise Refusal(f"Enter {counted(length, 'number')}, not {len(weights)}.")
    return list(map(_within_reason, weights))


def _within_reason(number: Decimal) -> Decimal:
    """Later steps square what was typed, which must not overflow."""
    if abs(number) > Decimal("1e120"):
        raise Refusal("That number is too large.")
    return number
