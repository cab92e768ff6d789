"""An exercise with the student's own numbers. It shows no working and no verdict."""

from somcore import checks
from somcore.exercises import Solution, unreadable
from somlab.assignment import paper
from somlab.assignment.record import Record
from somlab.assignment.task_view import TaskView
from somlab.assignment.tasks import ExerciseTask
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.worksheet import answer_form
from somlab.worksheet import pane as panes
from somlab.worksheet import paper as worksheet

_TYPING_PAUSE_SECONDS = 1.2  # half a vector cannot be read, and needs no complaint


class ExerciseView(TaskView):
    def __init__(self, tab: Tab, record: Record, task: ExerciseTask) -> None:
        super().__init__(tab, record, task)
        self._task, self._exercise = task, task.exercise(record.student.number)
        self._solution, self._steps = Solution(self._exercise), task.steps(self._exercise)
        self._t = min(record.step(task), len(self._steps))
        self._known: dict[str, str] = {}  # the entries as this tab last drew or heard them
        journal = record.journal(task, self._t)
        self.form = panes.form(tab, journal, answer=self._type, check=self._draw_reading)
        actions: Actions = {"go": self._go, "confirm": self._confirm, "empty": self._empty}
        self.outdated, self.reading, self.steps = (
            Html(tab, actions=actions, stylesheets=paper.STYLESHEETS) for _ in range(3)
        )
        slots = {
            "question": panes.pane(tab, worksheet.render("question", exercise=self._exercise)),
            "outdated": self.outdated,
            "form": self.form,
            "reading": self.reading,
            "steps": self.steps,
        }
        self._lay_out("exercise", slots, panes.STYLESHEETS)
        self._draw()

    def follow_work(self) -> None:
        super().follow_work()
        if self._answer().cells != self._known:
            self._draw()

    def _type(self, field: str, text: str) -> None:
        self._record.type(self._task, self._t, field, text)
        self._known = typed = self._answer().cells

        def after_pause() -> None:
            if self._known is typed:
                self._draw_reading()

        self._tab.host.call_later(self._tab.guarded(after_pause), _TYPING_PAUSE_SECONDS)

    def _go(self, step: str) -> None:
        self._t = checks.whole("The step", int(step), 1, len(self._steps))
        self._record.turn_to(self._task, self._t)
        self._draw(focus=True)

    def _confirm(self) -> None:
        self._record.confirm(self._task)
        self._draw()

    def _empty(self) -> None:
        self._record.empty(self._task)
        self._go("1")

    def _draw(self, focus: bool = False) -> None:
        answer, t = self._answer(), self._t
        self._known = answer.cells
        self.form.journal = self._record.journal(self._task, t)
        self.form.redraw(
            answer_form.html(self._solution, t, answer.cells, focus, shows_weights=False)
        )
        number = self._record.student.number
        self.outdated.html = self._draw_for("outdated", answer=answer, number=number)
        self.steps.html = self._draw_for("steps", t=t, steps=self._steps, exercise=self._exercise)
        self._draw_reading()

    def _draw_reading(self) -> None:
        exercise, cells, t = self._exercise, self._answer().cells, self._t
        problems = unreadable(exercise, cells, t)
        flagged = [place.partition(" ")[2] for place in problems]
        self.form.hidden_parts = [it for it in answer_form.fields(exercise) if it not in flagged]
        self.reading.html = self._draw_for(
            "reading", problems=problems, exercise=exercise, cells=cells, t=t
        )
