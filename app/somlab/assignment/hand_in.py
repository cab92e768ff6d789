"""The file to hand in: a report file that carries an assignment's answers. See docs/formats.md."""

import re
import time
from dataclasses import asdict, dataclass, replace

from markupsafe import Markup

from somcore import Refusal
from somlab.assignment import paper
from somlab.assignment.answers import Answer, matched
from somlab.assignment.files import MOST_TASKS
from somlab.assignment.loading import loaded
from somlab.assignment.record import Record
from somlab.assignment.students import LONGEST_NAME, student_number
from somlab.assignment.tasks import Assignment, Task
from somlab.report import file
from somlab.report.file import Report

FORMAT = 1
_MOST_ANSWERS = 5 * MOST_TASKS  # with those to tasks that have gone
_LONGEST_CELL = 2000
_YEAR_3000 = 32_500_000_000


@dataclass(frozen=True)
class HandIn:
    assignment: str  # its name
    edition: str
    number: str
    name: str
    made: float  # in seconds since 1970
    editions: dict[str, str]  # of each task, by its key
    answers: dict[str, Answer]  # by the task's key

    @classmethod
    def of(cls, record: Record) -> "HandIn":
        assignment, student = record.assignment, record.student
        answers = record.left_over()
        for task in assignment.tasks:
            answer = record.answer(task)
            answers[task.key] = replace(answer, edition=task.edition) if answer.trial else answer
        editions = {task.key: task.edition for task in assignment.tasks}
        signed = (student.number, " ".join(student.name.split()), time.time())
        return cls(assignment.name, assignment.edition, *signed, editions, answers)

    def keys(self, assignment: Assignment) -> dict[Task, str]:
        """Where each task's answer is. The assignment may have changed since."""
        return matched(assignment, {key: answer.ask for key, answer in self.answers.items()})

    def left_over(self, assignment: Assignment) -> list[Answer]:
        """Written answers to what the assignment no longer asks."""
        asked = {key for task, key in self.keys(assignment).items() if task.ask}
        return [it for key, it in self.answers.items() if key not in asked and it.words.strip()]

    @property
    def file_name(self) -> str:
        words = (self.assignment[:30], self.number, self.name[:30])
        return "-".join(re.findall(r"\w+", " ".join(words))) + ".html"


def write(assignment: Assignment, hand_in: HandIn, pictures: dict[str, bytes]) -> bytes:
    body = paper.render(
        "hand_in", assignment=assignment, hand_in=hand_in, sources=file.sources(pictures)
    )
    data = {"format": FORMAT} | asdict(hand_in)
    report = Report(hand_in.name, {kind: {} for kind in file.KINDS}, assignment=data)
    return file.document(report, assignment.title, Markup(body), paper.styles())


def read(name: str, content: bytes) -> tuple[HandIn, dict[str, bytes]]:
    """With its pictures."""
    if not file.is_report(content):
        raise Refusal(f"{name} is not a file that Download my hand-in gave.")
    report = file.read(name, content)
    return carried_by(name, report), report.pictures


def carried_by(name: str, report: Report) -> HandIn:
    """Whatever is returned has the annotated types throughout, whoever wrote the file."""
    if report.assignment is None:
        raise Refusal(f"{name} is a report from My report, and not an assignment's hand-in.")
    try:
        is_later = report.assignment["format"] > FORMAT
        hand_in = None if is_later else _checked(loaded(HandIn, report.assignment))
    except (TypeError, ValueError, KeyError):
        raise Refusal(f"{name} is damaged, so nothing was taken from it.") from None
    if hand_in is None:
        raise Refusal(f"{name} was made by a later release of SOM Lab.")
    return hand_in


def _checked(hand_in: HandIn) -> HandIn:
    times = [hand_in.made, *(answer.changed for answer in hand_in.answers.values())]
    if len(hand_in.answers) > _MOST_ANSWERS or not all(0 <= it < _YEAR_3000 for it in times):
        raise ValueError("No page writes that.")
    answers = {
        key: replace(it, cells={cell: text[:_LONGEST_CELL] for cell, text in it.cells.items()})
        for key, it in hand_in.answers.items()
    }
    number, name = student_number(hand_in.number), hand_in.name[:LONGEST_NAME]
    return replace(hand_in, number=number, name=name, answers=answers)
