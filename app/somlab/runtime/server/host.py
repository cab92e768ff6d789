"""The host for a tab that is connected to a Bokeh server, whose one event loop all tabs share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any
from weakref import WeakSet

import deflate
from bokeh.core.property.validation import validate
from bokeh.document import Document
from panel.io.resources import LOCAL_DIST
from panel.io.state import set_curdoc
from tornado.ioloop import IOLoop, PeriodicCallback

from somlab.runtime.host import Callback, Host, Ticket, Turn
from somlab.runtime.rationing.pacing import PACER
from somlab.runtime.server import workers

_MOST_ROUNDS = 200  # of the event loop, between two turns
_BLIND_ROUNDS = 20  # as many as to wait on a loop that does not tell whether it is idle
_REPLAYS_IN_STOCK = 2  # so many wait at the worker, which is then never idle while a page is built
_LOOK_SECONDS = 0.002
_next_turn = asyncio.Lock()
_lines = {turn: asyncio.Lock() for turn in ("start", "action", "page", "replay")}


async def wait_for_turn(turn: Turn) -> None:
    """Only the first in each line competes with frames, so those never wait for a whole class."""
    if turn == "frames":
        await _wait_until_idle()
        return
    PACER.waiting += 1
    try:
        async with _lines[turn]:
            await _wait_until_idle()  # meanwhile, frames that fell due in the last turn get in line
            while turn == "replay" and len(workers.REPLAYS.waiting) >= _REPLAYS_IN_STOCK:
                await asyncio.sleep(_LOOK_SECONDS)
            await _wait_until_idle()
    finally:
        PACER.waiting -= 1


async def _wait_until_idle() -> None:
    """Long work goes one piece at a time, in order, when the loop has nothing else to do.

    Answering a click takes dozens of rounds of the event loop. If each round ran every timer
    that is due, Stop would wait for the whole class.
    """
    due = getattr(asyncio.get_running_loop(), "_ready", None)  # private, and absent in uvloop
    async with _next_turn:
        for _ in range(_BLIND_ROUNDS if due is None else _MOST_ROUNDS):
            await asyncio.sleep(0)
            if due is not None and not due:
                break


class ServerHost(Host):
    """It uses Bokeh's callbacks: Panel's would tell every tab that the server is busy."""

    shared = True

    def __init__(self, document: Document) -> None:
        self._document, self._loop = document, IOLoop.current()
        self._tickets: WeakSet[Ticket] = WeakSet()
        self._timers: WeakSet[PeriodicCallback] = WeakSet()
        self._open = True
        # Bokeh's own way back gets a new session, which the page's models know nothing of.
        document.config.reconnect_session = False
        # Or a session that began with its websocket, as under --num-procs, gets styles from a CDN.
        document.template_variables["dist_url"] = LOCAL_DIST

    def compress(self, content: bytes, level: int) -> bytes:
        """libdeflate packs frames tighter than zlib, in half the time."""
        return bytes(deflate.zlib_compress(content, level))

    def call_later(self, callback: Callback, seconds: float = 0) -> None:
        if not self._open:
            return
        if seconds:
            self._document.add_timeout_callback(callback, round(1000 * seconds))
        else:
            self._document.add_next_tick_callback(callback)

    def call_in_turn(self, callback: Callback, turn: Turn = "action") -> None:
        def build_page() -> None:
            with validate(False):  # as for a tab's first page
                callback()

        self._loop.add_callback(self._queue_up, build_page if turn == "page" else callback, turn)

    def repeat(self, callback: Callback, seconds: float) -> Callback:
        """Unlike Bokeh's, this timer keeps its beat, so a late turn does not delay all the rest."""
        timer = PeriodicCallback(partial(self._queue_up, callback, "frames"), 1000 * seconds)
        timer.start()
        self._timers.add(timer)
        return timer.stop

    async def _queue_up(self, callback: Callback, turn: Turn) -> None:
        await wait_for_turn(turn)
        self.call_later(callback)

    def submit(
        self,
        job: Callable[..., Any],
        arguments: tuple[Any, ...],
        done: Callable[[Future], object],
        lengthy: bool,
    ) -> Ticket:
        ticket = workers.submit(job, arguments, partial(self._hand_back, done), lengthy)
        self._tickets.add(ticket)
        return ticket

    @property
    def has_replay_worker(self) -> bool:
        return workers.has_compiled.is_set()

    def submit_replay(
        self, job: Callable[..., Any], arguments: tuple[Any, ...], done: Callable[[Future], object]
    ) -> None:
        workers.REPLAYS.add(workers.Job(job, arguments, partial(self._hand_back, done)))

    def _hand_back(self, done: Callable[[Future], object], future: Future) -> None:
        """Called in the worker's thread."""

        def finish() -> None:
            with set_curdoc(self._document):
                done(future)

        self.call_in_turn(finish)

    def close(self) -> None:
        self._open = False
        for timer in self._timers:
            timer.stop()
        for ticket in self._tickets:
            ticket.cancel()
