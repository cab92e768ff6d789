"""What the screens of all tasks share, and the screen of an open question."""

from functools import partial
from typing import Any

from somlab.assignment import paper
from somlab.assignment.record import Record
from somlab.assignment.tasks import Task
from somlab.ui.html import Html
from somlab.ui.tab import Tab


class TaskView:
    """It is made when its task is opened, and dropped when that is left."""

    panel: Html

    def __init__(self, tab: Tab, record: Record, task: Task) -> None:
        self._tab, self._record = tab, record
        self._draw_for = partial(paper.render, task=task, assignment=record.assignment)
        self._answer = partial(record.answer, task)
        self._known_words = ""
        self.writing = Html(
            tab,
            actions={"write": partial(self._write, task), "confirm": partial(self._reaffirm, task)},
            stylesheets=paper.STYLESHEETS,
            journal=record.journal(task),
        )
        self._draw_writing()

    def _lay_out(
        self, template: str, slots: dict[str, Any], styles: list[str], **values: Any
    ) -> None:
        slots = slots | {"writing": self.writing}
        stylesheets = [*styles, *paper.STYLESHEETS]
        html = self._draw_for(template, **values)
        self.panel = Html(self._tab, html, slots, stylesheets=stylesheets)

    def _write(self, task: Task, words: str) -> None:
        self._known_words = words
        self._record.write(task, words)

    def _reaffirm(self, task: Task) -> None:
        self._write(task, self._answer().words)
        self._draw_writing()

    def _draw_writing(self) -> None:
        answer = self._answer()
        self._known_words = answer.words
        self.writing.redraw(self._draw_for("writing", answer=answer))

    def follow_work(self) -> None:
        """Another tab has changed something, maybe in this task."""
        if self._answer().words != self._known_words:
            self._draw_writing()

    def close(self) -> None:
        """Stop any timer."""


class QuestionView(TaskView):
    def __init__(self, tab: Tab, record: Record, task: Task) -> None:
        super().__init__(tab, record, task)
        self._lay_out("question", {}, [])
