"""Holding a file to the number of rows that it announces."""

from somcore.checks import Refusal
from somcore.tables.grid import Grid


def check_count(grid: Grid, announced: str, things: str = "rows") -> None:
    if announced.isdecimal() and int(announced) != len(grid.rows):
        ending = ": it is cut short." if len(grid.rows) < int(announced) else "."
        raise Refusal(
            f"The file announces {int(announced):,} {things} and holds {len(grid.rows):,}{ending}"
        )
