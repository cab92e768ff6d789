"""A trained map as files to hand in: CSV in the data's own units, SOM_PAK's as it was trained."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from somcore import analysis
from somcore.checks import Floats, Indices
from somcore.data import Dataset
from somcore.lattice import Graph, Hexagonal
from somcore.map import Map
from somcore.measures import tours
from somcore.measures.outliers import outliers
from somcore.scoring import Confusion, Placement
from somcore.tables.cells.numbers import written
from somcore.tables.cells.raw_table import unique

NamedColumn = tuple[str, Iterable[object]]

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@])")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
_OUR_COLUMNS = (
    *("row", "true label", "named by the map"),
    *("unit", "unit row", "unit column", "unit class", "distance", "cluster", "held out"),
    *("stop on the tour", "distance to the next stop", "outlier"),
)


def renamed_columns(data: Dataset) -> dict[str, str]:
    """New names for the data's columns that are called like a result, so that none is mistaken."""
    clashing = [name for name in (*data.labels, *data.features) if name in _OUR_COLUMNS]
    return {name: f"{name} (in the data)" for name in clashing}


def rows_csv(data: Dataset, som: Map, groups: Indices | None) -> bytes:
    """Each row with its own columns, winner, (scaled) distance and cluster; and why it is odd."""
    won = analysis.winners(som, data.inputs)
    found = outliers(som, data, won)
    return _csv(
        [
            *_row_columns(data, np.arange(len(data))),
            *_places(som, won),
            ("distance", written(found.distances)),
            *_clusters(groups, won),
            *_tour(data, som),
            *_held_out(data),
            ("outlier", found.reasons),
        ]
    )


def codebook_csv(data: Dataset, som: Map, groups: Indices | None) -> bytes:
    """Each unit with its place, its cluster and its weights."""
    units = np.arange(som.lattice.size)
    weights = _own(data, data.features, map(written, data.scale.undo(som.w.T).T))
    return _csv([*_places(som, units), *weights, *_clusters(groups, units)])


def placed_csv(placed: Placement, som: Map) -> bytes:
    """Each placed row with its own columns, the map's answer, its winner and its cluster."""
    answers = {"true label": placed.true, "named by the map": placed.given}
    return _csv(
        [
            *_row_columns(placed.table, placed.rows),
            *((name, map(as_text, texts)) for name, texts in answers.items() if any(texts)),
            *_places(som, placed.winners),
            ("distance", written(placed.distances)),
            *([("cluster", placed.clusters)] if placed.clusters else []),
        ]
    )


def _row_columns(data: Dataset, rows: Indices) -> list[NamedColumn]:
    """The number, the labels and the features of these rows."""
    labels = ([as_text(texts[row]) for row in rows.tolist()] for texts in data.labels.values())
    return [
        ("row", data.row_numbers[rows].tolist()),
        *_own(data, data.labels, labels),
        *_own(data, data.features, (written(values[rows]) for values in data.values.T)),
    ]


def confusion_csv(table: Confusion, down: str, across: str) -> bytes:
    lines = [[true, *line] for true, line in zip(table.true, table.counts.tolist(), strict=True)]
    return table_csv([down, *(f"{across} {given}" for given in table.given)], lines)


def table_csv(names: Sequence[str], lines: Iterable[Sequence[object]]) -> bytes:
    safe = ([as_text(it) if isinstance(it, str) else it for it in line] for line in lines)
    return _csv(list(zip(names, zip(*safe, strict=True), strict=True)))


def codebook_cod(data: Dataset, som: Map) -> bytes:
    """The codebook for SOM_PAK, which knows flat sheets only: any other lattice is cut open.

    The weights are scaled, since only so does another tool find the same winners.
    """
    columns = som.shape[-1]
    topology = "hexa" if isinstance(som.lattice, Hexagonal) else "rect"
    kernel = "bubble" if som.parameters.neighborhood == "bubble" else "gaussian"
    header = f"{len(data.features)} {topology} {columns} {som.lattice.size // columns} {kernel}"
    return _som_pak(header, data, map(_vector, som.w.T))


def rows_dat(data: Dataset) -> bytes:
    """The scaled rows that go with `codebook_cod`, each with its first label."""
    labels = next(iter(data.labels.values()), [""] * len(data))
    rows = zip(data.inputs, labels, strict=True)
    lines = (f"{_vector(row)} {_one_word(label)}".rstrip() for row, label in rows)
    return _som_pak(str(len(data.features)), data, lines)


def _som_pak(header: str, data: Dataset, lines: Iterable[str]) -> bytes:
    content = io.BytesIO()
    content.write(f"{header}\n#n {' '.join(map(_one_word, data.features))}\n".encode())
    content.writelines(f"{line}\n".encode() for line in lines)
    return content.getvalue()


def _vector(values: Floats) -> str:
    return " ".join(map(repr, values.tolist())).replace("nan", "x")


def _one_word(text: str) -> str:
    return "_".join(text.split())


def _own(
    data: Dataset, names: Iterable[str], columns: Iterable[Iterable[object]]
) -> list[NamedColumn]:
    renamed = renamed_columns(data)
    return [(renamed.get(name, name), cells) for name, cells in zip(names, columns, strict=True)]


def _held_out(data: Dataset) -> list[NamedColumn]:
    is_held_out = np.isin(np.arange(len(data)), data.testing)
    return [("held out", is_held_out.astype(int).tolist())] if data.held_out else []


def _tour(data: Dataset, som: Map) -> list[NamedColumn]:
    if data.kind != "points" or not tours.is_line(som.lattice):
        return []
    stops = analysis.tour(som, data.inputs).argsort()
    legs = analysis.tour_legs(som, data.inputs, data.values, data.tour_distance)
    legs = np.append(legs, np.nan)  # a chain's last stop has no next one
    return [
        ("stop on the tour", (stops + 1).tolist()),
        ("distance to the next stop", written(legs[stops])),
    ]


def _places(som: Map, units: Indices) -> list[NamedColumn]:
    if isinstance(som.lattice, Graph):
        return [("unit", (as_text(som.lattice.name(unit)) for unit in units.tolist()))]
    places: list[NamedColumn] = [("unit", units.tolist())]
    if len(som.shape) == 2:
        places += zip(
            ("unit row", "unit column"), som.lattice.coords[:, units].tolist(), strict=True
        )
    if classes := som.parameters.classes:
        places.append(("unit class", (as_text(str(classes[unit])) for unit in units.tolist())))
    return places


def _clusters(groups: Indices | None, units: Indices) -> list[NamedColumn]:
    return [] if groups is None else [("cluster", (groups.ravel()[units] + 1).tolist())]


def as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _FORMULA_START.sub(r"\1'", text)


def _csv(columns: Sequence[NamedColumn]) -> bytes:
    content = io.BytesIO()
    # Excel takes a file without a byte order mark for the system's old encoding.
    text = io.TextIOWrapper(content, "utf-8-sig", newline="", write_through=True)
    writer = csv.writer(text)
    writer.writerow(unique(as_text(name) for name, _ in columns))
    writer.writerows(zip(*(cells for _, cells in columns), strict=True))
    return content.getvalue()
