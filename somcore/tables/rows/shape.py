"""Making a rectangle of the rows: evening them out, folding a flat list, transposing."""

from itertools import zip_longest
from statistics import mode

from somcore.checks import Refusal, counted
from somcore.helpers import limits
from somcore.tables.cells.grid import CELLS, SAMPLE, Grid, Row, extent, filled
from somcore.tables.cells.numbers import is_missing, is_number, number
from somcore.tables.choices import Choices
from somcore.tables.remarks import Reading, leave_out, places, some, take_back

_WIDTHS_OFFERED = 4


def square_up(grid: Grid) -> Row:
    """Check that the rows have one width, and return that many names."""
    usual = mode(map(len, grid.rows))
    names = grid.names or [""] * usual
    is_one_short = len(names) == usual - 1 and any(row[-1] for row in grid.rows)
    if is_one_short and _has_row_names(grid):
        names = ["", *names]
    elif is_one_short:
        advice = "add the name that is missing, or put quotes around cells that hold the separator"
        _ask_about_the_header(grid, len(names), usual, advice)
    elif grid.separator == " " and len(names) > max(map(len, grid.rows)):
        advice = "put quotes around a name that holds a space"
        _ask_about_the_header(grid, len(names), usual, advice)
    if not grid.questions:
        _check_lengths(grid, len(names), extent(names) or len(names))
    return names


def _has_row_names(grid: Grid) -> bool:
    """R and pandas write no name above them. They differ, and are words or whole numbers."""
    first = [row[0] for row in grid.rows[:SAMPLE]]
    are_names = len(set(first)) == len(first) and not any(number(cell) % 1 > 0 for cell in first)
    return grid.may_have_row_names and are_names


def _ask_about_the_header(grid: Grid, names: int, columns: int, advice: str) -> None:
    line = grid.header_line
    readings = [leave_out([line], f"Row {line} is a title: leave it out")] if line else []
    grid.ask(
        f"The header has {counted(names, 'name')} for {columns:,} columns: {advice}.", *readings
    )


def _check_lengths(grid: Grid, width: int, named: int) -> None:
    uneven = {it: row for it, row in zip(grid.lines, grid.rows, strict=True) if len(row) != width}
    long = [line for line, row in uneven.items() if extent(row) > width]
    short = [line for line, row in uneven.items() if len(row) < named]

    def ask(lines: list[int], advice: str, *readings: Reading) -> None:
        count = counted(len(uneven[lines[0]]), "cell")
        text = f"Row {lines[0]} has {count} where {width:,} are expected: {advice}."
        grid.ask(text, leave_out(lines, f"Leave out {places(lines)}"), *readings)

    if long:
        ask(long, "put quotes around a cell that holds the separator")
    elif short and grid.separator == " ":
        ask(short, "between spaces, write NA for a missing cell")
    elif short == grid.lines[-1:] and grid.ends_midline and short[0] not in grid.kept:
        ask(short, "the file seems to be cut short", take_back(short, "Keep what is there"))
    elif short:
        grid.note(f"Too few cells in {places(short)}; the last ones count as missing.")


def transpose(grid: Grid, limited: bool) -> None:
    """Swap rows and columns. A title becomes a column without values."""
    rows = [grid.names, *grid.rows] if grid.names and any(grid.names) else grid.rows
    width = max(map(len, rows))
    if limited:
        limits.check("columns", len(rows), limits.COLUMNS)
        limits.check("cells", len(rows) * width, CELLS)
    if grid.may_have_row_names and len(rows[0]) == width - 1:
        rows = [["", *rows[0]], *rows[1:]]
    if len({len(row) for row in rows if filled(row) > 1}) > 1:
        raise Refusal("The rows differ in length, so the table cannot be transposed.")
    turned = enumerate(map(list, zip_longest(*rows, fillvalue="")), 1)
    columns = {place: cells for place, cells in turned if any(cells)}
    grid.rows, grid.lines = list(columns.values()), list(columns)
    grid.names, grid.declared, grid.key, grid.tour_distance = None, {}, None, None
    grid.list_left_out(grid.comments, "a comment")
    grid.comments = {}
    grid.note("Transposed: from here on, row 1 is the file's first column.")


def flat_length(grid: Grid, choices: Choices) -> int | None:
    """One line or one column of numbers is a flat list; given a width, so is any block of them."""
    is_list = choices.row_width or len(grid.rows) == 1 or max(map(len, grid.rows)) == 1
    if grid.names or choices.header or not is_list:
        return None
    first = [cell for row in grid.rows[:SAMPLE] for cell in row[:SAMPLE]]
    known = [cell for cell in first if not is_missing(cell) and cell != choices.missing_code]
    if known and all(map(is_number, known)):
        return len(_flattened(grid))
    return None


def _flattened(grid: Grid) -> Row:
    # A separator at the end of a line starts no value.
    return [cell for row in grid.rows for cell in (row if row[-1] else row[:-1])]


def fold(grid: Grid, length: int, width: int | None, limited: bool) -> None:
    """Cut a flat list into rows, or ask how."""
    if width is None or length % width:
        widths = [it for it in range(2, min(length, limits.COLUMNS + 1)) if length % it == 0]
        need = "give the row width" if width is None else f"they do not fill rows of {width:,}"
        fitting = f" (these fit: {some(widths, 10)})" if widths else ""
        offered = widths if len(widths) <= _WIDTHS_OFFERED else []
        grid.ask(
            f"The file is one flat list of {length:,} values: {need}{fitting}.",
            *(Reading(f"{length // it:,} rows of {it:,}", {"row_width": it}) for it in offered),
        )
        return
    if limited:
        limits.check("columns", width, limits.COLUMNS)
        limits.check("rows", length // width, limits.ROWS)
    cells = _flattened(grid)
    grid.rows = [cells[start : start + width] for start in range(0, length, width)]
    grid.lines, grid.names = list(range(1, len(grid.rows) + 1)), [""] * width
    grid.declared = dict.fromkeys(range(width), "feature")
    grid.note(f"Cut a flat list of {length:,} values into rows of {width:,}.")
