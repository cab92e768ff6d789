"""Which cells of a sheet are shown as percents.

A workbook stores 40% as 0.4 with a format, and the library that reads the cells gives no formats.
"""

import io
import re
from collections import defaultdict
from contextlib import suppress

import xlrd

Place = tuple[int, int]  # a row and a column, from 1
Attributes = dict[str, str]

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # a % in these does not multiply by 100


def _is_percent(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)


class PercentCells:
    """Finds them in an .xlsx or .ods file while `archives` walks its XML, the styles first."""

    def __init__(self) -> None:
        self.part = ""  # the file being walked, or in ODS the name of the sheet
        self._formats = dict(_BUILT_IN)
        self._styles: dict[str, bool] = {}  # whether each shows a percent, by its place in cellXfs
        self._is_in_cell_styles = False
        self._links: dict[str, str] = {}  # Excel names a sheet's file through a link
        self._targets: dict[str, str] = {}
        self._blocks: dict[str, list[tuple[range, range]]] = defaultdict(list)  # by part

    def see_element(self, tag: str, attributes: Attributes) -> None:
        number = attributes.get("numFmtId", "")
        if tag == "numFmt":
            self._formats[number] = attributes.get("formatCode", "")
        elif tag.endswith("Xfs"):
            self._is_in_cell_styles = tag == "cellXfs"
        elif tag == "xf" and self._is_in_cell_styles:
            self._styles[str(len(self._styles))] = _is_percent(self._formats.get(number, ""))
        elif tag == "sheet":
            link = next((it for name, it in attributes.items() if name.endswith(":id")), "")
            self._links[attributes.get("name", "")] = link
        elif tag == "Relationship" and self.part.lower().endswith("workbook.xml.rels"):
            self._targets[attributes.get("Id", "")] = attributes.get("Target", "")
        elif tag == "table":
            self.part = attributes.get("table:name", self.part)

    def is_percent(self, cell: Attributes) -> bool:
        return self._styles.get(cell.get("s", "0")) or cell.get("office:value-type") == "percentage"

    def add(self, rows: range, columns: range) -> None:
        self._blocks[self.part].append((rows, columns))

    def of_sheet(self, name: str) -> set[Place]:
        """Call this only once the workbook's size has passed, for it spells out the repeats."""
        if target := self._targets.get(self._links.get(name, "")):
            ending = target.lstrip("/").lower()
            name = next((it for it in self._blocks if it.lower().endswith(ending)), "")
        blocks = self._blocks.get(name, [])
        return {(row, column) for rows, columns in blocks for row in rows for column in columns}


def old_excel_percents(content: bytes, name: str) -> set[Place]:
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
