"""A file as it was understood: enough for a preview, and for a data set."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from somcore.checks import Indices, Refusal, shown
from somcore.data.dataset import Dataset, FileLayout
from somcore.helpers.legs import TourDistance
from somcore.tables.cells.raw_table import SAMPLE_SIZE, unique
from somcore.tables.columns.column import Column
from somcore.tables.columns.roles import UP
from somcore.tables.remarks import Remark, some


@dataclass(frozen=True)
class Table:
    name: str
    row_count: int = 0
    columns: tuple[Column, ...] = ()
    remarks: tuple[Remark, ...] = ()  # what was done, each with the ways to overrule it
    questions: tuple[Remark, ...] = ()  # what must be answered first
    left_out: Mapping[int, str] = field(default_factory=dict)  # row → why
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    flat_length: int | None = None  # the number of values, if the file is one flat list
    scaling: str = "standard"
    coordinates: bool = False
    pixels: bool = False
    tour_distance: TourDistance = "euclidean"
    layout: FileLayout | None = None  # once there are columns
    #: While a question about the rows is open, there are no columns: the first rows, by number.
    first_rows: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def row_numbers(self) -> Indices:
        return self.layout.row_numbers if self.layout else np.empty(0, np.intp)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(remark.text for remark in self.remarks)

    @property
    def problem(self) -> str:
        """Why there is nothing to train on yet, or ""."""
        if self.questions:
            question = self.questions[0]
            readings = "; or: ".join(reading.text for reading in question.readings)
            return f"{question.text} Choose: {readings}." if readings else question.text
        if self.with_role("feature"):
            return ""
        if empty := [shown(column.name) for column in self.columns if column.reason == "no values"]:
            return f"No column is a feature. In {some(empty)}, every cell is empty or missing."
        why = "No column is a feature: a map needs a column of numbers or of categories."
        if len(self.columns) == 1:  # as when a spreadsheet of another locale saved a CSV file again
            why += f" Each row is one cell, such as {shown(self.columns[0].examples[0])}."
        return why

    def with_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def features(self) -> list[Column]:
        """What a map learns from, with a column for each category."""
        return [feature for column in self.with_role("feature") for feature in column.features()]

    def dataset(self) -> Dataset:
        if self.problem:
            raise Refusal(self.problem)
        features = self.features()
        are_points = self.coordinates and len(features) == 2
        if are_points:  # so that north is up
            features.sort(key=lambda column: column.name.lower() in UP)
        kind = "pictures" if self.pixels else "table"
        labels = self.with_role("label")
        if labels:
            labels.insert(0, labels.pop(labels.index(max(labels, key=_how_well_it_names))))
        numbers = {column.name: column.values for column in labels if column.values.size}
        return Dataset(
            title=self.name,
            values=np.column_stack([column.values for column in features]),
            features=tuple(unique(column.name for column in features)),
            labels={column.name: column.texts for column in labels},
            scaling=self.scaling,
            kind="points" if are_points else kind,
            tour_distance=self.tour_distance if are_points else "euclidean",
            layout=self.layout and replace(self.layout, label_values=numbers),
        )


def _how_well_it_names(column: Column) -> tuple[bool, float]:
    """Words that tell many rows apart are best. Among numbers, classes say more than ids."""
    has_words = any(letter.isalpha() for text in column.texts[:SAMPLE_SIZE] for letter in text)
    variety = round(len(set(column.texts)) / len(column.texts), 1)
    return has_words, variety if has_words else -variety
