"""An upload and its reading. A worker does that, and starts quickly since this needs no Panel."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from somcore import Refusal, tables
from somcore.data import Dataset
from somcore.tables.sources import read_source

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
    predates_questions: bool = False  # kept by release 0.2, which asked fewer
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


class Result(NamedTuple):
    table: tables.Table
    data: Dataset | None
    choices: tables.Choices  # that it was read with


def read(upload: UploadedData, like: Dataset | None = None) -> Result:
    """Read a first file, or a second one `like` the data that a map learned."""
    content, choices = upload.file.content, upload.choices
    if tables.file_kind(content, upload.name) == "run" and not upload.is_saved_run:
        raise Refusal("This is a saved run, not a table. Open run takes it.")
    labels = [(file.content, file.name) for file in upload.labels]
    source = read_source(content, upload.name, choices, labels, like=like)
    if upload.predates_questions and (questions := source.table.questions):
        # Its run learned from the values as they stand, which is each question's last reading.
        for question in questions:
            choices = (
                choices.changed(**question.readings[-1].change) if question.readings else choices
            )
        if choices != upload.choices:
            return read(replace(upload, choices=choices), like)
    return Result(_for_preview(source.table), source.data, choices)


def _for_preview(table: tables.Table) -> tables.Table:
    """Without most of the numbers, which the data set has too."""
    columns = [
        it if it.categories else replace(it, values=it.values[: len(it.examples)].copy())
        for it in table.columns
    ]
    return replace(table, columns=tuple(columns), tour_distance="euclidean")
