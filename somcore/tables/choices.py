"""What a user can say about a file. Each default means "work it out"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from somcore import checks
from somcore.data import SCALINGS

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
            rows = {checks.whole("A row", row, 1) for row in getattr(self, name)}
            object.__setattr__(self, name, tuple(sorted(rows)))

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
