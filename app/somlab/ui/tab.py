"""One visitor's browser tab: its notices, address and downloads."""

from typing import Any

import param

from somcore.helpers import limits
from somlab.runtime.host import Host
from somlab.runtime.messaging.line import Line
from somlab.work.work import Work


class Tab(Line):
    module = "ui/tab.js"
    upload_limit = param.Integer(limits.UPLOAD_BYTES)
    is_visiting = False

    def __init__(self, host: Host) -> None:
        super().__init__(host, self.warn)
        self.work = Work(self)
        self.connected = True
        self._early: list[tuple[str, dict[str, Any]]] | None = []
        self.handlers["ready"] = self._send_early

    @property
    def own_work(self) -> Work:
        """The student's, even on a visit to the teacher's place, where `work` is a throwaway."""
        return self.work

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

    def download(self, name: str, content: bytes) -> None:
        self.send("download", name=name, content=content)

    def set_address(self, query: str) -> None:
        """Rewrite what follows "?" in the address bar, without adding to the history."""
        self.send("address", query=query)

    def push_address(self, query: str) -> None:
        """Go on to another address, so that Back leads to the present one."""
        self.send("pushAddress", query=query)

    def leave_for(self, query: str) -> None:
        """As `push_address`, but this also ends a visit."""
        self.send("leaveFor", query=query)

    def begin_visit(self, place_id: str, query: str) -> None:
        """The address stays the student's own, marked with the id. Copy link gives the visit's."""
        self.send("beginVisit", id=place_id, query=query)

    def end_visit(self) -> None:
        self.send("endVisit")

    def disconnect(self) -> None:
        self.connected = False
        self.close()
