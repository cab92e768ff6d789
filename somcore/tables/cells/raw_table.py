"""A file's cells as text: what every format is read into."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from somcore.checks import Floats, Refusal, shown
from somcore.helpers import limits
from somcore.tables.remarks import Reading, Remark, places, take_back

Row = list[str]

#: How many rows the search for a file's layout looks at.
SAMPLE_SIZE = 100
#: As many cells as an upload can fill, at one digit and one separator each.
MOST_CELLS = limits.UPLOAD_BYTES // 2
_ROWS_SHOWN_SINGLY = 4


@dataclass
class RawTable:
    rows: list[Row] = field(default_factory=list)  # none is blank
    lines: list[int] = field(default_factory=list)  # where each row stands in the file, from 1
    names: Row | None = None  # the columns' names, once they are known; "" where one has none
    header_line: int | None = None  # where they were found, unless a format declares them
    # What a format declares, by position: one of ROLES; "category", which is learned from only if
    # there are no numbers; or "discrete", a category that is always learned from.
    declared: dict[int, str] = field(default_factory=dict)
    declares_missing: bool = False  # then no number is taken for a code
    key: int | None = None  # the column by which a second file refers to the rows
    tour_distance: str | None = None  # set where the format declares coordinates
    distances: Floats | None = None  # between the cities, by their ids, if that is EXPLICIT

    separator: str = ""  # " " for any white space; "" where there is none
    comments: dict[int, Row] = field(default_factory=dict)  # by line
    may_have_row_names: bool = False  # with no name above them, as R writes them
    ends_midline: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    kept: frozenset[int] = frozenset()  # the lines that the user has declared to be data
    skipped: list[int] = field(default_factory=list)  # lines of data that the user has left out
    left_out: dict[int, str] = field(default_factory=dict)  # line → why
    notes: list[Remark] = field(default_factory=list)
    questions: list[Remark] = field(default_factory=list)

    def add(self, line: int, row: Row, limited: bool) -> None:
        self.rows.append(row)
        self.lines.append(line)
        if limited:
            check_row_count(len(self.rows))

    def note(self, text: str, *readings: Reading, column: str = "") -> None:
        self.notes.append(Remark(text, readings, column))

    def ask(self, text: str, *readings: Reading, column: str = "") -> None:
        self.questions.append(Remark(text, readings, column))

    def leave_out(self, indices: Iterable[int], reason: str) -> None:
        """Set rows aside, except those that the user has taken back."""
        gone = {self.lines[i]: self.rows[i] for i in indices if self.lines[i] not in self.kept}
        self.list_left_out(gone, reason)
        if gone:
            rows = zip(self.lines, self.rows, strict=True)
            self.rows = [row for line, row in rows if line not in gone]
            self.lines = [line for line in self.lines if line not in gone]

    def list_left_out(self, rows: dict[int, Row], reason: str) -> None:
        self.left_out |= dict.fromkeys(rows, reason)
        if len(rows) > _ROWS_SHOWN_SINGLY:
            self.note(f"Left out {places(list(rows))}: {reason}.", take_back(list(rows)))
        else:
            for line, row in rows.items():
                self.note(f"Left out row {line}, {quoted(row)}: {reason}.", take_back([line]))


def quoted(row: Row) -> str:
    """A row as a message quotes it."""
    return shown(" ".join(cell for cell in row[:SAMPLE_SIZE] if cell))


def filled(row: Row) -> int:
    return len(row) - row.count("")


def extent(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    return next((length for length in range(len(row), 0, -1) if row[length - 1]), 0)


def check_row_count(count: int) -> None:
    """Stop reading early. The exact limit is checked once titles and the header are set aside."""
    if count > limits.ROWS + SAMPLE_SIZE:
        raise Refusal(f"The file is past the limit of {limits.ROWS:,} rows.")


def check_count(raw: RawTable, announced: str, things: str = "rows") -> None:
    if announced.isdecimal() and int(announced) != len(raw.rows):
        ending = ": it is cut short." if len(raw.rows) < int(announced) else "."
        raise Refusal(
            f"The file announces {int(announced):,} {things} and holds {len(raw.rows):,}{ending}"
        )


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
