"""Practice: one step at a time, with its working hidden until it is earned or asked for."""

from collections.abc import Callable
from functools import partial
from itertools import dropwhile
from textwrap import shorten

from somcore.exercises import Attempt, Exercise, Solution, Verdict, check, question
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.exercises.question import rules
from somcore.exercises.working import measure_name
from somcore.notation.reading import read_whole
from somlab.report.entries import Entries, Entry
from somlab.ui.tab import Tab
from somlab.worksheet import answer_form, paper
from somlab.worksheet.desk import Desk
from somlab.worksheet.jobs import Solved
from somlab.worksheet.pane import form, is_small, pane, work

_LINE_LENGTH = 400


def _judged(solution: Solution, t: int, answers: dict[str, str]) -> Verdict:
    exercise = solution.exercise
    steps = range(max(t - STEPS_BY_HAND, 1), t + 1)
    *earlier, attempt = (Attempt.at(exercise, answers, step) for step in steps)
    earlier = list(dropwhile(lambda it: it.is_blank, earlier))
    return check(exercise, solution.step(t), attempt, earlier)


def _given(exercise: Exercise) -> list[str]:
    """The question, for whoever reads the report. Of a large one, the start of each line."""
    nodes = [
        f"{name} {question.with_class(weights, question.node_class(exercise, node))}"
        for node, (name, weights) in enumerate(exercise.nodes.items())
    ]
    inputs = question.inputs(exercise, _LINE_LENGTH)
    lines = {"Nodes": f"{', '.join(nodes)}.", "Inputs": f"{', '.join(inputs)}."} | rules(exercise)
    return [
        shorten(f"{it}: {words}", _LINE_LENGTH, placeholder=" …") for it, words in lines.items()
    ]


def _in_words(exercise: Exercise, answers: dict[str, str]) -> list[str]:
    def listed(part: str) -> str:
        typed = (answers.get(f"{part} {node}", "").strip() for node in range(len(exercise.names)))
        cells = [f"{name} {it}" for name, it in zip(exercise.names, typed, strict=True) if it]
        return "; ".join(cells) or "—"

    if exercise.takes_means:
        winners = (answers.get(f"winners {index}") or "—" for index in range(len(exercise.inputs)))
        return [f"Winners: {', '.join(winners)}", f"New weights: {listed('weights')}"]
    return [
        f"{measure_name(exercise).capitalize()}s: {listed('distances')}",
        f"Winner: {answers.get('winner', '—')}",
        f"New weights: {listed('weights')}",
    ]


class PracticePanel:
    def __init__(self, tab: Tab, keep: Callable[[], None]) -> None:
        self._tab, self._keep, self._report = tab, keep, Entries(tab.work)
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

    def show(self, solved: Solved, desk: Desk, focus: bool = False) -> None:
        self._solved, self._solution, self._desk = solved, solved.solution, desk
        self._t = min(desk.question.step, solved.solution.exercise.steps)
        self._tab.work.catch_up(self._form, "practice")
        self._draw_working("")
        self._tell(None)
        typed = desk.answers.get(solved.fingerprint, {})
        self._work(answer_form.html, typed, focus, then=self._form.redraw)

    def _check(self) -> None:
        answers = self._answers()
        typed = self._desk.answers.get(self._solved.fingerprint, {})
        self._work(_judged, typed, then=partial(self._conclude, answers))

    def _conclude(self, answers: dict[str, str], verdict: Verdict) -> None:
        """A try counts once it could be marked, and only if it differs from the last."""
        self._tell(verdict)
        noted, answer = self._noted, _in_words(self._solution.exercise, answers)
        is_new = not noted["right"] and answer != noted["answer"]
        if is_new and verdict.outcome in ("right", "wrong"):
            self._note(tries=noted["tries"] + 1, right=verdict.outcome == "right", answer=answer)

    @property
    def _noted(self) -> Entry:
        return self._report.practiced(self._solved.fingerprint, self._t)

    def _note(self, **values: object) -> None:
        exercise, key = self._solution.exercise, self._solved.fingerprint
        about = {"title": exercise.title, "steps": exercise.steps, "question": _given(exercise)}
        self._report.note_practice(key, about, self._t, **values)

    def _answers(self) -> dict[str, str]:
        """What was typed for the step on show."""
        step, typed = f"{self._t} ", self._desk.answers.get(self._solved.fingerprint, {})
        return {key.removeprefix(step): typed[key] for key in typed if key.startswith(step)}

    def _work(self, job: Callable, *arguments: object, then: Callable) -> None:
        """Call `job` on the step on show, and drop its result if that has changed meanwhile."""
        asked = (self._solution, self._t)

        def finish(result: object) -> None:
            if asked == (self._solution, self._t):
                then(result)

        work(self._tab, is_small(self._solution.exercise), job, *asked, *arguments, then=finish)

    def _go(self, step: str) -> None:
        self._desk.question.step = max(read_whole(step), 1)
        self._keep()
        self.show(self._solved, self._desk, focus=True)  # the button that was pressed may vanish

    def _answer(self, cell: str, text: str) -> None:
        self._desk.answers.setdefault(self._solved.fingerprint, {})[f"{self._t} {cell}"] = text
        self._keep()
        self._tell(None)

    def _reveal(self) -> None:
        if self._revealed.html:
            self._draw_working("")
        else:
            if not self._noted["right"]:
                self._note(looked=True)
            self._work(paper.worked_steps, 1, then=self._draw_working)

    def _draw_working(self, html: str) -> None:
        self._revealed.html = html
        self._buttons.html = paper.render(
            "practice_buttons", revealed=bool(html), t=self._t, steps=self._solution.exercise.steps
        )

    def _tell(self, verdict: Verdict | None) -> None:
        exercise = self._solution.exercise
        cells = answer_form.fields(exercise)
        flagged = (
            verdict and f"{verdict.part} {'' if verdict.node is None else verdict.node}".strip()
        )
        self._form.hidden_parts = [cell for cell in cells if cell != flagged]
        self.panel.hidden_parts = [] if verdict else ["judged"]
        self._verdict.html = (
            paper.render("verdict", verdict=verdict, t=self._t, steps=exercise.steps)
            if verdict
            else ""
        )
