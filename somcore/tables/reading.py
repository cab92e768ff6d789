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
from somcore.tables.cells.grid import CELLS, SAMPLE, Grid, Row, extent
from somcore.tables.cells.lines import decoded
from somcore.tables.cells.signatures import OLD_EXCEL, ZIP
from somcore.tables.choices import Choices
from somcore.tables.columns import features
from somcore.tables.columns.column import finished
from somcore.tables.columns.roles import assign_roles
from somcore.tables.columns.values import Draft, draft_columns, read_values
from somcore.tables.remarks import places
from somcore.tables.rows import shape
from somcore.tables.rows.header import take_header
from somcore.tables.rows.margins import leave_out_margins
from somcore.tables.rows.pattern import Pattern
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
    grid = _cells(content, choices, limited)
    flat_length = shape.flat_length(grid, choices)
    table = Table(name, sheets=grid.sheets, sheet=grid.sheet, flat_length=flat_length)
    if flat_length and (choices.row_width or len(grid.rows) == 1 < flat_length):
        shape.fold(grid, flat_length, choices.row_width, limited)
    elif choices.row_width:
        grid.note("The row width is not used: this file is no flat list of numbers.")

    headings = [] if grid.questions else _rows(grid, choices, limited)
    if not grid.questions:
        drafts = draft_columns(grid, headings, "column")
        read_values(drafts, grid, choices)
        assign_roles(drafts, grid, choices)
        files = [labels] if isinstance(labels, tuple) else labels or []
        for file in files:
            unnamed = PurePath(file[1]).stem if len(files) > 1 else "label"
            drafts += _attached(file, unnamed, grid, drafts, choices, limited)
        table = _with_columns(table, drafts, grid, choices, limited)
    left_out = dict(sorted(grid.left_out.items()))
    return replace(
        table, remarks=tuple(grid.notes), questions=tuple(grid.questions), left_out=left_out
    )


