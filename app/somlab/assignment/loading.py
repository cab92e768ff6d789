"""JSON values into dataclasses, checked against their annotations."""

from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

_fields = cache(get_type_hints)


def loaded(kind: Any, value: Any) -> Any:
    """The opposite of `asdict`. A value of another shape raises a TypeError or a ValueError."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:  # always with None
        return None if value is None else loaded(inner[0], value)
    if is_dataclass(kind) and isinstance(kind, type):
        fields = _fields(kind)
        given = {name: it for name, it in _checked(dict, value).items() if name in fields}
        return kind(**{name: loaded(fields[name], it) for name, it in given.items()})
    if origin is dict:
        return {key: loaded(inner[1], it) for key, it in _checked(dict, value).items()}
    if origin is tuple:
        return tuple(loaded(*pair) for pair in zip(inner, _checked(list, value), strict=True))
    if origin in (list, Sequence):
        return [loaded(inner[0], it) for it in _checked(list, value)]
    return _checked(int | float if kind is float else kind, value)


def _checked(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{kind} was expected.")
    return value
