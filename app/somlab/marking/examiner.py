"""Marks one student's tasks. Each question is derived again, and each map replayed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from somcore import Refusal
from somcore.exercises import Exercise, Marks, mark
from somcore.runs import Run, map_at
from somcore.runs.yardstick import sample_rows
from somcore.tables.remarks import some
from somlab import views
from somlab.assignment import maps
from somlab.assignment.answers import Answer
from somlab.assignment.hand_in import HandIn
from somlab.assignment.students import LONGEST_NUMBER
from somlab.assignment.tasks import Assignment, ExerciseTask, ExperimentTask, MapTask, Task
from somlab.marking.copying import Variants
from somlab.marking.sorting import Script
from somlab.views import wording
from somlab.views.output import picture
from somlab.views.snapshot import Backdrop, Snapshot

_CHANGES_LISTED = 8


@dataclass(frozen=True)
class Replayed:
    about: str
    changes: str  # the settings that differ from the task's start
    measures: list[maps.Measured]
    png: bytes


@dataclass(frozen=True)
class Marked:
    """One student's one task."""

    answer: Answer
    points: float | None = None  # None leaves them to the teacher
    remark: str = ""  # for the student and the teacher
    note: str = ""  # for the teacher alone, since it may name another student
    exercise: Exercise | None = None
    marks: Marks | None = None
    replayed: Replayed | None = None


@dataclass(frozen=True)
class Result:
    script: Script
    tasks: list[Marked]  # in the assignment's order
    notes: list[str] = field(default_factory=list)
    left_over: list[Answer] = field(default_factory=list)  # to what is no longer asked

    @property
    def points(self) -> float:
        return sum(marked.points or 0 for marked in self.tasks)


