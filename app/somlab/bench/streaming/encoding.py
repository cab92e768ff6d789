"""Frames as bytes: only what changed since the last one, deflated. decoding.js reads it.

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
_IN_A_PLAIN_LIST = (*_PLAIN, tuple)
_SAME = object()
_Known = tuple[Any, Any]  # a value that was sent, and its bytes or its parts
_NOTHING: _Known = (_SAME, None)


class Encoder:
    """Remembers what the browser has. Values must not be modified after they are handed over."""

    def __init__(self) -> None:
        self._known = _NOTHING

    def encode(self, frames: Iterable[dict[str, Any]]) -> bytes:
        changes, message = [], _Message()
        for frame in frames:
            self._known, change = message.compare(self._known, frame)
            changes.append({} if change is _SAME else change)
        text = json.dumps(changes, separators=(",", ":")).encode()
        now, before = (np.frombuffer(it, np.uint8) for it in (message.now, message.before))
        return zlib.compress(text + b"\n" + (now - before).tobytes(), 1)


class _Message:
    def __init__(self) -> None:
        self.now, self.before = bytearray(), bytearray()  # the arrays, and those that they replace
        self._last_array: tuple[Any, Any, tuple[_Known, Any]] = (None, None, (_NOTHING, _SAME))

    def compare(self, known: _Known, new: Any) -> tuple[_Known, Any]:
        """What the browser will know of `new`, and the change that tells it."""
        old, detail = known
        parts: dict[Any, Any]
        if isinstance(new, dict):
            parts = new
        elif isinstance(new, np.ndarray):
            # Marks often share their places, which are then sent once.
            if new is not self._last_array[0] or old is not self._last_array[1]:
                self._last_array = (new, old, self._compare_array(known, new))
            return self._last_array[2]
        elif hasattr(new, "__dataclass_fields__"):
            parts = {"kind": type(new).__name__, **vars(new)}
        elif isinstance(new, _PLAIN) or not new or isinstance(new[0], _IN_A_PLAIN_LIST):
            same = detail is None and type(old) is type(new) and old == new
            return (new, None), _SAME if same else [new]
        else:
            parts = {"length": len(new)} | dict(enumerate(new))

        continues = type(old) is type(new) and detail is not None
        changes: dict[Any, Any] = {} if continues else {"!": 1}
        earlier, kept = detail if continues else {}, {}
        for key, part in parts.items():
            known = earlier.get(key, _NOTHING)
            if part is not known[0]:
                known, change = self.compare(known, part)
                if change is not _SAME:
                    changes[key] = change
            kept[key] = known
        return (new, kept), changes or _SAME

    def _compare_array(self, known: _Known, new: np.ndarray) -> tuple[_Known, Any]:
        code, dtype = _TYPES[new.dtype.kind]
        raw = (new.T if code == "u1" else new).astype(dtype, copy=False).tobytes()
        old, before = known if isinstance(known[0], np.ndarray) else (None, b"")
        if old is not None and raw == before and (old.shape, old.dtype) == (new.shape, new.dtype):
            return (new, raw), _SAME
        change = {"$": (code, len(self.now), len(raw))}
        self.now += raw
        self.before += before[: len(raw)].ljust(len(raw), b"\0")
        return (new, raw), change
