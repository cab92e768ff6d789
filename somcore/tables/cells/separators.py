"""Which sign parts the cells of a text table, and which one quotes them."""

import re
from collections import Counter

from somcore.tables.cells.numbers import is_missing, is_number, is_truth

_QUOTED = {quote: re.compile(f"{quote}[^{quote}]*{quote}") for quote in "\"'"}
_IN_APOSTROPHES = re.compile(r"(?<![^,;|\s])'[^']*'(?![^,;|\s])")
_COMMA_OUTSIDE_A_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")


def cells(line: str, separator: str) -> list[str]:
    """The cells of a line without quotes."""
    if separator == " ":
        return line.split()
    return list(map(str.strip, line.split(separator) if separator else [line]))


def find_quote(sample: list[str]) -> str:
    apostrophes = sum(bool(_IN_APOSTROPHES.search(line)) for line in sample)
    return "'" if apostrophes and not any('"' in line for line in sample) else '"'


def unquoted(line: str, quote: str) -> str:
    """The line with a digit in the place of each quoted number, and a letter for other text."""
    return _QUOTED[quote].sub(lambda quoted: "0" if is_number(quoted[0][1:-1]) else "q", line)


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The separator of these unquoted lines: " " for white space, "" for a single column."""
    body = lines[len(lines) // 2 :]  # below any title
    found = [sign for sign in "\t;|," if _in_half(sign, lines) or _in_half(sign, body)]
    if "\t" in found and all(map(_has_spaced_numbers, lines)):
        found.remove("\t")
    if "," in found and _commas_are_in_numbers(lines, body, found, decimal):
        found.remove(",")
    if found:
        return max(found, key=lambda sign: _fit(lines, sign))
    rows = [line.split() for line in body]
    are_spaced = [len(row) > 1 and _holds_values(row) for row in rows]
    return " " if 2 * sum(are_spaced) >= len(rows) and not all(map(is_number, body)) else ""


def _holds_values(words: list[str]) -> bool:
    """Unlike a name of several words."""
    return any(map(is_number, words)) or all(is_missing(word) or is_truth(word) for word in words)


def _in_half(sign: str, lines: list[str]) -> bool:
    return 2 * sum(sign in line for line in lines) >= len(lines)


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """The right separator gives rows of one width, and leaves the numbers whole."""
    rows = [cells(line, separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()), sum(len(cell) for row in rows for cell in row if is_number(cell))


def _commas_are_in_numbers(
    lines: list[str], body: list[str], found: list[str], decimal: str | None
) -> bool:
    with_digits = [line for line in body if any(map(str.isdigit, line))] or body  # no footnotes

    def in_numbers(separator: str) -> bool:
        held = [cell for line in with_digits for cell in cells(line, separator) if "," in cell]
        return all(is_number(cell) and cell[-1] != "," for cell in held)

    if any(in_numbers(sign) for sign in found if sign != ","):
        return True
    most = max(line.count(",") for line in body)
    if any(_COMMA_OUTSIDE_A_NUMBER.search(line) for line in lines if line.count(",") == most):
        return False  # as in a header
    if in_numbers(""):  # each line is one number or two, as 1,5 is
        header_and_data = [lines[0], *filter(is_number, lines)]
        return decimal == "," or any("," not in line for line in header_and_data)
    return in_numbers(" ")


def _has_spaced_numbers(line: str) -> bool:
    """Whether spaces part numbers even between two tabs."""
    for cell in cells(line, "\t"):
        words = cell.split()
        if sum(map(is_number, words)) > max(1, len(words) / 2) and not is_number(cell):
            return True
    return False
