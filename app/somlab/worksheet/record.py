"""What a student has done on one exercise: their answers, what they saw, and the report's entry.

All of it is kept under the exercise's edition, so it stays with the numbers that it was for.
"""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from textwrap import shorten
from typing import Any

from somcore.exercises import Attempt, Exercise, Verdict, dumps, question
from somcore.exercises.answers import cell
from somcore.exercises.working import measure_name
from somlab.report.entries import PRACTICE, Entries, Entry
from somlab.ui.tab import Tab
from somlab.worksheet import answer_form, links

ANSWERS = "worksheet answers "
PROGRESS = "worksheet progress "  # "step", "furthest", the example's "name", and "seen 2"
_SEEN = "worksheet working seen"  # has a field for each edition
_LINE_LENGTH = 400


def edition_of(exercise: Exercise) -> str:
    """A checksum that is the same for all exercises that differ only in their words and letters."""
    plain = replace(exercise, title="", note="", symbols=None)
    return sha256(dumps(plain).encode()).hexdigest()[:16]


def has_changed(key: str, entry: Entry) -> bool:
    """Whether a report's entry answers an exercise that the course no longer has in that form."""
    name = entry.get("name")
    if not name or not isinstance(name, str):
        return False
    return name not in links.examples() or edition_of(links.examples()[name]) != key


class Record:
    def __init__(self, tab: Tab, exercise: Exercise, edition: str, name: str = "") -> None:
        """`name` is the example's or the course's name for it, if it has one."""
        self._work, self._entries = tab.work, Entries(tab.work)
        self._own_work = tab.own_work  # what the student has seen also counts on a visit
        self._exercise, self.edition, self._name = exercise, edition, name

    @property
    def answers(self) -> dict[str, str]:
        """By cell. A report that was opened here brings along those that had been checked."""
        checked = {
            str(place): str(text)
            for step in self._entries.get(PRACTICE, self.edition).get("noted", {}).values()
            if isinstance(step.get("cells"), dict)
            for place, text in step["cells"].items()
        }
        return checked | self._work.get(ANSWERS + self.edition, {})

    def answer(self, place: str, text: str) -> None:
        about = f"Worksheet: your answers to {self._exercise.title[:60] or 'a question'}"
        self._work.update(ANSWERS + self.edition, {place: text}, about)
        if self._name:
            self._note_progress({"name": self._name})

    @property
    def step(self) -> int:
        """Where to go on: at the step last practiced, or else the first that is not right yet."""
        steps = self._exercise.steps
        undone = (t for t in range(1, steps) if not self._noted(t)["right"])
        return self._progress.get("step") or next(undone, steps)

    def turn_to(self, t: int) -> None:
        self._note_progress({"step": t})

    @property
    def was_changed(self) -> bool:
        """Whether the student has answered only an earlier form of this named exercise."""
        if not self._name or self._entries.get(PRACTICE, self.edition):
            return False
        earlier = [*self._entries.all(PRACTICE).items(), *self._work.under(PROGRESS).items()]
        return any(it.get("name") == self._name and key != self.edition for key, it in earlier)

    def saw_all_working(self) -> None:
        self._own_work.update(_SEEN, {self.edition: True})

    def saw_working(self, t: int) -> None:
        self._note_progress({f"seen {t}": True})
        if not self._noted(t)["right"]:
            self._note(t, looked=True)

    def saw_form(self, t: int) -> None:
        """It starts from the right weights, and so gives the earlier steps' results away."""
        if t > self._progress.get("furthest", 1):
            self._note_progress({"furthest": t})

    def note_check(self, t: int, answers: dict[str, str], verdict: Verdict) -> None:
        """A try counts once it could be marked, and only if it differs from the last."""
        noted, is_right = self._noted(t), verdict.outcome == "right"
        answer = _in_words(self._exercise, Attempt.at(self._exercise, answers, t))
        if noted["right"]:
            counts = is_right and noted.get("follows", False) and not verdict.follows
        else:
            counts = is_right or (verdict.outcome == "wrong" and answer != noted["answer"])
        if not counts:
            return
        places = (cell(t, field) for field in answer_form.fields(self._exercise))
        has_seen = any(
            work.get(PROGRESS + self.edition, {}).get(f"seen {t}")
            or work.get(_SEEN, {}).get(self.edition)
            for work in (self._work, self._own_work)
        )
        self._note(
            t,
            tries=noted["tries"] + 1,
            right=is_right,
            follows=verdict.follows,
            looked=bool(noted["looked"] or has_seen),
            looked_ahead=bool(noted.get("looked_ahead") or self._progress.get("furthest", 1) > t),
            answer=answer,
            cells={place: answers[place] for place in places if answers.get(place)},
        )

    @property
    def _progress(self) -> dict[str, Any]:
        return self._work.get(PROGRESS + self.edition, {})

    def _note_progress(self, fields: dict[str, Any]) -> None:
        self._work.update(PROGRESS + self.edition, fields)

    def _noted(self, t: int) -> Entry:
        return self._entries.practiced(self.edition, t)

    def _note(self, t: int, **values: object) -> None:
        exercise = self._exercise
        about = {"title": exercise.title, "steps": exercise.steps, "question": _given(exercise)}
        if self._name:
            about["name"] = self._name
        self._entries.note_practice(self.edition, about, t, **values)


def _given(exercise: Exercise) -> list[str]:
    """The question, for whoever reads the report. Of a large one, the start of each line."""
    nodes = [
        f"{name} {question.with_class(weights, question.node_class(exercise, node))}"
        for node, (name, weights) in enumerate(exercise.nodes.items())
    ]
    inputs = question.inputs(exercise, _LINE_LENGTH)
    lines = {"Nodes": f"{', '.join(nodes)}.", "Inputs": f"{', '.join(inputs)}."}
    return [
        shorten(f"{subject}: {words}", _LINE_LENGTH, placeholder=" …")
        for subject, words in (lines | question.rules(exercise)).items()
    ]


def _in_words(exercise: Exercise, attempt: Attempt) -> list[str]:
    def listed(texts: Sequence[str]) -> str:
        named = zip(exercise.names, map(str.strip, texts), strict=True)
        return "; ".join(f"{name} {text}" for name, text in named if text) or "—"

    weights = f"New weights: {listed(attempt.weights)}"
    if exercise.takes_means:
        return [f"Winners: {', '.join(name or '—' for name in attempt.winners)}", weights]
    distances = f"{measure_name(exercise).capitalize()}s: {listed(attempt.distances)}"
    return [distances, f"Winner: {attempt.winner or '—'}", weights]
