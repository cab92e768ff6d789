"""Sizing up a workbook before it is read.

Calamine lays a sheet out as a full rectangle and copies each repeated text, so a tiny file with
one far-off cell or a large repeat count would take all the memory there is.
"""

import io
import re
import zipfile
from xml.parsers import expat

import xlrd
from python_calamine import CalamineError, PasswordError

from somcore.checks import Refusal, shown
from somcore.helpers import limits
from somcore.tables.cells.percents import PercentCells
from somcore.tables.remarks import some

_ODS_MANIFEST = "META-INF/manifest.xml"
# With a password, an .xlsx file is a stream of this name in the container of the .xls format.
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")
_SPARSE_CELLS = 2_000_000
_SPARSE_FACTOR = 10
_REFERENCE = re.compile(r"([A-Z]{1,7})(\d{1,10})")


def checked_archive(content: bytes, limited: bool) -> tuple[bytes, PercentCells]:
    """The workbook and its percents.

    It is zipped anew from the bytes that were measured, since its index may claim other sizes.
    """
    percents, checked = PercentCells(), io.BytesIO()
    size = _Walk(percents)
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(checked, "w") as copy:
        members = {member.filename: member for member in archive.infolist()}
        if any(member.header_offset < 0 for member in members.values()):
            raise zipfile.BadZipFile
        _check_kind(list(members))
        if limited:
            unpacked = sum(member.file_size for member in members.values())
            limits.check("unpacked bytes", unpacked, limits.UPLOAD_BYTES)
        for name in sorted(members, key=_reading_order):
            with archive.open(members[name]) as member:
                part = member.read(members[name].file_size)
            if name == _ODS_MANIFEST and b"encryption-data" in part:
                raise PasswordError
            if name.lower().endswith((".xml", ".rels")):
                size.add(name, part)
            if name.lower().endswith((".xml", ".rels", "mimetype")):
                copy.writestr(name, part)
    _check_area(size.area, size.written)
    allowed = (
        limits.UPLOAD_BYTES
        if limited
        else _SPARSE_FACTOR * max(checked.tell(), limits.UPLOAD_BYTES)
    )
    limits.check("unpacked characters", size.characters, allowed)
    return checked.getvalue(), percents


def _check_kind(names: list[str]) -> None:
    if any(name.lower().endswith("workbook.bin") for name in names):
        raise Refusal("Binary workbooks (.xlsb) cannot be read. Save it as .xlsx or CSV.")
    if "run.json" in names:
        raise Refusal("This is a saved run, not a table. In the page, Open run takes it.")
    others = [shown(name) for name in names if not name.lower().endswith((".xml", ".rels", "/"))]
    has_sheets = any(name.lower().endswith(("workbook.xml", "content.xml")) for name in names)
    if others and not has_sheets:
        raise Refusal(
            f"The file is not a workbook but a ZIP archive of {some(others, 3)}. "
            "If the table is inside, unpack it first."
        )


def _reading_order(name: str) -> tuple[bool, bool]:
    """The manifest tells whether the rest can be read, and cells refer to texts and styles."""
    return name != _ODS_MANIFEST, not re.search("sharedstrings|styles", name.lower())


def check_old_excel(content: bytes) -> None:
    """xlrd keeps rows ragged, so it can measure an .xls file that the reader must not lay out."""
    if _ENCRYPTED_XLSX in content:
        raise PasswordError
    area, stored = 0, len(content) // 5  # a cell takes over five bytes
    try:
        with xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), on_demand=True, ragged_rows=True
        ) as book:
            for sheet in book:
                area += sheet.nrows * sheet.ncols
                book.unload_sheet(sheet.number)
                if area > _most_area(stored):
                    break
    except Exception as error:  # damage surfaces as almost any kind
        raise (PasswordError if "encrypted" in str(error) else CalamineError)(error) from None
    _check_area(area, stored)


def _most_area(stored: int) -> int:
    return max(_SPARSE_CELLS, _SPARSE_FACTOR * stored)


def _check_area(area: int, stored: int) -> None:
    if area > _most_area(stored):
        raise Refusal(
            f"The workbook spans {area:,} cells, mostly gaps or repeats. "
            "Delete stray cells far from the table, or save it as CSV."
        )


class _Cursor:
    """Follows the XML of both formats: Excel's cells give their place, ODS's a repeat count."""

    def __init__(self) -> None:
        self.row = self.column = 0  # from 1; of a row or a cell that repeats, the last
        self.rows = self.columns = 1  # how often the current row and cell repeat

    def next_row(self, attributes: dict[str, str]) -> None:
        self.rows = _count(attributes, "table:number-rows-repeated")
        self.row, self.column = _count(attributes, "r", self.row + self.rows), 0

    def next_cell(self, attributes: dict[str, str]) -> None:
        self.columns = _count(attributes, "table:number-columns-repeated")
        self.column += self.columns
        if place := _REFERENCE.fullmatch(attributes.get("r", "").upper()):
            letters = enumerate(reversed(place[1]))
            self.column = sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in letters)
            self.row = int(place[2])


class _Walk:
    """The one pass over a workbook's XML. It adds up cells and characters, and finds percents."""

    def __init__(self, percents: PercentCells) -> None:
        self._percents = percents
        self.area = self.written = self.characters = 0
        self._shared: list[int] = []  # the length of each of Excel's shared texts
        self._at, self._height, self._width = _Cursor(), 0, 0
        self._length = 0  # of the current cell's text
        self._filled = self._is_shared = False

    def add(self, name: str, xml: bytes) -> None:
        self._percents.part = name.replace("\\", "/")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "row" | "table-row":
                self._at.next_row(attributes)
            case "c" | "table-cell" | "covered-table-cell" | "si":
                self._start_cell(attributes)
            case "s":  # a run of spaces
                self._length += _count(attributes, "text:c")
            case "v" | "is" | "p":
                self._filled = True
            case other:
                self._percents.see_element(other, attributes)

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._at.next_cell(attributes)
        held = [text for name, text in attributes.items() if "value" in name or "formula" in name]
        self._filled, self._length = bool(held), max(map(len, held), default=0)
        self._is_shared = attributes.get("t") == "s"
        if self._percents.is_percent(attributes):
            at = self._at
            rows, columns = (
                range(at.row, at.row - at.rows, -1),
                range(at.column, at.column - at.columns, -1),
            )
            self._percents.add(rows, columns)

    def _characters(self, text: str) -> None:
        if self._is_shared and text.strip().isdecimal() and int(text) < len(self._shared):
            self._length += self._shared[int(text)]
        else:
            self._length += len(text)

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "si":
                self._shared.append(self._length)
            case "c" | "table-cell" | "covered-table-cell" if self._filled:
                self.written += 1
                self.characters += self._length * self._at.rows * self._at.columns
                self._height = max(self._height, self._at.row)
                self._width = max(self._width, self._at.column)
            case "sheetData" | "table":
                self.area += self._height * self._width
                self._at, self._height, self._width = _Cursor(), 0, 0


def _count(attributes: dict[str, str], name: str, default: int = 1) -> int:
    if not (text := attributes.get(name, str(default))).isdecimal():
        raise expat.ExpatError(name)
    return int(text)
