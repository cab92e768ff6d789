"""The Worksheet page: a question on one side, its working or practice on the other."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from somcore import Refusal, checks
from somcore.exercises import LEVELS, PRESETS, Draft, FieldError
from somcore.exercises.exercise import blaming
from somcore.notation.reading import read_whole
from somlab.course.options import site_url
from somlab.report.entries import PRACTICE, PREFIX
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.worksheet import jobs, links, paper
from somlab.worksheet.desk import QUESTION, Desk, Question
from somlab.worksheet.jobs import LABELS, Solved
from somlab.worksheet.migration import migrate
from somlab.worksheet.pane import form, pane, work
from somlab.worksheet.practice import PracticePanel
from somlab.worksheet.record import ANSWERS, Record
from somlab.worksheet.working import WorkingPanel

_TYPING_PAUSE_SECONDS = 0.35
_SWITCHES = {
    "panel": {"question": "Question", "edit": "Edit", "print": "Save & print"},
    "mode": {"working": "Working", "practice": "Practice"},
}


@dataclass(frozen=True)
class _Place:
    key: str  # on the teacher's desk
    draft: Draft | None
    link: str
    mode: str
    step: int


class WorksheetPage(Page):
    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab, self._desk, self._query = tab, Desk(tab.work), query
        self._is_shown = False
        self._solved: Solved | None = None
        self._drawn = Draft()  # as this tab last drew or heard it
        self._working, self._practice = WorkingPanel(tab), PracticePanel(tab, self._desk)
        self._toolbar = pane(
            tab,
            turn=self._turn_to,
            open=self._open_file,
            choose=self._choose,
            new=self._new_question,
        )
        self._editor = form(tab, "editor", edit=self._edit)
        self._filing = pane(tab, blank=self._start_blank, remove=self._remove)
        self._printing = pane(tab, choose=self._choose, save=self._save, print=self._print)
        self._question, self._problem = pane(tab), pane(tab)
        self._switches = {name: pane(tab, switch=self._switch) for name in _SWITCHES}
        slots = {
            "toolbar": self._toolbar,
            "question": self._question,
            "problem": self._problem,
            "filing": self._filing,
            "editor": self._editor,
            "printing": self._printing,
            "practice": self._practice.panel,
        }
        slots |= self._switches | self._working.slots
        self.panel = self._layout = pane(tab, paper.render("page"), slots)
        tab.work.when_open(self._restore)
        tab.work.watch(QUESTION, self._show_others_questions)
        for prefix in (ANSWERS, PREFIX + PRACTICE):
            tab.work.watch(prefix, self._show_others_answers)

    def enter(self) -> None:
        self._is_shown = True
        self._set_address()
        self._draw_switches()

    def navigate(self, query: Mapping[str, str]) -> None:
        self._query = query
        self._tab.work.when_open(self._open_link)

    def leave(self) -> None:
        """The forms are drawn anew on return, so their HTML has to catch up with what was typed."""
        self._is_shown = False
        self._draw_forms()
        self._draw_practice()

    def tell_place(self, then: Callable[[_Place], object]) -> None:
        desk, shown = self._desk, self._desk.question
        step = desk.steps.get(desk.current, 1)
        then(_Place(desk.current, shown.valid, shown.link, desk.choices["mode"], step))

    def go_to(self, place: _Place) -> None:
        """From Practice, its working is hidden."""
        desk = self._desk
        if place.key in links.examples():
            desk.turn_to(place.key)
        elif place.draft:
            desk.add(Question.given(place.draft, place.link))
        else:
            return
        desk.steps[desk.current] = place.step
        desk.choices |= {"mode": place.mode, "panel": "question"}
        self._keep_and_draw()

    def _keep(self) -> None:
        self._desk.keep_view()
        self._set_address()

    def _set_address(self) -> None:
        """The address names the question, so that a reload does not show another tab's."""
        desk = self._desk
        keys = ["page=worksheet", desk.question.link or f"question={desk.current}"]
        if desk.choices["mode"] == "practice":
            keys.append("mode=practice")
        if self._is_shown and self._tab.work.is_open:
            self._tab.set_address("&".join(keys))

    def _follow_link(self) -> None:
        query, desk = self._query, self._desk
        if "mode" in query and query["mode"] in _SWITCHES["mode"]:
            desk.choices["mode"] = query["mode"]  # first, so that a bad link shows no working
        if "exercise" in query:
            desk.turn_to(links.example_in(query))
        elif "question" in query:
            desk.turn_to(query["question"])
        elif "level" in query or "seed" in query:
            level = query.get("level", "easy")
            exercise, link = links.generated(level, query.get("seed", "1"))
            desk.add(Question.given(Draft.of(exercise), link))
            desk.choices["level"] = level
        checks.one_of("mode", query.get("mode", "working"), _SWITCHES["mode"])
        if unknown := [key for key in query if key not in links.KEYS]:
            raise Refusal(f"{checks.shown(unknown[0])} has no meaning here.")

    def _restore(self) -> None:
        self._tab.guarded(migrate)(self._tab.work)
        self._desk.recall_view()
        self._open_link()

    def _open_link(self) -> None:
        try:
            self._follow_link()
        except Refusal as error:
            self._tab.warn(f"Part of the link was left out. {error}")
        self._keep_and_draw()

    def _show_others_questions(self) -> None:
        if self._desk.question.draft == self._drawn:
            self._draw_menu()
        else:
            self._draw()

    def _show_others_answers(self) -> None:
        if self._solved and self._practice.is_behind(self._record(self._solved)):
            self._draw_practice()
        self._draw_switches()

    def _record(self, solved: Solved) -> Record:
        desk = self._desk
        name = desk.current if desk.current in links.examples() else ""
        return Record(self._tab, solved.solution.exercise, solved.edition, name)

    def _choose(self, name: str, value: str) -> None:
        self._desk.choices[checks.one_of("choice", name, self._desk.choices)] = value
        self._keep()

    def _switch(self, choice: str) -> None:
        self._choose(*choice.split())
        self._draw_switches()
        self._draw_practice()

    def _edit(self, field: str, text: str | bool) -> None:
        if isinstance(text, bool):  # a tick box
            text = "yes" if text else ""
        desk = self._desk
        menu = desk.own_titles()
        desk.edit(field, text)
        self._editor.journal = f"editor:{desk.current}"
        self._keep()
        if desk.own_titles() != menu:
            self._draw_menu()
        if field in ("method", "layout", "kernel"):
            self._draw_editor()
        self._drawn = draft = desk.question.draft

        def after_pause() -> None:
            if draft == self._desk.question.draft:
                self._apply(draft)

        self._tab.host.call_later(self._tab.guarded(after_pause), _TYPING_PAUSE_SECONDS)

    def _turn_to(self, key: str) -> None:
        self._desk.turn_to(key)
        self._keep_and_draw()

    def _open_file(self, name: str, content: bytes) -> None:
        work(self._tab, len(content) < jobs.SMALL_TEXT, jobs.read, name, content, then=self._add)

    def _new_question(self) -> None:
        choices = self._desk.choices
        with blaming("Seed"):
            seed = choices["seed"].strip() or str(random.randrange(1, 10_000))
            exercise, link = links.generated(choices["level"], seed)
        choices["seed"] = ""
        self._add(Draft.of(exercise), link)

    def _start_blank(self) -> None:
        self._desk.add(Question(Draft()))
        self._keep_and_draw()

    def _add(self, draft: Draft, link: str = "") -> None:
        self._desk.add(Question.given(draft, link))
        self._keep_and_draw()

    def _remove(self) -> None:
        self._desk.remove()
        self._keep_and_draw()

    def _keep_and_draw(self) -> None:
        self._keep()
        self._draw()

    def _draw(self) -> None:
        self._editor.journal = f"editor:{self._desk.current}"
        self._tab.work.catch_up(self._editor, self._editor.journal)
        self._drawn = self._desk.question.draft
        self._set_address()
        self._draw_question()
        self._draw_forms()

    def _apply(self, draft: Draft) -> None:
        quick = jobs.is_quick(draft)
        if not quick:
            self._problem.html = paper.render("problem", is_busy=True)
        show = partial(self._show, draft)
        work(
            self._tab, quick, jobs.solve, draft, then=show, otherwise=self._give_up, title="Solving"
        )

    def _give_up(self, why: str) -> None:
        self._problem.html = ""
        self._tab.warn(why)

    def _show(self, draft: Draft, outcome: Solved | FieldError) -> None:
        question = self._desk.question
        if draft not in (question.draft, question.valid):
            return
        problem = outcome if isinstance(outcome, FieldError) else None
        if isinstance(outcome, Solved):
            self._desk.note_valid(draft)
            self._solved = outcome
            self._question.html = outcome.question
            self._working.show(outcome.solution, outcome.opening)
        elif question.valid is None:
            self._solved = None
            self._question.html = paper.render("unsolved")
        self._draw_switches()
        self._draw_practice()
        if draft == question.draft:
            if draft == Draft():  # nothing is wrong with a form that is still blank
                problem = None
            flagged = problem and problem.field
            self._editor.hidden_parts = [field for field in LABELS if field != flagged]
            self._problem.html = paper.render(
                "problem", problem=problem, labels=LABELS, has_working=bool(question.valid)
            )

    def _save(self) -> None:
        draft, then = self._desk.question.draft, partial(self._tab.download, "exercise.json")
        work(self._tab, jobs.is_quick(draft), jobs.saved, draft, then=then)

    def _print(self, kind: str) -> None:
        desk, answers = self._desk, kind == "answers"
        with blaming("Variants"):
            count = read_whole(desk.choices["variants"])
        with blaming("Seed of the variants"):
            seed = read_whole(desk.choices["variant_seed"])
        if answers and self._solved:
            self._record(self._solved).saw_all_working()
        name, draft = "answer-key.html" if answers else "questions.html", desk.question.draft
        work(
            self._tab,
            count == 1 and jobs.is_quick(draft),
            jobs.printed,
            *(draft, count, seed, answers),
            then=partial(self._tab.download, name),
            title=f"Preparing {name}",
            lengthy=count > 10,
        )

    def _draw_question(self) -> None:
        valid, draft = self._desk.question.valid, self._desk.question.draft
        self._solved = None  # until this one is solved, the last one's answers are not on show
        if valid and valid != draft:
            self._apply(valid)
        self._apply(draft)
        self._draw_switches()

    def _draw_switches(self) -> None:
        choices = self._desk.choices
        for name, options in _SWITCHES.items():
            self._switches[name].html = paper.render(
                "switch", name=name, options=options, chosen=choices[name]
            )
        hidden = [
            part for name, parts in _SWITCHES.items() for part in parts if part != choices[name]
        ]
        record = self._solved and self._record(self._solved)
        hidden += [] if record and record.was_changed else ["changed"]
        hidden += [] if self._solved else ["solved"]
        hidden += ["unsolved"] if self._solved or self._desk.question.valid else []
        self._layout.hidden_parts = hidden
        if record and self._is_shown and choices["mode"] == "working":
            record.saw_all_working()

    def _draw_practice(self) -> None:
        if self._solved and self._desk.choices["mode"] == "practice":
            self._practice.show(self._solved.solution, self._record(self._solved))

    def _draw_forms(self) -> None:
        self._draw_menu()
        self._draw_editor()

    def _draw_menu(self) -> None:
        titles = {name: it.title or name for name, it in links.examples().items()}
        examples = {name: titles[name] for name in PRESETS}
        course = {name: title for name, title in titles.items() if name not in PRESETS}
        self._toolbar.redraw(
            paper.render(
                "toolbar", desk=self._desk, examples=examples, course=course, levels=LEVELS
            ),
        )
        self._filing.redraw(paper.render("filing", own=self._desk.current not in titles))
        self._printing.redraw(paper.render("printing", desk=self._desk, site=site_url()))

    def _draw_editor(self) -> None:
        html = paper.render("editor", draft=self._desk.question.draft, labels=LABELS)
        self._editor.redraw(html)
