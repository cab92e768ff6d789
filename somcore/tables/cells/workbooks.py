"""Excel and OpenDocument workbooks."""

import io
import unicodedata
import zipfile
import zlib
from decimal import Decimal
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from somcore import checks
from somcore.checks import Refusal
from somcore.tables.cells.archives import check_old_excel, checked_archive
from somcore.tables.cells.grid import SAMPLE, Grid
from somcore.tables.cells.numbers import Stored, is_number
from somcore.tables.cells.percents import percent_cells
from somcore.tables.cells.signatures import ZIP
from somcore.tables.remarks import some

_NUMBERS_IN_A_TABLE = 10  # a cover sheet has a few too: a year, a version
_DAMAGE = (
    CalamineError,
    ExpatError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    OSError,
)


def read_workbook(content: bytes, sheet: str | None, limited: bool) -> Grid:
    try:
        if content.startswith(ZIP):
            content = checked_archive(content, limited)
        else:
            check_old_excel(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return _chosen_sheet(book, content, sheet, limited)
    except PasswordError:
        raise Refusal("The workbook has a password. Save a copy without one.") from None
    except _DAMAGE:
        raise Refusal("The file is not a workbook, or it is damaged or cut short.") from None


def _chosen_sheet(
    book: CalamineWorkbook, content: bytes, chosen: str | None, limited: bool
) -> Grid:
    """By default the first sheet with a table of numbers, since a cover sheet often comes first."""
    sheets = [it for it in book.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda it: it.visible != SheetVisibleEnum.Visible)
    names = tuple(it.name for it in sheets)
    grid, most = Grid(), 0
    for name in names if chosen is None else [checks.one_of("sheet", chosen, names)]:
        candidate = _sheet(book, content, name, limited)
        count = sum(is_number(cell) for row in candidate.rows[:SAMPLE] for cell in row[:SAMPLE])
        if count > most or not grid.rows:
            grid, most = candidate, count
        if most >= _NUMBERS_IN_A_TABLE:
            break
    grid.sheets = names
    if others := [checks.shown(name) for name in names if name != grid.sheet]:
        grid.note(f"Read the sheet {checks.shown(grid.sheet)}, not {some(others)}.")
    return grid


def _sheet(book: CalamineWorkbook, content: bytes, name: str, limited: bool) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    grid = Grid(sheet=name)
    top, left = sheet.start or (0, 0)
    rows: list[Any] = sheet.to_python(preserve_errors=True)
    percents = percent_cells(content, name) if rows else set()
    for number, cells in enumerate(rows, top + 1):
        places = enumerate(cells, left + 1)
        if any(row := [_text(cell, (number, column) in percents) for column, cell in places]):
            grid.add(number, row, limited)
    return grid


def _text(cell: object, is_percent: bool) -> str:
    if is_percent and type(cell) in (int, float):  # as its CSV file has it; 0.07 * 100 is not 7
        return Stored(repr(float(Decimal(repr(cell)).scaleb(2))).removesuffix(".0") + "%")
    if isinstance(cell, float):
        return Stored(repr(cell).removesuffix(".0"))
    text = cell.value if isinstance(cell, CellError) else str(cell)
    return unicodedata.normalize("NFC", text).strip()
