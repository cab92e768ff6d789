"""From a file's bytes to a `Table`."""

import unicodedata
from dataclasses import replace

import numpy as np

from somcore import limits
from somcore.checks import Refusal, counted, shown
from somcore.tables.choices import Choices
from somcore.tables.columns import ACROSS, UP, Column, read_columns
from somcore.tables.delimited import read_delimited
from somcore.tables.formats import read_som_pak, read_tsplib
from somcore.tables.grid import CELLS, SAMPLE, Grid, Row, some
from somcore.tables.layout import find_table, square_up
from somcore.tables.numbers import is_missing, is_number
from somcore.tables.table import Table
from somcore.tables.workbooks import is_workbook, read_workbook
from somcore.text import encoding_of

_WORK_IT_OUT = Choices()
_PADDING = "\0\x1a"  # what data loggers and DOS leave at a file's end
_SHEET_HEIGHT = 2**20  # a spreadsheet may export all its empty rows


def read_table(
    content: bytes,
    name: str,
    choices: Choices = _WORK_IT_OUT,
    labels: tuple[bytes, str] | None = None,
    limited: bool = True,
) -> Table:
    """Read a file in memory. `labels` is the content and name of a file that labels its rows.

    `limited` holds the file to the page's limits.
    """
    grid = _grid(content, choices, limited)
    flat_length = _flat_length(grid, choices)
    table = Table(
        name, 0, (), (), grid.sheets, grid.sheet, flat_length, choices.scaling or "standard"
    )
    if flat_length and (choices.row_width or len(grid.rows) == 1 < flat_length):
        if problem := _fold(grid, flat_length, choices.row_width, limited):
            return replace(table, notes=(*grid.notes, problem), problem=problem)
    elif choices.row_width:
        grid.notes.append("The row width is not used: this file is no flat list of numbers.")
    headings = _headings(grid, choices, limited)
    columns = read_columns(grid, headings, choices)
    if labels:
        columns += _attached(*labels, grid, columns, choices, limited)

    features = [column for column in columns if column.role == "feature"]
    if features:
        known = ~np.all([np.isnan(column.values) for column in features], axis=0)
        if not known.all():
            grid.leave_out(np.flatnonzero(~known).tolist(), "no feature has a value there")
            columns = [column.only(known) for column in columns]
    coordinates = grid.coordinates or _are_coordinates(features, named=any(headings))
    return replace(
        table,
        row_count=len(grid.rows),
        columns=tuple(columns),
        notes=tuple(grid.notes),
        scaling=choices.scaling or ("shared" if coordinates else "standard"),
        coordinates=coordinates,
        problem="" if features else _why_no_feature(columns),
    )


def _why_no_feature(columns: list[Column]) -> str:
    why = "No column is a feature: a map needs a column of numbers."
    if len(columns) == 1:  # as when a spreadsheet of another locale saved a CSV file again
        why += f" Each row is one cell, such as {shown(columns[0].examples[0])}."
    return why


def _grid(content: bytes, choices: Choices, limited: bool) -> Grid:
    if limited:
        limits.check("bytes", len(content), limits.UPLOAD_BYTES)
    if is_workbook(content):
        grid = read_workbook(content, choices.sheet, limited)
    else:
        text, encoding = _decoded(content)
        if limited:
            limits.check("lines", max(map(text.count, "\r\n")), _SHEET_HEIGHT)
        grid = (
            read_tsplib(text, limited)
            or read_som_pak(text, limited)
            or read_delimited(text, choices.decimal, limited)
        )
        if not (text.isascii() or encoding.lower().startswith("utf")):
            grid.notes.append(f"Read as {encoding}. If letters look wrong, save the file as UTF-8.")
    if not grid.rows:
        raise Refusal(f"The {'sheet ' + shown(grid.sheet) if grid.sheet else 'file'} is empty.")
    return grid


