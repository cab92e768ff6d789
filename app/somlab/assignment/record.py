"""What one student has done on one assignment, in their browser's work."""

import time
from dataclasses import asdict, replace
from functools import partial
from typing import Any, cast

from somcore.exercises.answers import cell
from somlab.assignment.answers import Answer, ChosenMap, Trial, matched
from somlab.assignment.loading import loaded
from somlab.assignment.scope import TaskWork
from somlab.assignment.students import PREFIX, Student
from somlab.assignment.tasks import Assignment, ExerciseTask, ExperimentTask, Task, checksum
from somlab.experiments.record import Record as ExperimentRecord
from somlab.report.merging import both_texts
from somlab.work.work import Work

_CELL = "cell "  # each is a field of its own, so that two tabs can type in one exercise


class Record:
    def __init__(self, work: Work, assignment: Assignment, student: Student) -> None:
        self._work, self.assignment, self.student = work, assignment, student
        self._prefix = f"{PREFIX}{student.id} {assignment.name}/"

    # Reading

    def answer(self, task: Task) -> Answer:
        answer = self._answer(self._keys()[task])
        if isinstance(task, ExperimentTask):
            record = self._experiment(task)
            option, is_late = record.prediction.option, record.prediction.is_late
            if option or record.outcome:
                prediction = task.experiment.options[option - 1] if option else ""
                return replace(answer, trial=Trial(prediction, is_late, record.outcome))
        return answer

    def left_over(self) -> dict[str, Answer]:
        """Written answers to what the assignment no longer asks."""
        asked = {key for task, key in self._keys().items() if task.ask}
        found = {key: self._answer(key) for key in self._kept() if key not in asked}
        return {key: Answer(it.words, it.ask) for key, it in found.items() if it.words.strip()}

    def step(self, task: ExerciseTask) -> int:
        return self._kept().get(task.key, {}).get("step", 1)

    def work_of(self, task: Task, *more: object) -> Work:
        """For the task's map or experiment. With other values of `more`, it begins empty."""
        prefix = f"{self._prefix}bench {checksum(task.key, *more)} "
        return cast(Work, TaskWork(self._work, prefix))

    def _kept(self) -> dict[str, dict[str, Any]]:
        return self._work.under(f"{self._prefix}answer ")

    def _keys(self) -> dict[Task, str]:
        """Where each task's answer is kept."""
        asks = dict(self._work.get(f"{self._prefix}tasks", []))
        for key, kept in self._kept().items():
            asks[key] = kept.get("ask", asks.get(key, ""))
        return matched(self.assignment, asks)

    def _answer(self, key: str) -> Answer:
        kept = self._kept().get(key, {})
        cells = {
            name.removeprefix(_CELL): text
            for name, text in kept.items()
            if name.startswith(_CELL) and text
        }
        return loaded(Answer, kept | {"cells": cells})

    def _experiment(self, task: ExperimentTask) -> ExperimentRecord:
        return ExperimentRecord(task.name, self.work_of(task))

    # Writing

    def write(self, task: Task, words: str) -> None:
        self._settle()
        self._update(task.key, words=words, ask=task.ask)

    def type(self, task: ExerciseTask, t: int, field: str, text: str) -> None:
        """Entries for other numbers stay marked so, until the student has dealt with them all."""
        if not self.answer(task).cells:
            self.confirm(task)
        self._update(task.key, **{_CELL + cell(t, field): text}, changed=time.time())

    def confirm(self, task: Task) -> None:
        """What the task holds is meant for the present numbers."""
        self._update(task.key, number=self.student.number, edition=task.edition)

    def empty(self, task: ExerciseTask) -> None:
        blanks = {_CELL + place: "" for place in self.answer(task).cells}
        self._update(task.key, **blanks, changed=time.time())

    def turn_to(self, task: ExerciseTask, t: int) -> None:
        self._update(task.key, step=t)

    def choose_map(self, task: Task, chosen: ChosenMap) -> None:
        self._settle()
        self._update(task.key, map=asdict(chosen), changed=time.time())
        self.confirm(task)

    def _settle(self) -> None:
        """Move each answer to its task's present key, and note which tasks there are.

        After the next change to the assignment, an unchanged task then takes no other's answer.
        """
        kept = self._kept()
        for task, key in self._keys().items():
            if key != task.key and key in kept:
                self._update(task.key, **kept[key])
                self._work.remove(f"{self._prefix}answer {key}")
        tasks = [task for task in self.assignment.tasks if task.subject]
        # An unanswered question has nothing to pass on, so its words are left out.
        asks = [[task.key, task.ask if task.kind != Task.kind else ""] for task in tasks]
        self._work.put(f"{self._prefix}tasks", asks)

    def _update(self, key: str, **fields: Any) -> None:
        chosen = (self._kept().get(key, {}) | fields).get("map")
        files = [chosen["picture"]] if chosen and chosen["picture"] else []
        about = f"Assignment {self.assignment.title}: answers"
        self._work.update(f"{self._prefix}answer {key}", fields, about, files)

    # What was typed while no server answered

    def journal(self, task: Task, t: int = 0) -> str:
        """The name for the box of a task's written answer, or for the form of its step `t`."""
        return self._journal(task.key, t)

    def _journal(self, key: str, t: int = 0) -> str:
        return f"assignment:{self._prefix}{key} {t}"

    def catch_up(self) -> None:
        for task, key in self._keys().items():
            for each in dict.fromkeys([key, task.key]):  # the task may have changed meanwhile
                self._work.replay(self._journal(each), {"write": partial(self.write, task)})
            if isinstance(task, ExerciseTask):
                for t in range(1, task.most_steps + 1):
                    actions = {"answer": partial(self.type, task, t)}
                    self._work.replay(self.journal(task, t), actions)

    # A hand-in from another browser

    def take_in(self, answers: dict[str, Answer], pictures: dict[str, bytes]) -> None:
        """No writing is lost. Entries and maps for the present numbers stand, or else the later."""
        self._settle()
        asks = {key: answer.ask for key, answer in answers.items()}
        tasks = {key: task for task, key in matched(self.assignment, asks).items()}
        for given_key, theirs in answers.items():
            task = tasks.get(given_key)
            key = task.key if task else given_key
            own = self._answer(key)
            if theirs.words:
                words = both_texts(own.words, theirs.words)
                self._update(key, words=words, ask=own.ask if own.words else theirs.ask)
            if theirs.cells or theirs.map:
                self._take_entries(key, task, theirs, pictures)
            if theirs.trial and isinstance(task, ExperimentTask) and theirs.edition == task.edition:
                self._take_trial(task, theirs.trial)

    def _take_entries(
        self, key: str, task: Task | None, theirs: Answer, pictures: dict[str, bytes]
    ) -> None:
        def rank(answer: Answer) -> tuple[bool, float]:
            return bool(task and answer.is_for(task, self.student.number)), answer.changed

        own = self._answer(key)
        if rank(theirs) > rank(own):
            cells = _joined_cells(own, theirs)
            self._update(key, number=theirs.number, edition=theirs.edition, changed=theirs.changed)
            if theirs.map:
                png = pictures.get(theirs.map.picture)
                picture = self._work.keep_file(png) if png else ""
                self._update(key, map=asdict(replace(theirs.map, picture=picture)))
        else:
            cells = _joined_cells(theirs, own)
        self._update(key, **{_CELL + place: cells.get(place, "") for place in own.cells | cells})

    def _take_trial(self, task: ExperimentTask, trial: Trial) -> None:
        record, options = self._experiment(task), task.experiment.options
        if trial.is_late:
            record.look()
        if trial.prediction in options:
            record.choose(options.index(trial.prediction) + 1)
        record.look()
        seed = task.seed(self.student.number)
        has_own = record.outcome and record.outcome.seed == seed
        if trial.outcome and trial.outcome.steps == task.experiment.steps and not has_own:
            record.keep_outcome(trial.outcome)


def _joined_cells(weaker: Answer, stronger: Answer) -> dict[str, str]:
    """A blank says that a node stays put, so one step's new weights are taken or left together."""
    if (weaker.number, weaker.edition) != (stronger.number, stronger.edition):
        return stronger.cells
    filled = {place.partition(" weights ")[0] for place in stronger.cells}
    return {
        place: text
        for place, text in weaker.cells.items()
        if place.partition(" weights ")[0] not in filled
    } | stronger.cells
