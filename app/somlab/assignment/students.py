"""Who works on assignments in this browser. Several may, and each has answers of their own."""

import re
import secrets
import unicodedata
from dataclasses import dataclass, replace

from somcore import Refusal
from somlab.work.work import Work

PREFIX = "assignment "  # of the keys of all parts that assignments keep
LONGEST_NAME, LONGEST_NUMBER = 200, 40
_STUDENT, _PRESENT = f"{PREFIX}student ", f"{PREFIX}present"
_NUMBER = re.compile(r"[^\W_][\w ./@-]*")


def student_number(text: str) -> str:
    """The one spelling that all of a student's numbers come from. Leading zeros count."""
    number = " ".join(unicodedata.normalize("NFKC", text).upper().split())
    if not _NUMBER.fullmatch(number) or len(number) > LONGEST_NUMBER:
        raise Refusal(
            f"A student number has up to {LONGEST_NUMBER} letters and digits. "
            "Between them it may have spaces and . / - _ @"
        )
    return number


@dataclass(frozen=True)
class Student:
    id: str  # answers are kept under it, so that they stay when the number is corrected
    number: str = ""
    name: str = ""


class Students:
    def __init__(self, work: Work) -> None:
        self._work = work

    @property
    def present(self) -> Student:
        """The first in a browser has an id that two tabs agree on."""
        return self._student(self._work.get(_PRESENT, "first"))

    def with_number(self, number: str) -> Student | None:
        known = map(self._student, self._work.under(_STUDENT))
        return next((student for student in known if student.number == number), None)

    def change(self, student: Student, **fields: str) -> None:
        changed = replace(self._student(student.id), **fields)
        about = f"Assignments of {changed.number} {changed.name}".strip() if changed.number else ""
        self._work.update(_STUDENT + student.id, fields, about)

    def turn_to(self, student: Student | None) -> None:
        """With None, to one who has nothing here yet."""
        self._work.put(_PRESENT, student.id if student else secrets.token_hex(4))

    def _student(self, id: str) -> Student:
        return Student(id, **self._work.get(_STUDENT + id, {}))
