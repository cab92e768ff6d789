"""Finding the table among a file's rows: titles above, the header, totals and footnotes below."""

import math
import re
from itertools import pairwise, zip_longest
from statistics import mode

import numpy as np

from somcore.checks import Refusal, counted
from somcore.tables.choices import DECIMAL_MARKS
from somcore.tables.grid import SAMPLE, Grid, Row, places
from somcore.tables.numbers import is_missing, is_number, number, numbers

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|summa|gesamt):?", re.IGNORECASE)
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|(mean|average):?", re.IGNORECASE)
# Max and Min are names too, so these count only below one of the words above.
_STATISTIC = re.compile(
    r"(min(imum)?|max(imum)?|median|mode|range|count|var(iance)?|sd|st(d|andard)?\.? ?(dev.*)?):?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[].*[)\]]|\W+|°[CF]|([kcmµ]?[mglsW]|h|min|years?)[²³23]?(/\w+)?")
_YEARS = range(1800, 2101)


class _Columns:
    """Which columns hold numbers, judged by the first rows."""

    def __init__(self, rows: list[Row], missing_code: str) -> None:
        self._missing_code = missing_code
        body = rows[len(rows[:SAMPLE]) // 2 : SAMPLE]
        self.width = mode(map(len, reversed(body)))
        self.numeric = [
            i
            for i, cells in enumerate(zip_longest(*body, fillvalue=""))
            if sum(map(is_number, cells)) >= max(1, sum(map(self._is_word, cells)))
        ]

    def _is_word(self, cell: str) -> bool:
        return not (is_missing(cell) or cell == self._missing_code or is_number(cell))

    def numbers(self, row: Row) -> list[float]:
        return [number(row[i]) for i in self.numeric if i < len(row) and is_number(row[i])]

    def words(self, row: Row) -> int:
        """How many words stand where numbers belong."""
        return sum(self._is_word(row[i]) for i in self.numeric if i < len(row))

    def is_data(self, row: Row) -> bool:
        found = len(self.numbers(row))
        return found > self.words(row) and 2 * found >= len(self.numeric)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def find_table(grid: Grid, header: bool | None, missing_code: str, expected: int = 0) -> None:
    """Leave only data in `grid.rows`, and name the columns.

    Nothing marks the header of a table of words, but a count of `expected` rows can rule it out.
    """
    columns = _Columns(grid.rows, missing_code)
    if header is None and not columns.numeric:
        header = len(grid.rows) != expected
    at = None if header is False else _header_row(grid, columns, bool(header))
    if at is not None:
        grid.leave_out(range(at), "text above the header")
        grid.names, line = grid.rows.pop(0), grid.lines.pop(0)
        grid.notes.append(f"Row {line} names the columns.")
        if grid.rows and columns.words(grid.rows[0]) > 1 and not columns.numbers(grid.rows[0]):
            grid.leave_out([0], "a second header, such as units")
    elif (
        header is None
        and len(grid.comment) == columns.width > 1
        and not columns.numbers(grid.comment)
    ):
        grid.names = grid.comment
        grid.notes.append("The comment above the first row names the columns.")
    else:
        grid.notes.append("There is no header, so the columns are numbered.")
    if columns.numeric and not expected:
        _trim(grid, columns)


def _header_row(grid: Grid, columns: _Columns, required: bool) -> int | None:
    rows = grid.rows[:SAMPLE]
    follows_gap = [False, *(line > above + 1 for above, line in pairwise(grid.lines[:SAMPLE]))]

    def starts_anew(i: int) -> bool:
        """Lines such as "Year, 2024" look like data, but a header of another width follows."""
        if not columns.words(rows[i]) == len(columns.numeric) > 1:
            return False
        if rows[i] in rows[:i] or not any(map(columns.is_data, rows[:i])):
            return False
        if follows_gap[i] and 2 * i < len(rows):
            return _filled(rows[i - 1]) != _filled(rows[i]) != _filled(rows[0])
        return max(map(_filled, rows[:i])) < _filled(rows[i])

    top = max(filter(starts_anew, range(1, len(rows))), default=0)
    data = (i for i in range(top, len(rows)) if columns.is_data(rows[i]))
    start = next(data, len(rows))
    widest = max(map(_filled, rows))

    def is_wide(row: Row) -> bool:
        return 2 * (_filled(row) + (not row[0])) > widest  # the corner is often left empty

    def is_named(row: Row) -> bool:
        # R writes no name above the row names, which shifts the others left.
        is_shifted = len(row) < columns.width and not any(map(is_number, row))
        return is_wide(row) and bool(columns.words(row) or is_shifted)

    def likeness(i: int) -> tuple[bool, int, bool, int]:
        """Titles and group names have fewer words than the header."""
        words = {cell for cell in rows[i] if cell and not is_number(cell)}
        are_units = i > 0 and all(map(_UNIT.fullmatch, words))
        # On a tie, the lower row is data with a stray word, unless a title can be as wide.
        return not are_units, len(words), follows_gap[i], -i if widest > 2 else i

    best = max((i for i in range(top, start) if is_named(rows[i])), key=likeness, default=None)
    names_all = best is not None and len(set(rows[best]) - {""}) >= widest
    if start < len(rows) and not names_all and _names_are_numbers(rows[start:], columns):
        return start
    if columns.numeric and best is not None:
        return best
    return next((i for i, row in enumerate(rows) if is_wide(row)), 0) if required else None


def _names_are_numbers(rows: list[Row], columns: _Columns) -> bool:
    """Whether the first row is a header of years, wavelengths or positions, unlike those below."""

    def could_be_names(row: Row) -> bool:
        values = columns.numbers(row)
        steps = {after - value for value, after in pairwise(values)}
        in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        if len(values) > 2 and in_order and min(values) > 2 * max(map(abs, below)):
            return True
        if not values or not all(value.is_integer() for value in values):
            return False
        if all(int(value) in _YEARS for value in values):
            fits = in_order or (0 not in steps and not any(it in _YEARS for it in below))
            return fits and len(values) + has_fractions + (not is_number(row[0])) > 2
        if values[0] == 0 and steps == {1} and not row[0]:  # as pandas writes them
            return True
        is_even = len(steps) == 1 and min(steps) > 0
        if has_fractions:
            return is_even and len(values) > (2 if values[0] == 0 else 4)
        return is_even and len(values) > 4 and min(values) > max(below)

    below = [value for row in rows[1:10] for value in columns.numbers(row)]
    has_fractions = not all(value.is_integer() for value in below)
    return bool(below) and could_be_names(rows[0]) and not any(map(could_be_names, rows[1:]))


def _trim(grid: Grid, columns: _Columns) -> None:
    def is_remark(row: Row) -> bool:
        if columns.width == 1 or columns.numbers(row) or is_missing(row[0]):
            return False
        if len(row) == columns.width:  # it may be a name whose values are all missing
            return _filled(row) == 1 and 0 in columns.numeric
        return _filled(row) == 1 or grid.separator == " "

    def is_called(row: Row, name: re.Pattern[str]) -> bool:
        """Its only word is such a name."""
        words = [cell for cell in row if not (is_missing(cell) or is_number(cell))]
        return len(words) == 1 and bool(name.fullmatch(words[0]))

    rows, start, end = grid.rows, 0, len(grid.rows)
    while grid.names is None and start < end and is_remark(rows[start]):
        start += 1
    while end > start and is_remark(rows[end - 1]):
        end -= 1
    summaries, at = end, end - 1
    while at >= max(start, end - SAMPLE):
        if is_called(rows[at], _SUMMARY) or (at + 1 == summaries and is_remark(rows[at])):
            summaries = at
        elif not is_called(rows[at], _STATISTIC):
            break
        at -= 1
    # A column of categories may hold a word such as "average" in any row.
    if not any(is_called(row, _SUMMARY) for row in rows[1:summaries][:SAMPLE]):
        end = summaries if summaries > start else end
    if grid.names and end and _is_total(rows[end - 1], rows[: end - 1], columns):
        end -= 1
    grid.leave_out(range(end, len(rows)), "totals or text below the table")
    grid.leave_out(range(start), "text above the table")
    if grid.names and grid.rows and _is_total(grid.rows[0], grid.rows[1:], columns):
        grid.leave_out([0], "the total of the other rows")
    first = zip(grid.lines, grid.rows[:SAMPLE], strict=False)
    if totals := [line for line, row in first if is_called(row, _TOTAL)]:
        grid.notes.append(f"What looks like a total counts as data in {places(totals)}.")


def _is_total(row: Row, others: list[Row], columns: _Columns) -> bool:
    """Whether most of its numbers are their column's sum, whatever the row is called."""

    def is_sum(i: int, mark: str) -> bool:
        sample = [other[i] for other in others[:SAMPLE] if i < len(other)]
        total, parts = number(row[i], mark), numbers(sample, mark)
        if np.count_nonzero(parts > 0) < 3 or np.any(parts >= total):  # spares the long sum
            return False
        parts = numbers([other[i] for other in others if i < len(other)], mark)
        return math.isclose(np.nansum(parts), total, rel_tol=1e-3)  # as shown, they are rounded

    filled = [i for i in columns.numeric if i < len(row) and is_number(row[i])]
    sums = sum(any(is_sum(i, mark) for mark in DECIMAL_MARKS) for i in filled)
    # Among a few small numbers, one may be the sum of the others by chance.
    return 2 * sums > len(filled) and sums * len(others) > 5


def square_up(grid: Grid) -> Row:
    """Check that the rows have one width, and return that many names."""
    names = grid.names or []
    usual = mode(map(len, grid.rows))
    may_be_from_r = names and grid.separator != "," and not grid.roles
    if may_be_from_r and len(names) == usual - 1 and any(row[-1] for row in grid.rows):
        names = ["", *names]
    if grid.separator == " " and not grid.roles and len(names) > max(map(len, grid.rows)):
        raise Refusal(
            f"The header has {len(names):,} names for {usual:,} columns: "
            "put quotes around a name that holds a space."
        )
    width = len(names) or usual
    short: list[int] = []
    for line, row in zip(grid.lines, grid.rows, strict=True):
        if len(row) == width or (len(row) > width and not any(row[width:])):
            continue
        count = f"Row {line} has {counted(len(row), 'cell')} where {width:,} are expected"
        if len(row) > width:
            raise Refusal(f"{count}: put quotes around a cell that holds the separator.")
        if line == grid.lines[-1] and grid.ends_midline and not short:
            raise Refusal(f"{count}: the file seems to be cut short.")
        if grid.separator == " ":
            raise Refusal(f"{count}: between spaces, write NA for a missing cell.")
        if any(names[len(row) :]) or not names:
            short.append(line)
    if short:
        grid.notes.append(f"Too few cells in {places(short)}; the last ones count as missing.")
    return names or [""] * width
