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
_FEWEST_ALIKE = 4  # numbers; in a large class, fewer agree by chance
_FITS = 0.6  # of the first step's credit, without follow-through
_FITS_IF_SCANT = 0.9  # with so few numbers, or with k-means' winners, which agree easily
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
        to_beat = _right_share(mark(own, cells, 1)) + _BETTER_BY
        # Marking is too slow to try every pair of students, so only the likest few are marked.
        alike = (np.abs(self._values - _typed_values(own, cells)) < _ROUNDING).sum(axis=1)
        for index in np.argsort(-alike, kind="stable")[:_CANDIDATES]:
            other, is_scant = self._numbers[index], own.takes_means or alike[index] == _FEWEST_ALIKE
            if other == number or alike[index] < _FEWEST_ALIKE:
                continue
            needed = max(to_beat, _FITS_IF_SCANT if is_scant else _FITS)
            if _right_share(mark(self.of(other), cells, 1)) >= needed:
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
