"""Inputs together with their names, labels and scaling."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal
from somcore.containers import column_names
from somcore.data.scaling import Scaling
from somcore.data.space import InputSpace, Unscaled
from somcore.legs import TOUR_DISTANCES

#: What a row stands for, which decides how it can be drawn.
KINDS = ("table", "colors", "points", "attributes", "pictures")


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    values: Floats  # one row per input, in its source's own units; NaN where missing
    features: tuple[str, ...]
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # column → a text per row
    scaling: str = "none"
    kind: str = "table"
    tour_distance: str = "euclidean"  # how a tour through points is measured

    scale: Scaling = field(init=False, repr=False)
    inputs: Floats = field(init=False, repr=False)  # the scaled values, which a map learns from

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
        needed = {"colors": 3, "points": 2, "pictures": round(width**0.5) ** 2}
        if needed.get(checks.one_of("kind of data", self.kind, KINDS), width) != width:
            raise Refusal(f"Rows of {width} features cannot be {self.kind}.")
        checks.one_of("tour distance", self.tour_distance, TOUR_DISTANCES)
        scale = replace(Scaling.fit(values, self.scaling), names=tuple(self.features))
        vars(self).update(values=values.view(Unscaled), scale=scale, inputs=scale.apply(values))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(np.ascontiguousarray(self.values).data):08x}"

    @cached_property
    def space(self) -> InputSpace:
        if self.scaling == "none":
            return InputSpace(tuple(self.features))
        bounds = np.nanmin(self.inputs, axis=0), np.nanmax(self.inputs, axis=0)
        return InputSpace(tuple(self.features), self.scale, bounds)

    def columns(self, names: Sequence[str]) -> Floats:
        """The values of the named features, in that order."""
        return self.values[:, checks.places_of(names, self.features)]

    def rescaled(self, scaling: str) -> "Dataset":
        return self if scaling == self.scaling else replace(self, scaling=scaling)

    def row_name(self, row: int) -> str:
        """The row's first label, or its number counted from 1."""
        return next((texts[row] for texts in self.labels.values() if texts[row]), f"row {row + 1}")
