"""A file as it was understood: enough for a preview, and for a data set."""

from dataclasses import dataclass

import numpy as np

from somcore.checks import Refusal
from somcore.data import Dataset
from somcore.tables.columns import UP, Column
from somcore.tables.grid import SAMPLE


@dataclass(frozen=True)
class Table:
    name: str
    row_count: int
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    sheets: tuple[str, ...]
    sheet: str | None
    flat_length: int | None  # the number of values, if the file is one flat list
    scaling: str
    coordinates: bool = False
    problem: str = ""  # why there is nothing to train on yet

    def with_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def dataset(self) -> Dataset:
        if self.problem:
            raise Refusal(self.problem)
        features = self.with_role("feature")
        are_points = self.coordinates and len(features) == 2
        if are_points:  # so that north is up
            features.sort(key=lambda column: column.name.lower() in UP)
        labels = self.with_role("label")
        if labels:
            labels.insert(0, labels.pop(labels.index(max(labels, key=_how_well_it_names))))
        return Dataset(
            title=self.name,
            values=np.column_stack([column.values for column in features]),
            features=tuple(column.name for column in features),
            labels={column.name: column.texts for column in labels},
            scaling=self.scaling,
            kind="points" if are_points else "table",
        )


def _how_well_it_names(column: Column) -> tuple[bool, float]:
    """Words beat ids and dates, and then the more rows it tells apart the better."""
    has_words = any(letter.isalpha() for text in column.texts[:SAMPLE] for letter in text)
    return has_words, round(len(set(column.texts)) / len(column.texts), 1)
