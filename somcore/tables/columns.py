"""What each column holds, and whether a map should learn from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress

import numpy as np

from somcore.checks import Floats, Indices, Refusal, shown
from somcore.tables import numbers
from somcore.tables.choices import Choices
from somcore.tables.grid import SAMPLE, Grid, some, unique

Cells = Sequence[str]

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|no\.?|nr\.?|#|row|unnamed: 0)|.*[a-z]I[dD]")
_PADDED_CODE = re.compile(r"0\d+")
_LONG_RUN = 10
_DATE_NAME = re.compile(r"(?i)^born$|(?<![a-z])(date|datum|birthday|dob|timestamp)(?![a-z])")
_EARLIEST_DATE = 10_000  # 1927 in a spreadsheet's count of days; 20240301 and Unix time are larger
_CLASS_NAME = re.compile(
    r"(?i)(.*[ _.-])?(class|label|target|species|category|cluster|group|type|outcome|diagnosis)"
)
_MOST_CLASSES = 50
ACROSS, UP = ("x", "lon", "lng", "long", "longitude"), ("y", "lat", "latitude")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    role: str
    reason: str  # why it is a label or left out; "" for a feature
    can_be_feature: bool
    missing: int
    low: float | None
    high: float | None
    examples: tuple[str, ...]
    values: Floats = field(repr=False)  # kept for a feature alone
    texts: tuple[str, ...] = field(repr=False)  # kept for a label alone

    def only(self, rows: np.ndarray) -> "Column":
        """The column without the rows that hold no feature."""
        column = replace(self, examples=tuple(compress(self.examples, rows)))
        if self.role == "feature":
            return replace(
                column, values=self.values[rows], missing=self.missing - int((~rows).sum())
            )
        texts = tuple(compress(self.texts, rows))
        if not texts:
            return column
        return replace(self, texts=texts, examples=texts[:3], missing=texts.count(""))


def read_columns(grid: Grid, headings: Cells, choices: Choices, taken: Cells = ()) -> list[Column]:
    """The columns of a squared-up grid. With `taken` names, they label another file's rows."""
    width = len(headings)
    rows = (row if len(row) == width else (row + [""] * width)[:width] for row in grid.rows)
    found = [
        (position, _tidy(heading), cells)
        for position, (heading, cells) in enumerate(
            zip(headings, zip(*rows, strict=True), strict=True)
        )
        if heading or any(cells)
    ]
    unnamed = "label" if taken else "column"
    defaults = [
        unnamed if taken and len(found) == 1 else f"{unnamed} {i + 1}" for i in range(len(found))
    ]
    wanted = [heading or default for (_, heading, _), default in zip(found, defaults, strict=True)]
    names = unique([*taken, *wanted])[len(taken) :]
    evident = [numbers.evident_mark(cells) for _, _, cells in found]
    parsed = []
    for name, (_, _, cells), mark in zip(names, found, evident, strict=True):
        mark = choices.decimal or mark or ("." if taken else _mark(grid, name, cells, evident))
        parsed.append(_values(cells, mark, choices.missing_code))
    numeric = [_is_numeric(*column) for column in parsed]

    columns = []
    for i, (position, heading, cells) in enumerate(found):
        name, (values, strays) = names[i], parsed[i]
        has_numbers = not np.isnan(values).all()
        role, reason = "feature", ""
        if taken:
            role, reason = "label", "from the second file"
        elif grid.roles.get(position) == "label":
            role, reason = "label", "a label in this file format"
        elif not numeric[i]:
            role, reason = ("label", "text") if strays.size else ("ignore", "no values")
        elif position not in grid.roles and sum(numeric) > 1:
            is_index = i == 0 and not heading and any(headings)
            reason = _why_a_label(heading, cells, values, is_index)
            role = "label" if reason else "feature"
        if (chosen := choices.roles.get(name, role)) == "feature" and not has_numbers:
            grid.notes.append(f"{shown(name)} has no numbers, so it cannot be a feature.")
        elif chosen != role:
            role, reason = chosen, "" if chosen == "feature" else "your choice"
        elif reason and not (taken or grid.roles) and (has_numbers or role == "ignore"):
            grid.notes.append(f"{shown(name)} is no feature: {reason}.")
        columns.append(_column(name, role, reason, cells, values, numeric[i]))
        if role == "feature" and strays.size:
            words = [f"{shown(cells[at])} in row {grid.lines[at]}" for at in strays]
            grid.notes.append(f"Not a number, so missing in {shown(name)}: {some(words)}.")
        if role == "feature" and columns[-1].low == columns[-1].high:
            grid.notes.append(f"{shown(name)} is constant, so it tells no rows apart.")
    return columns


