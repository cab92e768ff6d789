"""Which row names the columns."""

from somcore.tables.cells.grid import SAMPLE, Grid, Row, extent, quoted
from somcore.tables.cells.numbers import UNIT, is_number, measure
from somcore.tables.remarks import Reading, leave_out
from somcore.tables.rows.first_row import Verdict, judge
from somcore.tables.rows.pattern import Pattern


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
    verdict = judge(rows[first], rows[first + 1 :], pattern)
    if verdict is Verdict.HEADER or (required and worded is None):
        return first
    if verdict is Verdict.UNSURE and worded is None and grid.lines[first] not in grid.kept:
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
