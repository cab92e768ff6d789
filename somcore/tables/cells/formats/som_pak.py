"""SOM_PAK's data and codebooks: the dimension, then rows of values with words after them."""

import re
from collections.abc import Iterable
from itertools import islice

from somcore.checks import Refusal
from somcore.tables.cells.grid import Grid
from somcore.tables.cells.lines import Line, first_lines, numbered_lines
from somcore.tables.cells.numbers import is_number

_HEADER = re.compile(r"([1-9]\d{0,5})(\s+(?:hexa|rect)\b.*)?")
_QUALIFIERS = ("weight=", "fixed=")


def read_som_pak(text: str, limited: bool) -> Grid | None:
    head = first_lines(text)
    plain = [line for line in head if not line.startswith("#")]
    if not plain or not (header := _HEADER.fullmatch(plain[0])):
        return None
    dimension, first = int(header[1]), " ".join(plain[1:2]).split()
    names = next((line.split()[1:] for line in head if re.match(r"#n\s", line)), [])
    fits = len(first) >= dimension and all(it == "x" or is_number(it) for it in first[:dimension])
    # A plain column of numbers may start with a 1 too.
    if not (header[2] or names or (fits and len(first) > 1)):
        return None
    grid = read_vectors(islice(numbered_lines(text, "#"), 1, None), dimension, names, limited)
    grid.note("Read as a SOM_PAK file.")
    if any(qualifier in text for qualifier in _QUALIFIERS):
        grid.note("weight= and fixed= are not used: each row counts once, and finds its own unit.")
    return grid


def read_vectors(lines: Iterable[Line], dimension: int, names: list[str], limited: bool) -> Grid:
    """Rows of so many values, in which x is missing, and then a label."""
    grid = Grid()
    for number, line in lines:
        words = line.split()
        if len(words) < dimension:
            raise Refusal(
                f"Row {number} has {len(words)} of the {dimension:,} values that the header "
                "announces: the file may be cut short."
            )
        values = ["" if word == "x" else word for word in words[:dimension]]
        label = " ".join(word for word in words[dimension:] if not word.startswith(_QUALIFIERS))
        grid.add(number, [*values, label], limited)
    grid.names = (names + [""] * dimension)[:dimension]
    grid.declared = dict.fromkeys(range(dimension), "feature")
    if any(row[-1] for row in grid.rows):
        grid.names.append("label")
        grid.declared[dimension] = "label"
    else:
        grid.rows = [row[:-1] for row in grid.rows]
    return grid
