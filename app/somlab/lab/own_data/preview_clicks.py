"""What a click in the preview of a table does to the choices that it is read with."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from somcore.tables import Choices, Reading, Remark, Table
from somcore.tables.choices import row_numbers
from somcore.tables.remarks import spans


def reading_key(remark: Remark, reading: Reading) -> str:
    """Names a button by its words, so that a double click cannot answer the next question too."""
    return str(zlib.crc32(f"{remark.text}\n{reading.text}".encode()))


def with_reading(choices: Choices, table: Table | None, key: str) -> Choices:
    """An answer to a question, or a button beside a note."""
    remarks = (*table.questions, *table.remarks) if table else ()
    for remark in remarks:
        for reading in remark.readings:
            if reading_key(remark, reading) == key:
                return choices.changed(**reading.change)
    return choices


def with_role(choices: Choices, table: Table | None, column: str, role: str = "feature") -> Choices:
    if not table or int(column) >= len(table.columns):
        return choices
    return choices.changed(roles={table.columns[int(column)].name: role})


def with_field(choices: Choices, _: Table | None, name: str, entry: str | bool) -> Choices:
    """What was typed, ticked or picked from a menu."""
    value: Any = entry
    if isinstance(entry, str) and name != "sheet":
        value = _parsed(name, entry.strip())
    if name in ("sheet", "transpose"):  # the rows' numbers now mean other rows
        choices = replace(choices, keep_rows=(), skip_rows=())
    return replace(choices, **{name: value})


def without_any(choices: Choices, _: Table | None) -> Choices:
    return Choices(sheet=choices.sheet)


def _parsed(name: str, text: str) -> object:
    match name:
        case "header":
            return {"yes": True, "no": False}.get(text)
        case "row_width" if text.isdecimal():
            return int(text)
        case "keep_rows" | "skip_rows":
            return row_numbers(text)
        case "missing_code" | "real_value":
            return text.split(";")
    return text or None


#: By the `data-do` of the preview's controls.
CLICKS: dict[str, Callable[..., Choices]] = {
    "reading": with_reading,
    "role": with_role,
    "choose": with_field,
    "forget": without_any,
}
FOR_THE_TEMPLATE = {"reading_key": reading_key, "spans": spans, "no_choices": Choices()}
