"""A file's cells as text: what every format is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from somcore import limits
from somcore.checks import Refusal

Row = list[str]

#: How many rows the guesses about a file's layout look at.
SAMPLE = 100
#: As many cells as an upload can fill, at one digit and one separator each.
CELLS = limits.UPLOAD_BYTES // 2


@dataclass
class Grid:
    rows: list[Row]  # none is blank
    lines: list[int]  # where each row stands in the file, counted from 1
    separator: str = ""  # " " for any white space; "" where there is none
    notes: list[str] = field(default_factory=list)
    names: Row | None = None  # the columns' names, once they are known; "" where one has none
    comment: Row = field(default_factory=list)  # the comment above the first row, as cells
    ends_midline: bool = False
    roles: dict[int, str] = field(default_factory=dict)  # by position, where the format fixes them
    coordinates: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    def leave_out(self, rows: Iterable[int], reason: str) -> None:
        if gone := set(rows):
            self.notes.append(
                f"Left out {places([self.lines[i] for i in sorted(gone)])}: {reason}."
            )
            self.rows = [row for i, row in enumerate(self.rows) if i not in gone]
            self.lines = [line for i, line in enumerate(self.lines) if i not in gone]


def check_row_count(count: int) -> None:
    """Stop reading early. The exact limit is checked once titles and the header are set aside."""
    if count > limits.ROWS + SAMPLE:
        raise Refusal(f"The file is past the limit of {limits.ROWS:,} rows.")


def some(items: Sequence[object], most: int = 5) -> str:
    """Such as "3, 8, 9, 12, 20 and 7 more"."""
    rest = len(items) - most
    return ", ".join(map(str, items[:most])) + (f" and {rest:,} more" if rest > 0 else "")


def places(lines: Sequence[int]) -> str:
    return f"row{'s' * (len(lines) > 1)} {some(lines)}"


def unique(names: Iterable[str]) -> list[str]:
    """The names, with a number added to each repeat."""
    uses: dict[str, int] = {}
    for name in names:
        free = name
        while free in uses:
            uses[name] += 1
            free = f"{name} ({uses[name]})"
        uses[free] = 1
    return list(uses)
