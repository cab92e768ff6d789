"""From a file's bytes to a `Table`, in three stages: cells, rows, columns.

Each stage reads what is clear, asks about what is ambiguous, and refuses what is no table.
"""

from dataclasses import replace
from pathlib import PurePath

import numpy as np

from somcore.checks import Refusal, counted, shown
from somcore.helpers import limits
from somcore.tables.cells.delimited import read_delimited
from somcore.tables.cells.formats import read_declared
from somcore.tables.cells.formats.orange import take_orange_header
from somcore.tables.cells.formats.tsplib import tour_distance
from somcore.tables.cells.lines import decoded
from somcore.tables.cells.raw_table import MOST_CELLS, SAMPLE_SIZE, RawTable, Row, extent
from somcore.tables.choices import Choices
from somcore.tables.columns import features
from somcore.tables.columns.column import finished
from somcore.tables.columns.roles import assign_roles
from somcore.tables.columns.values import ColumnDraft, draft_columns, read_values
from somcore.tables.file_kinds import OLD_EXCEL, ZIP
from somcore.tables.remarks import places
from somcore.tables.rows import shape
from somcore.tables.rows.header import take_header
from somcore.tables.rows.margins import leave_out_margins
from somcore.tables.rows.pattern import RowPattern
from somcore.tables.table import Table

LabelFile = tuple[bytes, str]  # its content and its name

_WORK_IT_OUT = Choices()
_SHEET_HEIGHT = 2**20  # a spreadsheet may export all its empty rows


def read_table(
    content: bytes,
    name: str,
    choices: Choices = _WORK_IT_OUT,
    labels: LabelFile | list[LabelFile] | None = None,
    limited: bool = True,
) -> Table:
    """Read a file in memory. `labels` is a file that labels its rows, or a list of such files.

    `limited` holds the file to the page's limits.
    """
    raw = _cells(content, choices, limited)
    flat_length = shape.flat_length(raw, choices)
    table = Table(name, sheets=raw.sheets, sheet=raw.sheet, flat_length=flat_length)
    if flat_length and (choices.row_width or len(raw.rows) == 1 < flat_length):
        shape.fold(raw, flat_length, choices.row_width, limited)
    elif choices.row_width:
        raw.note("The row width is not used: this file is no flat list of numbers.")

    headings = [] if raw.questions else _rows(raw, choices, limited)
    if not raw.questions:
        drafts = draft_columns(raw, headings, "column")
        read_values(drafts, raw, choices)
        assign_roles(drafts, raw, choices)
        files = [labels] if isinstance(labels, tuple) else labels or []
        for file in files:
            unnamed = PurePath(file[1]).stem if len(files) > 1 else "label"
            drafts += _attached(file, unnamed, raw, drafts, choices, limited)
        table = _with_columns(table, drafts, raw, choices, limited)
    left_out = dict(sorted(raw.left_out.items()))
    return replace(
        table, remarks=tuple(raw.notes), questions=tuple(raw.questions), left_out=left_out
    )


