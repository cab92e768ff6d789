"""TSPLIB's traveling salesman problems, as far as they give coordinates."""

import re
from collections.abc import Callable, Iterator
from itertools import compress, takewhile

import numpy as np

from somcore.checks import Floats, Refusal, shown
from somcore.helpers import limits
from somcore.helpers.legs import TOUR_DISTANCES, TourDistance
from somcore.tables.cells import numbers
from somcore.tables.cells.lines import NumberedLine, first_lines, numbered_lines
from somcore.tables.cells.raw_table import RawTable, check_count

_KEY = re.compile(r"(DIMENSION|EDGE_WEIGHT_TYPE|EDGE_WEIGHT_FORMAT)\s*:\s*(\w{1,20})")
_COORDINATES = ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")
_MOST_IN_A_MATRIX = 600  # TSPLIB's largest with coordinates has 561 cities
# Whether a matrix lists the cell in row i and column j. Half a matrix is symmetric, so going down
# the columns of one half gives the same numbers as going along the rows of the other.
_IS_LISTED: dict[str, Callable[..., np.ndarray]] = {
    "FULL_MATRIX": lambda i, j: np.full(i.shape, True),
    "UPPER_ROW": lambda i, j: i < j,
    "LOWER_ROW": lambda i, j: i > j,
    "UPPER_DIAG_ROW": lambda i, j: i <= j,
    "LOWER_DIAG_ROW": lambda i, j: i >= j,
    "UPPER_COL": lambda i, j: i > j,
    "LOWER_COL": lambda i, j: i < j,
    "UPPER_DIAG_COL": lambda i, j: i >= j,
    "LOWER_DIAG_COL": lambda i, j: i <= j,
}


def read_tsplib(text: str, limited: bool) -> RawTable | None:
    head = first_lines(text)
    keys = {match[1]: match[2] for match in map(_KEY.match, head) if match}
    if len(keys) < 2 and _COORDINATES[0] not in head:
        return None
    if (cities := _section(text, *_COORDINATES)) is None:
        raise Refusal("This TSPLIB file has no coordinates (NODE_COORD_SECTION).")

    raw = RawTable(separator=" ")
    for number, line in cities:
        raw.add(number, line.split(), limited)
    check_count(raw, keys.get("DIMENSION", ""), "cities")

    kind = keys.get("EDGE_WEIGHT_TYPE", "").upper()
    names = ["id", "latitude", "longitude"] if kind == "GEO" else ["id", "x", "y", "z"]
    raw.names = names[: max([3, *map(len, raw.rows[:1])])]
    raw.declared = {0: "label"} | dict.fromkeys(range(1, len(raw.names)), "feature")
    if kind == "EXPLICIT" and raw.rows and (weights := _section(text, "EDGE_WEIGHT_SECTION")):
        if limited:
            limits.check("cities with listed distances", len(raw.rows), _MOST_IN_A_MATRIX)
        raw.distances = _matrix(weights, keys.get("EDGE_WEIGHT_FORMAT", "").upper(), raw)
    if kind in TOUR_DISTANCES or raw.distances is not None:
        raw.tour_distance = kind
        raw.note(f"Read as a TSPLIB file. A tour is measured by its {kind} distances.")
    else:
        raw.tour_distance = "euclidean"
        raw.note(
            "Read as a TSPLIB file. A tour is measured in straight lines between the coordinates, "
            "so its length cannot be held against the published best."
        )
    return raw


def _section(text: str, *titles: str) -> Iterator[NumberedLine] | None:
    """The lines of numbers under the first of these titles that the file has."""
    lines = numbered_lines(text)
    if not any(line.strip(" \t\n:") in titles for _, line in lines):
        return None
    return takewhile(lambda it: not it[1].lstrip()[0].isalpha(), lines)


def _matrix(lines: Iterator[NumberedLine], layout: str, raw: RawTable) -> Floats:
    count = len(raw.rows)
    if layout not in _IS_LISTED:
        raise Refusal(f"The EDGE_WEIGHT_FORMAT {shown(layout)} is none of TSPLIB's.")
    if {row[0].lstrip("0") for row in raw.rows} != {str(it + 1) for it in range(count)}:
        raise Refusal(f"To match their distances, the cities must be numbered 1 to {count:,}.")
    values = numbers.numbers([cell for _, line in lines for cell in line.split()], ".")
    # Counted first, so that a short file cannot ask for a huge matrix.
    listed = (
        count**2
        if layout == "FULL_MATRIX"
        else count * (count + (1 if "DIAG" in layout else -1)) // 2
    )
    if len(values) != listed or np.isnan(values).any():
        raise Refusal(
            f"For {count:,} cities as {layout}, the EDGE_WEIGHT_SECTION must hold {listed:,} "
            "numbers and nothing else."
        )
    is_listed, matrix = _IS_LISTED[layout](*np.indices((count, count))), np.zeros((count, count))
    matrix[is_listed] = values
    return np.where(is_listed, matrix, matrix.T)


def tour_distance(raw: RawTable, are_kept: np.ndarray) -> TourDistance:
    """How a tour through these of the table's rows is measured."""
    if raw.tour_distance != "EXPLICIT" or raw.distances is None:
        return raw.tour_distance or "euclidean"
    cities = [int(row[0]) - 1 for row in compress(raw.rows, are_kept)]
    return tuple(map(tuple, raw.distances[np.ix_(cities, cities)].tolist()))
