"""One visitor's browser tab: its notices, address, storage, downloads and slow jobs."""

import base64
import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

import param
from bokeh.document import Document
from panel.io.state import set_curdoc

from somcore import limits
from somcore.checks import Refusal
from somlab.ui import background
from somlab.ui.script import Script

_log = logging.getLogger("somlab")
_Job = tuple[tuple[Any, ...], Callable[[Any], object], Callable[[str], object]]


class Tab(Script):
    module = "tab.js"
    upload_limit = param.Integer(limits.UPLOAD_BYTES)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.connected = True
        #: Shows the named page and returns it. The shell provides this.
        self.open_page: Callable[[str], Any]
        self._waiting: dict[bool, dict[Callable[..., Any], _Job]] = {False: {}, True: {}}
        self._working: dict[bool, Future] = {}
        self._early: list[tuple[str, dict[str, Any]]] | None = []
        self.handlers["ready"] = self._send_early

    def send(self, do: str, **values: Any) -> None:
        """What is sent before the page has loaded waits until it has."""
        if self._early is not None:
            self._early.append((do, values))
        elif self.connected:
            super().send(do, **values)

    def _send_early(self) -> None:
        early, self._early = self._early or [], None
        for do, values in early:
            self.send(do, **values)

    def notify(self, text: str) -> None:
        """Show plain text for a few seconds."""
        self.send("notice", text=text, problem=False)

    def warn(self, text: str) -> None:
        """Show plain text until it is dismissed or replaced."""
        self.send("notice", text=text, problem=True)

    def guarded(self, action: Callable[..., object]) -> Callable[..., None]:
        """`action`, with a failure told to the user and not raised."""

        def attempt(*arguments: Any) -> None:
            try:
                action(*arguments)
            except Exception as error:
                self.warn(explain(error))

        return attempt

    def download(self, name: str, content: bytes) -> None:
        self.send("download", name=name, content=content)
        self.notify(f"{name} is in your downloads.")

    def set_address(self, query: str) -> None:
        """Rewrite what follows "?" in the address bar, without adding to the history."""
        self.send("address", query=query)

    def keep(self, key: str, content: bytes) -> None:
        """Store `content` in this tab's own browser storage, where it outlives a reload."""
        self.send("keep", key=key, content=base64.b64encode(content).decode())

    def keep_sent(self, key: str, name: str) -> None:
        """As `keep`, for the file of this name that the browser has just sent, if it fits."""
        self.send("keepSent", key=key, name=name)

    def recall_all(self, keys: list[str], then: Callable[..., object]) -> None:
        """As `recall`, with one argument for each key."""
        if keys:
            self.recall(keys[0], lambda kept: self.recall_all(keys[1:], partial(then, kept)))
        else:
            then()

    def recall(self, key: str, then: Callable[[bytes], object]) -> None:
        """Call `then` with what `keep` stored, or with b"" if there is nothing."""
        self.handlers[f"recalled {key}"] = self.guarded(lambda _, content: then(content))
        self.send("recall", key=key)

    def in_background(
        self,
        job: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], object],
        otherwise: Callable[[str], object] | None = None,
        lengthy: bool = False,
    ) -> None:
        """Run a module-level function in a worker process, and call `then` with its result.

        A failure goes to `otherwise` as a sentence, or becomes a warning. A tab runs one ordinary
        and one `lengthy` job at a time; a newer call of a function replaces one that still waits.
        """
        self._waiting[lengthy][job] = (arguments, then, otherwise or self.warn)
        self._start_job(lengthy)

    def disconnect(self) -> None:
        self.connected = False
        for future in self._working.values():
            future.cancel()  # only one that has not begun

    def _start_job(self, lengthy: bool) -> None:
        waiting = self._waiting[lengthy]
        if lengthy in self._working or not waiting:
            return
        job = next(iter(waiting))
        arguments, then, otherwise = waiting.pop(job)

        def finish(future: Future) -> None:
            del self._working[lengthy]
            with set_curdoc(self.document):
                if error := future.exception():
                    self.guarded(otherwise)(explain(error))
                else:
                    self.guarded(then)(future.result())
            self._start_job(lengthy)

        def hand_back(future: Future) -> None:  # called in the pool's thread
            if self.connected:
                self.document.add_next_tick_callback(partial(finish, future))

        self._working[lengthy] = background.submit(job, *arguments, lengthy=lengthy)
        self._working[lengthy].add_done_callback(hand_back)


def explain(error: BaseException) -> str:
    """The sentence for an error. Anything but a refusal is our fault, and is logged."""
    if isinstance(error, Refusal):
        return str(error)
    _log.error("An action failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."
