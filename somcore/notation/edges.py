"""Edges as paths through named nodes: A–B–C, A–D."""

import json
import re
from collections.abc import Iterable, Sequence

from somcore import checks
from somcore.checks import Refusal
from somcore.notation.reading import DASHES

QUOTED = r'"(?:[^"\\]|\\["\\])*"'
_BREAKS = ",;\n"
_MARK = rf"[{DASHES}{_BREAKS}]"
_QUOTED_NAME = rf"{QUOTED}(?=\s*(?:{_MARK}|$))"
INDEX = r"[(\[][\w, ]+[)\]]"  # the comma in w(1,2) ends no path
_BARE_NAME = rf"(?!\s)(?:{INDEX}|[^{DASHES}{_BREAKS}])+"
_PART = re.compile(f"{_QUOTED_NAME}|{_MARK}|{_BARE_NAME}")


def read_paths(text: str) -> list[list[str]]:
    """The names along each path. A node that stands alone is a path of one name."""
    paths: list[list[str]] = [[]]
    for part in _PART.findall(text):
        if part in _BREAKS:
            paths.append([])
        else:
            paths[-1].append(part)
    return [_names_along(path) for path in paths if path]


def written_paths(edges: Iterable[Sequence[str]]) -> str:
    """The edges in order, run together where one starts at the end of the last."""
    paths: list[list[str]] = []
    for start, end in edges:
        if not paths or paths[-1][-1] != start:
            paths.append([start])
        paths[-1].append(end)
    return ", ".join(map("–".join, paths))


def read_names(text: str) -> list[str]:
    """Names apart by commas, semicolons or line ends, or else by spaces."""
    marks = _BREAKS if re.search(f"[{_BREAKS}]", re.sub(QUOTED, "", text.strip())) else r"\s"
    return list(map(read_name, re.findall(rf"{QUOTED}|[^{marks}\s][^{marks}]*", text)))


def read_name(text: str) -> str:
    text = text.strip()
    return json.loads(text, strict=False) if re.fullmatch(QUOTED, text) else text


def written_name(name: str) -> str:
    """A name, in quotes if part of it could be taken for punctuation."""
    return name if re.fullmatch(r"\w+( \w+)*", name) else json.dumps(name, ensure_ascii=False)


def not_an_edge(text: str) -> Refusal:
    return Refusal(f"{checks.shown(text)} is not an edge. Join names by dashes: A–B, B–C–D.")


def _names_along(parts: list[str]) -> list[str]:
    names, joints, dashes = parts[::2], parts[1::2], set(DASHES)
    if len(names) == len(joints) or set(names) & dashes or set(joints) - dashes:
        raise not_an_edge("".join(parts))
    return list(map(read_name, names))