def _cells(content: bytes, choices: Choices, limited: bool) -> RawTable:
    if limited:
        limits.check("bytes", len(content), limits.UPLOAD_BYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        from somcore.tables.cells.workbooks import (
            read_workbook,  # the static site fetches it on demand
        )

        raw = read_workbook(content, choices.sheet, limited)
    else:
        text, encoding = decoded(content)
        if limited:
            limits.check("lines", max(map(text.count, "\r\n")), _SHEET_HEIGHT)
        raw = read_declared(text, limited) or read_delimited(text, choices, limited)
        if not (text.isascii() or encoding.lower().startswith("utf")):
            raw.note(f"Read as {encoding}. If letters look wrong, save the file as UTF-8.")
    if raw.names is None and not raw.rows:
        raise Refusal(f"The {'sheet ' + shown(raw.sheet) if raw.sheet else 'file'} is empty.")
    if raw.names is None and choices.header is not False:
        take_orange_header(raw)
    _check_for_rows(raw)
    return raw


def _rows(raw: RawTable, choices: Choices, limited: bool, expected: int = 0) -> Row:
    """Reduce the table to its data, and return a heading for each column.

    A file of labels is `expected` to have so many rows, and keeps all but its header.
    """
    if choices.transpose:
        shape.transpose(raw, limited)
    if limited:
        limits.check("columns", max(map(extent, raw.rows[:SAMPLE_SIZE])), limits.COLUMNS)
    skipped = set(choices.skip_rows)
    raw.kept = frozenset(choices.keep_rows) - skipped
    raw.leave_out([i for i, line in enumerate(raw.lines) if line in skipped], "your choice")
    if not raw.rows:
        raise Refusal("Every row is left out.")

    if raw.names is None:
        pattern, header = RowPattern(raw.rows, choices.missing_code), choices.header
        if expected and not pattern.values(raw.rows[-1]):  # nothing else marks a header of words
            header = len(raw.rows) != expected
        take_header(raw, pattern, header)
        _check_for_rows(raw)
        if not expected and not raw.questions:
            leave_out_margins(raw, pattern)
    raw.list_left_out(raw.comments, "a comment")
    if raw.questions:
        return []
    _check_for_rows(raw)
    headings = shape.square_up(raw)
    if limited:
        limits.check("rows", len(raw.rows), limits.ROWS)
        limits.check("cells", len(raw.rows) * len(headings), MOST_CELLS)
    return headings


def _check_for_rows(raw: RawTable) -> None:
    if not raw.rows:
        raise Refusal("The file has a header but no rows of data.")


def _with_columns(
    table: Table, drafts: list[ColumnDraft], raw: RawTable, choices: Choices, limited: bool
) -> Table:
    used = [draft for draft in drafts if draft.role == "feature"]
    rows = np.full(len(raw.rows), True)
    if used:
        if limited:  # categories multiply the columns
            width = sum(len(draft.categories) or 1 for draft in used)
            limits.check("features", width, limits.COLUMNS)
            limits.check("cells", len(rows) * width, MOST_CELLS)
        features.review(used, raw, choices)
        rows = ~np.all([np.isnan(draft.values) for draft in used], axis=0)
    if blank := [raw.lines[i] for i in np.flatnonzero(~rows)]:
        # These come back by themselves once a column that they fill is a feature.
        raw.left_out |= dict.fromkeys(blank, "no feature has a value there")
        raw.note(f"Left out {places(blank)}: no feature has a value there.")
    coordinates, pixels = features.are_coordinates(used, raw), features.are_pixels(used)
    return replace(
        table,
        row_count=int(rows.sum()),
        columns=tuple(finished(draft, rows) for draft in drafts),
        scaling=choices.scaling or features.usual_scaling(used, coordinates or pixels),
        pixels=pixels,
        coordinates=coordinates,
        tour_distance=tour_distance(raw, rows),
    )


def _attached(
    file: LabelFile,
    unnamed: str,
    first: RawTable,
    taken: list[ColumnDraft],
    choices: Choices,
    limited: bool,
) -> list[ColumnDraft]:
    """The columns of a second file, whose rows label the first one's."""
    content, name = file
    count, choices = len(first.rows), Choices(roles=choices.roles)
    try:
        raw = _cells(content, choices, limited)
        if len(raw.rows) == 1 < count:  # all on one line
            line = raw.rows[0] if raw.separator or raw.sheet else raw.rows[0][0].split()
            raw.rows = [[cell] for cell in line if cell]
            raw.lines *= len(raw.rows)
        headings = _rows(raw, choices, limited, expected=count)
        if raw.questions:
            raise Refusal(raw.questions[0].text)
        if raw.key is not None:
            headings = _match_keys(raw, headings, first)
    except Refusal as error:
        raise Refusal(f"Labels in {shown(name)}: {error}") from None
    if len(raw.rows) != count:
        uncounted = "its header or blank lines" if any(headings) else "blank lines"
        raise Refusal(
            f"{shown(name)} has {counted(len(raw.rows), 'label')} for {count:,} rows, "
            f"not counting {uncounted}: give one per row."
        )
    drafts = draft_columns(raw, headings, unnamed, [draft.name for draft in taken])
    read_values(drafts, raw, choices)
    raw.declared = dict.fromkeys(range(len(headings)), "label")
    assign_roles(drafts, raw, choices)
    for note in raw.notes:
        first.note(f"Labels in {shown(name)}: {note.text}")
    return drafts


def _match_keys(labels: RawTable, headings: Row, data: RawTable) -> Row:
    """Put the labels in the order of the data's keys, if it has any, and drop their own keys."""
    keys = [row.pop(labels.key or 0) for row in labels.rows]
    if data.key is not None:
        by_key = dict(zip(keys, labels.rows, strict=True))
        wanted = [row[data.key] for row in data.rows]
        if absent := [key for key in wanted if key not in by_key]:
            raise Refusal(f"There is no label for the key {shown(absent[0])}.")
        labels.rows, labels.lines = [by_key[key] for key in wanted], data.lines
    return [heading for position, heading in enumerate(headings) if position != labels.key]
