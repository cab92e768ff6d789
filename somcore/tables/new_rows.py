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
    return replace(choices, sheet=None, header=header, keep_rows=(), skip_rows=(), roles={})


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
    choices = choices.changed(missing_code=data.layout.missing_codes if data.layout else ())
    table = read_table(content, name, choices, [*labels], limited, first=FirstFile(data))
    could_be_other_sheet = len(table.sheets) > 1 and not choices.sheet and not table.questions
    if could_be_other_sheet and _repeats(data, table):
        text = (
            f"The sheet {shown(table.sheet)} holds the rows that the map learned. Which is meant?"
        )
        readings = tuple(Reading(sheet, {"sheet": sheet}) for sheet in table.sheets)
        return replace(table, questions=(Remark(text, readings),))
    return table


def _repeats(data: Dataset, table: Table) -> bool:
    """Whether the table has all the rows of `data`, of which some may have been left out there."""
    found = {column.name: column.values for column in table.features()}
    if not found.keys() >= set(data.features):
        return False
    rows = np.isin(table.row_numbers, data.row_numbers)
    values = np.column_stack([found[feature][rows] for feature in data.features])
    return np.array_equal(values, data.values, equal_nan=True)


def matched(data: Dataset, table: Table) -> Dataset:
    """The table's rows with the features of `data`, in their own units, and with their labels."""
    if table.questions:
        raise Refusal(table.problem)
    found = {column.name: column.values for column in table.features()}
    if absent := [feature for feature in data.features if feature not in found]:
        names = some([shown(column.name) for column in table.columns])
        raise Refusal(
            f"{shown(table.name)} has no numbers in a column {shown(absent[0])}, which the map "
            f"learned from. Its columns are {names}."
        )
    labels = {column.name: column.texts for column in table.with_role("label")}
    labels = {name: labels[name] for name in data.labels if name in labels} | labels
    values = np.column_stack([found[feature] for feature in data.features])
    return Dataset(table.name, values, data.features, labels, layout=table.layout)