def _column(
    name: str, role: str, reason: str, cells: Cells, values: Floats, numeric: bool
) -> Column:
    known, numeric = values[~np.isnan(values)], numeric or role == "feature"
    return Column(
        name=name,
        role=role,
        reason=reason,
        can_be_feature=bool(known.size),
        missing=len(cells) - known.size if numeric else cells.count(""),
        low=float(known.min()) if numeric else None,
        high=float(known.max()) if numeric else None,
        examples=tuple(map(_tidy, cells[:3])),
        values=values if role == "feature" else np.empty(0),
        texts=tuple(map(cache(_tidy), cells)) if role == "label" else (),
    )


def _tidy(text: str) -> str:
    return " ".join(str(text).split())


def _mark(grid: Grid, name: str, cells: Cells, evident: list[str | None]) -> str:
    """The decimal mark of a column that does not give its own away."""
    marks = {mark for mark in evident if mark}
    if len(marks) == 1:
        return marks.pop()
    if (cell := numbers.ambiguous(cells)) is None:
        return "."
    where = f"{shown(cell)} in row {grid.lines[cells.index(cell)]} of {shown(name)}"
    point, comma = (f"{numbers.number(cell, mark):.10g}" for mark in ".,")
    if marks or grid.separator == ";" or ("," in cell and grid.separator != ","):
        raise Refusal(f"{where} may mean {point} or {comma}: choose the decimal mark.")
    if "," in cell or grid.separator not in (",", " "):
        grid.notes.append(f"Read {where} as {point}. If it is {comma}, choose the decimal comma.")
    return "."


def _values(cells: Cells, mark: str, missing_code: str) -> tuple[Floats, Indices]:
    """The numbers, and the rows that hold a word instead."""
    values, code = numbers.numbers(cells, mark), missing_code.strip()
    others = np.flatnonzero(np.isnan(values)).tolist()
    values[values == numbers.number(code, mark)] = np.nan
    words = {it for it in {cells[i] for i in others} - {code} if not numbers.is_missing(it)}
    return values, np.array([i for i in others if cells[i] in words], dtype=np.intp)


def _is_numeric(values: Floats, strays: Indices) -> bool:
    return int((~np.isnan(values)).sum()) > len(strays)


def _why_a_label(heading: str, cells: Cells, values: Floats, is_index: bool) -> str:
    """Why these numbers name their rows instead of measuring them, or ""."""
    values = values[~np.isnan(values)]
    if heading.lower() in ACROSS + UP or (values % 1 > 0).any():
        return ""
    distinct = len(np.unique(values))
    if is_index and distinct == len(values):
        return "an unnamed index"
    if _DATE_NAME.search(heading) and values.min() > _EARLIEST_DATE:
        return "dates written as numbers"
    if _CLASS_NAME.fullmatch(heading[:SAMPLE]) and distinct <= min(_MOST_CLASSES, len(values) / 2):
        return "codes of classes"
    counts_up = len(values) > 2 and (np.diff(values) == 1).all()
    if counts_up and (values[0] in (0, 1) or len(values) >= _LONG_RUN):
        return "a running number"
    if _ID_NAME.fullmatch(heading[:SAMPLE]) and 2 * distinct > len(values):
        return "an id"
    return "codes with leading zeros" if any(map(_PADDED_CODE.fullmatch, cells[:SAMPLE])) else ""
