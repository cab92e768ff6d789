"""A second file, read so that its columns match those of the data that a map learned."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from somcore.checks import Floats, Refusal, shown
from somcore.data import Dataset
from somcore.scoring import label_to_score
from somcore.tables.choices import Choices
from somcore.tables.reading import LabelFile, read_table
from somcore.tables.remarks import Remark, some
from somcore.tables.table import Table

_UNNAMED = re.compile(r"column \d+")


def alike(choices: Choices) -> Choices:
    """Of the choices for one file, those that hold for another one from the same source."""
    return replace(choices, sheet=None, keep_rows=(), skip_rows=(), roles={})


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

    def read(roles: dict[str, str], *labels: LabelFile) -> Table:
        return read_table(content, name, choices.changed(roles=roles), [*labels], limited)

    coded = [feature.partition("=")[0] for feature in data.features]
    roles = dict.fromkeys(data.labels, "label") | dict.fromkeys([*coded, *data.features], "feature")
    table = read(roles)
    widths = (len(data.features), len(data.features) + len(data.labels))
    if table.questions and table.flat_length in widths:  # no flat list, then, but a single row
        choices = choices.changed(row_width=table.flat_length)
        table = read(roles)

    found = [column.name for column in table.columns]
    names = _alike_but_for_case(found, [*roles])
    if _are_unnamed(data.features) and len(found) == len(data.features):  # less the labels
        names = dict(zip(found, data.features, strict=True))
    if labels or any(old != new for old, new in names.items()):
        roles |= {old: roles[new] for old, new in names.items()}
        table = _renamed(read(roles, *labels), names)
    return table if table.questions else _with_known_labels(data, table)


def _are_unnamed(names: Iterable[str]) -> bool:
    return all(map(_UNNAMED.fullmatch, names))


def _alike_but_for_case(found: list[str], known: list[str]) -> dict[str, str]:
    absent = {name.casefold(): name for name in known if name not in found}
    strange = [name for name in found if name not in known]
    return {it: absent.pop(it.casefold()) for it in strange if it.casefold() in absent}


def _renamed(table: Table, names: dict[str, str]) -> Table:
    columns = (replace(it, name=names.get(it.name, it.name)) for it in table.columns)
    return replace(table, columns=tuple(columns))


def _with_known_labels(data: Dataset, table: Table) -> Table:
    """A label under another name is known by its classes. Without it, a note says what follows."""
    label = label_to_score(data)
    found = {column.name: column.texts for column in table.with_role("label")}
    if not label or label in found:
        return table
    classes = set(data.labels[label])
    for name, texts in found.items():
        if name not in data.labels and sum(it in classes for it in texts) > len(texts) / 2:
            table = _renamed(table, {name: label})
            note = f"{shown(name)} holds the classes of {shown(label)}, and is taken for it."
            break
    else:
        note = f"There is no column {shown(label)} to check the map's answers against."
    return replace(table, remarks=(*table.remarks, Remark(note)))


def matched(data: Dataset, table: Table) -> Dataset:
    """The table's rows with the features of `data`, in their own units, and with their labels."""
    if table.questions:
        raise Refusal(table.problem)
    by_name = {column.name: column.values for column in table.features()}
    if len(by_name) == len(data.features) and (
        _are_unnamed(by_name) or _are_unnamed(data.features)
    ):
        columns = [*by_name.values()]
    else:
        columns = [by_name[it] if it in by_name else _absent(it, table) for it in data.features]
    labels = {column.name: column.texts for column in table.with_role("label")}
    if _are_unnamed(labels) and len(labels) == len(data.labels) == 1:
        labels = dict(zip(data.labels, labels.values(), strict=True))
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