def _decoded(content: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    encoding = encoding_of(content.rstrip(_PADDING.encode()))
    if encoding is None:
        raise Refusal("The file is binary, not a table. Save it as CSV or as a workbook.")
    try:
        text = content.decode(encoding).rstrip(_PADDING).replace("\0", "")
    except UnicodeDecodeError:
        raise Refusal(f"The file's {encoding} text is damaged or cut short.") from None
    return unicodedata.normalize("NFC", text), encoding


def _flat_length(grid: Grid, choices: Choices) -> int | None:
    """One line or one column of numbers is a flat list; given a width, so is any block of them."""
    is_list = choices.row_width or len(grid.rows) == 1 or max(map(len, grid.rows)) == 1
    if grid.names or choices.header or not is_list:
        return None
    first = [cell for row in grid.rows[:SAMPLE] for cell in row[:SAMPLE]]
    if all(is_number(cell) or is_missing(cell) or cell == choices.missing_code for cell in first):
        return len(_flattened(grid))
    return None


def _flattened(grid: Grid) -> Row:
    # A separator at the end of a line starts no value.
    return [cell for row in grid.rows for cell in (row if row[-1] else row[:-1])]


def _fold(grid: Grid, length: int, width: int | None, limited: bool) -> str:
    """Cut a flat list into rows, or say why that cannot be done yet."""
    if width is None or length % width:
        widths = [it for it in range(2, min(length, limits.COLUMNS + 1)) if length % it == 0]
        need = "give the row width" if width is None else f"they do not fill rows of {width:,}"
        fitting = f" (these fit: {some(widths, 10)})" if widths else ""
        return f"The file is one flat list of {length:,} values: {need}{fitting}."
    if limited:
        limits.check("rows", length // width, limits.ROWS)
    cells = _flattened(grid)
    grid.rows = [cells[start : start + width] for start in range(0, length, width)]
    grid.lines, grid.names = list(range(1, len(grid.rows) + 1)), [""] * width
    grid.roles = dict.fromkeys(range(width), "feature")
    grid.notes.append(f"Cut a flat list of {length:,} values into rows of {width:,}.")
    return ""


def _headings(grid: Grid, choices: Choices, limited: bool, expected: int = 0) -> Row:
    """Reduce the grid to its data, and return a heading for each column."""
    if limited:
        widest = max(len(row) - (not row[-1]) for row in grid.rows)
        limits.check("columns", widest, limits.COLUMNS)
    if grid.names is None:
        find_table(grid, choices.header, choices.missing_code, expected)
    if not grid.rows:
        raise Refusal("The file has a header but no rows of data.")
    headings = square_up(grid)
    if limited:
        limits.check("rows", len(grid.rows), limits.ROWS)
        limits.check("cells", len(grid.rows) * len(headings), CELLS)
    return headings


def _attached(
    content: bytes, name: str, first: Grid, columns: list[Column], choices: Choices, limited: bool
) -> list[Column]:
    """The columns of a second file, whose rows label the first one's in order."""
    count, choices = len(first.rows), Choices(roles=choices.roles)
    try:
        grid = _grid(content, choices, limited)
        if len(grid.rows) == 1 < count:  # all on one line
            line = grid.rows[0] if grid.separator or grid.sheet else grid.rows[0][0].split()
            grid.rows = [[cell] for cell in line if cell]
            grid.lines *= len(grid.rows)
        headings = _headings(grid, choices, limited, expected=count)
    except ValueError as error:
        raise Refusal(f"Labels in {shown(name)}: {error}") from None
    if len(grid.rows) != count:
        raise Refusal(
            f"{shown(name)} has {counted(len(grid.rows), 'label')} "
            f"for {count:,} rows, not counting "
            f"{'its header or ' * any(headings)}blank lines: give one per row."
        )
    attached = read_columns(grid, headings, choices, [column.name for column in columns])
    first.notes += [f"Labels in {shown(name)}: {note}" for note in grid.notes]
    return attached


def _are_coordinates(features: list[Column], named: bool) -> bool:
    names = {column.name.lower() for column in features}
    is_a_place = not names.isdisjoint(ACROSS) and not names.isdisjoint(UP)
    return len(features) == 2 and (is_a_place or not named)
