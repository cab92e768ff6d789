"""Checks a student's attempt at one step, and says where it first goes wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from somcore.exercises.answers import Attempt
from somcore.exercises.exercise import Exercise
from somcore.exercises.items import Item
from somcore.exercises.marking import marked_steps
from somcore.exercises.solution import Record, records
from somcore.exercises.working import measure_name


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["right", "wrong", "unreadable", "unfinished"]
    message: str
    part: str = ""  # the field of the attempt to look at next
    node: int | None = None
    slip: str = ""  # a key of SLIPS
    follows: bool = False  # right only if the student's own earlier entries are taken as given


def check(
    exercise: Exercise, step: Record, attempt: Attempt, earlier: Sequence[Attempt] = ()
) -> Verdict:
    """The first mistake, or else the first gap. `earlier` are the steps just before, in order."""
    before = islice(records(exercise), step.t - 1 - len(earlier), step.t - 1) if earlier else ()
    *_, items = marked_steps(exercise, [*before, step], [*earlier, attempt])
    if faults := [item for item in items if item.result in ("wrong", "unreadable")]:
        fault = _most_telling([item for item in faults if item.part == faults[0].part], attempt)
        outcome: Literal["wrong", "unreadable"]
        outcome = "wrong" if fault.result == "wrong" else "unreadable"
        return Verdict(outcome, fault.remark, fault.part, fault.node, fault.slip)
    if gap := next((item for item in items if item.result == "blank"), None):
        message = gap.remark if attempt.is_blank else f"Right so far. {gap.remark}"
        return Verdict("unfinished", message, gap.part, gap.node)
    if any(item.result == "follows" for item in items):
        message = "This follows from your own earlier values, though they differ from the key's."
        return Verdict("right", message, follows=True)
    parts = f"every {measure_name(exercise)}, the winner and the new weights"
    if exercise.takes_means:
        parts = "every winner and the new weights"
    return Verdict("right", f"All correct: {parts}.")


def _most_telling(faults: list[Item], attempt: Attempt) -> Item:
    """What cannot be read comes first, then a named slip, then a node that was not left blank."""

    def rank(item: Item) -> tuple[bool, bool, bool]:
        is_blank = item.part == "weights" and not attempt.weights[item.node or 0].strip()
        return item.result == "wrong", not item.slip, is_blank

    return min(faults, key=rank)
