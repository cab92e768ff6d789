"""The rows around a table that are no data: titles, totals, footnotes and other tables."""

import re

from somcore.tables.cells.numbers import is_missing, is_number
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable, Row, filled, quoted
from somcore.tables.remarks import leave_out, places, take_back
from somcore.tables.rows.pattern import RowPattern

_TOTALS = {"total", "totals", "subtotal", "grand total", "sum", "summe", "summa", "gesamt"}
SUMMARIES = _TOTALS | {"mean", "average"}
# Max and Min are names too, so these count only below one of the words above.
_STATISTIC = re.compile(
    r"min(imum)?|max(imum)?|median|mode|range|count|var(iance)?|sd|st(d|andard)?\.? ?(dev.*)?"
)


def leave_out_margins(raw: RawTable, pattern: RowPattern) -> None:
    if raw.names is None:
        raw.leave_out(range(_remarks(raw.rows, pattern)), "text above the table")
        _ask_about_a_short_first_row(raw, pattern)
    end = len(raw.rows) - _remarks(raw.rows[::-1], pattern)
    if pattern.valued:
        end = _start_of_summaries(raw, end, pattern)
    raw.leave_out(range(end, len(raw.rows)), "a summary or text below the table")
    if pattern.valued:
        _ask_about_totals(raw, pattern)
        _ask_about_another_table(raw, pattern)


def _is_remark(row: Row, pattern: RowPattern) -> bool:
    if not pattern.valued:
        return filled(row) == 1 and pattern.filled > 2
    if pattern.values(row) or is_missing(row[0]):
        return False
    return filled(row) == 1 or len(row) != pattern.width or bool(pattern.words(row))


def _remarks(rows: list[Row], pattern: RowPattern) -> int:
    """How many of the first rows are text."""
    return next((i for i, row in enumerate(rows) if not _is_remark(row, pattern)), 0)


def _called(row: Row) -> str:
    """The row's only word."""
    words = [cell for cell in row if not (is_missing(cell) or is_number(cell))]
    return words[0].lower().rstrip(":") if len(words) == 1 else ""


def _start_of_summaries(raw: RawTable, end: int, pattern: RowPattern) -> int:
    """Where the rows called Total or Mean, and the statistics below them, begin."""
    start = end
    for i in range(end - 1, max(0, end - SAMPLE_SIZE), -1):
        name = _called(raw.rows[i])
        if name in SUMMARIES or (i + 1 == start and _is_remark(raw.rows[i], pattern)):
            start = i
        elif not _STATISTIC.fullmatch(name):
            break
    names = {_called(row) for row in raw.rows[start:end]}
    if names != {"average"}:
        return start
    # "Average" is a grade too. It is one for sure if rows further up have it.
    line, is_grade = raw.lines[start], "average" in map(_called, raw.rows[:start][:SAMPLE_SIZE])
    if not is_grade and line not in raw.kept:
        ask_if_summary(raw, raw.lines[start:end], f"Row {line} is called average.")
    return end


def _ask_about_totals(raw: RawTable, pattern: RowPattern) -> None:
    position = min(set(range(pattern.extent)) - set(pattern.valued), default=0)
    lines = [
        line
        for line, row in zip(raw.lines, raw.rows, strict=True)
        if position < len(row) and row[position].lower() in _TOTALS and line not in raw.kept
    ]
    if lines:
        ask_if_summary(raw, lines, f"There is a total in {places(lines)}.")


def ask_if_summary(raw: RawTable, lines: list[int], evidence: str) -> None:
    raw.ask(
        f"{evidence} Is that a summary of other rows?",
        leave_out(lines, "Yes, leave it out"),
        take_back(lines, "No, it is data"),
    )


def _ask_about_a_short_first_row(raw: RawTable, pattern: RowPattern) -> None:
    def is_short(row: Row) -> bool:
        return len(row) < pattern.width or 2 * filled(row) < pattern.filled

    first, line = raw.rows[0], raw.lines[0]
    if is_short(first) and not any(map(is_short, raw.rows[1:SAMPLE_SIZE])) and line not in raw.kept:
        raw.ask(
            f"Row {line}, {quoted(first)}, is shorter than the others. Is it part of the table?",
            leave_out([line], "No, leave it out"),
            take_back([line], "Yes, it is data"),
        )


def _ask_about_another_table(raw: RawTable, pattern: RowPattern) -> None:
    """A row with a different word in the place of each value is a header, wherever it stands."""
    count, position = len(pattern.valued), min(pattern.valued)
    for i, row in enumerate(raw.rows):
        starts_with_letter = position < len(row) and row[position][:1].isalpha()
        if not starts_with_letter or i == 0 or raw.lines[i] in raw.kept:
            continue
        # One or two words are more likely strays, unless a header is to be expected there.
        follows_gap = raw.lines[i] > raw.lines[i - 1] + 1
        is_likely = count > 2 or (count == 2 and follows_gap) or (raw.names is None and i < 3)
        if is_likely and len(set(pattern.words(row))) == count:
            line, last = raw.lines[i], raw.lines[-1]
            raw.ask(
                f"Row {line}, {quoted(row)}, looks like a header. Does a table start there?",
                leave_out(range(1, line), "Yes, read that table"),
                leave_out(range(line, last + 1), "Yes, read the one above it"),
                leave_out([line], "No, leave that row out"),
            )
            return
