"""Text whose cells stand between commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from somcore.checks import Refusal, shown
from somcore.tables.cells.lines import NumberedLine, numbered_lines
from somcore.tables.cells.numbers import is_number
from somcore.tables.cells.raw_table import (
    SAMPLE_SIZE,
    RawTable,
    Row,
    check_row_count,
    extent,
    filled,
)
from somcore.tables.cells.separators import cells, find_quote, find_separator, unquoted
from somcore.tables.choices import SEPARATORS, Choices
from somcore.tables.remarks import Reading

# A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment.
_COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|%|//)")
_COMMENT_SIGN = re.compile(r"^\s*(#+|%+|//) *(?![,;|\t])")  # a # alone names a column
# The line that Markdown or a database draws under a header, and Markdown's fence.
_RULE = re.compile(r"(?=[-=+|:\s]*?(---|===|:-|-:))[-=+|:\s]+|```\w*\s*")
_QUOTED_CELL = re.compile(r'(?<![^,;|\s])"[^"]*(?:""[^"]*)*"(?![^,;|\s])')
_SAMPLE_CHARACTERS = 5_000
_ARRAY = re.compile(r"\s*\[[\s\[]*[-+.\d]")
_BITMAP_ROW = re.compile(r"[01]{5,}")
_SPARSE_ROW = re.compile(r"[-+.\d]+(\s+\d+:[-+.\deE]+)+")
_TIMES = re.compile(r"\S+(\s+\d\d?:\d\d)+")
_EXCELS_HINT = re.compile(r"sep=(.)(?=[\r\n])")


def read_delimited(text: str, choices: Choices, limited: bool) -> RawTable:
    if _ARRAY.match(text) and text.rstrip("; \r\n").endswith("]"):  # as Python or MATLAB prints it
        text = text.replace("[", "").replace("]", "")
    if hint := _EXCELS_HINT.match(text):
        text = text[hint.end() :]
    sample = _sample(text)
    if not choices.separator:
        _refuse_other_layouts(sample)
    # In MATLAB's notation a semicolon ends a row, and a spreadsheet may pad a row with several.
    semicolons_end_rows = not any(";" in line.rstrip(";") for line in sample)
    quote = find_quote(sample)
    bare = [unquoted(line.rstrip(";") if semicolons_end_rows else line, quote) for line in sample]

    raw = RawTable(ends_midline=not text.endswith(("\n", "\r")), kept=frozenset(choices.keep_rows))
    if choices.separator:
        raw.separator = SEPARATORS[choices.separator]
    elif hint:
        raw.separator = hint[1]
    else:
        raw.separator = find_separator(bare, choices.decimal)
        _note_commas(raw, bare)
    # Between commas, only R's quotes tell its row names from cells that hold a comma.
    raw.may_have_row_names = raw.separator != "," or all(it.startswith(quote) for it in sample)

    lines = numbered_lines(text)
    if semicolons_end_rows and raw.separator != ";":
        lines = ((number, line.rstrip("; \n") + "\n") for number, line in lines)
    _split(raw, lines, quote, cells(bare[-1], raw.separator), limited)
    if choices.separator == "tabs" or (not choices.separator and _tabs_are_doubled(raw)):
        raw.rows = [[cell for cell in row if cell] for row in raw.rows]
    elif raw.separator == " " and not any(quote in line for line in sample):
        _join_words(raw, text)
    return raw


def _sample(text: str) -> list[str]:
    """The first rows, each on one line even if a quoted cell spans several."""
    head = "".join(line for _, line in islice(numbered_lines(text), 10 * SAMPLE_SIZE))
    rows = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), head).rstrip("\n").split("\n")
    plain = [row for row in rows if not (_COMMENT.match(row) or _RULE.fullmatch(row))] or rows
    return [row[:_SAMPLE_CHARACTERS].strip() for row in plain[:SAMPLE_SIZE]]


def _refuse_other_layouts(sample: list[str]) -> None:
    bitmap = [line for line in sample if _BITMAP_ROW.fullmatch(line)]
    is_bitmap = len(set(map(len, bitmap))) == 1 and any(line[0] == "0" for line in bitmap)
    if is_bitmap and 2 * len(bitmap) > len(sample) > 2:
        raise Refusal(
            f"The file looks like bitmaps drawn in rows of 0 and 1, such as {shown(bitmap[0])}. "
            "Write each picture on one line, with a comma between its pixels."
        )
    pairs = [line for line in sample if _SPARSE_ROW.fullmatch(line)]
    if 2 * len(pairs) > len(sample) and not all(map(_TIMES.fullmatch, pairs)):
        raise Refusal(
            f"The file looks like sparse index:value pairs (LIBSVM), such as {shown(pairs[0])}. "
            "Save it with a column for each feature."
        )


def _note_commas(raw: RawTable, sample: list[str]) -> None:
    """A line such as 1,5 may be one number or two."""
    line = sample[len(sample) // 2]
    if "," not in line or not is_number(line):
        return
    if not raw.separator:
        raw.note(f"Read {line} as one number.", Reading("They are two", {"separator": "comma"}))
    elif is_number(sample[0]):
        raw.note(f"Read {line} as separate numbers.", Reading("It is one", {"decimal": ","}))


def _split(
    raw: RawTable, lines: Iterator[NumberedLine], quote: str, typical: Row, limited: bool
) -> None:
    separator = raw.separator
    rows_have_names = not any(map(is_number, typical[:1]))

    def is_comment(line: str) -> bool:
        if rows_have_names and re.match(r"#\S", line):  # a name may start so, as #ff0000 does
            return len(cells(line, separator)) < len(typical)
        return True

    for number, line in lines:
        if _COMMENT.match(line) and is_comment(line):
            line = _COMMENT_SIGN.sub("", line)
            if number not in raw.kept:
                raw.comments[number] = cells(line, separator)
                if limited:
                    check_row_count(len(raw.comments))
                continue
        if _RULE.fullmatch(line):
            continue
        if quote in line:
            row = _quoted_cells((number, line), lines, separator, quote)
        else:
            row = cells(line, separator)
        if any(row):
            raw.add(number, row, limited)


def _quoted_cells(
    first: NumberedLine, more: Iterator[NumberedLine], separator: str, quote: str
) -> Row:
    """The row that starts at `first`. A quoted cell may use up some of the following lines."""
    number, line = first

    def record() -> Iterator[str]:
        yield " ".join(line.split()) if separator == " " else line
        if quote == '"':  # a lone apostrophe may be part of a name, as in 's-Hertogenbosch
            yield from (text for _, text in more)
        raise csv.Error

    rows = csv.reader(record(), delimiter=separator or "\0", quotechar=quote, skipinitialspace=True)
    try:
        return list(map(str.strip, next(rows)))
    except csv.Error:
        if quote == "'":
            return cells(line, separator)
        raise Refusal(
            f"The quote in row {number} does not close: the file may be cut short."
        ) from None


def _tabs_are_doubled(raw: RawTable) -> bool:
    """Two tabs may stand around an empty cell, or line the columns up."""
    if raw.separator != "\t":
        return False
    rows = {line: row for line, row in zip(raw.lines, raw.rows, strict=True) if filled(row) > 1}
    if len(set(map(len, rows.values()))) < 2 or len(set(map(filled, rows.values()))) > 1:
        return False
    gapped = [line for line, row in rows.items() if filled(row) < extent(row)]
    if not gapped:
        return False
    if all(cell and not is_number(cell) for cell in rows[min(rows)]):
        return True  # the header has no name for an extra cell
    raw.ask(
        f"Row {gapped[0]} has a tab with no value before it. Is a cell empty there?",
        Reading("Yes, each tab ends a cell", {"separator": "tab"}),
        Reading("No, the tabs only line the columns up", {"separator": "tabs"}),
    )
    return False


def _join_words(raw: RawTable, text: str) -> None:
    """Where wide gaps line the columns up, a single space belongs to a name such as New York."""
    if len(set(map(len, raw.rows))) > 1:
        kept = set(raw.lines)
        lines = (line.strip() for number, line in numbered_lines(text) if number in kept)
        rows = [re.split(r"\s{2,}|\t", line) for line in lines]
        width = mode(map(len, rows))
        # pandas prints no name above its index.
        header_fits = len(rows[0]) in (width - 1, width)
        if width > 1 and header_fits and all(len(row) == width for row in rows[1:]):
            raw.rows = rows
