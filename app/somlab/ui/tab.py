"""One visitor's browser tab: its notices, address and downloads."""

from collections.abc import Callable
from typing import Any

import param

from somcore import limits
from somlab.runtime.failures import explain
from somlab.runtime.host import Host
from somlab.runtime.jobs import Jobs
from somlab.runtime.script import Script
from somlab.work.work import Work


class Tab(Script):
    module = "ui/tab.js"
    upload_limit = param.Integer(limits.UPLOAD_BYTES)

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host, self.jobs = host, Jobs(host, self.warn)
        self.work = Work(host, self.guarded)
        self.connected = True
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

    def set_address(self, query: str) -> None:
        """Rewrite what follows "?" in the address bar, without adding to the history."""
        self.send("address", query=query)

    def disconnect(self) -> None:
        self.connected = False
        self.host.close()
