"""An assignment's first screen: who the student is, what is left, and the file to hand in."""

from collections.abc import Callable
from functools import partial

from somcore import Refusal
from somlab.assignment import hand_in, paper
from somlab.assignment.hand_in import HandIn
from somlab.assignment.progress import progress
from somlab.assignment.record import Record
from somlab.assignment.students import (
    LONGEST_NAME,
    LONGEST_NUMBER,
    Student,
    Students,
    student_number,
)
from somlab.assignment.tasks import Assignment
from somlab.report.file import MOST_BYTES
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab


class Overview:
    def __init__(
        self,
        tab: Tab,
        assignment: Assignment,
        restore: Callable[[HandIn, dict[str, bytes]], None],
    ) -> None:
        self._tab, self._assignment, self._restore = tab, assignment, restore
        self._students = Students(tab.work)
        self._arrived = self._students.present  # as they were before any correction here
        self._drawn = self._arrived
        actions: Actions = {
            "number": self._set_number,
            "name": self._set_name,
            "begin": self._begin,
            "another": self._make_way,
            "not a correction": self._undo_correction,
            "download": self._download,
            "open": self._open,
        }
        # Apart, so that drawing one does not swallow a click on another.
        self.signing, self.tasks, self.files = (
            Html(tab, actions=actions, stylesheets=paper.STYLESHEETS) for _ in range(3)
        )
        slots = {"signing": self.signing, "tasks": self.tasks, "files": self.files}
        html = paper.render("overview", assignment=assignment)
        self.panel = Html(tab, html, slots, stylesheets=paper.STYLESHEETS)
        self._draw()

    @property
    def _record(self) -> Record:
        return Record(self._tab.work, self._assignment, self._students.present)

    def follow_work(self) -> None:
        if self._students.present != self._drawn:
            self._arrived = self._students.present
            self._draw()
        else:
            self._draw_tasks()

    def close(self) -> None:
        pass

    # Who it is

    def _set_name(self, name: str) -> None:
        self._students.change(self._students.present, name=name[:LONGEST_NAME])
        self._drawn = self._students.present

    def _set_number(self, text: str) -> None:
        students, present = self._students, self._students.present
        if not text.strip() and not present.number:
            return
        try:
            number = student_number(text)
        except Refusal:
            if present.number:  # the box must not show a number that is not in force
                self._draw()
            raise
        known = students.with_number(number)
        if known and known.id != present.id:
            students.change(present, name=self._arrived.name)  # a new one was the newcomer's
            self._turn_to(known)
            self._tab.notify(f"This browser has the work of {number}, so here it is.")
            return
        students.change(present, number=number)
        self._drawn = students.present
        self._draw_tasks()

    def _begin(self) -> None:
        if not self._students.present.number:
            raise Refusal("Type your student number first.")

    def _make_way(self) -> None:
        number = self._students.present.number
        self._turn_to(None)
        self._tab.notify(f"The work of {number} stays here. Typing that number brings it back.")

    def _undo_correction(self) -> None:
        """Another student has typed their number over the last one's."""
        students, first, second = self._students, self._arrived, self._students.present
        students.change(first, number=first.number, name=first.name)
        students.turn_to(None)
        name = "" if second.name == first.name else second.name
        students.change(students.present, number=second.number, name=name)
        self._turn_to(students.present)

    def _turn_to(self, student: Student | None) -> None:
        self._students.turn_to(student)
        self._arrived = self._students.present
        self._record.catch_up()
        self._draw()

    # The file

    def _download(self) -> None:
        record = self._record
        if not record.student.number or not record.student.name.strip():
            raise Refusal(f"Type your {'name' if record.student.number else 'number'} first.")
        made = HandIn.of(record)
        files = [it.map.picture for it in made.answers.values() if it.map and it.map.picture]
        self._tab.work.fetch_files(files, partial(self._hand_over, made))

    def _hand_over(self, made: HandIn, pictures: dict[str, bytes]) -> None:
        self._tab.download(made.file_name, hand_in.write(self._assignment, made, pictures))
        unfinished = [
            str(task.position)
            for task in self._assignment.tasks
            if not progress(task, made.answers[task.key], made.number).is_done
        ]
        if unfinished:
            self._tab.warn(
                f"{made.file_name} is in your downloads. Not done yet: "
                f"{'task' if len(unfinished) == 1 else 'tasks'} {', '.join(unfinished)}."
            )

    def _open(self, name: str, content: bytes) -> None:
        self._tab.jobs.run(
            hand_in.read, name, content, then=lambda it: self._restore(*it), title=f"Reading {name}"
        )

    # Drawing

    def _draw(self) -> None:
        self._drawn = student = self._students.present
        limits = {"longest_name": LONGEST_NAME, "longest_number": LONGEST_NUMBER}
        self.signing.redraw(paper.render("signing", student=student, **limits))
        self._draw_tasks()

    def _draw_tasks(self) -> None:
        record, before = self._record, self._arrived.number
        number = record.student.number
        self.signing.hidden_parts = ["begin"] if number else []
        self.files.html = paper.render("files", number=number, most_bytes=MOST_BYTES)
        tasks = self._assignment.tasks if number else ()
        self.tasks.html = paper.render(
            "tasks",
            assignment=self._assignment,
            number=number,
            states={task: progress(task, record.answer(task), number) for task in tasks},
            left_over=record.left_over(),
            corrected=before if before != number else "",
            renumbered=[task.position for task in tasks if task.has_own_numbers],
        )
