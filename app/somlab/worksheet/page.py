"""The Worksheet page: a question on one side, its working or practice on the other."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from somcore import checks
from somcore.checks import Refusal
from somcore.exercises import (
    LEVELS,
    PRESETS,
    Draft,
    FieldError,
    Solution,
    dumps,
    generate,
    loads,
    preset,
)
from somcore.exercises.exercise import blaming
from somcore.notation.reading import read_whole
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.worksheet import paper, sheets
from somlab.worksheet.desk import Desk
from somlab.worksheet.pane import is_small, pane, redraw, work
from somlab.worksheet.practice_view import PracticeView
from somlab.worksheet.working_view import WorkingView, opening

_KEY = "worksheet"
_TYPING_PAUSE_SECONDS = 0.35
_SMALL_TEXT = 5_000
_SWITCHES = {
    "panel": {"question": "Question", "edit": "Edit", "print": "Save & print"},
    "mode": {"working": "Working", "practice": "Practice"},
}
_LABELS = {
    "nodes": "Nodes",
    "edges": "Edges",
    "shape": "Grid",
    "inputs": "Inputs",
    "metric": "Metric",
    "rate": "Rate",
    "epochs": "Epochs",
    "rate_factor": "Rate factor",
    "neighborhood": "Neighborhood",
    "title": "Title",
    "note": "Note",
}


@dataclass(frozen=True)
class _Solved:
    solution: Solution
    question: str
    opening: str


def _solve(draft: Draft) -> _Solved | FieldError:
    try:
        solution = Solution(draft.exercise())
    except FieldError as error:
        return error
    return _Solved(
        solution, paper.render("question", exercise=solution.exercise), opening(solution)
    )


def _is_quick(draft: Draft) -> bool:
    try:
        return sum(map(len, vars(draft).values())) < _SMALL_TEXT and is_small(draft.exercise())
    except FieldError:
        return True


def _read(name: str, content: bytes) -> Draft:
    try:
        return Draft.of(loads(content))
    except Refusal as error:
        raise Refusal(f"{name} cannot be opened. {error}") from None


def _saved(draft: Draft) -> bytes:
    return dumps(draft.exercise()).encode()


def _printed(draft: Draft, count: int, seed: int, answers: bool) -> bytes:
    return sheets.sheet(draft.exercise(), count, seed, answers)


class WorksheetPage(Page):
    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab, self._desk = tab, Desk()
        self._working, self._practice = WorkingView(tab), PracticeView(tab, self._keep)
        self._toolbar = pane(
            tab,
            example=self._open_example,
            open=self._open_file,
            choose=self._choose,
            new=self._new_question,
        )
        self._editor = pane(tab, edit=self._edit)
        self._printing = pane(tab, choose=self._choose, save=self._save, print=self._print)
        self._question, self._problem = pane(tab), pane(tab)
        self._switches = {name: pane(tab, switch=self._switch) for name in _SWITCHES}
        slots = {
            "toolbar": self._toolbar,
            "question": self._question,
            "problem": self._problem,
            "editor": self._editor,
            "printing": self._printing,
            "practice": self._practice.view,
        }
        slots |= self._switches | self._working.slots
        self.view = self._layout = pane(tab, paper.render("page"), slots)
        self._draw_desk()
        tab.recall(_KEY, self._restore)

    def leave(self) -> None:
        """The forms are drawn anew on return, so their HTML has to catch up with what was typed."""
        self._draw_forms()
        self._draw_practice()

    def _keep(self) -> None:
        self._tab.keep(_KEY, self._desk.pack())

    def _restore(self, content: bytes) -> None:
        if content:
            self._desk = Desk.unpack(content)
            self._draw_desk()

    def _choose(self, name: str, value: str) -> None:
        self._desk.choices[checks.one_of("choice", name, self._desk.choices)] = value
        self._keep()

    def _switch(self, choice: str) -> None:
        self._choose(*choice.split())
        self._draw_switches()
        self._draw_practice()

    def _edit(self, field: str, text: str) -> None:
        desk = self._desk
        draft = replace(desk.draft, **{field: text})
        if (draft.kernel == "table") != (desk.draft.kernel == "table"):  # a table is no radius
            draft = replace(draft, neighborhood="1, 0.5" if text == "table" else "1")
        desk.draft = draft
        if desk.choices["example"] != "own":
            desk.choices["example"], desk.own = "own", None
            self._draw_toolbar()
        if field in ("layout", "kernel"):
            self._draw_editor()
        self._keep()

        def after_pause() -> None:
            if draft is self._desk.draft:
                self._apply(draft)

        self._tab.host.call_later(self._tab.guarded(after_pause), _TYPING_PAUSE_SECONDS)

    def _open_example(self, name: str) -> None:
        if name != "own":
            self._load(Draft.of(preset(name)), name)
        elif self._desk.own:
            self._load(self._desk.own, name)

    def _open_file(self, name: str, content: bytes) -> None:
        work(self._tab, len(content) < _SMALL_TEXT, _read, name, content, then=self._load)

    def _new_question(self) -> None:
        choices = self._desk.choices
        with blaming("Seed"):
            seed = read_whole(choices["seed"].strip() or str(random.randrange(1, 10_000)))
        self._load(Draft.of(generate(choices["level"], seed)))

    def _load(self, draft: Draft, example: str = "") -> None:
        desk = self._desk
        if desk.choices["example"] == "own":
            desk.own = desk.draft
        desk.draft, desk.answers = draft, {}
        desk.choices.update(example=example, seed="", step="1")
        self._keep()
        self._draw_forms()
        self._apply(draft)

    def _apply(self, draft: Draft) -> None:
        quick = _is_quick(draft)
        if not quick:
            self._problem.html = paper.render("busy")
        work(self._tab, quick, _solve, draft, then=partial(self._show, draft))

    def _show(self, draft: Draft, outcome: _Solved | FieldError) -> None:
        desk = self._desk
        if draft is not desk.draft and draft is not desk.valid:
            return
        problem = outcome if isinstance(outcome, FieldError) else None
        if isinstance(outcome, _Solved):
            if desk.valid not in (None, draft):
                desk.answers = {}
            desk.valid, self._solution = draft, outcome.solution
            self._question.html = outcome.question
            self._working.show(outcome.solution, outcome.opening)
            self._draw_practice()
        if draft is desk.draft:
            flagged = problem and problem.field
            self._editor.hidden_parts = [field for field in _LABELS if field != flagged]
            self._problem.html = paper.render("problem", problem=problem, labels=_LABELS)

    def _save(self) -> None:
        draft, then = self._desk.draft, partial(self._tab.download, "exercise.json")
        work(self._tab, _is_quick(draft), _saved, draft, then=then)

    def _print(self, kind: str) -> None:
        desk, answers = self._desk, kind == "answers"
        with blaming("Variants"):
            count = read_whole(desk.choices["variants"])
        with blaming("Seed of the variants"):
            seed = read_whole(desk.choices["variant_seed"])
        then = partial(self._tab.download, "answer-key.html" if answers else "questions.html")
        small = count == 1 and _is_quick(desk.draft)
        self._tab.notify("Setting the pages…")
        work(self._tab, small, _printed, desk.draft, count, seed, answers, then=then)

    def _draw_desk(self) -> None:
        desk = self._desk
        valid, draft = desk.valid, desk.draft
        if valid and valid != draft:
            self._apply(valid)
        self._apply(draft)
        self._draw_switches()
        self._draw_forms()

    def _draw_switches(self) -> None:
        choices = self._desk.choices
        for name, options in _SWITCHES.items():
            self._switches[name].html = paper.render(
                "switch", name=name, options=options, chosen=choices[name]
            )
        self._layout.hidden_parts = [
            part for name, parts in _SWITCHES.items() for part in parts if part != choices[name]
        ]

    def _draw_practice(self) -> None:
        if self._desk.choices["mode"] == "practice":
            self._practice.show(self._solution, self._desk)

    def _draw_forms(self) -> None:
        self._draw_toolbar()
        self._draw_editor()
        redraw(self._printing, paper.render("printing", choices=self._desk.choices))

    def _draw_toolbar(self) -> None:
        examples = {name: preset(name).title for name in PRESETS}
        redraw(
            self._toolbar,
            paper.render("toolbar", desk=self._desk, examples=examples, levels=LEVELS),
        )

    def _draw_editor(self) -> None:
        html = paper.render("editor", draft=self._desk.draft, labels=_LABELS)
        redraw(self._editor, html)
