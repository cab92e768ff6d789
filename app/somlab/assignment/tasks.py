"""An assignment and its tasks, and what a student's number makes of each.

Marks are worked out from the student number again, so no later release may change how a key, a
seed or an edition is made.
"""

import json
import math
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import ClassVar
from urllib.parse import urlencode

from somcore.catalog import CATALOG
from somcore.checks import counted
from somcore.exercises import Exercise, variant
from somlab.assignment.maps import Goal, read_link
from somlab.bench.sharing.links import Link
from somlab.course import folder
from somlab.experiments.experiment import Experiment
from somlab.experiments.files import experiments
from somlab.worksheet.record import edition_of

_SEEDS = 1_000_000_000


def checksum(*parts: object) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def _seed(*parts: str) -> int:
    return int(checksum(*parts), 16) % _SEEDS


def _address(name: str) -> str:
    return urlencode({"page": "assignment", "assignment": name})


@dataclass(frozen=True, eq=False, kw_only=True)
class Task:
    """By itself, an open question."""

    kind: ClassVar[str] = "question"

    assignment: str  # its name
    position: int  # counted from 1
    #: Says what the task is about, so its numbers and answers stay when tasks are moved or added.
    key: str
    text: str = ""
    ask: str = ""
    points: float = 1
    written_points: float = 0  # for `ask`, where `points` are for what `somlab mark` can check

    @property
    def title(self) -> str:
        return "A question"

    @property
    def subject(self) -> str:
        """How its key begins, however it is changed. Nothing, if the key never changes."""
        return "question" if self.kind == Task.kind else ""

    @property
    def is_checked(self) -> bool:
        """Whether `somlab mark` gives its points. Otherwise the teacher does."""
        return False

    @property
    def edition(self) -> str:
        """A checksum of what has to be done, apart from the written answer."""
        return ""

    @property
    def has_own_numbers(self) -> bool:
        return self.kind != Task.kind

    @property
    def address(self) -> str:
        return f"{_address(self.assignment)}&task={self.position}"

    @property
    def all_points(self) -> float:
        return self.points + self.written_points

    def seed(self, number: str) -> int:
        return _seed(self.assignment, self.key, number)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExerciseTask(Task):
    kind = "exercise"

    source: Exercise | str  # or a level
    most_steps: int

    @property
    def title(self) -> str:
        if isinstance(self.source, str):
            return f"{self.source.capitalize()} question"
        return self.source.title or "An exercise"

    @property
    def is_checked(self) -> bool:
        return True

    @cached_property
    def edition(self) -> str:
        source = self.source if isinstance(self.source, str) else edition_of(self.source)
        return checksum(source, self.most_steps)

    def exercise(self, number: str) -> Exercise:
        """The original's note is about other numbers, so it gives way."""
        own = variant(self.source, self.seed(number))
        epochs = min(own.epochs, math.ceil(self.most_steps / own.steps_per_epoch))
        stops_midway = epochs * own.steps_per_epoch > self.most_steps
        note = f"Stop after {counted(self.most_steps, 'step')}." if stops_midway else ""
        return replace(own, epochs=epochs, note=note, title=self.title)

    def steps(self, exercise: Exercise) -> range:
        return range(1, min(exercise.steps, self.most_steps) + 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExperimentTask(Task):
    kind = "experiment"

    name: str

    @property
    def experiment(self) -> Experiment:
        return experiments()[self.name]

    @property
    def title(self) -> str:
        return self.experiment.title

    @property
    def is_checked(self) -> bool:
        """With a question, the points are for the explanation."""
        return not self.ask or bool(self.written_points)

    @property
    def edition(self) -> str:
        return self.experiment.edition

    @property
    def has_own_numbers(self) -> bool:
        """A sweep counts over the same seeds for everyone."""
        return not self.experiment.sweep

    def seed(self, number: str) -> int:
        return super().seed(number) if self.has_own_numbers else 0


@dataclass(frozen=True, eq=False, kw_only=True)
class MapTask(Task):
    kind = "map"

    link: dict[str, str]  # where the student starts, less the seed
    goal: Goal

    @property
    def title(self) -> str:
        example = CATALOG.get(self.link["net"])
        return f"A map: {example.title.removeprefix('Course: ')}" if example else "A map of colors"

    @property
    def subject(self) -> str:
        return f"map {self.link['net']}"

    @property
    def is_checked(self) -> bool:
        return bool(self.goal)

    @property
    def _what_is_trained(self) -> dict[str, str]:
        return {key: value for key, value in self.link.items() if key not in ("speed", "views")}

    @property
    def start_edition(self) -> str:
        return checksum(self._what_is_trained)

    @cached_property
    def edition(self) -> str:
        is_of_course = self.link["net"].startswith(folder.PREFIX)
        data = CATALOG[self.link["net"]].load(0).checksum if is_of_course else ""
        goal = {name: list(map(float, bounds)) for name, bounds in self.goal.items()}
        return checksum(self._what_is_trained, goal, data)

    def seed(self, number: str) -> int:
        """One for all maps of this data, so that it outlasts a change to any of those tasks."""
        return _seed(self.assignment, f"{self.subject} 1", number)

    def starting_keys(self, number: str) -> dict[str, str]:
        return self.link | {"seed": str(self.seed(number))}

    def start(self, number: str) -> Link:
        return read_link(self.starting_keys(number))


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    title: str
    text: str
    tasks: tuple[Task, ...]

    @property
    def address(self) -> str:
        return _address(self.name)

    @property
    def points(self) -> float:
        return sum(task.all_points for task in self.tasks)

    @cached_property
    def edition(self) -> str:
        """A checksum of all that a student reads."""
        tasks = [
            [it.key, it.edition, it.text.split(), it.ask.split(), it.points, it.written_points]
            for it in self.tasks
        ]
        return checksum(self.title, self.text.split(), tasks)
