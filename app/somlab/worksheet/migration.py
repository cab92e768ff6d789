"""Release 0.2 kept the whole Worksheet in one part of the work. Here it is taken apart."""

from contextlib import suppress
from typing import Any

from somcore import Refusal
from somlab.work.work import Work
from somlab.worksheet.desk import VIEW, Desk, Question
from somlab.worksheet.record import ANSWERS, PROGRESS, edition_of

_DESK, _IN_VIEW = "worksheet", "worksheet in view"


def migrate(work: Work) -> None:
    """What the student has done since stands."""
    if kept := work.get(_DESK):
        try:
            _take_apart(work, kept)
        except (TypeError, KeyError, AttributeError):
            raise Refusal("What this browser had kept of the Worksheet cannot be read.") from None
        work.remove(_DESK)
        work.remove(_IN_VIEW)


def _take_apart(work: Work, kept: dict[str, Any]) -> None:
    desk, current = Desk(work), kept["current"]
    for key, packed in kept["questions"].items():
        question, is_own = Question.unpack(packed), key.isdigit()
        if is_own and not desk.has(question.checksum):
            desk.put(question.checksum, question)
        if is_own and key == kept["current"]:
            current = question.checksum
        with suppress(Refusal):
            edition = edition_of((question.valid or question.draft).exercise())
            progress = {"step": packed["step"]} if packed["step"] > 1 else {}
            if not is_own and edition in kept["answers"]:
                progress["name"] = key
            if progress:
                work.put(PROGRESS + edition, progress | work.get(PROGRESS + edition, {}))
    for edition, cells in kept["answers"].items():
        newer = work.get(ANSWERS + edition, {})
        work.put(ANSWERS + edition, cells | newer, "Worksheet: your answers")
    work.put(VIEW, {"question": current, "choices": kept["choices"]})
