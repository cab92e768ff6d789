"""TSPLIB's traveling salesman problems, as far as they give coordinates."""

import re
from itertools import takewhile

from somcore.checks import Refusal
from somcore.legs import TOUR_DISTANCES
from somcore.tables.formats.counts import check_count
from somcore.tables.grid import Grid
from somcore.tables.lines import first_lines, numbered_lines

_KEY = re.compile(r"(DIMENSION|EDGE_WEIGHT_TYPE)\s*:\s*(\w{1,20})")
_COORDINATES = ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")


def read_tsplib(text: str, limited: bool) -> Grid | None:
    head = first_lines(text)
    keys = {match[1]: match[2] for match in map(_KEY.match, head) if match}
    if len(keys) < 2 and _COORDINATES[0] not in head:
        return None
    lines = numbered_lines(text)
    if not any(line.strip(" \t\n:") in _COORDINATES for _, line in lines):
        raise Refusal("This TSPLIB file has no coordinates (NODE_COORD_SECTION).")

    grid = Grid(separator=" ")
    for number, line in takewhile(lambda it: not it[1].lstrip()[0].isalpha(), lines):
        grid.add(number, line.split(), limited)
    check_count(grid, keys.get("DIMENSION", ""), "cities")

    kind = keys.get("EDGE_WEIGHT_TYPE", "").upper()
    names = ["id", "latitude", "longitude"] if kind == "GEO" else ["id", "x", "y", "z"]
    grid.names = names[: max([3, *map(len, grid.rows[:1])])]
    grid.declared = {0: "label"} | dict.fromkeys(range(1, len(grid.names)), "feature")
    if kind in TOUR_DISTANCES:
        grid.tour_distance = kind
        grid.note(f"Read as a TSPLIB file. A tour is measured by its {kind} distances.")
    else:
        grid.tour_distance = "euclidean"
        grid.note(
            "Read as a TSPLIB file. A tour is measured in straight lines between the coordinates, "
            "so its length cannot be held against the published best."
        )
    return grid
