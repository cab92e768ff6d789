"""What a user can say about a file. Each default means "work it out"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.data import SCALINGS
from somcore.helpers import limits

ROLES = ("feature", "label", "ignore")
DECIMAL_MARKS = (".", ",", "both")
PERCENTS = ("number", "fraction")
LABELS_BY = ("column", "order")
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "tabs": "\t",  # several in a row count as one
    "bar": "|",
    "spaces": " ",
    "none": "",
}
_SPAN = re.compile(r"(\d{1,7})(?:[-–](\d{1,7}))?")
_CODE_LISTS = ("missing_code", "real_value")
_BETWEEN_CODES = re.compile(r",(?=[-−\s])")  # any other comma belongs to a number
_MOST_ROWS_LISTED = 2**20  # a spreadsheet's height


def row_numbers(text: str) -> list[int]:
    """The rows in a list such as "2, 5-7"."""
    rows: list[int] = []
    for part in text.replace(",", " ").split():
        span = _SPAN.fullmatch(part)
        if not span or int(span[2] or span[1]) < int(span[1]):
            raise Refusal(f"{checks.shown(text)} is no list of rows, such as 2,5-7.")
        first, last = int(span[1]), int(span[2] or span[1])
        limits.check("listed rows", len(rows) + last - first + 1, _MOST_ROWS_LISTED)
        rows += range(first, last + 1)
    return rows


def _entries(given: str | Sequence[str]) -> tuple[str, ...]:
    """One text counts as a list of one."""
    entries = [given] if isinstance(given, str) else given
    return tuple(dict.fromkeys(filter(None, map(str.strip, entries))))


def column_of(entry: str) -> str:
    """The column that an entry such as rating=99 names, or "" if it is for all."""
    return entry.rpartition("=")[0].strip()


def codes_of(entries: Sequence[str], column: str | None = None) -> set[str]:
    """The codes that hold in a column, or without one, in any."""
    held = (it for it in entries if column is None or column_of(it) in ("", column))
    return {code.strip() for it in held for code in _BETWEEN_CODES.split(it.rpartition("=")[2])}


@dataclass(frozen=True)
class Choices:
    sheet: str | None = None
    missing_code: Sequence[str] = ()  # besides the usual spellings; each CODE or COLUMN=CODE
    row_width: int | None = None  # how many values of a flat list make a row
    header: bool | None = None
    decimal: str | None = None  # settles numbers such as 1,234 that read both ways
    scaling: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # column name → one of ROLES
    separator: str | None = None
    percent: str | None = None  # whether 40% is the number 40 or the fraction 0.4
    keep_codes: bool = False  # whether -9999 and its kin are values
    transpose: bool | None = None
    # Rows are counted as an editor or a spreadsheet counts them.
    keep_rows: Sequence[int] = ()
    skip_rows: Sequence[int] = ()
    real_value: Sequence[str] = ()  # what only looks like a missing code; CODE or COLUMN=CODE
    labels_by: str | None = None  # one of LABELS_BY, where the order of labels is in doubt

    def __post_init__(self) -> None:
        if self.row_width is not None:
            checks.whole("The row width", self.row_width, 1)
        if self.decimal is not None:
            checks.one_of("decimal mark", self.decimal, DECIMAL_MARKS)
        if self.scaling is not None:
            checks.one_of("scaling", self.scaling, SCALINGS)
        if self.separator is not None:
            checks.one_of("separator", self.separator, SEPARATORS)
        if self.percent is not None:
            checks.one_of("reading of percents", self.percent, PERCENTS)
        if self.labels_by is not None:
            checks.one_of("way to attach labels", self.labels_by, LABELS_BY)
        for role in self.roles.values():
            checks.one_of("role", role, ROLES)
        for name in ("keep_rows", "skip_rows"):  # in one form, whether or not they came from JSON
            rows = tuple(sorted(set(getattr(self, name))))
            if rows:
                checks.whole("A row's number", rows[0], 1)
            object.__setattr__(self, name, rows)
        for name in _CODE_LISTS:
            object.__setattr__(self, name, _entries(getattr(self, name)))

    def changed(self, **change: Any) -> "Choices":
        """These choices with some more. Roles, rows and codes add to the earlier ones."""
        keep, skip = set(change.pop("keep_rows", ())), set(change.pop("skip_rows", ()))
        for name in _CODE_LISTS:
            change[name] = (*getattr(self, name), *_entries(change.get(name, ())))
        return replace(
            self,
            roles={**self.roles, **change.pop("roles", {})},
            keep_rows=tuple((set(self.keep_rows) - skip) | keep),
            skip_rows=tuple((set(self.skip_rows) - keep) | skip),
            **change,
        )
