"""Worker processes for jobs too slow for the event loop that all visitors share."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import Any

import somcore
from somlab.runtime.static import PACKAGE

_WORKERS = {False: 4, True: 2}  # jobs that may take minutes get a pool of their own


@cache
def _pool(lengthy: bool) -> ProcessPoolExecutor:
    # Workers inherit sys.path, from which `panel serve` has removed the checkout again.
    sys.path[:0] = {str(folder.parent) for folder in (Path(somcore.__path__[0]), PACKAGE)}
    return ProcessPoolExecutor(
        _WORKERS[lengthy], multiprocessing.get_context("spawn"), _start_worker
    )


def _start_worker() -> None:
    def follow_server() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to answer
    threading.Thread(target=follow_server, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)


def submit(job: Callable[..., Any], *arguments: Any, lengthy: bool = False) -> Future:
    try:
        return _pool(lengthy).submit(job, *arguments)
    except BrokenProcessPool:  # an earlier job killed its worker
        _pool.cache_clear()
        return _pool(lengthy).submit(job, *arguments)
