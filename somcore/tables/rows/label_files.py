"""Lining up the rows of a file of labels with those of the table that it labels."""

import re

from somcore.checks import Refusal, counted, shown
from somcore.tables.cells.raw_table import RawTable, Row
from somcore.tables.rows.margins import SUMMARIES
from somcore.tables.rows.pattern import RowPattern

_HEADING = re.compile(r"(?i)(label|name|class)(e?s)?")


def split_single_line(labels: RawTable, table: RawTable) -> None:
    if len(labels.rows) == 1 < len(table.lines):
        line = labels.rows[0] if labels.separator or labels.sheet else labels.rows[0][0].split()
        labels.rows = [[cell] for cell in line if cell]
        labels.lines *= len(labels.rows)


def hides_header(labels: RawTable, pattern: RowPattern) -> bool:
    """Whether no word above numbers could mark a header. pandas leaves that place empty."""
    first, last = labels.rows[0], labels.rows[-1]
    is_blank = not (first[0] or pattern.values(first) or pattern.words(first))
    return is_blank or not pattern.values(last)


def has_header(labels: RawTable, table: RawTable) -> bool:
    """Among words, only the table's own headings or the count of the rows give a header away."""
    first_row = {cell.casefold() for cell in labels.rows[0] if cell}
    if len(first_row) > 1 and first_row & {name.casefold() for name in table.names or ()}:
        return True
    count, kept = len(labels.rows) - _closing_summaries(labels, table), len(table.lines)
    fitting = (kept + len(table.skipped), kept)
    if count not in fitting or count - 1 not in fitting:
        return count not in fitting
    # One row is left out, so both readings fit. A class would come again, and a heading would not.
    first, *rest = map(tuple, labels.rows)
    are_classes = 2 * len(set(rest)) <= len(rest)
    return first not in rest and (are_classes or bool(_HEADING.fullmatch(first[0])))


def _closing_summaries(labels: RawTable, table: RawTable) -> int:
    """How many of the last labels, such as Total, belong to rows left out below the table."""
    below = sum(line > table.lines[-1] for line in table.left_out.keys() - set(table.skipped))
    last = labels.rows[::-1][:below]
    return next((at for at, row in enumerate(last) if row[0].lower() not in SUMMARIES), len(last))


def line_up(labels: RawTable, table: RawTable, name: str, has_header: bool) -> None:
    """Leave out the labels of the rows that are left out, unless the file has done so itself."""
    lines = sorted([*table.lines, *table.skipped])
    count = len(labels.rows)
    if count != len(table.lines):
        if count - _closing_summaries(labels, table) != len(lines):
            uncounted = "its header or blank lines" if has_header else "blank lines"
            raise Refusal(
                f"{shown(name)} has {counted(count, 'label')} for {len(lines):,} rows, "
                f"not counting {uncounted}: give one per row."
            )
        by_line = dict(zip(lines, labels.rows, strict=False))
        labels.rows, labels.lines = [by_line[line] for line in table.lines], table.lines


def match_keys(labels: RawTable, headings: Row, table: RawTable) -> Row:
    """Put the labels in the order of the table's keys, if it has any, and drop their own keys."""
    if labels.key is None:
        return headings
    keys = [row.pop(labels.key) for row in labels.rows]
    if table.key is not None:
        by_key = dict(zip(keys, labels.rows, strict=True))
        wanted = [row[table.key] for row in table.rows]
        if absent := [key for key in wanted if key not in by_key]:
            raise Refusal(f"There is no label for the key {shown(absent[0])}.")
        labels.rows, labels.lines = [by_key[key] for key in wanted], table.lines
    return [heading for position, heading in enumerate(headings) if position != labels.key]
