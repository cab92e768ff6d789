"""Any file that data may come from: a table, a photo or a saved run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from somcore.checks import Refusal, shown
from somcore.data import Dataset, photos
from somcore.helpers import limits
from somcore.runs import saved
from somcore.tables import new_rows
from somcore.tables.choices import Choices
from somcore.tables.file_kinds import file_kind
from somcore.tables.reading import LabelFile, read_table, table_of
from somcore.tables.table import Table


@dataclass(frozen=True, eq=False)
class Source:
    table: Table  # without columns for a photo
    data: Dataset | None  # without it, `table.problem` says what stands in the way
    pixels: np.ndarray | None = None  # of a photo, at its full size
    opened: saved.SavedRun | None = None


def read_source(
    content: bytes,
    name: str,
    choices: Choices,
    labels: Sequence[LabelFile] = (),
    limited: bool = True,
    like: Dataset | None = None,
) -> Source:
    """Read a first file, or a second one `like` the data that a map learned."""
    kind = file_kind(content, name)
    if like is not None:
        if kind == "run" and (rows := saved.unpack(content).new_rows):
            return Source(Table(name), rows)
        if kind == "photo":
            raise Refusal(f"{shown(name)} is a photo. New rows come from a table.")
        table = new_rows.read_like(like, content, name, choices, limited, labels)
        return Source(table, None if table.questions else new_rows.matched(like, table))
    if kind == "run":
        return _of_run(saved.unpack(content), name, choices, labels)
    if kind == "photo":
        most = limits.PHOTO_PIXELS_KEPT if limited else limits.PHOTO_PIXELS
        pixels = photos.read_pixels(content, most)
        return Source(Table(name), photos.dataset(name, pixels), pixels)
    table = read_table(content, name, choices, [*labels], limited)
    return Source(table, None if table.problem else table.dataset())


def _of_run(
    opened: saved.SavedRun, name: str, choices: Choices, labels: Sequence[LabelFile]
) -> Source:
    data = opened.runs[0].data
    if data.photo_width:
        return Source(Table(name), data, photos.pixels_of(data), opened)
    table = table_of(data, name, choices, labels)
    if not labels and replace(choices, scaling=None) == Choices():
        return Source(table, data, opened=opened)
    return Source(table, None if table.problem else table.dataset(), opened=opened)
