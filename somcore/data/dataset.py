"""Inputs together with their names, labels and scaling."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from somcore import checks
from somcore.checks import Floats, Indices, Refusal
from somcore.data.scaling import Scaling, Unscaled
from somcore.data.space import InputSpace
from somcore.helpers.containers import column_names
from somcore.helpers.legs import TourDistance, checked_distance
from somcore.helpers.randomness import Stream, generator

#: What a row stands for, which decides how it can be drawn.
KINDS = ("table", "colors", "points", "attributes", "pictures")


@dataclass(frozen=True)
class Conventions:
    """How a file writes its numbers. All but `units` are the user's `Choices` of those names."""

    decimal: str | None = None
    percent: str | None = None
    transpose: bool | None = None
    row_width: int | None = None
    units: Mapping[str, str] = field(default_factory=dict)  # column → such as kg or $


@dataclass(frozen=True, eq=False)
class FileLayout:
    """Where a data set stood in its file, and what a second file is expected to share with it."""

    row_numbers: Indices  # as an editor or a spreadsheet counts them
    columns: tuple[str, ...] = ()  # all of them, in the file's order
    missing_codes: tuple[str, ...] = ()  # each CODE or COLUMN=CODE
    #: The columns of labels that hold numbers, as the file's decimal mark and codes have them.
    label_values: Mapping[str, Floats] | None = None
    conventions: Conventions = field(default_factory=Conventions)


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    values: Floats  # one row per input, in its source's own units; NaN where missing
    features: tuple[str, ...]
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # column → a text per row
    scaling: str = "none"
    kind: str = "table"
    tour_distance: TourDistance = "euclidean"  # how a tour through points is measured
    held_out: float = 0  # the share of the rows that neither a map nor the scaling learns from
    photo_width: int = 0  # if the rows are the pixels of a photo, line by line
    layout: FileLayout | None = None  # if the rows were read from a table

    scale: Scaling = field(init=False, repr=False)
    inputs: Floats = field(init=False, repr=False)  # the scaled values, which a map learns from
    training: Indices = field(init=False, repr=False)  # the rows that are not held out
    testing: Indices = field(init=False, repr=False)  # and those that are

    def __post_init__(self) -> None:
        is_reordered = sorted(column_names(self.values)) == sorted(self.features)
        values = checks.table(
            checks.by_name(self.values, self.features) if is_reordered else self.values
        )
        rows, width = values.shape
        if len(self.features) != width:
            raise Refusal(f"There are {width} features but {len(self.features)} names.")
        for column, texts in self.labels.items():
            if len(texts) != rows:
                raise Refusal(f"There are {rows:,} rows but {len(texts):,} labels in {column}.")
        if self.layout and self.layout.row_numbers.shape != (rows,):
            raise Refusal(f"There are {rows:,} rows, and each needs one row number.")
        for column, numbers in ((self.layout and self.layout.label_values) or {}).items():
            if numbers.shape != (rows,):
                raise Refusal(f"There are {rows:,} rows, and each needs one number in {column}.")
        needed = {"colors": 3, "points": 2, "pictures": round(width**0.5) ** 2}
        if needed.get(checks.one_of("kind of data", self.kind, KINDS), width) != width:
            raise Refusal(f"Rows of {width} features cannot be {self.kind}.")
        vars(self).update(tour_distance=checked_distance(self.tour_distance, rows))
        if checks.whole("A photo's width", self.photo_width) and (
            self.kind != "colors" or rows % self.photo_width
        ):
            raise Refusal(f"These rows are no photo that is {self.photo_width} pixels wide.")
        held = round(rows * checks.number("The held-out share", self.held_out, 0, 0.9))
        if self.held_out and not 0 < held < rows:
            raise Refusal(f"{checks.counted(rows, 'row')}: too few to hold out that share.")
        # The same rows with any seed, so that two runs are scored alike.
        order = generator(0, Stream.HELD_OUT).permutation(rows) if held else np.arange(rows)
        vars(self).update(testing=np.sort(order[:held]), training=np.sort(order[held:]))
        learned = values[self.training] if held else values
        scale = replace(Scaling.fit(learned, self.scaling), names=tuple(self.features))
        vars(self).update(values=values.view(Unscaled), scale=scale, inputs=scale.apply(values))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(np.ascontiguousarray(self.values).data):08x}"

    @cached_property
    def bounds(self) -> Floats:
        """Each feature's least value, and each one's greatest, in its own units."""
        return np.nan_to_num([np.fmin.reduce(self.values), np.fmax.reduce(self.values)])

    @cached_property
    def row_numbers(self) -> Indices:
        """The number by which users know each row: its place in the file, or else from 1."""
        return self.layout.row_numbers if self.layout else np.arange(1, len(self) + 1)

    @cached_property
    def label_values(self) -> Mapping[str, Floats]:
        """The columns of labels that hold numbers, with NaN for a missing one."""
        if self.layout and (read := self.layout.label_values) is not None:
            return {name: read[name] for name in self.labels if name in read}
        found = {}
        for name, texts in self.labels.items():
            with suppress(ValueError):
                values = np.fromiter((float(text or "nan") for text in texts), float)
                if np.isfinite(values).any():
                    found[name] = np.where(np.isfinite(values), values, np.nan)
        return found

    def row_at(self, number: int) -> int | None:
        """The index of the row that has this number, if any has."""
        return next(iter(np.flatnonzero(self.row_numbers == number).tolist()), None)

    @cached_property
    def training_inputs(self) -> Floats:
        return self.inputs[self.training] if self.held_out else self.inputs

    @cached_property
    def space(self) -> InputSpace:
        if self.scaling == "none":
            return InputSpace(tuple(self.features))
        bounds = np.fmin.reduce(self.inputs), np.fmax.reduce(self.inputs)
        return InputSpace(tuple(self.features), self.scale, bounds)

    def columns(self, names: Sequence[str]) -> Floats:
        """The values of the named features, in that order."""
        return self.values[:, checks.places_of(names, self.features)]

    def is_scaled_as(self, other: "Dataset") -> bool:
        """Of the same rows. A scaling is fitted to those that are not held out."""
        return (self.scaling, self.held_out) == (other.scaling, other.held_out)

    def rescaled(self, scaling: str) -> "Dataset":
        return self if scaling == self.scaling else replace(self, scaling=scaling)

    def holding_out(self, share: float) -> "Dataset":
        return self if share == self.held_out else replace(self, held_out=share)

    def row_name(self, row: int) -> str:
        """The row's first label, or its number."""
        labels = (texts[row] for texts in self.labels.values() if texts[row])
        return next(labels, f"row {self.row_numbers[row]}")
