"""The .vec files of Vienna's SOMToolbox: lines such as $VEC_DIM 3, then rows as in SOM_PAK."""

import re

from somcore.tables.cells.formats.som_pak import read_vectors
from somcore.tables.cells.grid import Grid, check_count
from somcore.tables.cells.lines import first_lines, numbered_lines

_SIZE = re.compile(r"\$(XDIM|YDIM|VEC_?DIM)\s+(\d{1,7})\b", re.IGNORECASE)


def read_somtoolbox(text: str, limited: bool) -> Grid | None:
    matches = filter(None, map(_SIZE.match, first_lines(text, "#")))
    sizes = {match[1].upper().replace("_", ""): int(match[2]) for match in matches}
    if "VECDIM" not in sizes:
        return None
    lines = (it for it in numbered_lines(text, "#") if not it[1].lstrip().startswith("$"))
    grid = read_vectors(lines, sizes["VECDIM"], [], limited)
    if "XDIM" in sizes:
        check_count(grid, str(sizes["XDIM"] * sizes.get("YDIM", 1)))
    grid.note("Read as a SOMToolbox file.")
    return grid
