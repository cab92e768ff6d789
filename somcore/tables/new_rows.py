"""A second file, whose rows are placed on a map that learned from another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from somcore.checks import Refusal, shown
from somcore.data import Dataset
from somcore.tables.choices import Choices
from somcore.tables.columns.matching import FirstFile
from somcore.tables.reading import LabelFile, read_table
from somcore.tables.remarks import Reading, Remark, some
from somcore.tables.table import Table


def alike(choices: Choices) -> Choices:
    """Of the choices for one file, those that hold for another one from the same source."""
    header = None if choices.header else choices.header  # a header is known by its names
    choices = replace(choices, decimal=None)  # it comes with the data, and may be overruled
    return replace(
        choices, sheet=None, header=header, keep_rows=(), skip_rows=(), roles={}, labels_by=None
    )


def read_like(
    data: Dataset,
    content: bytes,
    name: str,
    choices: Choices,
    limited: bool = True,
    labels: Sequence[LabelFile] = (),
) -> Table:
    """The file, with each column in the role and under the name that it has in `data`.

    `labels` are further files that label its rows.
    """
    if layout := data.layout:
        first = layout.conventions
        choices = choices.changed(
            missing_code=layout.missing_codes,
            percent=choices.percent or first.percent,
            transpose=first.transpose if choices.transpose is None else choices.transpose,
            row_width=choices.row_width or first.row_width,
        )
    table = read_table(content, name, choices, [*labels], limited, first=FirstFile(data))
    if len(table.sheets) < 2 or table.questions:
        return table
    if not (doubt := _lack(data, table)) and not choices.sheet and _repeats(data, table):
        doubt = f"The sheet {shown(table.sheet)} holds the rows that the map learned."
    readings = tuple(Reading(sheet, {"sheet": sheet}) for sheet in table.sheets)
    question = Remark(f"{doubt} Which sheet has the new rows?", readings)
    return replace(table, questions=(question,)) if doubt else table


def _lack(data: Dataset, table: Table) -> str:
    """Which feature of `data` the table lacks, as a sentence, or ""."""
    found = {column.name for column in table.features()}
    if not (absent := [feature for feature in data.features if feature not in found]):
        return ""
    return (
        f"{shown(table.sheet or table.name)} has no numbers in a column {shown(absent[0])}, which "
        f"the map learned from. Its columns are {some([shown(it.name) for it in table.columns])}."
    )


def _repeats(data: Dataset, table: Table) -> bool:
    """Whether the table has all the rows of `data`, of which some may have been left out there."""
    found = {column.name: column.values for column in table.features()}
    rows = np.isin(table.row_numbers, data.row_numbers)
    values = np.column_stack([found[feature][rows] for feature in data.features])
    return np.array_equal(values, data.values, equal_nan=True)


def matched(data: Dataset, table: Table) -> Dataset:
    """The table's rows with the features of `data`, in their own units, and with their labels."""
    if table.questions:
        raise Refusal(table.problem)
    found = {column.name: column.values for column in table.features()}
    if lack := _lack(data, table):
        raise Refusal(lack)
    labels = {column.name: column.texts for column in table.with_role("label")}
    labels = {name: labels[name] for name in data.labels if name in labels} | labels
    values = np.column_stack([found[feature] for feature in data.features])
    return Dataset(table.name, values, data.features, labels, layout=table.layout)
