"""A matrix as a textbook prints it, or as MATLAB, NumPy or LaTeX spell it."""

import re
from dataclasses import dataclass

from somcore.notation.reading import is_number, readings

# Such as "W(0) =" or "\mathbf{W} =".
_LABEL = re.compile(r"^[ $]*(?:\\\w+\{\w+\}|[^\W\d]\w*)(?:\(\w+\))? *=", re.MULTILINE)
_ARRAY = re.compile(r"\A\s*(?:np\.)?array\((.*)\)", re.DOTALL)
_BRACKETS = re.compile(r"\\(?:begin|end)\{[bp]?matrix\}|[\[\]|$⎡⎢⎣⎤⎥⎦⎛⎜⎝⎞⎟⎠]")
_NAME = re.compile(r"[^\s,;(]+(?:\([\w, ]+\))?")  # such as A or w(1,2)
_ROW_END = re.compile(r"\n|\\\\|\] *,\s*(?=\[)")


@dataclass(frozen=True)
class Matrix:
    rows: list[str]  # each a list of numbers
    heading: list[str]  # the columns' names, if a line gives them


def find_matrix(text: str) -> Matrix | None:
    """The matrix in a text that holds nothing else."""
    is_called_w = text.lstrip().startswith(("W=", "W ="))
    text, labels = _LABEL.subn("", text)
    text = _ARRAY.sub(r"\1", text)
    rows = _ROW_END.split(text)
    if len(_filled(rows)) == 1 and "[" in text:
        parts = _filled(text.split(";"))
        has_lists = all("," in part for part in parts) and (is_called_w or "." in text)
        if has_lists or all(" " in part for part in parts):  # A = [0,5; 1,5] is one vector
            rows = parts
    rows, heading = _filled(rows), []
    if len(rows) > 1 and not any(map(is_number, names := _NAME.findall(rows[0]))):
        heading, rows = names, rows[1:]
    if not rows or labels > 1 or (labels and len(rows) == 1):
        return None
    if all(row[0] != "(" and all(map(is_number, readings(row)[0])) for row in rows):
        return Matrix(rows, heading)
    return None


def _filled(rows: list[str]) -> list[str]:
    bare = (" ".join(_BRACKETS.sub(" ", row).replace("&", " ").split()) for row in rows)
    return [row for row in bare if row]
