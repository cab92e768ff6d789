"""Which row names the columns."""

from itertools import pairwise

from somcore.tables.grid import SAMPLE, Grid, Row, extent, quoted
from somcore.tables.numbers import UNIT, is_number, measure
from somcore.tables.pattern import Pattern
from somcore.tables.remarks import Reading, leave_out

_YEARS = range(1800, 2101)
#: Fewer numbers than this are often in order by chance.
_LONG_SERIES = 5


def take_header(grid: Grid, pattern: Pattern, header: bool | None) -> None:
    """Move the header from `grid.rows` to `grid.names`, or ask which row it is."""
    if header is None and _is_line_of_counts(grid, pattern):
        grid.leave_out([0], "scikit-learn's counts of rows and features")
        header = False
    at = None if header is False else _header_row(grid, pattern, required=bool(header))
    if at is not None:
        grid.names, line = grid.rows.pop(at), grid.lines.pop(at)
        grid.header_line = line
        grid.leave_out(range(at), "text above the header")
        grid.note(f"Row {line} names the columns.")
        _leave_out_further_headers(grid, pattern, below=line)
    elif header is None and (line := _naming_comment(grid, pattern)):
        grid.names = grid.comments.pop(line)
        grid.note(f"The comment in row {line} names the columns.")
    elif not grid.questions:
        grid.note("There is no header, so the columns are numbered.")


def _is_line_of_counts(grid: Grid, pattern: Pattern) -> bool:
    counts, classes = grid.rows[0][:2], [cell for cell in grid.rows[0][2:] if cell]
    fitting = [str(len(grid.rows) - 1), str(pattern.extent - 1)]
    return counts == fitting and bool(classes) and not any(map(is_number, classes))


def _naming_comment(grid: Grid, pattern: Pattern) -> int:
    """The line of the last comment above the table if it has a name for each column, or 0."""
    line = max((line for line in grid.comments if line < grid.lines[0]), default=0)
    names = grid.comments.get(line, [])
    return line if len(names) == pattern.width > 1 and not pattern.values(names) else 0


def _header_row(grid: Grid, pattern: Pattern, required: bool) -> int | None:
    rows = grid.rows[:SAMPLE]
    wide = [i for i, row in enumerate(rows) if pattern.is_wide(row)] or [0]
    start = next((i for i in wide if pattern.is_full_data(rows[i])), len(rows))
    worded = _row_of_words(grid, pattern, [i for i in wide if i < start])
    if worded is not None and _names_each_column(rows[worded], pattern):
        return worded

    # What remains is a row that looks like data, and may be a header all the same.
    first = wide[0] if worded is None else worded + 1
    if first == len(rows):
        return worded
    if pattern.valued:
        verdict = _are_names(rows[first], rows[first + 1 :], pattern)
    else:
        verdict = _are_names_of_text(rows[first], rows[first + 1 :])
    if verdict or (required and worded is None):
        return first
    if verdict is None and worded is None and grid.lines[first] not in grid.kept:
        grid.ask(
            f"Does row {grid.lines[first]}, {quoted(rows[first])}, name the columns?",
            Reading("Yes, it is the header", {"header": True}),
            Reading("No, it is data", {"header": False}),
        )
    return worded


def _names_each_column(row: Row, pattern: Pattern) -> bool:
    """Unlike a row of group names, such as "Year" above the years."""
    names = [cell for cell in row if cell]
    return len(set(names)) == len(names) >= pattern.extent - 1


def _row_of_words(grid: Grid, pattern: Pattern, above_data: list[int]) -> int | None:
    """Of the rows with words where values belong, the one that is most like a header."""

    def is_worded(row: Row) -> bool:
        # R writes no name above the row names, which shifts the others left.
        is_shifted = len(row) == pattern.width - 1 and not any(map(is_number, row))
        return len(pattern.words(row)) > len(pattern.values(row)) or is_shifted

    def likeness(i: int) -> tuple[bool, int, bool]:
        """Titles, group names and units have fewer names than the header. A gap sets it off."""
        row = grid.rows[i]
        names = {cell for cell in row[: pattern.extent] if cell and not (i and _is_unit(cell))}
        follows_gap = i > 0 and grid.lines[i] > grid.lines[i - 1] + 1
        return extent(row) <= pattern.width, len(names), follows_gap

    worded = [i for i in above_data if is_worded(grid.rows[i]) and grid.lines[i] not in grid.kept]
    if not worded or not pattern.valued:
        return None
    best, *others = sorted(worded, key=likeness, reverse=True)
    # Above two columns, any title with a comma is as wide as the header.
    if others and likeness(others[0]) == likeness(best) and pattern.extent <= 2:
        upper, lower = grid.lines[best], grid.lines[others[0]]
        grid.ask(
            "Which row names the columns?",
            leave_out([lower], f"Row {upper}, {quoted(grid.rows[best])}"),
            leave_out([upper], f"Row {lower}, {quoted(grid.rows[others[0]])}"),
        )
    return best


