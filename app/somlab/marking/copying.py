"""Finding out whose numbers an exercise's entries were worked from."""

from collections.abc import Iterable

import numpy as np

from somcore.checks import Floats
from somcore.exercises import Attempt, Exercise, Marks, Solution, mark
from somcore.exercises.answers import Answers, read
from somlab.assignment.tasks import ExerciseTask

_ROUNDING = 0.06
_CANDIDATES = 2
_FEWEST_ALIKE = 5  # numbers; in a large class, fewer agree by chance
_FITS = 0.6  # of the first step's credit, without follow-through
_BETTER_BY = 0.3


class Variants:
    """One task's question for each student number in the class."""

    def __init__(self, task: ExerciseTask, numbers: Iterable[str]) -> None:
        self._exercises = {number: task.exercise(number) for number in numbers}
        self._numbers = list(self._exercises)
        self._values = np.array([_true_values(it) for it in self._exercises.values()])

    def of(self, number: str) -> Exercise:
        return self._exercises[number]

    def fitting(self, number: str, cells: Answers) -> str:
        """Another student number that the first step fits clearly better than its own, or ""."""
        own = self.of(number)
        needed = max(_FITS, _right_share(mark(own, cells, 1)) + _BETTER_BY)
        if needed > 1:
            return ""
        # Marking is too slow to try every pair of students, so only the likest few are marked.
        hits = (np.abs(self._values - _typed_values(own, cells)) < _ROUNDING).sum(axis=1)
        for index in np.argsort(-hits, kind="stable")[:_CANDIDATES]:
            other, is_alike = self._numbers[index], hits[index] >= _FEWEST_ALIKE
            if is_alike and _right_share(mark(self.of(other), cells, 1)) >= needed:
                return other
        return ""


def _right_share(marks: Marks) -> float:
    return round(sum(item.share for item in marks.items if item.result == "right"), 9)


def _true_values(exercise: Exercise) -> Floats:
    """For each node in the first step, its distance and its new weights."""
    step = Solution(exercise).step(1)
    distances = np.full(len(step.after), np.nan) if exercise.takes_means else step.distances
    return np.column_stack([distances, step.after]).ravel()


def _typed_values(exercise: Exercise, cells: Answers) -> Floats:
    reading = read(exercise, Attempt.at(exercise, cells, 1))
    values = np.full((len(exercise.names), 1 + exercise.dimension), np.nan)
    for node, distance in reading.distances.items():
        values[node, 0] = distance
    for node, weights in reading.weights.items():
        values[node, 1:] = weights
    return values.ravel()
