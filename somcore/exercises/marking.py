"""Marks typed answers as an examiner does: a mistake costs once, and what follows from it counts.

An entry is *right* if rounding alone leads to it, and it *follows* if the student's own earlier
entries lead to it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from somcore.exercises.answers import Answers, Attempt, read
from somcore.exercises.epoch_marker import EpochMarker
from somcore.exercises.exercise import Exercise
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.exercises.items import Held, Item
from somcore.exercises.solution import Epoch, Record, records
from somcore.exercises.step_marker import StepMarker

#: How a step's credit is divided among its parts.
_WORTH = {"distances": 2, "winner": 1, "winners": 2, "weights": 2}


@dataclass(frozen=True)
class Marks:
    items: tuple[Item, ...]  # their shares add up to 1

    @property
    def credit(self) -> float:
        """From 0 to 1."""
        return round(sum(item.share for item in self.items if item.earns), 12)

    @property
    def slips(self) -> list[str]:
        """The keys of the slips that were named, each once."""
        return list(dict.fromkeys(item.slip for item in self.items if item.slip))


def mark(exercise: Exercise, answers: Answers, steps: int = STEPS_BY_HAND) -> Marks:
    """The marks for the first `steps` steps, or for all if there are fewer. Each counts alike."""
    asked = list(islice(records(exercise), steps))
    attempts = [Attempt.at(exercise, answers, step.t) for step in asked]
    return Marks(
        tuple(
            replace(item, share=item.share / len(asked))
            for items in marked_steps(exercise, asked, attempts)
            for item in items
        )
    )


def marked_steps(
    exercise: Exercise, steps: Iterable[Record], attempts: Iterable[Attempt]
) -> Iterator[list[Item]]:
    """The items of consecutive steps. Those of each step share a credit of 1."""
    held: dict[int, Held] = {}
    for step, attempt in zip(steps, attempts, strict=True):
        reading = read(exercise, attempt)
        if isinstance(step, Epoch):
            items, held = EpochMarker(exercise, step, reading, held).marked()
        else:
            items, held = StepMarker(exercise, step, reading, held).marked()
        counts = Counter(item.part for item in items if item.share)
        whole = sum(_WORTH[part] for part in counts)
        yield [
            replace(item, share=_WORTH[item.part] / whole / counts[item.part])
            if item.share
            else item
            for item in items
        ]
