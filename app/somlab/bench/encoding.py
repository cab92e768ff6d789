"""Frames as bytes: only what changed since the last one, deflated. static/decoding.js reads it.

A change is `[value]` for a plain value, `{"$": [type, start, size]}` for an array, or an object of
its parts' changes, with "!" set where it does not build on the old one. The bytes of all arrays
follow the JSON, each as its difference from the array that it replaces. Colors go as all
reds, then all greens, then all blues, which deflates better.
"""

import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

_TYPES = {"f": ("f4", np.float32), "i": ("i4", np.int32), "u": ("u1", np.uint8)}
_PLAIN = (str, int, float, type(None))
_SAME = object()
_Known = tuple[Any, Any]  # a value that was sent, and its bytes or its parts
_NOTHING: _Known = (_SAME, None)


class Encoder:
    """Remembers what the browser has. Values must not be modified after they are handed over."""

    def __init__(self) -> None:
        self._known = _NOTHING

    def encode(self, frames: Iterable[dict[str, Any]]) -> bytes:
        changes, arrays = [], bytearray()
        for frame in frames:
            self._known, change = _compare(self._known, frame, arrays)
            changes.append({} if change is _SAME else change)
        text = json.dumps(changes, separators=(",", ":")).encode()
        return zlib.compress(text + b"\n" + arrays, 1)


def _compare(known: _Known, new: Any, arrays: bytearray) -> tuple[_Known, Any]:
    old, detail = known
    if isinstance(new, np.ndarray):
        code, dtype = _TYPES[new.dtype.kind]
        raw = np.ascontiguousarray(new.T if code == "u1" else new, dtype).reshape(-1).view(np.uint8)
        before = detail if isinstance(old, np.ndarray) else raw[:0]
        difference = raw.copy()
        difference[: len(before)] -= before[: len(raw)]
        alike = isinstance(old, np.ndarray) and (old.shape, old.dtype) == (new.shape, new.dtype)
        if alike and not np.count_nonzero(difference):
            return (new, raw), _SAME
        arrays += difference.data
        return (new, raw), {"$": (code, len(arrays) - len(raw), len(raw))}

    is_list = isinstance(new, tuple | list)
    if isinstance(new, _PLAIN) or (is_list and (not new or isinstance(new[0], (*_PLAIN, tuple)))):
        same = detail is None and type(old) is type(new) and old == new
        return (new, None), _SAME if same else [new]

    parts: dict[Any, Any]
    if is_list:
        parts = dict([("length", len(new)), *enumerate(new)])
    else:
        parts = new if isinstance(new, dict) else {"kind": type(new).__name__, **vars(new)}
    continues = isinstance(detail, dict) and type(old) is type(new)
    changes: dict[Any, Any] = {} if continues else {"!": 1}
    earlier, kept = detail if continues else {}, {}
    for key, part in parts.items():
        kept[key] = earlier.get(key, _NOTHING)
        if part is not kept[key][0]:
            kept[key], change = _compare(kept[key], part, arrays)
            if change is not _SAME:
                changes[key] = change
    return (new, kept), changes or _SAME
