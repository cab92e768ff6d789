"""The nodes as they are typed: a name and weights on each line, or a matrix with a column each."""

import re
from string import ascii_uppercase

from somcore import checks
from somcore.checks import Refusal, counted
from somcore.helpers import limits
from somcore.notation.edges import INDEX, QUOTED, read_name
from somcore.notation.matrix import Matrix, find_matrix
from somcore.notation.reading import DASHES, readings

_INDEXED_NAME = rf"\w+{INDEX}(?= *[:=(\[]| +[{DASHES}\d])|{INDEX}(?= *:)"
_NODE = re.compile(rf"(?:({QUOTED}|{_INDEXED_NAME})|([^:=(\[]+(?=[:=(\[])|\S+))\s*[:=]?(.*)")


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def weights_by_name(text: str, features: int | None) -> dict[str, str]:
    """Each node's weights, still as text. `features` is the inputs' length, if that is known."""
    matrix = find_matrix(text)
    named = _columns(matrix, features) if matrix and _is_meant(matrix, text, features) else None
    nodes: dict[str, str] = {}
    for name, weights in named or _named_lines(text):
        if name in nodes:
            raise Refusal(f"Two nodes are named {checks.shown(name)}.")
        nodes[name] = weights
    return nodes


def _named_lines(text: str) -> list[tuple[str, str]]:
    lines, named = lines_of(text), []
    if not lines:
        raise Refusal("Give at least one node, such as A: (−1, 2).")
    limits.check("nodes", len(lines), limits.EXERCISE_NODES)
    for line in lines:
        match = _NODE.fullmatch(line)
        marked, bare, weights = match.groups("") if match else ("", "", "")
        if not weights.strip() or re.fullmatch(r"[(\[:=].*|.*[,;]", bare):
            raise Refusal(f"{checks.shown(line)} needs a name and weights, as in A: (−1, 2).")
        named.append((read_name(marked or bare), weights))
    return named


def _is_meant(matrix: Matrix, text: str, features: int | None) -> bool:
    """Lines such as "1 0.5 3" can also be nodes that have numbers for names."""
    lines = [line.split(maxsplit=1) for line in lines_of(text)]
    fits = len(matrix.rows) == features
    if len(lines) == len(matrix.rows) == 1 and not fits:
        return False
    if not all(len(line) == 2 and line[0].isdecimal() for line in lines):
        return True
    names = [name for name, _ in lines]
    names_fit = features in (None, *map(len, readings(lines[0][1])))
    counts_up = names == [str(number) for number in range(1, len(names) + 1)]
    if fits and names_fit and counts_up:
        raise Refusal(
            "This could be a matrix, or nodes named 1, 2 and so on. "
            "Put a matrix in square brackets, or a colon after each name."
        )
    return fits or not names_fit


def _columns(matrix: Matrix, features: int | None) -> list[tuple[str, str]]:
    if features not in (None, len(matrix.rows)):
        raise Refusal(
            f"A matrix has a column for each node and a row for each feature. This has "
            f"{counted(len(matrix.rows), 'row')}, but an input has length {features}."
        )
    rows = list(map(_numbers, matrix.rows))
    count = len(matrix.heading or rows[0])
    limits.check("nodes", count, limits.EXERCISE_NODES)
    for number, row in enumerate(rows, 1):
        if len(row) != count:
            found = counted(len(row), "number")
            raise Refusal(f"Row {number} of the matrix has {found}, not {count}.")
    names = matrix.heading or [*ascii_uppercase, *(f"A{it}" for it in ascii_uppercase)][:count]
    columns = (f"{'; '.join(column)};" for column in zip(*rows, strict=True))
    return list(zip(names, columns, strict=True))


def _numbers(row: str) -> list[str]:
    """In a row of a matrix, 1,2 is two numbers, and so is 0,2, 0,8."""
    ways = [way for way in readings(row) if len(way) > 1] or readings(row)
    if len(ways) > 1 and not all("," in number for number in ways[0]):
        raise Refusal(
            f"In {checks.shown(row)}, a comma may be a decimal mark. Use decimal points, "
            "or put a space after each comma that parts two numbers."
        )
    return ways[0]
