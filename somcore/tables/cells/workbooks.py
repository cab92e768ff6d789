"""Excel and OpenDocument workbooks."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from decimal import Decimal
from functools import partial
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
from somcore.tables.cells.numbers import WorkbookNumber, is_number
from somcore.tables.cells.percents import Place, old_excel_percents
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable
from somcore.tables.file_kinds import ZIP
from somcore.tables.remarks import some

_FindPercents = Callable[[str], set[Place]]  # in the sheet of that name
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


def read_workbook(content: bytes, sheet: str | None, limited: bool) -> RawTable:
    try:
        if content.startswith(ZIP):
            content, percents = checked_archive(content, limited)
            find_percents: _FindPercents = percents.of_sheet
        else:
            check_old_excel(content)
            find_percents = partial(old_excel_percents, content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return _chosen_sheet(book, find_percents, sheet, limited)
    except PasswordError:
        raise Refusal("The workbook has a password. Save a copy without one.") from None
    except _DAMAGE:
        raise Refusal("The file is not a workbook, or it is damaged or cut short.") from None


def _chosen_sheet(
    book: CalamineWorkbook, find_percents: _FindPercents, chosen: str | None, limited: bool
) -> RawTable:
    """By default the first sheet with a table of numbers, since a cover sheet often comes first."""
    sheets = [it for it in book.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda it: it.visible != SheetVisibleEnum.Visible)
    names = tuple(it.name for it in sheets)
    raw, most = RawTable(), 0
    for name in names if chosen is None else [checks.one_of("sheet", chosen, names)]:
        candidate = _sheet(book, find_percents, name, limited)
        count = sum(
            is_number(cell) for row in candidate.rows[:SAMPLE_SIZE] for cell in row[:SAMPLE_SIZE]
        )
        if count > most or not raw.rows:
            raw, most = candidate, count
        if most >= _NUMBERS_IN_A_TABLE:
            break
    raw.sheets = names
    if others := [checks.shown(name) for name in names if name != raw.sheet]:
        raw.note(f"Read the sheet {checks.shown(raw.sheet)}, not {some(others)}.")
    return raw


def _sheet(
    book: CalamineWorkbook, find_percents: _FindPercents, name: str, limited: bool
) -> RawTable:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    raw = RawTable(sheet=name)
    top, left = sheet.start or (0, 0)
    rows: list[Any] = sheet.to_python(preserve_errors=True)
    percents = find_percents(name) if rows else set()
    for number, cells in enumerate(rows, top + 1):
        places = enumerate(cells, left + 1)
        if any(row := [_text(cell, (number, column) in percents) for column, cell in places]):
            raw.add(number, row, limited)
    return raw


def _text(cell: object, is_percent: bool) -> str:
    if is_percent and type(cell) in (int, float):  # as its CSV file has it; 0.07 * 100 is not 7
        return WorkbookNumber(repr(float(Decimal(repr(cell)).scaleb(2))).removesuffix(".0") + "%")
    if isinstance(cell, float):
        return WorkbookNumber(repr(cell).removesuffix(".0"))
    text = cell.value if isinstance(cell, CellError) else str(cell)
    return unicodedata.normalize("NFC", text).strip()
