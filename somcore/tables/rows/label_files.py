"""Lining up the rows of a file of labels with those of the table that it labels."""

import re
from collections.abc import Mapping

from somcore.checks import Refusal, counted, shown
from somcore.tables.cells.raw_table import RawTable, Row
from somcore.tables.rows.margins import SUMMARIES
from somcore.tables.rows.pattern import RowPattern

_HEADING = re.compile(r"(?i)(label|name|class)(e?s)?")
_WHOLE = re.compile(r"0*([1-9]\d*|0)(?:\.0+)?")


def split_single_line(labels: RawTable, table: RawTable) -> None:
    if len(labels.rows) == 1 < len(table.lines):
        line = labels.rows[0] if labels.separator or labels.sheet else labels.rows[0][0].split()
        labels.rows = [[cell] for cell in line if cell]
        labels.lines *= len(labels.rows)


def hides_header(labels: RawTable, pattern: RowPattern) -> bool:
    """Whether no word above numbers could mark a header. pandas leaves that place empty."""
    first, last = labels.rows[0], labels.rows[-1]
    return not pattern.values(last) or not (
        first[0] or pattern.values(first) or pattern.words(first)
    )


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


def match_keys(labels: RawTable, headings: Row, table: RawTable, ids: Mapping[int, str]) -> Row:
    """Put the labels in the order of the table's keys, if it has any, and drop their own keys.

    `ids` has the headings of the table's columns that could be its keys, by their positions.
    """
    own, theirs = labels.key, table.key
    if own is None and labels.names is not None and table.names is not None:
        own, theirs = _shared_column(labels, headings, table, ids)
    if own is None:
        return headings
    keys = _keys(labels, own)
    labels.rows = [row[:own] + row[own + 1 :] for row in labels.rows]
    if theirs is not None:
        by_key, wanted = dict(zip(keys, labels.rows, strict=True)), _keys(table, theirs)
        for key, line in zip(wanted, table.lines, strict=True):
            if key not in by_key:
                raise Refusal(
                    f"There is no label for the key {shown(key)}, in row {line} of the table."
                )
        labels.rows, labels.lines = [by_key[key] for key in wanted], table.lines
    return [heading for position, heading in enumerate(headings) if position != own]


def _shared_column(
    labels: RawTable, headings: Row, table: RawTable, ids: Mapping[int, str]
) -> tuple[int | None, int | None]:
    """Where each file has a column of the same name, whose cells tell the labels apart."""
    # R and pandas leave the first column, which names the rows, without a name.
    places = {heading.casefold(): at for at, heading in ids.items() if heading or at == 0}
    for own, heading in enumerate(headings if len(headings) > 1 else ()):
        if (theirs := places.get(heading.casefold())) is not None:
            keys = set(_keys(labels, own))
            if len(keys) == len(labels.rows) and (keys - {""}) & set(_keys(table, theirs)):
                return own, theirs
    return None, None


def _keys(raw: RawTable, position: int) -> list[str]:
    """The same for 7, 007 and 7.0, and whatever the case."""
    cells = (row[position] if position < len(row) else "" for row in raw.rows)
    return [whole[1] if (whole := _WHOLE.fullmatch(it)) else it.casefold() for it in cells]
