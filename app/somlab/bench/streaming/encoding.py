"""Frames as bytes: only what changed since the last one, deflated. decoding.js reads them.

A change is `[value]` for a plain value, `{"$": [type, start, shape]}` for an array, or an object of
its parts' changes, with "!" set where it does not build on the old one. The numbers of all arrays
follow the JSON, each byte as its difference from the array that it replaces. They go in words
of four bytes, as all first bytes, then all second bytes and so on, which deflates far better.
"""

import json
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

_TYPES = {"f": np.float32, "i": np.int32, "u": np.uint32, "byte": np.uint8}
_LARGE_FRAME_BYTES = 20_000  # past this the Wi-Fi is scarcer than the time to pack tighter
_SAME = object()
_Known = tuple[Any, Any]  # a value that was sent, and its bytes or its parts
_NOTHING: _Known = (_SAME, None)


class Encoder:
    """Remembers what the browser has. Values must not be modified after they are handed over.

    A dictionary or a list is compared part by part, and anything else, such as a tuple, as a whole.
    """

    def __init__(self, compress: Callable[[bytes, int], bytes] = zlib.compress) -> None:
        self._compress, self._known = compress, _NOTHING

    def encode(self, frames: Iterable[dict[str, Any]]) -> bytes:
        changes, message = [], _Message()
        for frame in frames:
            self._known, change = message.compare(self._known, frame)
            changes.append({} if change is _SAME else change)
        text = json.dumps(changes, separators=(",", ":")).encode()
        now, before = (
            np.frombuffer(b"".join(it), np.uint8) for it in (message.now, message.before)
        )
        level = 4 if len(now) > _LARGE_FRAME_BYTES * len(changes) else 1
        return self._compress(text + b"\n" + (now - before).reshape(-1, 4).T.tobytes(), level)


class _Message:
    def __init__(self) -> None:
        self.now, self.before = list[bytes](), list[bytes]()  # arrays, and those that they replace
        self._size = 0
        self._starts: dict[tuple[bytes, bytes], int] = {}

    def compare(self, known: _Known, new: Any) -> tuple[_Known, Any]:
        """What the browser will know of `new`, and the change that tells it."""
        old, detail = known
        if isinstance(new, dict):
            parts = new
            continues = isinstance(old, dict) and old.keys() == new.keys()
        elif isinstance(new, np.ndarray):
            return self._compare_array(known, new)
        elif isinstance(new, list):
            parts = {**dict(enumerate(new)), "length": len(new)}
            continues = isinstance(old, list)
        else:
            same = type(old) is type(new) and old == new
            return (new, None), _SAME if same else [new]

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
        kind = "byte" if new.dtype.char == "B" else new.dtype.kind
        raw = new.astype(_TYPES[kind], copy=False).tobytes()
        raw += bytes(-len(raw) % 4)
        old, before = known if isinstance(known[0], np.ndarray) else (None, b"")
        if old is not None and raw == before and (old.shape, old.dtype) == (new.shape, new.dtype):
            return (new, raw), _SAME
        # Marks often share their places, which are then sent once.
        start = self._starts.setdefault((raw, before), self._size)
        if start == self._size:
            self.now.append(raw)
            self.before.append(before[: len(raw)].ljust(len(raw), b"\0"))
            self._size += len(raw)
        return (new, raw), {"$": (kind, start // 4, new.shape)}
