"""One process that runs jobs for the server, and can be ended in the middle of one."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import somcore
from somlab.runtime import progress
from somlab.runtime.static import PACKAGE

_SHARE, _CPU = range(2)  # the places in a worker's gauges
_GAUGE_SECONDS = 0.2


class Worker:
    """Its methods block, so each worker has a thread. A dead one raises EOFError or OSError."""

    def __init__(self, niceness: int) -> None:
        # It inherits sys.path, from which `panel serve` has removed the checkout again.
        for folder in (Path(somcore.__path__[0]).parent, PACKAGE.parent):
            if str(folder) not in sys.path:
                sys.path.insert(0, str(folder))
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._gauges = context.RawArray("d", 2)
        self._process = context.Process(
            target=_work, args=(far_end, self._gauges, niceness), daemon=True
        )
        self._process.start()
        far_end.close()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    @property
    def share(self) -> float | None:
        return self._gauges[_SHARE] or None

    @property
    def cpu_seconds(self) -> float:
        """Of the present job."""
        return self._gauges[_CPU]

    def begin(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._gauges[:] = [0, 0]
        self._pipe.send((job, arguments))

    def has_finished(self, within: float) -> bool:
        return self._pipe.poll(within)

    def outcome(self) -> tuple[Any, Exception | None]:
        return self._pipe.recv()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _work(pipe: Connection, gauges: Any, niceness: int) -> None:
    began: float | None = None

    def watch() -> None:
        server = multiprocessing.parent_process()
        while server and not wait([server.sentinel], _GAUGE_SECONDS):
            gauges[_CPU] = time.process_time() - (began or time.process_time())
        os._exit(0)

    def note(share: float) -> None:
        gauges[_SHARE] = share

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to answer
    threading.Thread(target=watch, daemon=True).start()
    progress.listeners.append(note)
    if sys.platform != "win32":
        os.nice(niceness)
    while True:
        try:
            job, arguments = pipe.recv()
        except (EOFError, OSError):
            return
        began = time.process_time()
        try:
            pipe.send((job(*arguments), None))
        except Exception as error:
            error.add_note(traceback.format_exc())  # a traceback does not travel
            pipe.send((None, error))
        began = job = arguments = None
