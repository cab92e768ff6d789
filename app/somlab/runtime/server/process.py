"""Care of the one process that all visitors share."""

import ctypes
import gc
import platform
import sys
from functools import cache
from typing import Any

import panel.io.document
from threadpoolctl import threadpool_limits
from tornado.ioloop import IOLoop

from somlab.runtime.server import quick_models, workers
from somlab.runtime.server.sockets import SEATS

_COLLECTING_SECONDS = 10  # from the end of a session to the next full collection, at most
_FEWEST_CLOSED = 5
_CLOSING_SECONDS = 0.1  # for a session's last callbacks
_closed_tabs = 0


@cache
def prepare() -> None:
    threadpool_limits(1)  # our matrices are small, and idle BLAS threads spin
    sys.setswitchinterval(0.001)  # a worker is idle while its thread waits for the interpreter
    quick_models.install()
    # A full collection stops every tab. Leave the libraries' objects out of it, and make it rare.
    gc.freeze()
    gc.set_threshold(20_000, 10, 30)
    panel.io.document._garbage_collect = collect_soon  # Panel's runs soon after any visit ends
    workers.warm_up()


def note_closed_tab(application: Any) -> None:
    """Free the closed tabs early once they are as many as the open ones.

    Python's allocator keeps much of the most memory that it ever had, so they must not pile up.
    A collection takes time by the open tabs, so this way each closed one pays the same.
    """
    global _closed_tabs

    async def free() -> None:
        await application._cleanup_sessions()
        _collect()

    _closed_tabs += 1
    if _closed_tabs >= max(len(SEATS.connected), _FEWEST_CLOSED):
        _closed_tabs = 0
        IOLoop.current().call_later(_CLOSING_SECONDS, free)


@cache  # until it has happened, further calls add nothing
def collect_soon() -> None:
    """Free the sessions that have ended, uploads and all. Frames on their way cover the pause."""

    def collect() -> None:
        collect_soon.cache_clear()
        _collect()

    IOLoop.current().call_later(_COLLECTING_SECONDS, collect)


def _collect() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # it would keep the freed memory from the system
        ctypes.CDLL(None).malloc_trim(0)
