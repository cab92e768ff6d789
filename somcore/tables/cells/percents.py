"""Which cells of a sheet are shown as percents.

A workbook stores 40% as 0.4 with a format, and the library that reads the cells gives no formats.
"""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from xml.parsers import expat

import xlrd

from somcore.tables.cells.archives import Cursor
from somcore.tables.cells.signatures import ZIP

Place = tuple[int, int]  # a row and a column, from 1
Attributes = dict[str, str]

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # a % in these does not multiply by 100


def percent_cells(content: bytes, sheet: str) -> set[Place]:
    """`content` has passed the checks of `archives`, so it is of a size that can be laid out."""
    if not content.startswith(ZIP):
        return _of_xls(content, sheet)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

        def part(ending: str) -> bytes:
            name = next((names[it] for it in names if it.endswith(ending.lower())), None)
            return archive.read(name) if name else b"<absent/>"

        return (
            _of_ods(part("content.xml"), sheet) if "content.xml" in names else _of_xlsx(part, sheet)
        )


def _is_percent(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)


def _walk(xml: bytes, visit: Callable[[str, Attributes], object]) -> None:
    """Call `visit` with each element's name and attributes, in their order."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: visit(tag.rpartition(":")[2], attributes)
    parser.Parse(xml, True)


def _elements(xml: bytes) -> list[tuple[str, Attributes]]:
    found: list[tuple[str, Attributes]] = []
    _walk(xml, lambda *element: found.append(element))
    return found


def _of_xlsx(part: Callable[[str], bytes], sheet: str) -> set[Place]:
    styles, cursor, found = _percent_styles(part("styles.xml")), Cursor(), set[Place]()

    def visit(tag: str, attributes: Attributes) -> None:
        if tag == "row":
            cursor.next_row(attributes)
        elif tag == "c":
            cursor.next_cell(attributes)
            if attributes.get("s", "0") in styles:
                found.add((cursor.row, cursor.column))

    if styles:
        _walk(part(_file_of(part, sheet)), visit)
    return found


def _percent_styles(xml: bytes) -> set[str]:
    """A cell names its style by its place in the list `cellXfs`."""
    formats, are_percents, is_in_list = dict(_BUILT_IN), [], False
    for tag, attributes in _elements(xml):
        number = attributes.get("numFmtId", "")
        if tag == "numFmt":
            formats[number] = attributes.get("formatCode", "")
        elif tag.endswith("Xfs"):
            is_in_list = tag == "cellXfs"
        elif tag == "xf" and is_in_list:
            are_percents.append(_is_percent(formats.get(number, "")))
    return {str(place) for place, is_percent in enumerate(are_percents) if is_percent}


def _file_of(part: Callable[[str], bytes], sheet: str) -> str:
    files = {it.get("Id"): it.get("Target", "") for _, it in _elements(part("workbook.xml.rels"))}
    for tag, attributes in _elements(part("workbook.xml")):
        if tag == "sheet" and attributes.get("name") == sheet:
            link = next((it for name, it in attributes.items() if name.endswith(":id")), "")
            return files.get(link, "absent").lstrip("/")
    return "absent"


def _of_ods(xml: bytes, sheet: str) -> set[Place]:
    found: set[Place] = set()
    cursor: Cursor | None = None  # while in the sheet

    def visit(tag: str, attributes: Attributes) -> None:
        nonlocal cursor
        if tag == "table":
            cursor = Cursor() if attributes.get("table:name") == sheet else None
        elif cursor and tag == "table-row":
            cursor.next_row(attributes)
        elif cursor and tag.endswith("table-cell"):
            cursor.next_cell(attributes)
            if attributes.get("office:value-type") == "percentage":
                rows, columns = range(cursor.rows), range(cursor.columns)
                found.update((cursor.row - i, cursor.column - j) for i in rows for j in columns)

    if b"percentage" in xml:
        _walk(xml, visit)
    return found


def _of_xls(content: bytes, name: str) -> set[Place]:
    options = {"on_demand": True, "ragged_rows": True, "formatting_info": True}
    # Formats that xlrd cannot follow, with an error of any kind, leave the numbers as stored.
    with (
        suppress(Exception),
        xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), **options) as book,
    ):
        formats = [book.format_map[style.format_key].format_str for style in book.xf_list]
        if styles := {place for place, it in enumerate(formats) if _is_percent(it or "")}:
            sheet = book.sheet_by_name(name)
            return {
                (row + 1, column + 1)
                for row in range(sheet.nrows)
                for column in range(sheet.row_len(row))
                if sheet.cell_type(row, column) == xlrd.XL_CELL_NUMBER
                and sheet.cell_xf_index(row, column) in styles
            }
    return set()
