"""Which of the files are marked: for each student, their latest hand-in of the one assignment."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from somcore import Refusal, checks
from somlab.assignment import hand_in, paper
from somlab.assignment.hand_in import HandIn
from somlab.assignment.students import LONGEST_NUMBER
from somlab.assignment.tasks import Assignment
from somlab.marking.collecting import Found


@dataclass(frozen=True)
class Script:
    """A hand-in that is to be marked."""

    file: str
    hand_in: HandIn
    notes: list[str] = field(default_factory=list)  # for the teacher


@dataclass(frozen=True)
class Pile:
    assignment: Assignment
    scripts: list[Script]  # in the order of the student numbers
    left_out: list[tuple[str, str]]  # a file's name, and why


def sort(files: Iterable[Found], assignments: Mapping[str, Assignment], name: str | None) -> Pile:
    """Without a `name`, it is the assignment that most of the hand-ins are for."""
    scripts, left_out = [], []
    for found in files:
        try:
            if found.problem:
                raise Refusal(found.problem)
            scripts.append(Script(found.name, hand_in.read("It", found.content)[0]))
        except Refusal as refusal:
            left_out.append((found.name, str(refusal)))
    if name is None:
        counts = Counter(script.hand_in.assignment for script in scripts)
        name = max(assignments, key=counts.__getitem__)
    by_student: dict[tuple[str, str], list[Script]] = {}
    for script in scripts:
        given = script.hand_in
        if given.assignment == name:
            by_student.setdefault((given.number, given.name.casefold()), []).append(script)
        else:
            why = f"It is for the assignment {checks.shown(given.assignment)}, and not {name!r}."
            left_out.append((script.file, why))
    latest = [_latest(of_one, left_out) for of_one in by_student.values()]
    latest.sort(key=_place)
    _note_shared_numbers(latest)
    _note_shared_names(latest)
    return Pile(assignments[name], latest, sorted(left_out))


def _place(script: Script) -> tuple[str, str]:
    """Digits are padded, so that 2 comes before 10."""
    number = re.sub(r"\d+", lambda it: it[0].zfill(LONGEST_NUMBER), script.hand_in.number)
    return number, script.hand_in.name.casefold()


def _latest(scripts: list[Script], left_out: list[tuple[str, str]]) -> Script:
    latest = max(scripts, key=lambda script: script.hand_in.made)
    for script in scripts:
        if script is latest:
            continue
        if script.hand_in.answers == latest.hand_in.answers:
            why = f"It has the same answers as {latest.file}, which is marked."
        else:
            made = paper.moment(script.hand_in.made)
            why = f"It is of {made}, and the same student made {latest.file} later."
        left_out.append((script.file, why))
    if len(scripts) > 1:
        latest.notes.append(f"The latest of this student's {len(scripts)} files.")
    return latest


def _note_shared_numbers(scripts: list[Script]) -> None:
    """Each is marked, or anyone could displace a hand-in by typing its number."""
    counts = Counter(script.hand_in.number for script in scripts)
    for script in scripts:
        if counts[script.hand_in.number] > 1:
            script.notes.append("Another hand-in has this student number, with another name.")


def _note_shared_names(scripts: list[Script]) -> None:
    """Each is marked, since two students may have one name."""
    counts = Counter(script.hand_in.name.casefold() for script in scripts)
    for script in scripts:
        if counts[script.hand_in.name.casefold()] > 1:
            script.notes.append("Another hand-in has this name, so one number may be mistyped.")
