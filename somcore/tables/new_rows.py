"""A second file, read so that its columns match those of the data that a map learned."""

import re
from dataclasses import replace

import numpy as np

from somcore.checks import Floats, Refusal, shown
from somcore.data import Dataset
from somcore.tables.choices import Choices
from somcore.tables.reading import read_table
from somcore.tables.remarks import some
from somcore.tables.table import Table

_UNNAMED = re.compile(r"column \d+")


def alike(choices: Choices) -> Choices:
    """Of the choices for one file, those that hold for another one from the same source."""
    return replace(choices, sheet=None, keep_rows=(), skip_rows=(), roles={})


def read_like(
    data: Dataset, content: bytes, name: str, choices: Choices, limited: bool = True
) -> Table:
    """The file, with each column in the role that it has in `data`."""
    if all(map(_UNNAMED.fullmatch, data.features)):
        bare = read_table(content, name, choices, limited=limited)
        if len(bare.columns) == len(data.features):  # the same columns, less the labels
            roles = {column.name: "feature" for column in bare.columns}
            return read_table(content, name, choices.changed(roles=roles), limited=limited)
    coded = [feature.partition("=")[0] for feature in data.features]
    roles = dict.fromkeys(data.labels, "label") | dict.fromkeys([*coded, *data.features], "feature")
    return read_table(content, name, choices.changed(roles=roles), limited=limited)


def matched(data: Dataset, table: Table) -> Dataset:
    """The table's rows with the features of `data`, in their own units, and with their labels."""
    if table.questions:
        raise Refusal(table.problem)
    features = table.features()
    is_unnamed = all(_UNNAMED.fullmatch(column.name) for column in table.columns)
    if is_unnamed and len(features) == len(data.features):
        columns = [column.values for column in features]
    else:
        by_name = {column.name: column.values for column in features}
        columns = [by_name[it] if it in by_name else _absent(it, table) for it in data.features]
    labels = {column.name: column.texts for column in table.with_role("label")}
    if is_unnamed and len(labels) == len(data.labels):
        labels = dict(zip(sorted(data.labels), labels.values(), strict=True))
    labels = {name: labels[name] for name in data.labels if name in labels} | labels
    return Dataset(table.name, np.column_stack(columns), data.features, labels)


def _absent(feature: str, table: Table) -> Floats:
    """A category that no row has is 0 throughout. Any other column has to be there."""
    for column in table.with_role("feature"):
        if column.categories and feature.startswith(f"{column.name}="):
            return np.where(np.isnan(column.values), np.nan, 0)
    names = some([shown(column.name) for column in table.columns])
    raise Refusal(
        f"{shown(table.name)} has no numbers in a column {shown(feature)}, which the map learned "
        f"from. Its columns are {names}."
    )
