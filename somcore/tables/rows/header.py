"""Which row names the columns."""

from somcore.tables.cells.numbers import UNIT, is_number, measure
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable, Row, extent, quoted
from somcore.tables.remarks import Reading, leave_out
from somcore.tables.rows.first_row import Verdict, judge
from somcore.tables.rows.pattern import RowPattern


def take_header(raw: RawTable, pattern: RowPattern, header: bool | None) -> None:
    """Move the header from `raw.rows` to `raw.names`, or ask which row it is."""
    if header is None and _is_line_of_counts(raw, pattern):
        raw.leave_out([0], "scikit-learn's counts of rows and features")
        header = False
    at = None if header is False else _header_row(raw, pattern, required=bool(header))
    if at is not None:
        raw.names, line = raw.rows.pop(at), raw.lines.pop(at)
        raw.header_line = line
        raw.leave_out(range(at), "text above the header")
        raw.note(f"Row {line} names the columns.")
        _leave_out_further_headers(raw, pattern, below=line)
    elif header is None and (line := _naming_comment(raw, pattern)):
        raw.names = raw.comments.pop(line)
        raw.note(f"The comment in row {line} names the columns.")
    elif not raw.questions:
        raw.note("There is no header, so the columns are numbered.")


def _is_line_of_counts(raw: RawTable, pattern: RowPattern) -> bool:
    counts, classes = raw.rows[0][:2], [cell for cell in raw.rows[0][2:] if cell]
    fitting = [str(len(raw.rows) - 1), str(pattern.extent - 1)]
    return counts == fitting and bool(classes) and not any(map(is_number, classes))


def _naming_comment(raw: RawTable, pattern: RowPattern) -> int:
    """The line of the last comment above the table if it has a name for each column, or 0."""
    line = max((line for line in raw.comments if line < raw.lines[0]), default=0)
    names = raw.comments.get(line, [])
    return line if len(names) == pattern.width > 1 and not pattern.values(names) else 0


def _header_row(raw: RawTable, pattern: RowPattern, required: bool) -> int | None:
    rows = raw.rows[:SAMPLE_SIZE]
    wide = [i for i, row in enumerate(rows) if pattern.is_wide(row)] or [0]
    start = next((i for i in wide if pattern.is_full_data(rows[i])), len(rows))
    worded = _row_of_words(raw, pattern, [i for i in wide if i < start])
    if worded is not None and _names_each_column(rows[worded], pattern):
        return worded

    # What remains is a row that looks like data, and may be a header all the same.
    first = wide[0] if worded is None else worded + 1
    if first == len(rows):
        return worded
    verdict = judge(rows[first], rows[first + 1 :], pattern)
    if verdict is Verdict.HEADER or (required and worded is None):
        return first
    if verdict is Verdict.UNSURE and worded is None and raw.lines[first] not in raw.kept:
        raw.ask(
            f"Does row {raw.lines[first]}, {quoted(rows[first])}, name the columns?",
            Reading("Yes, it is the header", {"header": True}),
            Reading("No, it is data", {"header": False}),
        )
    return worded


def _names_each_column(row: Row, pattern: RowPattern) -> bool:
    """Unlike a row of group names, such as "Year" above the years."""
    names = [cell for cell in row if cell]
    return len(set(names)) == len(names) >= pattern.extent - 1


def _row_of_words(raw: RawTable, pattern: RowPattern, above_data: list[int]) -> int | None:
    """Of the rows with words where values belong, the one that is most like a header."""

    def is_worded(row: Row) -> bool:
        # R writes no name above the row names, which shifts the others left.
        is_shifted = len(row) == pattern.width - 1 and not any(map(is_number, row))
        return len(pattern.words(row)) > len(pattern.values(row)) or is_shifted

    def likeness(i: int) -> tuple[bool, int, bool]:
        """Titles, group names and units have fewer names than the header. A gap sets it off."""
        row = raw.rows[i]
        names = {cell for cell in row[: pattern.extent] if cell and not (i and _is_unit(cell))}
        follows_gap = i > 0 and raw.lines[i] > raw.lines[i - 1] + 1
        return extent(row) <= pattern.width, len(names), follows_gap

    worded = [i for i in above_data if is_worded(raw.rows[i]) and raw.lines[i] not in raw.kept]
    if not worded or not pattern.valued:
        return None
    best, *others = sorted(worded, key=likeness, reverse=True)
    # Above two columns, any title with a comma is as wide as the header.
    if others and likeness(others[0]) == likeness(best) and pattern.extent <= 2:
        upper, lower = raw.lines[best], raw.lines[others[0]]
        raw.ask(
            "Which row names the columns?",
            leave_out([lower], f"Row {upper}, {quoted(raw.rows[best])}"),
            leave_out([upper], f"Row {lower}, {quoted(raw.rows[others[0]])}"),
        )
    return best


def _is_unit(cell: str) -> bool:
    is_bracketed = cell[0] + cell[-1] in ("()", "[]")
    return is_bracketed or cell == "%" or bool(UNIT.fullmatch(cell) or measure(cell))


def _leave_out_further_headers(raw: RawTable, pattern: RowPattern, below: int) -> None:
    second = []
    for i, row in enumerate(raw.rows[:SAMPLE_SIZE]):
        if raw.lines[i] > below:
            words = pattern.words(row)
            if pattern.values(row) or not words or any(map(measure, words)):
                break
            second.append(i)
    raw.leave_out(second, "words under the header, such as units")
    repeats = [i for i, row in enumerate(raw.rows) if row == raw.names]
    if pattern.words(raw.names or []):
        raw.leave_out(repeats, "the header again")
