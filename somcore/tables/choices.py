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


@dataclass(frozen=True)
class Choices:
    sheet: str | None = None
    missing_code: str = ""  # besides the usual spellings
    row_width: int | None = None  # how many values of a flat list make a row
    header: bool | None = None
    decimal: str | None = None  # settles numbers such as 1,234 that read both ways
    scaling: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # column name → one of ROLES
    separator: str | None = None
    percent: str | None = None  # whether 40% is the number 40 or the fraction 0.4
    keep_codes: bool = False  # whether -9999 and its kin are values
    transpose: bool = False
    # Rows are counted as an editor or a spreadsheet counts them.
    keep_rows: Sequence[int] = ()
    skip_rows: Sequence[int] = ()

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
        for role in self.roles.values():
            checks.one_of("role", role, ROLES)
        for name in ("keep_rows", "skip_rows"):  # in one form, whether or not they came from JSON
            rows = tuple(sorted(set(getattr(self, name))))
            if rows:
                checks.whole("A row's number", rows[0], 1)
            object.__setattr__(self, name, rows)

    def changed(self, **change: Any) -> "Choices":
        """These choices with some more. Roles and rows add to the earlier ones."""
        keep, skip = set(change.pop("keep_rows", ())), set(change.pop("skip_rows", ()))
        return replace(
            self,
            roles={**self.roles, **change.pop("roles", {})},
            keep_rows=tuple((set(self.keep_rows) - skip) | keep),
            skip_rows=tuple((set(self.skip_rows) - keep) | skip),
            **change,
        )
