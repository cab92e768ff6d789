"""What a user can say about a file. Each default means "work it out"."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from somcore import checks
from somcore.data import SCALINGS

ROLES = ("feature", "label", "ignore")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True)
class Choices:
    sheet: str | None = None
    missing_code: str = ""  # besides the usual spellings, such as -9999
    row_width: int | None = None  # how many values of a flat list make a row
    header: bool | None = None
    decimal: str | None = None  # settles numbers such as 1,234 that read both ways
    scaling: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # column name → one of ROLES

    def __post_init__(self) -> None:
        if self.row_width is not None:
            checks.whole("The row width", self.row_width, 1)
        if self.decimal is not None:
            checks.one_of("decimal mark", self.decimal, DECIMAL_MARKS)
        if self.scaling is not None:
            checks.one_of("scaling", self.scaling, SCALINGS)
        for role in self.roles.values():
            checks.one_of("role", role, ROLES)
