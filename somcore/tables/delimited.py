"""Text whose cells stand between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from somcore.checks import Refusal
from somcore.tables.grid import SAMPLE, Grid, Row, check_row_count, places
from somcore.tables.numbers import is_number

Line = tuple[int, str]

# A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment.
_COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|%|//|```)")
_COMMENT_SIGN = re.compile(r"^\s*(#+|%+|//) *(?![,;|\t])")  # a # alone names a column
# The line that Markdown or a database draws under a header.
_RULE = re.compile(r"(?=[-=+|:\s]*?(---|===|:-|-:))[-=+|:\s]+")
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_CELL = re.compile(r'(?<![^,;|\s])"[^"]*(?:""[^"]*)*"(?![^,;|\s])')
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_SAMPLE_CHARACTERS = 5_000
_ARRAY = re.compile(r"\s*\[[\s\[]*[-+.\d]")
_MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|table|meta)|(\[\s*)?\{\s*")', re.IGNORECASE)


def numbered_lines(text: str) -> Iterator[Line]:
    """The lines that hold more than separators."""
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return ((number, line) for number, line in lines if line.strip(",;\t\n ").strip())


def read_delimited(text: str, decimal: str | None, limited: bool) -> Grid:
    if _MARKUP.match(text):
        raise Refusal("The file is HTML, XML or JSON. Save the table as CSV or as a workbook.")
    if _ARRAY.match(text) and text.rstrip("; \r\n").endswith("]"):  # as Python or MATLAB prints it
        text = text.replace("[", "").replace("]", "")
    declared = re.match(r"sep=(.)[\r\n]", text)  # Excel's hint
    sample = _sample(islice(numbered_lines(text), bool(declared), None))
    # In MATLAB's notation a semicolon ends a row, and a spreadsheet may pad a row with several.
    row_end = ";" if not any(";" in line.rstrip(";") for line in sample) else ""
    sample = [line.rstrip(row_end) for line in sample]

    grid = Grid([], [], ends_midline=not text.endswith(("\n", "\r")))
    grid.separator, quote = (declared[1], '"') if declared else _dialect(sample, decimal, grid)
    lines: Iterator[Line] = islice(numbered_lines(text), bool(declared), None)
    if row_end and grid.separator != ";":
        lines = ((number, line.rstrip("; \n") + "\n") for number, line in lines)
    _split(grid, lines, quote, sample[-1], limited)
    if grid.separator == "\t":
        _close_gaps(grid)
    elif grid.separator == " ":
        _join_words(grid, text)
    return grid


def _sample(lines: Iterator[Line]) -> list[str]:
    """The first rows, each on one line even if a quoted cell spans several."""
    head = "".join(line for _, line in islice(lines, 10 * SAMPLE))
    rows = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), head).strip().split("\n")
    plain = [row for row in rows if not (_COMMENT.match(row) or _RULE.fullmatch(row))] or rows
    return [row[:_SAMPLE_CHARACTERS].strip() for row in plain[:SAMPLE]]


def _dialect(sample: list[str], decimal: str | None, grid: Grid) -> tuple[str, str]:
    """The separator and the quote."""
    bare = [_QUOTED.sub("q", line) for line in sample]
    body = bare[len(bare) // 2 :]  # below any title
    found = [it for it in "\t;|," if 2 * sum(it in line for line in bare) >= len(bare)]
    found = found or [it for it in "\t;|," if all(it in line for line in body)]
    spaced = all(len(words := line.split()) > 1 and any(map(is_number, words)) for line in body)
    if "\t" in found and all(map(_has_spaced_numbers, bare)):
        found.remove("\t")
    # Commas that stand between digits only, in the header too, may be decimal commas.
    alike = [line for line in bare if line.count(",") == max(it.count(",") for it in body)]
    if "," in found and not any(map(_SEPARATING_COMMA.search, alike + body)):
        if all(map(is_number, body)):
            if decimal == "," or not all("," in line for line in bare):
                return "", '"'
            if is_number(bare[0]) and decimal is None:
                grid.notes.append(
                    f"Read {bare[0]} as separate numbers. If it is one, choose the decimal comma."
                )
        elif len(found) > 1 or (spaced and all(map(_has_decimal_commas, body))):
            found.remove(",")
    if not found:
        return (" " if spaced else ""), '"'

    import clevercsv  # slow to load

    text = "\n".join(sample)[:_SAMPLE_CHARACTERS]
    dialect = clevercsv.Detector().detect(text, delimiters=found)
    if dialect is None or dialect.delimiter not in found:
        return found[0], '"'
    return dialect.delimiter, dialect.quotechar if dialect.quotechar == "'" else '"'


def _has_spaced_numbers(line: str) -> bool:
    """Whether spaces part numbers even between two tabs."""
    return any(
        sum(map(is_number, words := cell.split())) > max(1, len(words) / 2) and not is_number(cell)
        for cell in map(str.strip, line.split("\t"))
    )


def _has_decimal_commas(line: str) -> bool:
    return all(is_number(word) for word in line.split() if "," in word)


def _split(grid: Grid, lines: Iterator[Line], quote: str, typical: str, limited: bool) -> None:
    separator, comments = grid.separator, []
    typical_cells = _cells(_QUOTED.sub("q", typical), separator)
    has_names = not any(map(is_number, typical_cells[:1]))
    for number, line in lines:
        # A row's name may start like a comment, as #ff0000 does.
        if _COMMENT.match(line) and not (
            has_names
            and re.match(r"#\S", line)
            and len(_cells(line, separator)) >= len(typical_cells)
        ):
            comments.append(number)
            if not grid.rows and not line.startswith("```"):
                grid.comment = _cells(_COMMENT_SIGN.sub("", line), separator)
        elif not _RULE.fullmatch(line):
            quoted = quote in line
            row = (
                _quoted_cells((number, line), lines, separator, quote)
                if quoted
                else _cells(line, separator)
            )
            if any(row):
                grid.rows.append(row)
                grid.lines.append(number)
        if limited:
            check_row_count(max(len(grid.rows), len(comments)))
    if comments:
        grid.notes.append(f"Skipped comments in {places(comments)}.")


def _cells(line: str, separator: str) -> Row:
    if separator == " ":
        return line.split()
    return list(map(str.strip, line.split(separator) if separator else [line]))


def _quoted_cells(first: Line, more: Iterator[Line], separator: str, quote: str) -> Row:
    """The row that starts at `first`. A quoted cell may use up some of the following lines."""
    number, line = first

    def record() -> Iterator[str]:
        yield " ".join(line.split()) if separator == " " else line
        yield from (text for _, text in more)
        raise csv.Error

    rows = csv.reader(record(), delimiter=separator or "\0", quotechar=quote, skipinitialspace=True)
    try:
        return list(map(str.strip, next(rows)))
    except csv.Error:
        raise Refusal(
            f"The quote in row {number} does not close: the file may be cut short."
        ) from None


def _close_gaps(grid: Grid) -> None:
    """Tabs doubled to line columns up, as opposed to tabs around an empty cell."""
    rows = [row for row in grid.rows if len(row) - row.count("") > 1]
    if len(set(map(len, rows))) > 1 and len({len(row) - row.count("") for row in rows}) == 1:
        grid.rows = [[cell for cell in row if cell] for row in grid.rows]


def _join_words(grid: Grid, text: str) -> None:
    """Where wide gaps line the columns up, a single space belongs to a name such as New York."""
    if len(set(map(len, grid.rows))) > 1:
        kept = set(grid.lines)
        lines = (line.strip() for number, line in numbered_lines(text) if number in kept)
        rows = [re.split(r"\s{2,}|\t", line) for line in lines]
        width = mode(map(len, rows))
        # pandas prints no name above its index.
        if width > 1 and all(width - (i == 0) <= len(row) <= width for i, row in enumerate(rows)):
            grid.rows = rows
