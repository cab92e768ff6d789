"""An upload and its reading. A worker does that, and starts quickly since this needs no Panel."""

import csv
import io
from dataclasses import dataclass, field, replace

import numpy as np

from somcore import tables
from somcore.data import Dataset, photos
from somcore.helpers import limits
from somcore.runs import saved
from somcore.tables import new_rows

_LABEL_BYTES, _DISTANCE_BYTES = 64, 32


@dataclass(frozen=True, eq=False)
class File:
    id: str
    name: str
    content: bytes


@dataclass(frozen=True, eq=False)
class UploadedData:
    file: File
    choices: tables.Choices = field(default_factory=tables.Choices)
    labels: tuple[File, ...] = ()
    is_saved_run: bool = False
    #: As it was last read. Without data, the table says what stands in the way.
    table: tables.Table | None = None
    data: Dataset | None = None

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def memory(self) -> int:
        """About as many bytes as it takes."""
        size = sum(len(file.content) for file in (self.file, *self.labels))
        if self.table:
            size += sum(column.values.nbytes for column in self.table.columns)
        if self.data:
            size += self.data.values.nbytes + self.data.inputs.nbytes
            size += _LABEL_BYTES * len(self.data) * len(self.data.labels)
            if not isinstance(self.data.tour_distance, str):
                size += _DISTANCE_BYTES * len(self.data) ** 2
        return size


def read(upload: UploadedData) -> tuple[tables.Table, Dataset | None]:
    content, choices = upload.file.content, upload.choices
    if photos.is_photo(content):
        pixels = photos.read_pixels(content, limits.PHOTO_PIXELS_KEPT)
        return tables.Table(upload.name), photos.dataset(upload.name, pixels)
    labels = [(file.content, file.name) for file in upload.labels]
    as_saved = None
    if upload.is_saved_run:
        as_saved = saved.unpack(content).runs[0].data
        if as_saved.photo_width:
            return tables.Table(upload.name), as_saved
        roles = dict.fromkeys(as_saved.features, "feature") | dict.fromkeys(
            as_saved.labels, "label"
        )
        scaling = choices.scaling or as_saved.scaling
        choices = replace(choices, header=True, scaling=scaling, roles=roles | dict(choices.roles))
        content = _as_csv(as_saved)
    table = tables.read_table(content, upload.name, choices, labels, limited=not as_saved)
    if as_saved and not labels and replace(upload.choices, scaling=None) == tables.Choices():
        return _for_preview(table), as_saved
    data = None if table.problem else table.dataset()
    if as_saved and data and data.checksum == as_saved.checksum:  # the same places, as CSV
        data = replace(data, tour_distance=as_saved.tour_distance)
    return _for_preview(table), data


def _for_preview(table: tables.Table) -> tables.Table:
    """Without the numbers, which the data set has too."""
    columns = [it if it.categories else replace(it, values=np.empty(0)) for it in table.columns]
    return replace(table, columns=tuple(columns), tour_distance="euclidean")


def _as_csv(data: Dataset) -> bytes:
    """A saved run's data as a table, so that its columns can take other roles."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow([*data.labels, *data.features])
    numbers = np.where(np.isnan(data.values), None, data.values.astype(object)).tolist()  # type: ignore[call-overload]
    writer.writerows(
        [*texts, *row] for *texts, row in zip(*data.labels.values(), numbers, strict=True)
    )
    return text.getvalue().encode("utf-8-sig")


def second_file(
    data: Dataset,
    name: str,
    content: bytes,
    choices: tables.Choices,
    labels: list[tuple[bytes, str]],
    is_saved_run: bool,
) -> tuple[tables.Table | None, Dataset | None]:
    """The reader's notes and questions, and the rows unless a question is open."""
    if is_saved_run:
        return None, saved.unpack(content).new_rows
    table = new_rows.read_like(data, content, name, choices, labels=labels)
    return replace(table, columns=()), None if table.questions else new_rows.matched(data, table)
