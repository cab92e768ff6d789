"""What `somlab train` is given: a table, a photo or a saved run, and maybe rows to place."""

from argparse import Namespace
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from somcore import Refusal, tables
from somcore.data import Dataset, photos
from somcore.runs import saved
from somcore.tables import new_rows
from somlab.commands import table_options


@dataclass(frozen=True, eq=False)
class Input:
    data: Dataset
    facts: dict[str, Any]  # for the summary
    notes: list[str] = field(default_factory=list)
    pixels: np.ndarray | None = None  # of a photo, at its full size
    opened: saved.SavedRun | None = None


def read(options: Namespace) -> Input:
    content = options.file.read_bytes()
    if options.file.suffix.lower() == saved.SUFFIX:
        opened = saved.unpack(content)
        data = opened.runs[0].data
        pixels = photos.pixels_of(data) if data.photo_width else None
        return Input(data, _facts_of(data), pixels=pixels, opened=opened)
    if photos.is_photo(content):
        pixels = photos.read_pixels(content)
        data = photos.dataset(options.file.name, pixels)
        size = {"width": pixels.shape[1], "height": pixels.shape[0]}
        return Input(data, _facts_of(data) | size, pixels=pixels)
    table = table_options.read(options, content)
    notes = list(map(table_options.with_options, table.remarks))
    return Input(table.dataset().holding_out(options.held_out), _facts_of_table(table), notes)


def read_test(options: Namespace, data: Dataset) -> tuple[Dataset, list[str]]:
    """The rows of `--test`, and notes on how they were read."""
    name, choices = options.test.name, new_rows.alike(table_options.choices(options))
    content, labels = options.test.read_bytes(), table_options.label_files(options.test_labels)
    try:
        table = new_rows.read_like(data, content, name, choices, limited=False, labels=labels)
        table_options.check_answered(table)
        return new_rows.matched(data, table), [f"In {name}: {note}" for note in table.notes]
    except Refusal as error:
        raise Refusal(f"--test: {error}") from None


def _facts_of_table(table: tables.Table) -> dict[str, Any]:
    return {
        "features": {
            column.name: {"min": column.low, "max": column.high, "missing": column.missing}
            for column in table.features()
        },
        "labels": [column.name for column in table.with_role("label")],
        "ignored": {column.name: column.reason for column in table.with_role("ignore")},
        "ignored_rows": table.left_out,
    }


def _facts_of(data: Dataset) -> dict[str, Any]:
    columns = zip(data.features, *data.bounds, np.isnan(data.values).sum(axis=0), strict=True)
    return {
        "features": {
            name: {"min": low, "max": high, "missing": int(missing)}
            for name, low, high, missing in columns
        },
        "labels": list(data.labels),
        "ignored": {},
        "ignored_rows": {},
    }
