"""Making a rectangle of the rows: evening them out, folding a flat list, transposing."""

from itertools import zip_longest
from statistics import mode

from somcore.checks import Refusal, counted
from somcore.helpers import limits
from somcore.tables.cells.numbers import is_missing, is_number, number
from somcore.tables.cells.raw_table import MOST_CELLS, SAMPLE_SIZE, RawTable, Row, extent, filled
from somcore.tables.choices import Choices, codes_of
from somcore.tables.remarks import Reading, leave_out, places, some, take_back

_WIDTHS_OFFERED = 4
_FEW_ROWS, _LONG_ROW = 5, 50


def square_up(raw: RawTable) -> Row:
    """Check that the rows have one width, and return that many names."""
    usual = mode(map(len, raw.rows))
    names = raw.names or [""] * usual
    is_one_short = len(names) == usual - 1 and any(row[-1] for row in raw.rows)
    if is_one_short and _has_row_names(raw):
        names = ["", *names]
    elif is_one_short:
        advice = "add the name that is missing, or put quotes around cells that hold the separator"
        _ask_about_the_header(raw, len(names), usual, advice)
    elif raw.separator == " " and len(names) > max(map(len, raw.rows)):
        advice = "put quotes around a name that holds a space"
        _ask_about_the_header(raw, len(names), usual, advice)
    if not raw.questions:
        _check_lengths(raw, len(names), extent(names) or len(names))
    return names


def _has_row_names(raw: RawTable) -> bool:
    """R and pandas write no name above them. They differ, and are words or whole numbers."""
    first = [row[0] for row in raw.rows[:SAMPLE_SIZE]]
    are_names = len(set(first)) == len(first) and not any(number(cell) % 1 > 0 for cell in first)
    return raw.may_have_row_names and are_names


def _ask_about_the_header(raw: RawTable, names: int, columns: int, advice: str) -> None:
    line = raw.header_line
    readings = [leave_out([line], f"Row {line} is a title: leave it out")] if line else []
    raw.ask(
        f"The header has {counted(names, 'name')} for {columns:,} columns: {advice}.", *readings
    )


def _check_lengths(raw: RawTable, width: int, named: int) -> None:
    uneven = {it: row for it, row in zip(raw.lines, raw.rows, strict=True) if len(row) != width}
    long = [line for line, row in uneven.items() if extent(row) > width]
    short = [line for line, row in uneven.items() if len(row) < named]

    def ask(lines: list[int], advice: str, *readings: Reading) -> None:
        count = counted(len(uneven[lines[0]]), "cell")
        text = f"Row {lines[0]} has {count} where {width:,} are expected: {advice}."
        raw.ask(text, leave_out(lines, f"Leave out {places(lines)}"), *readings)

    if long:
        ask(long, "put quotes around a cell that holds the separator")
    elif short and raw.separator == " ":
        ask(short, "between spaces, write NA for a missing cell")
    elif short == raw.lines[-1:] and raw.ends_midline and short[0] not in raw.kept:
        ask(short, "the file seems to be cut short", take_back(short, "Keep what is there"))
    elif short:
        raw.note(f"Too few cells in {places(short)}; the last ones count as missing.")


def transpose(raw: RawTable, limited: bool) -> None:
    """Swap rows and columns. A title becomes a column without values."""
    rows = [raw.names, *raw.rows] if raw.names and any(raw.names) else raw.rows
    width = max(map(len, rows))
    if limited:
        limits.check("columns", len(rows), limits.COLUMNS)
        limits.check("cells", len(rows) * width, MOST_CELLS)
    if raw.may_have_row_names and len(rows[0]) == width - 1:
        rows = [["", *rows[0]], *rows[1:]]
    if len({len(row) for row in rows if filled(row) > 1}) > 1:
        raise Refusal("The rows differ in length, so the table cannot be transposed.")
    turned = enumerate(map(list, zip_longest(*rows, fillvalue="")), 1)
    columns = {place: cells for place, cells in turned if any(cells)}
    raw.rows, raw.lines = list(columns.values()), list(columns)
    raw.names, raw.declared, raw.key, raw.tour_distance = None, {}, None, None
    raw.list_left_out(raw.comments, "a comment")
    raw.comments = {}
    raw.note("Transposed: from here on, row 1 is the file's first column.")


def ask_if_transposed(raw: RawTable) -> None:
    """A few very long rows of measurements without names are more likely a few features."""
    rows, width = len(raw.rows), len(raw.rows[0])
    is_flat = 1 < rows <= _FEW_ROWS and width >= _LONG_ROW
    if is_flat and raw.names is None and len(set(raw.rows[0])) > 2:  # not a few bitmaps
        raw.ask(
            f"The file has {rows} rows of {width:,} values. Is each column one input?",
            Reading(f"Yes: {width:,} inputs", {"transpose": True}),
            Reading(f"No: {rows} inputs", {"transpose": False}),
        )


def flat_length(raw: RawTable, choices: Choices) -> int | None:
    """One line or one column of numbers is a flat list; given a width, so is any block of them."""
    is_list = choices.row_width or len(raw.rows) == 1 or max(map(len, raw.rows)) == 1
    if raw.names or choices.header or not is_list:
        return None
    first = [cell for row in raw.rows[:SAMPLE_SIZE] for cell in row[:SAMPLE_SIZE]]
    codes = codes_of(choices.missing_code)
    known = [cell for cell in first if not is_missing(cell) and cell not in codes]
    if known and all(map(is_number, known)):
        return len(_flattened(raw))
    return None


def _flattened(raw: RawTable) -> Row:
    # A separator at the end of a line starts no value.
    return [cell for row in raw.rows for cell in (row if row[-1] else row[:-1])]


def fold(raw: RawTable, length: int, width: int | None, limited: bool) -> None:
    """Cut a flat list into rows, or ask how."""
    if width is None or length % width:
        widths = [it for it in range(2, min(length, limits.COLUMNS + 1)) if length % it == 0]
        need = "give the row width" if width is None else f"they do not fill rows of {width:,}"
        fitting = f" (these fit: {some(widths, 10)})" if widths else ""
        offered = widths if len(widths) <= _WIDTHS_OFFERED else []
        raw.ask(
            f"The file is one flat list of {length:,} values: {need}{fitting}.",
            *(Reading(f"{length // it:,} rows of {it:,}", {"row_width": it}) for it in offered),
        )
        return
    if limited:
        limits.check("columns", width, limits.COLUMNS)
        limits.check("rows", length // width, limits.ROWS)
    cells = _flattened(raw)
    raw.rows = [cells[start : start + width] for start in range(0, length, width)]
    raw.lines, raw.names = list(range(1, len(raw.rows) + 1)), [""] * width
    raw.declared = dict.fromkeys(range(width), "feature")
    raw.note(f"Cut a flat list of {length:,} values into rows of {width:,}.")
