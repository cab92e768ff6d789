"""Orange's header, in a text table or a workbook: a row of names, one of types and one of flags."""

import re

from somcore.tables.cells.numbers import is_number
from somcore.tables.cells.raw_table import RawTable, Row

_TYPES = {"c": "feature", "continuous": "feature", "d": "discrete", "discrete": "discrete"}
_TYPES |= dict.fromkeys(("s", "string", "text", "t", "time", "basket"), "label")
_FLAGS = dict.fromkeys(("c", "class", "m", "meta"), "label")
_FLAGS |= dict.fromkeys(("i", "ignore", "w", "weight"), "ignore")
# The short form puts flags and a type before each name, as in cD#kind.
_PREFIXED = re.compile(r"(?=\w)([cmi]?)([CDTS]?)#(\S.*)")


def take_orange_header(raw: RawTable) -> None:
    if len(raw.rows) > 2 and _are_types(raw.rows[1], raw.rows[2], raw.rows[-1]):
        has_flags = raw.lines[2] == raw.lines[1] + 1 and _are_flags(raw.rows[2])
        flags = raw.rows[2] if has_flags else []
        _declare(raw, raw.rows[0], raw.rows[1], flags, height=3 if has_flags else 2)
    elif _are_prefixed(raw.rows[0]):
        parts = [_split_name(cell) for cell in raw.rows[0]]
        flags, types, names = map(list, zip(*parts, strict=True))
        _declare(raw, names, [kind.lower() for kind in types], flags, height=1)


def _are_prefixed(names: Row) -> bool:
    """A single prefix counts only with a flag, since a name may well start with C#."""
    matches = [match for match in map(_PREFIXED.fullmatch, names) if match]
    return len(matches) > 1 or any(match[1] for match in matches)


def _split_name(cell: str) -> tuple[str, ...]:
    match = _PREFIXED.fullmatch(cell)
    return match.groups() if match else ("", "", cell)


def _are_types(types: Row, below: Row, last: Row) -> bool:
    """A list of categories, with spaces between them, is a type too."""
    if not all(cell in _TYPES or " " in cell or not cell for cell in types):
        return False
    # Single letters may be categories, but not above numbers or a flag.
    above_numbers = any(
        kind in ("c", "d") and is_number(cell) for kind, cell in zip(types, last, strict=False)
    )
    is_flagged = _are_flags(below) and not {"class", "meta"}.isdisjoint(below)
    return above_numbers or is_flagged or not {"continuous", "discrete"}.isdisjoint(types)


def _are_flags(row: Row) -> bool:
    return all(word in _FLAGS or "=" in word for cell in row for word in cell.split())


def _declare(raw: RawTable, names: Row, types: Row, flags: Row, height: int) -> None:
    for position, kind in enumerate(types):
        if kind:
            raw.declared[position] = _TYPES.get(kind, "discrete")
    for position, cell in enumerate(flags):
        for flag in set(cell.split()) & set(_FLAGS):
            raw.declared[position] = _FLAGS[flag]
    raw.names, raw.rows, raw.lines = names, raw.rows[height:], raw.lines[height:]
    raw.note("Read by Orange's header, which gives each column's type.")
