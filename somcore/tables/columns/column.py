"""A column as it was understood."""

from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress

import numpy as np

from somcore.checks import Floats
from somcore.tables.columns.values import ColumnDraft, tidy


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
    categories: tuple[str, ...]  # if it has a few. As a feature, its values are indices into these
    values: Floats = field(repr=False)  # kept for a feature alone
    texts: tuple[str, ...] = field(repr=False)  # kept for a label alone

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
    is_numeric = bool(draft.known.size) and (is_feature or draft.kind != "text")
    has_range = is_numeric and not draft.categories
    return Column(
        name=draft.name,
        role=draft.role,
        reason=draft.reason,
        can_be_feature=bool(draft.known.size or draft.categories),
        missing=int(np.isnan(draft.values[rows]).sum()) if is_numeric else cells.count(""),
        low=float(draft.known.min()) if has_range else None,
        high=float(draft.known.max()) if has_range else None,
        examples=tuple(map(tidy, cells[:3])),
        categories=draft.categories,
        values=draft.values[rows] if is_feature else np.empty(0),
        texts=tuple(map(cache(tidy), cells)) if draft.role == "label" else (),
    )
