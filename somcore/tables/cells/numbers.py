"""Numbers as people write them: 1,234.5, 1.234,5, (12), 40 % and 60 kg."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from somcore import checks
from somcore.checks import Floats
from somcore.tables.cells.raw_table import SAMPLE_SIZE

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing"}
MISSING |= {"-", "--", "–", "—", "?", ".", "..", "...", "…"}

TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "y": 1.0, "n": 0.0}
#: The units that are known by name. Any other word is one only if every cell has it.
UNIT = re.compile(
    r"(°[CF]?|[kcmµμnd]?[mglLsWV]|[kMGT](B|Hz)|h|min|lbs?|oz|ft|in|mi|mph|kcal|USD|EUR|GBP)"
    r"[²³23]?(/\w{1,3})?"
)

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
_NOT_PLAIN = {
    ".": re.compile(r"[^-+0-9eE.]"),
    ",": re.compile(r"[^-+0-9eE,]"),
    "both": re.compile(r"[^-+0-9eE.,]"),
}
_ONE_READING = re.compile(r"-?[0-9]{1,20}(\.([0-9]{1,2}|[0-9]{4,20}))?")
_READS_BOTH_WAYS = re.compile(r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*")
SYMBOL = re.compile(rf"%|{_CURRENCY}")
_MEASURE = re.compile(
    r"(?P<bound>[=<>≤≥~≈]=?)? *(?P<number>[-+−]?[\d.,]{1,30})"
    rf"(?:\s?(?P<unit>{UNIT.pattern})|\s(?P<word>[^\W\d_]{{1,12}}\.?))?"
)


class WorkbookNumber(str):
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
        if (match := pattern.fullmatch(digits)) and not (power and match["group"])
    }


def number(cell: str, mark: str = ".") -> float:
    """The cell's value, or NaN. `mark` decides only where both decimal marks would fit."""
    if _ONE_READING.fullmatch(cell):  # most cells, and much quicker
        return float(cell)
    if not (readings := _readings(cell)):
        return math.nan
    if isinstance(cell, WorkbookNumber):
        mark = "."
    elif mark == "both":
        mark = "," if "," in cell else "."
    return readings.get(mark, next(iter(readings.values())))


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_truth(cell: str) -> bool:
    return cell.lower() in TRUTHS


def are_truths(cells: Sequence[str]) -> bool:
    if not all(is_truth(cell) or is_missing(cell) for cell in cells):
        return False
    words = {cell.lower() for cell in set(cells)} - MISSING
    return bool(words) and words not in ({"y"}, {"n"})  # a lone letter may stand for anything


def not_plain(cells: Sequence[str]) -> set[str]:
    """The cells that hold more than digits, signs and marks. Most columns have few or none."""
    has_more = _NOT_PLAIN["both"].search
    return set(filter(has_more, cells)) if has_more("".join(cells)) else set()


def measure(cell: str) -> tuple[str, str] | None:
    """The number and what goes with it, in a cell such as "60 kg" or "<0.5"."""
    match = _MEASURE.fullmatch(cell)
    if not match or not is_number(match["number"]):
        return None
    return match["number"], (match["bound"] or "") + (match["unit"] or match["word"] or "")


def numbers(cells: Sequence[str], mark: str) -> Floats:
    """`number` of each cell, with NaN for what is too large to train on."""
    values = _plain_numbers(cells, mark)
    if values is None:
        values = _plain_numbers(["" if it.lower() in MISSING else it for it in cells], mark)
    if values is None:
        # Text repeats a lot. Typed, since a WorkbookNumber 1.234 need not equal a typed one.
        read = lru_cache(maxsize=None, typed=True)(number)
        values = np.array([read(cell, mark) for cell in cells])
    return np.where(np.abs(values) <= checks.LARGEST, values, np.nan)


def written(values: Floats) -> Iterator[str]:
    """Each value to its last digit, and "" where it is missing."""
    return (repr(it).removesuffix(".0") if it == it else "" for it in map(float, values))


def _plain_numbers(cells: Sequence[str], mark: str) -> Floats | None:
    """The quick way, for cells that Python itself can read."""
    if not _NOT_PLAIN[mark].search("".join(cells)):
        with suppress(ValueError):  # such as a date
            return np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    return None


def evident_marks(cells: Sequence[str], sign: str) -> set[str]:
    """The decimal marks given away by the cells that hold `sign`, such as 0,5 or 1,234,567."""
    if sign not in "".join(cells):
        return set()
    telling = (
        cell
        for cell in cells
        if sign in cell
        and not isinstance(cell, WorkbookNumber)
        and not _READS_BOTH_WAYS.fullmatch(cell)
    )
    fits = map(_readings, islice(telling, SAMPLE_SIZE))
    return {mark for fit in fits if len(fit) == 1 for mark in fit}


def ambiguous(cells: Sequence[str], sign: str) -> int | None:
    """The first cell in which `sign` may be a decimal mark or group thousands, as in 1,234."""
    for index, cell in enumerate(cells if sign in "".join(cells) else ()):
        typed = sign in cell and not isinstance(cell, WorkbookNumber)
        if typed and _READS_BOTH_WAYS.fullmatch(cell) and is_number(cell):
            return index
    return None
