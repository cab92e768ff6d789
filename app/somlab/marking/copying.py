"""Finding out whose numbers an exercise's entries were worked from."""

from collections.abc import Iterable

import numpy as np

from somcore.checks import Floats
from somcore.exercises import Attempt, Exercise, Marks, Solution, mark
from somcore.exercises.answers import Answers, read
from somcore.exercises.solution import Epoch
from somcore.exercises.working import scores
from somlab.assignment.tasks import ExerciseTask

_ROUNDING = 0.06
_CANDIDATES = 2
_FEWEST_ALIKE = 5  # numbers; in a large class, fewer agree by chance
_FITS = 0.6  # of the first step's credit, without follow-through
_MEANS_FIT = 0.9  # k-means has few numbers, and winners agree more easily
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
        fits = _MEANS_FIT if own.takes_means else _FITS
        needed = max(fits, _right_share(mark(own, cells, 1)) + _BETTER_BY)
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
    """The first step's distances, or for k-means its winners, and then its new weights."""
    step = Solution(exercise).step(1)
    first = step.winners if isinstance(step, Epoch) else scores(exercise, step)
    return np.concatenate([first, step.after.ravel()])


def _typed_values(exercise: Exercise, cells: Answers) -> Floats:
    """In the same order, with NaN where nothing can be read."""
    reading, nodes = read(exercise, Attempt.at(exercise, cells, 1)), range(len(exercise.names))
    if exercise.takes_means:
        first = [float(reading.winners.get(at, np.nan)) for at in range(len(exercise.inputs))]
    else:
        first = [float(reading.distances.get(node, np.nan)) for node in nodes]
    weights = [reading.weights.get(node, [np.nan] * exercise.dimension) for node in nodes]
    return np.concatenate([first, np.array(weights, float).ravel()])
