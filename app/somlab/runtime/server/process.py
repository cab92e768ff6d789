"""Care of the one process that all visitors share."""

import gc
import logging
import threading
from functools import cache

import panel.io.document
from bokeh.settings import settings
from threadpoolctl import threadpool_limits
from tornado.ioloop import IOLoop

from somcore.fast import compiled
from somlab.runtime.rationing.pacing import PACER
from somlab.runtime.server import workers

_QUIET_SECONDS = 3


@cache
def prepare() -> None:
    threadpool_limits(1)  # our matrices are small, and idle BLAS threads spin
    settings.perform_document_validation = False  # the same page would be checked at each visit
    # A tab that closes while its frames are on their way is no cause for a warning.
    logging.getLogger("bokeh.server.views.ws").addFilter(
        lambda record: "as connection was closed" not in str(record.msg)
    )
    # A full collection stops every tab. Leave the libraries' objects out of it, and make it rare.
    gc.freeze()
    gc.set_threshold(20_000, 10, 30)
    panel.io.document._garbage_collect = collect_when_idle  # Panel's runs soon after any visit ends
    threading.Thread(target=compiled.load, daemon=True).start()
    workers.warm_up()


@cache  # until it has happened, further calls add nothing
def collect_when_idle() -> None:
    """Free the sessions that have ended, uploads and all, once no run would notice the pause."""

    def collect() -> None:
        collect_when_idle.cache_clear()
        if PACER.working:
            collect_when_idle()
        else:
            gc.collect()

    IOLoop.current().call_later(_QUIET_SECONDS, collect)
