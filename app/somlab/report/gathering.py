"""Entries that other tabs made. Each link of a homework opens a tab, with work of its own."""

import json
from collections.abc import Callable

from somlab.report.entries import Entries
from somlab.runtime.messaging.script import Script
from somlab.ui.tab import Tab


class Gathering(Script):
    module = "report/gathering.js"

    def __init__(self, tab: Tab, redraw: Callable[[], object], stylesheets: list[str]) -> None:
        super().__init__(stylesheets=stylesheets)
        self.line, self._entries, self._redraw = tab, Entries(tab.work), redraw
        self.handlers["gather"] = tab.guarded(self._gather)

    def _gather(self, _: str, content: bytes) -> None:
        other = json.loads(content)
        if not self._entries.name:
            self._entries.set_name(other["name"])
        for place, entry in other["entries"]:
            self.line.guarded(self._entries.adopt)(place, entry)  # a figure may find no room
        self._redraw()
