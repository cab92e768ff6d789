"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 40 %."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from somcore import checks
from somcore.checks import Floats
from somcore.tables.choices import DECIMAL_MARKS
from somcore.tables.grid import SAMPLE

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing"}
MISSING |= {"-", "--", "–", "—", "?", ".", "..", "...", "…"}

_LONGEST = 400
_SPELLINGS = str.maketrans("−–－．，’\u00a0\u2009\u202f", "---.,'   ")
_CURRENCY = "[$€£¥₹]"
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[-+]?)(?:{_CURRENCY} ?)?"
        rf"(?P<digits>(?:[1-9]\d{{0,2}}(?P<group>[{group} '])\d{{3}}(?:(?P=group)\d{{3}})*|\d+)"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?P<power>[eE][-+]?\d+)?(?: ?(?:%|{_CURRENCY}))?"
    )
    for mark, group in (".,", ",.")
}
_NOT_PLAIN = {mark: re.compile(rf"[^-+0-9eE{mark}]") for mark in DECIMAL_MARKS}


class Stored(str):
    """A workbook's own number as Python writes it, whatever mark the sheet's texts use."""

    __slots__ = ()


def _read(cell: str, mark: str) -> float | None:
    if len(cell) > _LONGEST:
        return None
    text = cell if cell.isascii() else cell.translate(_SPELLINGS)
    if text.startswith("(") and text.endswith(")"):  # accountants' negatives
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if not (match := _NUMBER[mark].fullmatch(text)):
        return None
    digits = match["digits"].replace(match["group"] or " ", "").replace(",", ".")
    return float(match["sign"] + digits + (match["power"] or ""))


def number(cell: str, mark: str = ".") -> float:
    """The cell's value, or NaN. `mark` decides only where both decimal marks would fit."""
    for tried in "." if isinstance(cell, Stored) else (mark, ".,".replace(mark, "")):
        if (value := _read(cell, tried)) is not None:
            return value
    return math.nan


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
    if values is None:
        values = np.array([number(cell, mark) for cell in cells])
    return np.where(np.abs(values) <= checks.LARGEST, values, np.nan)


def _readings(cells: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Each typed cell with a point or a comma, and the decimal marks under which it is a number."""
    for cell in cells:
        if ("." in cell or "," in cell) and not isinstance(cell, Stored):
            yield cell, [mark for mark in DECIMAL_MARKS if _read(cell, mark) is not None]


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that cells such as 0,5 or 1.25 give away."""
    votes = Counter(fit[0] for _, fit in islice(_readings(cells), SAMPLE) if len(fit) == 1)
    return max(votes, key=votes.__getitem__, default=None)


def ambiguous(cells: Iterable[str]) -> str | None:
    """A cell such as 1,234, whose value depends on the decimal mark."""
    return next((cell for cell, fit in islice(_readings(cells), SAMPLE) if len(fit) == 2), None)
