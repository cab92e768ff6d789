"""The questions on the Worksheet, and which of them a tab shows.

Each question of the student's is a part of the work by itself, so that tabs never write over each
other's. An example is never kept: it is always read as the teacher has it now.
"""

import json
import secrets
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from hashlib import sha256
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.exercises import PRESETS, Draft
from somcore.helpers import limits
from somlab.work.work import Work
from somlab.worksheet import links

QUESTION = "worksheet question "
VIEW = "worksheet view"  # what the last tab showed, for a tab whose address does not say
_MOST_QUESTIONS = 100
_CHOICES = {
    "panel": "question",
    "mode": "working",
    "level": "easy",
    "seed": "",  # of the next new question
    "variants": "1",
    "variant_seed": "1",
}


@dataclass(frozen=True)
class Question:
    draft: Draft
    valid: Draft | None = None  # the last draft that had no problem
    origin: str = "typed"  # into a blank form; or "given", or "edited" from a given one
    #: What was typed as a table, a radius or σ, while another kind of neighborhood is in use.
    set_aside: dict[str, str] = field(default_factory=dict)
    link: str = ""  # the keys that name it in a link, if any do

    @classmethod
    def given(cls, draft: Draft, link: str = "") -> "Question":
        """An example, a file or a generated question."""
        return cls(draft, draft, "given", link=link)

    @classmethod
    def unpack(cls, kept: dict[str, Any]) -> "Question":
        valid = Draft(**kept["valid"]) if kept["valid"] else None
        link = kept.get("link", "")
        return cls(Draft(**kept["draft"]), valid, kept["origin"], kept["set_aside"], link)

    @property
    def title(self) -> str:
        title = self.draft.title.strip() or "Untitled"
        return f"Edited: {title}" if self.origin == "edited" else title

    @property
    def checksum(self) -> str:
        return sha256(json.dumps([asdict(self.draft), self.origin]).encode()).hexdigest()[:12]


class Desk:
    def __init__(self, work: Work) -> None:
        self._work, self._current = work, PRESETS[0]
        self._example = cache(_example)
        self.choices = _CHOICES.copy()
        #: By question, the step that this tab practices.
        self.steps: dict[str, int] = {}

    @property
    def own(self) -> dict[str, Question]:
        return {key: Question.unpack(kept) for key, kept in self._work.under(QUESTION).items()}

    @property
    def current(self) -> str:
        """An example's name, or the key of an own question. Another tab may have removed that."""
        return self._current if self.has(self._current) else PRESETS[0]

    @property
    def question(self) -> Question:
        kept = self._work.get(QUESTION + self.current)
        return Question.unpack(kept) if kept else self._example(self.current)

    def has(self, key: str) -> bool:
        return key in links.examples() or self._work.get(QUESTION + key) is not None

    def own_titles(self) -> dict[str, str]:
        """What the menu calls each question that is not an example."""
        titles, seen = {}, Counter[str]()
        for key, question in self.own.items():
            title = question.title
            seen[title] += 1
            titles[key] = title if seen[title] == 1 else f"{title} ({seen[title]})"
        return titles

    def turn_to(self, key: str) -> None:
        if not self.has(key):
            raise Refusal(f"The question {checks.shown(key)} is not kept in this browser.")
        self._current = key

    def add(self, question: Question) -> None:
        """Turn to a new question, or to the same one if it is here already."""
        for key, known in self.own.items():
            if (known.draft, known.origin) == (question.draft, question.origin):
                self._current = key
                return
        self._file(question)

    def edit(self, name: str, text: str) -> None:
        """Change a field. A given question stays as it was, and a copy takes the change."""
        if self.question.origin == "given":
            self._file(replace(self.question, origin="edited", set_aside={}, link=""))
        question = self.question
        draft, set_aside = replace(question.draft, **{name: text}), question.set_aside
        if name == "kernel":
            set_aside = set_aside | {_kind(question.draft): question.draft.neighborhood}
            usual = Draft.neighborhood if draft.kernel == "table" else "1"
            draft = replace(draft, neighborhood=set_aside.get(_kind(draft), usual))
        self.put(self.current, replace(question, draft=draft, set_aside=set_aside))

    def note_valid(self, draft: Draft) -> None:
        if self.question.valid != draft:
            self._work.update(
                QUESTION + self.current, {"valid": asdict(draft)}, _about(self.question)
            )

    def remove(self) -> None:
        self._work.remove(QUESTION + self.current)

    def put(self, key: str, question: Question) -> None:
        self._work.put(QUESTION + key, asdict(question), _about(question))

    def keep_view(self) -> None:
        self._work.put(VIEW, {"question": self.current, "choices": self.choices})

    def recall_view(self) -> None:
        if view := self._work.get(VIEW):
            self._current, self.choices = view["question"], _CHOICES | view["choices"]
        self.steps = {}

    def _file(self, question: Question) -> None:
        drafts = [kept.draft for kept in [*self.own.values(), question]]
        characters = sum(len(text) for draft in drafts for text in vars(draft).values())
        if len(drafts) > _MOST_QUESTIONS or characters > limits.UPLOAD_BYTES:
            raise Refusal("There is no room for another question. Remove one of yours under Edit.")
        # Two tabs that open one link file one question, and two that start typing file two.
        self._current = question.checksum if question.origin == "given" else secrets.token_hex(6)
        self.put(self._current, question)


def _example(name: str) -> Question:
    return Question.given(Draft.of(links.examples()[name]), links.of_example(name))


def _about(question: Question) -> str:
    return f"Worksheet: {question.title[:60]}"


def _kind(draft: Draft) -> str:
    return draft.kernel.removesuffix("-narrow")  # the two Gaussians share their σ