def _cells(content: bytes, choices: Choices, limited: bool) -> Grid:
    if limited:
        limits.check("bytes", len(content), limits.UPLOAD_BYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        from somcore.tables.cells.workbooks import (
            read_workbook,  # the static site fetches it on demand
        )

        grid = read_workbook(content, choices.sheet, limited)
    else:
        text, encoding = decoded(content)
        if limited:
            limits.check("lines", max(map(text.count, "\r\n")), _SHEET_HEIGHT)
        grid = read_declared(text, limited) or read_delimited(text, choices, limited)
        if not (text.isascii() or encoding.lower().startswith("utf")):
            grid.note(f"Read as {encoding}. If letters look wrong, save the file as UTF-8.")
    if grid.names is None and not grid.rows:
        raise Refusal(f"The {'sheet ' + shown(grid.sheet) if grid.sheet else 'file'} is empty.")
    if grid.names is None and choices.header is not False:
        take_orange_header(grid)
    _check_for_rows(grid)
    return grid


def _rows(grid: Grid, choices: Choices, limited: bool, expected: int = 0) -> Row:
    """Reduce the grid to its data, and return a heading for each column.

    A file of labels is `expected` to have so many rows, and keeps all but its header.
    """
    if choices.transpose:
        shape.transpose(grid, limited)
    if limited:
        limits.check("columns", max(map(extent, grid.rows[:SAMPLE])), limits.COLUMNS)
    skipped = set(choices.skip_rows)
    grid.kept = frozenset(choices.keep_rows) - skipped
    grid.leave_out([i for i, line in enumerate(grid.lines) if line in skipped], "your choice")
    if not grid.rows:
        raise Refusal("Every row is left out.")

    if grid.names is None:
        pattern, header = Pattern(grid.rows, choices.missing_code), choices.header
        if expected and not pattern.values(grid.rows[-1]):  # nothing else marks a header of words
            header = len(grid.rows) != expected
        take_header(grid, pattern, header)
        _check_for_rows(grid)
        if not expected and not grid.questions:
            leave_out_margins(grid, pattern)
    grid.list_left_out(grid.comments, "a comment")
    if grid.questions:
        return []
    _check_for_rows(grid)
    headings = shape.square_up(grid)
    if limited:
        limits.check("rows", len(grid.rows), limits.ROWS)
        limits.check("cells", len(grid.rows) * len(headings), CELLS)
    return headings


def _check_for_rows(grid: Grid) -> None:
    if not grid.rows:
        raise Refusal("The file has a header but no rows of data.")


def _with_columns(
    table: Table, drafts: list[Draft], grid: Grid, choices: Choices, limited: bool
) -> Table:
    used = [draft for draft in drafts if draft.role == "feature"]
    rows = np.full(len(grid.rows), True)
    if used:
        if limited:  # categories multiply the columns
            width = sum(len(draft.categories) or 1 for draft in used)
            limits.check("features", width, limits.COLUMNS)
            limits.check("cells", len(rows) * width, CELLS)
        features.review(used, grid, choices)
        rows = ~np.all([np.isnan(draft.values) for draft in used], axis=0)
    if blank := [grid.lines[i] for i in np.flatnonzero(~rows)]:
        # These come back by themselves once a column that they fill is a feature.
        grid.left_out |= dict.fromkeys(blank, "no feature has a value there")
        grid.note(f"Left out {places(blank)}: no feature has a value there.")
    coordinates, pixels = features.are_coordinates(used, grid), features.are_pixels(used)
    return replace(
        table,
        row_count=int(rows.sum()),
        columns=tuple(finished(draft, rows) for draft in drafts),
        scaling=choices.scaling or features.usual_scaling(used, coordinates or pixels),
        pixels=pixels,
        coordinates=coordinates,
        tour_distance=tour_distance(grid, rows),
    )


def _attached(
    file: LabelFile, unnamed: str, first: Grid, taken: list[Draft], choices: Choices, limited: bool
) -> list[Draft]:
    """The columns of a second file, whose rows label the first one's."""
    content, name = file
    count, choices = len(first.rows), Choices(roles=choices.roles)
    try:
        grid = _cells(content, choices, limited)
        if len(grid.rows) == 1 < count:  # all on one line
            line = grid.rows[0] if grid.separator or grid.sheet else grid.rows[0][0].split()
            grid.rows = [[cell] for cell in line if cell]
            grid.lines *= len(grid.rows)
        headings = _rows(grid, choices, limited, expected=count)
        if grid.questions:
            raise Refusal(grid.questions[0].text)
        if grid.key is not None:
            headings = _match_keys(grid, headings, first)
    except Refusal as error:
        raise Refusal(f"Labels in {shown(name)}: {error}") from None
    if len(grid.rows) != count:
        uncounted = "its header or blank lines" if any(headings) else "blank lines"
        raise Refusal(
            f"{shown(name)} has {counted(len(grid.rows), 'label')} for {count:,} rows, "
            f"not counting {uncounted}: give one per row."
        )
    drafts = draft_columns(grid, headings, unnamed, [draft.name for draft in taken])
    read_values(drafts, grid, choices)
    grid.declared = dict.fromkeys(range(len(headings)), "label")
    assign_roles(drafts, grid, choices)
    for note in grid.notes:
        first.note(f"Labels in {shown(name)}: {note.text}")
    return drafts


def _match_keys(labels: Grid, headings: Row, data: Grid) -> Row:
    """Put the labels in the order of the data's keys, if it has any, and drop their own keys."""
    keys = [row.pop(labels.key or 0) for row in labels.rows]
    if data.key is not None:
        by_key = dict(zip(keys, labels.rows, strict=True))
        wanted = [row[data.key] for row in data.rows]
        if absent := [key for key in wanted if key not in by_key]:
            raise Refusal(f"There is no label for the key {shown(absent[0])}.")
        labels.rows, labels.lines = [by_key[key] for key in wanted], data.lines
    return [heading for position, heading in enumerate(headings) if position != labels.key]
