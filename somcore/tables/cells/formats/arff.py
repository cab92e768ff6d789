"""Weka's ARFF: an @attribute line for each column, then @data."""

import re
from collections.abc import Iterator

from somcore.checks import Refusal, shown
from somcore.helpers import limits
from somcore.tables.cells.lines import NumberedLine, numbered_lines
from somcore.tables.cells.raw_table import MOST_CELLS, RawTable, Row

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
# Commas and white space both part values. A % outside quotes starts a comment.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_NUMERIC = ("numeric", "real", "integer")
_TWO_VALUED = ({"true", "false"}, {"yes", "no"}, {"y", "n"}, {"0", "1"})


def read_arff(text: str, limited: bool) -> RawTable | None:
    lines = numbered_lines(text, "%")
    if not next(lines, (0, ""))[1].lstrip().lower().startswith("@relation"):
        return None
    attributes = list(_attributes(lines))
    raw = RawTable(names=[name for name, _ in attributes])
    raw.declared = {i: _role(kind) for i, (_, kind) in enumerate(attributes)}
    if attributes and attributes[-1][1].startswith("{"):
        raw.declared[len(attributes) - 1] = "label"  # Weka takes the last one for the class
    # A sparse row omits its zeros, and a category's zero is the first one listed.
    zeros = [(_values(kind) or ["0"])[0] for _, kind in attributes]
    for number, line in lines:
        raw.add(number, _row(number, line, zeros), limited)
        if limited:
            limits.check("cells", len(raw.rows) * len(zeros), MOST_CELLS)
    raw.note("Read as an ARFF file.")
    return raw


def _attributes(lines: Iterator[NumberedLine]) -> Iterator[tuple[str, str]]:
    """The name and the type of each, up to the data."""
    for _, line in lines:
        if line.lstrip().lower().startswith("@data"):
            return
        if match := _ATTRIBUTE.match(line.strip()):
            name = _unquoted(match[1])
            if match[2].lower().startswith("relational"):
                raise Refusal(f"The attribute {shown(name)} is relational: it holds whole tables.")
            yield name, match[2]
    raise Refusal("This ARFF file has no @data line: it may be cut short.")


def _role(kind: str) -> str:
    values = {value.lower() for value in _values(kind)}
    if kind.lower().startswith(_NUMERIC) or values in _TWO_VALUED:
        return "feature"
    return "category" if values else "label"


def _values(kind: str) -> Row:
    """The categories of a type such as {red, green}."""
    if not kind.startswith("{"):
        return []
    return [_unquoted(token) for token in _tokens(kind) if token not in ("{", "}")]


def _row(number: int, line: str, zeros: Row) -> Row:
    tokens = _tokens(line)
    if len(tokens) > 3 and tokens[-3] == "{":  # the row's weight, such as {5}
        del tokens[-3:]
    if tokens[:1] == ["{"] and tokens[-1] == "}":
        row = zeros.copy()
        for index, value in zip(tokens[1:-1:2], tokens[2::2], strict=False):
            if not index.isdecimal() or len(index) > 9 or int(index) >= len(row):
                raise Refusal(f"Row {number} names the attribute {shown(index)}: there is none.")
            row[int(index)] = _unquoted(value)
        return row
    if len(tokens) != len(zeros):
        raise Refusal(f"Row {number} has {len(tokens):,} values for {len(zeros):,} attributes.")
    return list(map(_unquoted, tokens))


def _tokens(line: str) -> Row:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    return "" if token == "?" else token
