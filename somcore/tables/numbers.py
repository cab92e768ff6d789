"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 40 %."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from somcore import checks
from somcore.checks import Floats
from somcore.tables.choices import DECIMAL_MARKS
from somcore.tables.grid import SAMPLE

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing"}
MISSING |= {"-", "--", "–", "—", "?", ".", "..", "...", "…"}

_TRUTHS = {"true": 1.0, "false": 0.0, "": math.nan}
_LONGEST = 400
_SPELLINGS = str.maketrans("−–－．，’\u00a0\u2009\u202f", "---.,'   ")
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹])"
_SHAPE = re.compile(
    rf"(?P<before>[-+(]?)(?:{_CURRENCY} *(?P<inside>[-(]?))?"
    r"(?P<digits>[.,]?\d[\d.,' ]*?)(?P<power>[eE][-+]?\d+)?"
    rf"(?: *(?:%|{_CURRENCY}))?(?P<after>[-)]?)"
)
# By what stands before and after the digits; accountants write (12) or 12- for -12.
_SIGNS = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("", "-"): "-", ("(", ")"): "-"}
_DIGITS = {
    mark: re.compile(
        # India groups the higher digits in twos: 12,34,567.
        rf"(?:[1-9]\d{{0,2}}(?P<group>[{group} '])"
        rf"(?:(?:\d{{3}}(?P=group))*|(?:\d\d,)+)\d{{3}}|\d*)(?:[{mark}]\d*)?"
    )
    for mark, group in (".,", ",.")
}
_NOT_PLAIN = {mark: re.compile(rf"[^-+0-9eE{mark}]") for mark in DECIMAL_MARKS}


class Stored(str):
    """A workbook's own number as Python writes it, whatever mark the sheet's texts use."""

    __slots__ = ()


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it."""
    text = cell if cell.isascii() else cell.translate(_SPELLINGS)
    if len(text) > _LONGEST or not (shape := _SHAPE.fullmatch(text)):
        return {}
    before, inside, digits, power, after = shape.groups("")
    if (sign := _SIGNS.get((before + inside, after))) is None:
        return {}
    return {
        mark: float(sign + digits.replace(match["group"] or " ", "").replace(",", ".") + power)
        for mark, pattern in _DIGITS.items()
        if (match := pattern.fullmatch(digits))
    }


def number(cell: str, mark: str = ".") -> float:
    """The cell's value, or NaN. `mark` decides only where both decimal marks would fit."""
    if not (readings := _readings(cell)):
        return math.nan
    return readings.get("." if isinstance(cell, Stored) else mark, next(iter(readings.values())))


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def numbers(cells: Sequence[str], mark: str) -> Floats:
    """`number` of each cell, with NaN for what is too large to train on."""
    cells, values = ["" if cell.lower() in MISSING else cell for cell in cells], None
    if not _NOT_PLAIN[mark].search("".join(cells)):
        with suppress(ValueError):  # such as a date
            values = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    elif all(cell.lower() in _TRUTHS for cell in cells):
        values = np.array([_TRUTHS[cell.lower()] for cell in cells])
    if values is None:
        # Text repeats a lot. Typed, since a Stored 1.234 need not equal a typed one.
        read = lru_cache(maxsize=None, typed=True)(number)
        values = np.array([read(cell, mark) for cell in cells])
    return np.where(np.abs(values) <= checks.LARGEST, values, np.nan)


def _with_marks(cells: Iterable[str]) -> Iterator[str]:
    """The first typed cells that hold a point or a comma."""
    typed = (cell for cell in cells if ("." in cell or "," in cell) and type(cell) is not Stored)
    return islice(typed, SAMPLE)


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that cells such as 0,5 or 1.25 give away, if they agree."""
    marks = {mark for fit in map(_readings, _with_marks(cells)) if len(fit) == 1 for mark in fit}
    return marks.pop() if len(marks) == 1 else None


def ambiguous(cells: Iterable[str]) -> str | None:
    """A cell such as 1,234, whose value depends on the decimal mark."""
    return next((cell for cell in _with_marks(cells) if len(_readings(cell)) == 2), None)
