"""The host for a tab whose Python runs in a web worker of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from somlab.runtime.browser.workers import Worker
from somlab.runtime.host import Callback, Host, Ticket, Turn, load


class BrowserHost(Host):
    def __init__(self, start_worker: Callable[..., Any]) -> None:
        self._loop = asyncio.get_event_loop()
        self._workers = {lengthy: Worker(start_worker) for lengthy in (False, True)}

    def call_later(self, callback: Callback, seconds: float = 0) -> None:
        self._loop.call_later(seconds, callback)

    def call_in_turn(self, callback: Callback, turn: Turn = "action") -> None:
        self.call_later(callback)  # there is no other tab to wait for

    def repeat(self, callback: Callback, seconds: float) -> Callback:
        timer: asyncio.TimerHandle

        def tick() -> None:
            nonlocal timer
            timer = self._loop.call_later(seconds, tick)
            callback()

        timer = self._loop.call_later(seconds, tick)
        return lambda: timer.cancel()

    def submit(
        self,
        job: Callable[..., Any],
        arguments: tuple[Any, ...],
        done: Callable[[Future], object],
        lengthy: bool,
    ) -> Ticket:
        def hand_back(future: Future) -> None:
            if not future.cancelled():
                self.call_later(partial(done, future))

        ticket = self._workers[lengthy].submit(job, arguments)
        ticket.future.add_done_callback(hand_back)
        return ticket

    def warm_up(self, module: str) -> None:
        """A worker is a second Python of 100 MB, so none starts until it is likely to be used."""
        self._workers[False].submit(load, (module,))

    def close(self) -> None:
        for worker in self._workers.values():
            worker.stop()
