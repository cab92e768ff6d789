"""Importing in the browser: quickly, and the rarely needed packages only when they are needed."""

import gc
import gzip
import importlib
import json
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from pyodide.ffi import to_js


class _LaterPacks:
    """Python asks this finder last, for a module that it has found nowhere else."""

    def __init__(self, urls: dict[str, str], fetch: Callable, unpack: Callable) -> None:
        self._urls, self._fetch, self._unpack = urls, fetch, unpack

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in self._urls:
            return None
        pack = self._fetch(self._urls[name])
        if pack is None:
            from somcore import Refusal

            raise Refusal("The reader for this kind of file has to be fetched once. Go online.")
        self._unpack(to_js(gzip.decompress(pack.to_bytes())))
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def import_quickly(name: str) -> ModuleType:
    """For the page's own module, whose imports are most of the wait for the first map."""
    gc.disable()
    from bokeh.model import Model

    del Model.__init_subclass__  # it writes a signature for each of 500 classes, for help() alone
    module = importlib.import_module(name)
    gc.freeze()  # what was imported stays, so no collection need look at it again
    gc.enable()
    return module


def prepare(urls: str, fetch: Callable, unpack: Callable) -> None:
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    sys.meta_path.append(_LaterPacks(json.loads(urls), fetch, unpack))
