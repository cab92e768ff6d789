"""A trained map as files to hand in. Values are in the data's own units."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from somcore import analysis
from somcore.checks import Floats, Indices
from somcore.data import Dataset
from somcore.lattice import Graph, Hexagonal
from somcore.map import Map
from somcore.tables.grid import unique

NamedColumn = tuple[str, Iterable[object]]

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@])")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def rows_csv(data: Dataset, som: Map, groups: Indices | None) -> bytes:
    """Each row with its labels, its winner, the (scaled) distance to it and its cluster."""
    won = analysis.winners(som, data.inputs)
    distances = analysis.winner_distances(som, data.inputs, won)
    return _csv(
        [
            *((name, map(_as_text, texts)) for name, texts in data.labels.items()),
            *zip(data.features, map(_numbers, data.values.T), strict=True),
            *_places(som, won),
            ("distance", _numbers(distances)),
            *_clusters(groups, won),
            *_tour(data, som),
        ]
    )


def codebook_csv(data: Dataset, som: Map, groups: Indices | None) -> bytes:
    """Each unit with its place, its cluster and its weights."""
    units = np.arange(som.lattice.size)
    weights = zip(data.features, map(_numbers, _codebook(data, som).T), strict=True)
    return _csv([*_places(som, units), *weights, *_clusters(groups, units)])


def codebook_cod(data: Dataset, som: Map) -> bytes:
    """The codebook for SOM_PAK, which knows flat sheets only: any other lattice is cut open."""
    columns = som.shape[-1]
    topology = "hexa" if isinstance(som.lattice, Hexagonal) else "rect"
    kernel = "bubble" if som.parameters.neighborhood == "bubble" else "gaussian"
    lines = [
        f"{len(data.features)} {topology} {columns} {som.lattice.size // columns} {kernel}",
        "#n " + " ".join("_".join(name.split()) for name in data.features),
        *(" ".join(map(repr, unit)) for unit in _codebook(data, som).tolist()),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _tour(data: Dataset, som: Map) -> list[NamedColumn]:
    if data.kind != "points" or len(som.shape) > 1 or isinstance(som.lattice, Graph):
        return []
    return [("stop on the tour", (analysis.tour(som, data.inputs).argsort() + 1).tolist())]


def _codebook(data: Dataset, som: Map) -> Floats:
    return data.scale.undo(som.planes.T)


def _places(som: Map, units: Indices) -> list[NamedColumn]:
    if isinstance(som.lattice, Graph):
        return [("unit", (_as_text(som.lattice.name(unit)) for unit in units.tolist()))]
    places: list[NamedColumn] = [("unit", units.tolist())]
    if len(som.shape) == 2:
        places += zip(
            ("unit row", "unit column"), som.lattice.coords[:, units].tolist(), strict=True
        )
    return places


def _clusters(groups: Indices | None, units: Indices) -> list[NamedColumn]:
    return [] if groups is None else [("cluster", (groups.ravel()[units] + 1).tolist())]


def _numbers(values: Floats) -> Iterator[str]:
    return (
        repr(value).removesuffix(".0") if value == value else "" for value in map(float, values)
    )


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _FORMULA_START.sub(r"\1'", text)


def _csv(columns: Sequence[NamedColumn]) -> bytes:
    content = io.BytesIO()
    # Excel takes a file without a byte order mark for the system's old encoding.
    text = io.TextIOWrapper(content, "utf-8-sig", newline="", write_through=True)
    writer = csv.writer(text)
    writer.writerow(unique(_as_text(name) for name, _ in columns))
    writer.writerows(zip(*(cells for _, cells in columns), strict=True))
    return content.getvalue()