class Examiner:
    def __init__(self, assignment: Assignment, hand_ins: Sequence[HandIn]) -> None:
        self._assignment = assignment
        self._numbers = list(dict.fromkeys(it.number for it in hand_ins))
        self._variants = {
            task: Variants(task, dict.fromkeys([*self._numbers, *_typed_for(task, hand_ins)]))
            for task in assignment.tasks
            if isinstance(task, ExerciseTask)
        }

    def result(self, script: Script) -> Result:
        given, tasks, notes = script.hand_in, [], list(script.notes)
        if given.edition != self._assignment.edition:
            notes.append("It was made before the assignment changed.")
        for task, key in given.keys(self._assignment).items():
            marked = self._marked(task, key, given)
            if marked.points is not None:
                is_given = task.is_checked
                marked = replace(marked, points=round(marked.points, 2) if is_given else None)
            tasks.append(marked)
            if marked.note:
                notes.append(f"Task {task.position}: {marked.note}")
        if left_over := given.left_over(self._assignment):
            notes.append("It answers something that is no longer asked.")
        return Result(script, tasks, notes, left_over)

    def _marked(self, task: Task, key: str, given: HandIn) -> Marked:
        answer = given.answers.get(key, Answer())
        if task.kind == Task.kind:
            return Marked(answer)
        if given.editions.get(key) != task.edition:
            return self._outdated(task, key, given)
        if isinstance(task, ExerciseTask):
            return self._exercise(task, answer, given.number)
        if isinstance(task, ExperimentTask):
            return self._experiment(task, answer, given.number)
        assert isinstance(task, MapTask)
        return self._map(task, answer, given.number)

    def _outdated(self, task: Task, key: str, given: HandIn) -> Marked:
        answer = given.answers.get(key, Answer())
        change = "was changed" if key in given.editions else "was added"
        remark = f"This task {change} after the file was made, so it is left to the teacher."
        note = (
            f"It {change} since, so its cell is empty. The file shows what the student was asked."
        )
        marked = Marked(answer, None, remark, note)
        if isinstance(task, MapTask) and answer.map:
            data = task.start(given.number).runs[0].data
            if answer.map.link.get("data") == data.checksum:  # otherwise it cannot be replayed
                return replace(marked, replayed=self._map(task, answer, given.number).replayed)
        return marked

    def _exercise(self, task: ExerciseTask, answer: Answer, number: str) -> Marked:
        variants = self._variants[task]
        exercise = variants.of(number)
        marks, remark, note = mark(exercise, answer.cells, task.most_steps), "", ""
        if other := variants.fitting(number, answer.cells):
            # Nothing follows from a slip here, and what is right is so by chance.
            remark = "These entries answer the question of another student number, and not yours."
            note = f"The entries fit the student number {other}."
            if other not in self._numbers:
                note += " No hand-in has that number, so it may have been mistyped at first."
            return Marked(answer, 0, remark, note, exercise)
        if not answer.cells:
            remark = "Nothing was entered."
        elif answer.edition != task.edition:
            note = "The entries were begun before the task changed, and are marked as it is now."
        return Marked(answer, task.points * marks.credit, remark, note, exercise, marks)

    def _experiment(self, task: ExperimentTask, answer: Answer, number: str) -> Marked:
        """A wrong prediction costs nothing: the points are for making one, and finding out."""
        trial = answer.trial
        if not trial or not trial.outcome:
            return Marked(answer, 0, "The experiment was not run to its end.")
        if trial.outcome.seed != task.seed(number):
            remark = "The experiment was run with another seed than your student number gives."
            return Marked(answer, 0, remark, self._whose(task, trial.outcome.seed, "The run"))
        if trial.is_late or trial.prediction not in task.experiment.options:
            return Marked(answer, task.points / 2, "No prediction was made before the run.")
        return Marked(answer, task.points)

    def _map(self, task: MapTask, answer: Answer, number: str) -> Marked:
        if not answer.map:
            return Marked(answer, 0, "No map was handed in.")
        start = task.start(number)
        try:
            link = maps.read_link(answer.map.link)
            run = link.runs[0]
            if run.settings.seed != task.seed(number):
                remark = "The map has another seed than your student number gives."
                return Marked(answer, 0, remark, self._whose(task, run.settings.seed, "The map"))
            maps.check_own(run, start, task.goal)
            som = map_at(run, run.step_at(link.step))
            measures = maps.measured(task.goal, run, som, start.runs[0])
            backdrop = Backdrop(run.data, som.lattice, sample_rows(run))
            shown = views.suited(link.display, [backdrop], 2).views
            png = picture.small_png(Snapshot(backdrop, som), shown)
        except Refusal as refusal:
            remark = f"The map cannot be marked. {refusal}"
            return Marked(answer, 0, remark, remark)
        about = f"{wording.about([run])} Step {som.step:,}."
        replayed = Replayed(about, _changes(run, start.runs[0]), measures, png)
        is_met, note = all(it.is_met for it in measures), ""
        if not is_met and answer.map.measures and answer.map.is_met:
            note = "The file says that the goal was met, but the replayed map misses it."
        remark = "" if is_met else "The map does not meet the goal."
        return Marked(answer, task.points * is_met, remark, note, replayed=replayed)

    def _whose(self, task: Task, seed: int, subject: str) -> str:
        owners = [number for number in self._numbers if task.seed(number) == seed]
        if owners:
            return f"{subject} has the seed of the student number {owners[0]}."
        return f"{subject} does not have this student's seed."


def _typed_for(task: Task, hand_ins: Sequence[HandIn]) -> list[str]:
    """The numbers that were in force as the entries were typed, before any correction."""
    answers = (it.answers.get(task.key, Answer()) for it in hand_ins)
    return [answer.number[:LONGEST_NUMBER] for answer in answers if answer.number]


def _changes(run: Run, first: Run) -> str:
    changed = run.settings.differences(first.settings).items()
    parts = [wording.setting(name, it) for name, it in changed if run.settings.matters(name)]
    parts += [f"{wording.setting(it.name, it.value)} at step {it.step:,}" for it in run.edits]
    return some(parts, _CHANGES_LISTED)
