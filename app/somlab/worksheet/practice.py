"""Practice: one step at a time, with its working hidden until it is earned or asked for."""

from collections.abc import Callable
from functools import partial
from itertools import dropwhile

from somcore.exercises import Attempt, Solution, Verdict, check
from somcore.exercises.answers import cell
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.notation.reading import read_whole
from somlab.ui.tab import Tab
from somlab.worksheet import answer_form, paper
from somlab.worksheet.desk import Desk
from somlab.worksheet.pane import form, is_small, pane, work
from somlab.worksheet.record import Record


def _judged(solution: Solution, t: int, answers: dict[str, str]) -> Verdict:
    exercise = solution.exercise
    steps = range(max(t - STEPS_BY_HAND, 1), t + 1)
    *earlier, attempt = (Attempt.at(exercise, answers, step) for step in steps)
    earlier = list(dropwhile(lambda it: it.is_blank, earlier))
    return check(exercise, solution.step(t), attempt, earlier)


class PracticePanel:
    def __init__(self, tab: Tab, desk: Desk) -> None:
        self._tab, self._desk = tab, desk
        self._known: dict[str, str] = {}  # the answers as this tab last drew or heard them
        self._form = form(tab, "practice", answer=self._answer, check=self._check)
        self._verdict = pane(tab, go=self._go)
        self._buttons = pane(tab, reveal=self._reveal, go=self._go)
        self._revealed = pane(tab)
        slots = {
            "form": self._form,
            "verdict": self._verdict,
            "buttons": self._buttons,
            "revealed": self._revealed,
        }
        self.panel = pane(tab, paper.render("practice"), slots, check=self._check)

    def show(self, solution: Solution, record: Record, focus: bool = False) -> None:
        self._solution, self._record = solution, record
        step = self._desk.steps.setdefault(self._desk.current, record.step)
        self._t = min(step, solution.exercise.steps)
        record.saw_form(self._t)
        self._form.journal = f"practice:{record.edition} {self._t}"
        self._tab.work.catch_up(self._form, self._form.journal)
        self._draw_working("")
        self._tell(None)
        self._known = record.answers
        self._work(answer_form.html, self._known, focus, then=self._form.redraw)

    def is_behind(self, record: Record) -> bool:
        """Whether another tab has typed answers that this one does not show."""
        return record.answers != self._known

    def _check(self) -> None:
        answers = self._record.answers
        self._work(_judged, answers, then=partial(self._conclude, answers))

    def _conclude(self, answers: dict[str, str], verdict: Verdict) -> None:
        self._tell(verdict)
        self._record.note_check(self._t, answers, verdict)

    def _work(self, job: Callable, *arguments: object, then: Callable) -> None:
        """Call `job` on the step on show, and drop its result if that has changed meanwhile."""
        asked = (self._solution, self._t)

        def finish(result: object) -> None:
            if asked == (self._solution, self._t):
                then(result)

        work(self._tab, is_small(self._solution.exercise), job, *asked, *arguments, then=finish)

    def _go(self, step: str) -> None:
        self._desk.steps[self._desk.current] = t = max(read_whole(step), 1)
        self._record.turn_to(t)
        self.show(self._solution, self._record, focus=True)  # the pressed button may vanish

    def _answer(self, field: str, text: str) -> None:
        self._record.answer(cell(self._t, field), text)
        self._known = self._known | {cell(self._t, field): text}
        self._tell(None)

    def _reveal(self) -> None:
        if self._revealed.html:
            self._draw_working("")
        else:
            self._record.saw_working(self._t)
            self._work(paper.worked_steps, 1, then=self._draw_working)

    def _draw_working(self, html: str) -> None:
        self._revealed.html = html
        self._buttons.html = paper.render(
            "practice_buttons", revealed=bool(html), t=self._t, exercise=self._solution.exercise
        )

    def _tell(self, verdict: Verdict | None) -> None:
        exercise = self._solution.exercise
        flagged = (
            verdict and f"{verdict.part} {'' if verdict.node is None else verdict.node}".strip()
        )
        self._form.hidden_parts = [it for it in answer_form.fields(exercise) if it != flagged]
        self.panel.hidden_parts = [] if verdict else ["judged"]
        self._verdict.html = (
            paper.render("verdict", verdict=verdict, t=self._t, exercise=exercise)
            if verdict
            else ""
        )
