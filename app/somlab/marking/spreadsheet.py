"""marks.csv, written for Excel."""

import csv
import io
import re
from collections.abc import Sequence
from string import ascii_uppercase

from somcore.tables.downloads import as_text
from somlab.assignment.paper import points
from somlab.assignment.tasks import Assignment
from somlab.marking.examiner import Result

# Excel leaves these as they are. It would shorten 007, round a long number, and read 1-2 as a date.
_SAFE_NUMBER = re.compile(r"[1-9][0-9]{0,10}|[A-Z]{1,2}[0-9]+[A-Z]?")
_FIRST_TASK = 2  # its column, counted from 0


def marks_csv(assignment: Assignment, results: Sequence[Result]) -> bytes:
    content = io.StringIO()
    writer, headings = csv.writer(content), _headings(assignment)
    whole = points(assignment.points)
    totals = ["Total so far", f"Total with your marks (of {whole})"]
    writer.writerow(["Student number", "Name", *headings, *totals, "Notes", "File"])
    for row, result in enumerate(results, 2):
        given = result.script.hand_in
        # A sum with + needs no function, whose name would depend on Excel's language.
        formula = "=" + "+".join(f"{_column(_FIRST_TASK + at)}{row}" for at in range(len(headings)))
        writer.writerow(
            [
                _number(given.number),
                _text(given.name),
                *_cells(assignment, result),
                points(result.points),
                formula,
                _text(" ".join(result.notes)),
                _text(result.script.file),
            ]
        )
    # Excel takes a file without a byte order mark for the system's old encoding.
    return content.getvalue().encode("utf-8-sig", "replace")


def _headings(assignment: Assignment) -> list[str]:
    headings = []
    for task in assignment.tasks:
        headings.append(f"Task {task.position} (of {points(task.points)})")
        if task.ask and task.is_checked:
            worth = f" (of {points(task.written_points)})" if task.written_points else ""
            headings.append(f"Task {task.position} written{worth}")
    return headings


def _cells(assignment: Assignment, result: Result) -> list[str]:
    cells = []
    for task, marked in zip(assignment.tasks, result.tasks, strict=True):
        cells.append("" if marked.points is None else points(marked.points))
        if task.ask and task.is_checked:
            cells.append("")
    return cells


def _number(number: str) -> str:
    """A student number has no quotation mark, so the formula can only be this text."""
    return number if _SAFE_NUMBER.fullmatch(number) else f'="{number}"'


def _text(text: str) -> str:
    return as_text("".join(letter if letter.isprintable() else " " for letter in text))


def _column(index: int) -> str:
    first, last = divmod(index, len(ascii_uppercase))
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]
