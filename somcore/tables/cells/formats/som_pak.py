"""SOM_PAK's files, and the .vec files of Vienna's SOMToolbox.

Both have rows of values with words after them. SOM_PAK starts with the dimension, and SOMToolbox
with lines such as $VEC_DIM 3.
"""

import re
from collections.abc import Iterable
from itertools import islice

from somcore.checks import Refusal
from somcore.tables.cells.lines import NumberedLine, first_lines, numbered_lines
from somcore.tables.cells.numbers import is_number
from somcore.tables.cells.raw_table import RawTable, check_count

_HEADER = re.compile(r"([1-9]\d{0,5})(\s+(?:hexa|rect)\b.*)?")
_SIZE = re.compile(r"\$(XDIM|YDIM|VEC_?DIM)\s+(\d{1,7})\b", re.IGNORECASE)
_QUALIFIERS = ("weight=", "fixed=")


def read_som_pak(text: str, limited: bool) -> RawTable | None:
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
    raw = _read_vectors(islice(numbered_lines(text, "#"), 1, None), dimension, names, limited)
    raw.note("Read as a SOM_PAK file.")
    if any(qualifier in text for qualifier in _QUALIFIERS):
        raw.note("weight= and fixed= are not used: each row counts once, and finds its own unit.")
    return raw


def read_somtoolbox(text: str, limited: bool) -> RawTable | None:
    matches = filter(None, map(_SIZE.match, first_lines(text, "#")))
    sizes = {match[1].upper().replace("_", ""): int(match[2]) for match in matches}
    if "VECDIM" not in sizes:
        return None
    lines = (it for it in numbered_lines(text, "#") if not it[1].lstrip().startswith("$"))
    raw = _read_vectors(lines, sizes["VECDIM"], [], limited)
    if "XDIM" in sizes:
        check_count(raw, str(sizes["XDIM"] * sizes.get("YDIM", 1)))
    raw.note("Read as a SOMToolbox file.")
    return raw


def _read_vectors(
    lines: Iterable[NumberedLine], dimension: int, names: list[str], limited: bool
) -> RawTable:
    """Rows of so many values, in which x is missing, and then a label."""
    raw = RawTable()
    for number, line in lines:
        words = line.split()
        if len(words) < dimension:
            raise Refusal(
                f"Row {number} has {len(words)} of the {dimension:,} values that the header "
                "announces: the file may be cut short."
            )
        values = ["" if word == "x" else word for word in words[:dimension]]
        label = " ".join(word for word in words[dimension:] if not word.startswith(_QUALIFIERS))
        raw.add(number, [*values, label], limited)
    raw.names = (names + [""] * dimension)[:dimension]
    raw.declared = dict.fromkeys(range(dimension), "feature")
    if any(row[-1] for row in raw.rows):
        raw.names.append("label")
        raw.declared[dimension] = "label"
    else:
        raw.rows = [row[:-1] for row in raw.rows]
    return raw
