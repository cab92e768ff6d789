"""The files of the Databionic ESOM tools: .lrn holds the data, and .cls a class for each key.

Both start with the number of rows after a %. Then .lrn gives the number of columns, their types
and their names; .cls may give each class's number, name and color.
"""

from itertools import takewhile

from somcore.tables.cells.lines import first_lines, numbered_lines
from somcore.tables.cells.raw_table import RawTable, Row, check_count

_KEY = "9"
_ROLES = {"1": "feature", "0": "ignore"}


def read_esom(text: str, limited: bool) -> RawTable | None:
    head = takewhile(lambda line: line.startswith("%"), first_lines(text, "#"))
    header = [_cells(line[1:]) for line in head]
    if not header or len(header[0]) != 1 or not header[0][0].isdecimal():
        return None
    raw, count = RawTable(key=0), header[0][0][:20]
    for number, line in numbered_lines(text, "#"):
        if not line.lstrip().startswith("%"):
            raw.add(number, _cells(line), limited)

    if len(header) > 2 and header[1] == [str(len(header[2]))]:
        check_count(raw, count)
        types, names = header[2], header[3] if len(header) > 3 else []
        raw.names = (names + [""] * len(types))[: len(types)]
        raw.declared = {i: _ROLES.get(kind, "label") for i, kind in enumerate(types)}
        raw.key = types.index(_KEY) if _KEY in types else None
        raw.note("Read as an ESOM data file (.lrn).")
    elif len(raw.rows) == int(count) and all(map(_is_key_and_class, raw.rows)):
        classes = {row[0]: row[1] for row in header[1:] if len(row) > 1}
        raw.rows = [[key, classes.get(code, code)] for key, code in raw.rows]
        raw.names, raw.declared = ["key", "class"], {0: "label", 1: "label"}
        raw.note("Read as an ESOM class file (.cls), which labels the rows of an .lrn file.")
    else:
        return None  # a comment that happens to be a number
    return raw


def _cells(line: str) -> Row:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t" if "\t" in line else None)]


def _is_key_and_class(row: Row) -> bool:
    return len(row) == 2 and all(cell.isdecimal() for cell in row)
