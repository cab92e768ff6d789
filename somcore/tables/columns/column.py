"""A column while it is being read, and as it was understood."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress

import numpy as np

from somcore.checks import Floats
from somcore.tables.remarks import Remark

Cells = Sequence[str]

MOST_CATEGORIES = 50
NO_CATEGORY = ("", "?")  # "none" and "NA" may well be categories
PREVIEW_ROWS = 6
_BARS = 16


@dataclass(eq=False)
class ColumnDraft:
    """A column while it is being read."""

    name: str
    heading: str  # "" if the file gives it none
    position: int
    cells: Cells
    values: Floats = field(default_factory=lambda: np.empty(0))  # NaN where a cell holds none
    strays: list[int] = field(default_factory=list)  # the rows that hold a word instead
    kind: str = "text"  # or "numbers", "truths" or "empty"
    unit: str = ""  # such as kg or $, if its numbers have just one
    role: str = "label"
    reason: str = ""
    categories: tuple[str, ...] = ()  # if it holds a few different texts
    learned: Floats = field(default_factory=lambda: np.empty(0))  # the first file's values
    dropped_codes: list[str] = field(default_factory=list)  # each as COLUMN=CODE
    # These two matter only if the column becomes a feature.
    notes: list[Remark] = field(default_factory=list)
    questions: list[Remark] = field(default_factory=list)

    @property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]


def tidy(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    role: str
    reason: str  # why it is a label or left out; "" for a feature
    can_be_feature: bool
    missing: int
    low: float | None
    high: float | None
    examples: tuple[str, ...]  # its first cells
    histogram: tuple[int, ...]  # from low to high, or for text the commonest first
    categories: tuple[str, ...]  # if it has a few. As a feature, its values are indices into these
    values: Floats = field(repr=False)  # kept for a feature, and for a label that holds numbers
    texts: tuple[str, ...] = field(repr=False)  # kept for a label alone

    def is_missing(self, row: int) -> bool:
        """Of one of the `examples`."""
        return (
            bool(np.isnan(self.values[row])) if self.role == "feature" else not self.examples[row]
        )

    def features(self) -> list["Column"]:
        """The column itself, or a column of ones and zeros for each of its categories."""
        if not self.categories:
            return [self]
        columns = []
        for index, category in enumerate(self.categories):
            values = np.where(np.isnan(self.values), np.nan, self.values == index)
            name, low = f"{self.name}={category}", float(np.nanmin(values))
            columns.append(replace(self, name=name, values=values, low=low, high=1, categories=()))
        return columns


def finished(draft: ColumnDraft, rows: np.ndarray) -> Column:
    """The column, with the `rows` that are marked true."""
    cells = draft.cells if rows.all() else list(compress(draft.cells, rows))
    is_feature = draft.role == "feature"
    known = draft.known
    is_numeric = bool(known.size) and (is_feature or draft.kind != "text")
    has_range = is_numeric and not draft.categories
    # A question about a label is never asked, so its numbers may be misread.
    has_numbers = draft.role == "label" and is_numeric and not draft.questions
    return Column(
        name=draft.name,
        role=draft.role,
        reason=draft.reason,
        can_be_feature=bool(known.size or draft.categories),
        missing=int(np.isnan(draft.values[rows]).sum()) if is_numeric else cells.count(""),
        low=float(known.min()) if has_range else None,
        high=float(known.max()) if has_range else None,
        examples=tuple(map(tidy, cells[:PREVIEW_ROWS])),
        histogram=_histogram(known) if has_range else _commonest(cells),
        categories=draft.categories,
        values=draft.values[rows] if is_feature or has_numbers else np.empty(0),
        texts=tuple(map(cache(tidy), cells)) if draft.role == "label" else (),
    )


def _histogram(values: Floats) -> tuple[int, ...]:
    """Small whole numbers get a bar each."""
    offsets = values - values.min()
    span = offsets.max()
    if span >= _BARS or (offsets % 1).any():
        offsets = np.minimum(offsets / span * _BARS, _BARS - 1)
    return tuple(np.bincount(offsets.astype(int)).tolist())


def _commonest(cells: Cells) -> tuple[int, ...]:
    """Nothing for names, which are all different."""
    counts = Counter(cells)
    counts.pop("", None)
    if len(counts) > _BARS and len(counts) == counts.total():
        return ()
    return tuple(count for _, count in counts.most_common(_BARS))
