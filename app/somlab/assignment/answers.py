"""A student's answers as plain values, alike in their browser and in the file that they hand in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from somlab.assignment.maps import Measured
from somlab.assignment.tasks import Assignment, Task
from somlab.experiments.outcome import Outcome

_COMPARED_CHARACTERS = 300
_REWORDED = 0.6  # a question that is less like an earlier one is another question


@dataclass(frozen=True)
class Trial:
    """What a student did in an experiment."""

    prediction: str
    is_late: bool
    outcome: Outcome | None


@dataclass(frozen=True)
class ChosenMap:
    link: dict[str, str]  # all that `somlab mark` goes by
    about: str
    measures: list[Measured]  # as the page found them
    picture: str  # the id of its PNG file

    @property
    def is_met(self) -> bool:
        return all(it.is_met for it in self.measures)


@dataclass(frozen=True)
class Answer:
    words: str = ""
    ask: str = ""  # as it read when the words were written
    cells: dict[str, str] = field(default_factory=dict)
    trial: Trial | None = None
    map: ChosenMap | None = None
    #: The student number and the task's edition that the cells or the map were made for.
    number: str = ""
    edition: str = ""
    changed: float = 0  # when they last were, in seconds since 1970

    def is_for(self, task: Task, number: str) -> bool:
        return (self.number, self.edition) == (number, task.edition)

    def answers_another_ask(self, task: Task) -> bool:
        return bool(self.words.strip()) and self.ask.split() != task.ask.split()


def matched(assignment: Assignment, asks: Mapping[str, str]) -> dict[Task, str]:
    """For each task, the key of its answer among `asks`, which has what each answer was asked.

    An open question's key follows its words, and a map's its start and goal. After a change, such a
    task keeps the likest of the answers that have no task any more.
    """
    keys = {task: task.key for task in assignment.tasks}
    spare = [key for key in asks if key not in keys.values()]
    changed = [task for task in assignment.tasks if task.subject and task.key not in asks]
    likeness = {
        (task, key): _likeness(task.ask, asks[key])
        for task in changed
        for key in spare
        if key.startswith(f"{task.subject} ")
    }

    def rank(pair: tuple[Task, str]) -> tuple[bool, float]:
        """Without its edition and count, a map's key says where it starts."""
        task, key = pair
        return key.split()[:-2] == task.key.split()[:-2], likeness[pair]

    for task, key in sorted(likeness, key=rank, reverse=True):
        is_alike = task.kind != Task.kind or likeness[task, key] >= _REWORDED
        if is_alike and task in changed and key in spare:
            keys[task] = key
            changed.remove(task)
            spare.remove(key)
    return keys


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:_COMPARED_CHARACTERS], other[:_COMPARED_CHARACTERS]).ratio()
