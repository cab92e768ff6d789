"""The field's own text formats, SOM_PAK and TSPLIB. Each reader returns None for other text."""

import re
from itertools import islice, takewhile

from somcore.checks import Refusal
from somcore.tables.delimited import numbered_lines
from somcore.tables.grid import SAMPLE, Grid, check_row_count
from somcore.tables.numbers import is_number

_SOM_PAK_HEADER = re.compile(r"([1-9]\d{0,5})(\s+(?:hexa|rect)\b.*)?")
_TSPLIB_KEY = re.compile(r"\s*(DIMENSION|EDGE_WEIGHT_TYPE)\s*:\s*(\w{1,20})")
_TSPLIB_COORDINATES = ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")


def read_som_pak(text: str, limited: bool) -> Grid | None:
    head = [line.strip() for _, line in islice(numbered_lines(text), SAMPLE)]
    plain = [line for line in head if not line.startswith("#")]
    if len(plain) < 2 or not (header := _SOM_PAK_HEADER.fullmatch(plain[0])):
        return None
    dimension, first = int(header[1]), plain[1].split()
    names = next((line.split()[1:] for line in head if re.match(r"#n\s", line)), [])
    fits = len(first) >= dimension and all(it == "x" or is_number(it) for it in first[:dimension])
    # A plain column of numbers may start with a 1 too.
    if not (header[2] or names or (fits and len(first) > 1)):
        return None

    grid = Grid([], [], " ", ["Read as a SOM_PAK file."])
    lines = (it for it in numbered_lines(text) if not it[1].lstrip().startswith("#"))
    for number, line in islice(lines, 1, None):
        words = line.split()
        if len(words) < dimension:
            raise Refusal(
                f"Row {number} has {len(words)} of the {dimension} values that the SOM_PAK header "
                "announces: the file may be cut short."
            )
        values = ["" if word == "x" else word for word in words[:dimension]]
        grid.rows.append([*values, " ".join(words[dimension:])])
        grid.lines.append(number)
        if limited:
            check_row_count(len(grid.rows))
    grid.names = (names + [""] * dimension)[:dimension]
    grid.roles = dict.fromkeys(range(dimension), "feature")
    if any(row[-1] for row in grid.rows):
        grid.names.append("label")
        grid.roles[dimension] = "label"
    return grid


def read_tsplib(text: str, limited: bool) -> Grid | None:
    head = [line.strip() for _, line in islice(numbered_lines(text), SAMPLE)]
    keys = {match[1]: match[2] for line in head if (match := _TSPLIB_KEY.match(line))}
    if len(keys) < 2 and _TSPLIB_COORDINATES[0] not in head:
        return None
    lines = numbered_lines(text)
    if not any(line.strip(" \t\n:") in _TSPLIB_COORDINATES for _, line in lines):
        raise Refusal("This TSPLIB file has no coordinates (NODE_COORD_SECTION).")

    grid = Grid([], [], " ", ["Read as a TSPLIB file."], coordinates=True)
    for number, line in takewhile(lambda it: not it[1].lstrip()[0].isalpha(), lines):
        grid.rows.append(line.split())
        grid.lines.append(number)
        if limited:
            check_row_count(len(grid.rows))
    announced = keys.get("DIMENSION", "")
    if announced.isdecimal() and int(announced) != len(grid.rows):
        raise Refusal(
            f"This TSPLIB file announces {int(announced):,} cities and holds {len(grid.rows):,}"
            + (": it is cut short." if len(grid.rows) < int(announced) else ".")
        )
    grid.names = ["id", "x", "y", "z"][: max([3, *map(len, grid.rows[:1])])]
    grid.roles = {0: "label"} | dict.fromkeys(range(1, len(grid.names)), "feature")
    return grid
