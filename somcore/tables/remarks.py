"""What the reader has to say about a file: notes on what it did, and questions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reading:
    """One way to read the file."""

    text: str
    change: Mapping[str, Any]  # for `Choices.changed`


@dataclass(frozen=True)
class Remark:
    """A question with its answers, or a note with the ways to overrule it."""

    text: str
    readings: tuple[Reading, ...] = ()
    column: str = ""  # the one that it is about, if any


def take_back(rows: Sequence[int], text: str = "Take back") -> Reading:
    return Reading(text, {"keep_rows": rows})


def leave_out(rows: Sequence[int], text: str = "Leave out") -> Reading:
    return Reading(text, {"skip_rows": rows})


def with_role(column: str, role: str, text: str) -> Reading:
    return Reading(text, {"roles": {column: role}})


def some(items: Sequence[object], most: int = 5) -> str:
    """Such as "3, 8, 9, 12, 20 and 7 more"."""
    listed = ", ".join(map(str, items[:most]))
    return f"{listed} and {len(items) - most:,} more" if len(items) > most else listed


def spans(rows: Iterable[int]) -> list[str]:
    """Such as ["1-3", "7"]."""
    runs: list[list[int]] = []
    for row in sorted(rows):
        if runs and runs[-1][1] == row - 1:
            runs[-1][1] = row
        else:
            runs.append([row, row])
    return [str(first) if first == last else f"{first}-{last}" for first, last in runs]


def places(rows: Sequence[int]) -> str:
    """Such as "rows 1-3, 7"."""
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {some(spans(rows))}"
