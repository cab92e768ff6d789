"""Care of the one process that all visitors share."""

import ctypes
import gc
import platform
from functools import cache

import panel.io.document
from threadpoolctl import threadpool_limits
from tornado.ioloop import IOLoop

from somlab.runtime.server import quick_models, workers

_COLLECTING_SECONDS = 10  # the least between two full collections


@cache
def prepare() -> None:
    threadpool_limits(1)  # our matrices are small, and idle BLAS threads spin
    quick_models.install()
    # A full collection stops every tab. Leave the libraries' objects out of it, and make it rare.
    gc.freeze()
    gc.set_threshold(20_000, 10, 30)
    panel.io.document._garbage_collect = collect_soon  # Panel's runs soon after any visit ends
    workers.warm_up()


@cache  # until it has happened, further calls add nothing
def collect_soon() -> None:
    """Free the sessions that have ended, uploads and all. Frames on their way cover the pause."""

    def collect() -> None:
        collect_soon.cache_clear()
        gc.collect()
        if platform.libc_ver()[0] == "glibc":  # it would keep the freed memory from the system
            ctypes.CDLL(None).malloc_trim(0)

    IOLoop.current().call_later(_COLLECTING_SECONDS, collect)