def _is_unit(cell: str) -> bool:
    is_bracketed = cell[0] + cell[-1] in ("()", "[]")
    return is_bracketed or cell == "%" or bool(UNIT.fullmatch(cell) or measure(cell))


def _are_names(row: Row, below: list[Row], pattern: Pattern) -> bool | None:
    """Whether a row of numbers is a header, such as years or wavelengths. None if it may be."""
    numbers, others = pattern.numbers(row), [pattern.numbers(other) for other in below]
    data = [value for other in others for value in other]
    odd_words = set(pattern.words(row)).difference(*map(pattern.words, below))
    if not numbers or not data:
        return None if odd_words else False
    lacks_corner = not row[0] and all(other[0] for other in below)
    is_marked = bool(odd_words) or lacks_corner

    if all(map(_is_year, numbers)) and not any(map(_is_year, data)):
        if len(numbers) == 1:
            return None if _are_fractions(data) else False
        if len(set(numbers)) == len(numbers):
            return True
    if not _in_order(numbers):
        return None if odd_words else False
    if len(numbers) > 2 and min(numbers) > 2 * max(map(abs, data)):
        return True
    if is_marked and (_is_even(numbers) or len(numbers) >= _LONG_SERIES):
        return True
    if _is_even(numbers) and not any(_is_even(other) and len(other) > 2 for other in others):
        return _are_even_steps_names(numbers, data)
    is_alone_in_order = len(numbers) >= _LONG_SERIES and not any(map(_in_order, others))
    return None if odd_words or is_alone_in_order else False


def _are_even_steps_names(numbers: list[float], data: list[float]) -> bool | None:
    are_whole = all(number.is_integer() for number in numbers)
    above_fractions = are_whole and _are_fractions(data)
    are_apart = max(numbers) < min(data) or min(numbers) > max(data)
    are_positions = numbers[:2] == [0, 1]  # as pandas writes them
    if len(numbers) >= _LONG_SERIES:
        return True if above_fractions or are_apart else None
    if are_positions and above_fractions:
        return True if len(numbers) > 2 else None
    return None if len(numbers) > 2 and (are_positions or above_fractions) else False


def _are_fractions(values: list[float]) -> bool:
    return 2 * sum(not value.is_integer() for value in values) > len(values)


def _is_year(number: float) -> bool:
    return number.is_integer() and int(number) in _YEARS


def _in_order(numbers: list[float]) -> bool:
    rising = sorted(set(numbers))
    return len(numbers) > 1 and numbers in (rising, rising[::-1])


def _is_even(numbers: list[float]) -> bool:
    steps = {round(after - number, 9) for number, after in pairwise(numbers)}
    return len(steps) == 1 and steps.pop() > 0


def _are_names_of_text(row: Row, below: list[Row]) -> bool | None:
    """Categories come again in their column, and its name does not."""
    recurring = sum(
        any(other[i : i + 1] == [cell] for other in below if other != row)
        for i, cell in enumerate(row)
        if cell
    )
    if not recurring:
        return True
    return False if 2 * recurring >= len(row) else None


def _leave_out_further_headers(grid: Grid, pattern: Pattern, below: int) -> None:
    second = []
    for i, row in enumerate(grid.rows[:SAMPLE]):
        if grid.lines[i] > below:
            words = pattern.words(row)
            if pattern.values(row) or not words or any(map(measure, words)):
                break
            second.append(i)
    grid.leave_out(second, "words under the header, such as units")
    repeats = [i for i, row in enumerate(grid.rows) if row == grid.names]
    if pattern.words(grid.names or []):
        grid.leave_out(repeats, "the header again")
