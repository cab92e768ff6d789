"""What `somlab train` is given: a table, a photo or a saved run, and maybe rows to place."""

from argparse import Namespace
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from somcore import Refusal, tables
from somcore.data import Dataset
from somcore.runs import saved
from somcore.tables.sources import read_source
from somlab.commands import table_options


@dataclass(frozen=True, eq=False)
class Input:
    data: Dataset
    facts: dict[str, Any]  # for the summary
    notes: list[str] = field(default_factory=list)
    pixels: np.ndarray | None = None  # of a photo, at its full size
    opened: saved.SavedRun | None = None


def read(options: Namespace) -> Input:
    content, name = options.file.read_bytes(), options.file.name
    choices, labels = table_options.choices(options), table_options.label_files(options.labels)
    if tables.file_kind(content, name) == "run":  # it is replayed as it was saved
        choices, labels = tables.Choices(), []
    source = read_source(content, name, choices, labels, limited=False)
    table, data = source.table, source.data
    table_options.check_columns(table, choices)
    table_options.check_answered(table)
    if data is None:
        raise Refusal(table.problem)
    if source.opened:
        return Input(data, _facts_of(data), pixels=source.pixels, opened=source.opened)
    if source.pixels is not None:
        size = {"width": source.pixels.shape[1], "height": source.pixels.shape[0]}
        return Input(data, _facts_of(data) | size, pixels=source.pixels)
    notes = list(map(table_options.with_options, table.remarks))
    return Input(data.holding_out(options.held_out), _facts_of_table(table), notes)


def read_test(options: Namespace, data: Dataset) -> tuple[Dataset | None, list[str]]:
    """The rows of `--test`, and notes on how they were read."""
    name, choices = options.test.name, table_options.choices_for_test(options)
    content, labels = options.test.read_bytes(), table_options.label_files(options.test_labels)
    try:
        source = read_source(content, name, choices, labels, limited=False, like=data)
        table_options.check_answered(source.table, of_test=True)
    except Refusal as error:
        raise Refusal(f"--test: {error}") from None
    notes = (table_options.with_options(it, of_test=True) for it in source.table.remarks)
    return source.data, [f"In {name}: {note}" for note in notes]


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
