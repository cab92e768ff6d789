"""Everything that a visitor has typed or chosen on the Worksheet, in a form that can be kept."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from itertools import count
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.exercises import PRESETS, Draft, Exercise, dumps
from somcore.helpers import limits
from somlab.worksheet import links

_MOST_QUESTIONS = 100
_CHOICES = {
    "panel": "question",
    "mode": "working",
    "level": "easy",
    "seed": "",  # of the next new question
    "variants": "1",
    "variant_seed": "1",
}


@dataclass
class Question:
    draft: Draft
    valid: Draft | None = None  # the last draft that had no problem
    origin: str = "typed"  # into a blank form; or "given", or "edited" from a given one
    step: int = 1  # the one being practiced
    #: What was typed as a table, a radius or σ, while another kind of neighborhood is in use.
    set_aside: dict[str, str] = field(default_factory=dict)
    link: str = ""  # the keys that name it in a link, if any do

    @classmethod
    def given(cls, draft: Draft, link: str = "") -> "Question":
        """An example, a file or a generated question."""
        return cls(draft, draft, "given", link=link)


def _example(name: str) -> Question:
    return Question.given(Draft.of(links.examples()[name]), links.of_example(name))


def fingerprint(exercise: Exercise) -> str:
    """The same for all exercises that differ only in their title and note."""
    return sha256(dumps(replace(exercise, title="", note="")).encode()).hexdigest()[:16]


@dataclass
class Desk:
    #: An example is filed under its name, and any other question under a number.
    questions: dict[str, Question] = field(
        default_factory=lambda: {PRESETS[0]: _example(PRESETS[0])}
    )
    current: str = PRESETS[0]
    choices: dict[str, str] = field(default_factory=_CHOICES.copy)
    #: By an exercise's fingerprint, then by step and cell, such as "1 distances 0" → "6.71".
    answers: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def question(self) -> Question:
        return self.questions[self.current]

    def own_titles(self) -> dict[str, str]:
        """What the menu calls each question that is not an example."""
        titles, seen = {}, Counter[str]()
        for key, question in self.questions.items():
            if key not in links.examples():
                title = question.draft.title.strip() or "Untitled"
                if question.origin == "edited":
                    title = f"Edited: {title}"
                seen[title] += 1
                titles[key] = title if seen[title] == 1 else f"{title} ({seen[title]})"
        return titles

    def turn_to(self, key: str) -> None:
        if key in links.examples():  # the teacher may have changed it since it was kept
            step = self.questions[key].step if key in self.questions else 1
            self.questions[key] = replace(_example(key), step=step)
        self.current = checks.one_of("question", key, self.questions)

    def add(self, question: Question) -> None:
        """Turn to a new question, or to the same one if it is here already."""
        for key, known in self.questions.items():
            if (known.draft, known.origin) == (question.draft, question.origin):
                self.current = key
                return
        self._file(question)

    def edit(self, name: str, text: str) -> None:
        """Change a field. A given question stays as it was, and a copy takes the change."""
        if self.question.origin == "given":
            self._file(replace(self.question, origin="edited", set_aside={}, link=""))
        question = self.question
        draft = replace(question.draft, **{name: text})
        if name == "kernel":
            question.set_aside[_kind(question.draft)] = question.draft.neighborhood
            usual = Draft.neighborhood if draft.kernel == "table" else "1"
            draft = replace(draft, neighborhood=question.set_aside.get(_kind(draft), usual))
        question.draft = draft

    def remove(self) -> None:
        """Drop the current question, and turn to the first example."""
        del self.questions[self.current]
        self.turn_to(PRESETS[0])

    @property
    def about(self) -> str:
        """Its name in the offer of earlier work; empty while nothing has been made on it."""
        if titles := self.own_titles():
            return f"Worksheet: {', '.join(titles.values())[:60]}"
        return "Worksheet: your answers" if self.answers else ""

    def pack(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def unpack(cls, kept: dict[str, Any]) -> "Desk":
        try:
            if kept["current"] not in kept["questions"]:
                raise ValueError
            return cls(
                {key: _question(question) for key, question in kept["questions"].items()},
                kept["current"],
                _CHOICES | _texts(kept["choices"]),
                {key: _texts(cells) for key, cells in kept["answers"].items()},
            )
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise Refusal("What this tab had kept of the Worksheet cannot be read.") from None

    def _file(self, question: Question) -> None:
        drafts = [kept.draft for kept in [*self.questions.values(), question]]
        characters = sum(len(text) for draft in drafts for text in vars(draft).values())
        if len(drafts) > _MOST_QUESTIONS or characters > limits.UPLOAD_BYTES:
            raise Refusal("There is no room for another question. Remove one of yours under Edit.")
        self.current = next(key for key in map(str, count(1)) if key not in self.questions)
        self.questions[self.current] = question


def _kind(draft: Draft) -> str:
    return draft.kernel.removesuffix("-narrow")  # the two Gaussians share their σ


def _question(kept: dict[str, Any]) -> Question:
    return Question(
        Draft(**_texts(kept["draft"])),
        Draft(**_texts(kept["valid"])) if kept["valid"] else None,
        str(kept["origin"]),
        checks.whole("The step", kept["step"], 1),
        _texts(kept["set_aside"]),
        str(kept.get("link", "")),
    )


def _texts(kept: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in kept.items()}
