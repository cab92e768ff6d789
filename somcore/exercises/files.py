"""Exercise files, and the ones that come with the library."""

import json
from collections import Counter
from dataclasses import MISSING, fields
from functools import cache
from importlib import resources
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.exercises.exercise import Exercise, FieldError
from somcore.helpers import limits
from somcore.helpers.text import encoding_of

FORMAT = 2
_ADDED_IN_2 = ("method", "node_classes", "input_classes", "normalize", "diagonals", "symbols")
PRESETS = (
    "six-nodes",
    "chain-of-seven",
    "square-gaussian",
    "dot-product",
    "two-clusters",
    "two-clusters-halving",
    "eight-neighbors",
    "unit-length",
    "k-means",
    "lvq",
)
_DEFAULTS = {field.name: field.default for field in fields(Exercise)}


def loads(content: str | bytes) -> Exercise:
    limits.check("bytes", len(content), limits.UPLOAD_BYTES)
    try:
        found = json.loads(_decoded(content), object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"An exercise file is JSON, and this is not: {error}") from None
    if not isinstance(found, dict):
        raise Refusal("An exercise file holds one JSON object, with keys such as nodes.")
    version = found.pop("format", None)
    if version not in (1, FORMAT) or version is True:
        given = "none" if version is None else checks.shown(version)
        raise FieldError("format", f"SOM Lab reads formats 1 and 2, and this file gives {given}.")
    for key in found:
        checks.one_of("key", key, _DEFAULTS)
        if version == 1 and key in _ADDED_IN_2:
            raise FieldError(key, 'This key needs "format": 2.')
    for key, default in _DEFAULTS.items():
        if default is MISSING and key not in found:
            raise FieldError(key, "This key is missing.")
    return Exercise(**found)


def dumps(exercise: Exercise) -> str:
    """The file's text, with the defaults left out, in the oldest format that can hold it."""
    given = {
        key: value
        for key, default in _DEFAULTS.items()
        if (value := getattr(exercise, key)) != default
    }
    version = FORMAT if given.keys() & _ADDED_IN_2 else 1
    lines = [
        f'"{key}": {json.dumps(value, ensure_ascii=False)}'
        for key, value in ({"format": version} | given).items()
    ]
    return "{\n  " + ",\n  ".join(lines) + "\n}\n"


@cache
def preset(name: str) -> Exercise:
    folder = resources.files("somcore.exercises") / "presets"
    return loads((folder / f"{checks.one_of('preset', name, PRESETS)}.json").read_text("utf-8"))


def _decoded(content: str | bytes) -> str:
    if isinstance(content, str):
        return content
    encoding = encoding_of(content)
    if encoding is None:
        raise Refusal("An exercise file is JSON, and this is not: it is binary.")
    return content.decode(encoding)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would quietly keep the last of two nodes with one name."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise Refusal(f"The name {checks.shown(key)} is given more than once.")
    return dict(pairs)
