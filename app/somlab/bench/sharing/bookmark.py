"""Keeping a bench in the address, and in the tab's own storage where the address cannot hold it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import param

from somcore.data import Dataset
from somcore.runs import Run, Settings, saved
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.ui.tab import Tab

_LONG_LINK = "long"  # the key of an address that stands for one in the tab's storage


class Bookmark(param.Parameterized):
    hidden = param.List(doc="The controls that the link hides.")
    obstacle = param.String(doc="Why the run does not fit in a link, if it does not.")

    def __init__(
        self, tab: Tab, bench: Bench, page: str, sources: Sequence[str], query: Mapping[str, str]
    ) -> None:
        """Put the query's run on the bench. An empty one stands for the run last left here."""
        super().__init__()
        self._tab, self._bench, self._page, self._sources = tab, bench, page, sources
        self._kept_data: Dataset | None = None
        self._whole = self.address = ""
        needs_storage = not query or _LONG_LINK in query or _names_kept_data(query)
        self._open({} if needs_storage else query)
        bench.param.watch(self._note, ["histories", "display", "speed"])
        if needs_storage:  # the address stays as it is until the browser has answered
            self._stand_in = bench.histories
            tab.recall(f"{page} link", lambda kept: self._with_link(query, kept.decode()))
        else:
            self._note()

    def leave(self) -> None:
        if self._whole:
            self._tab.keep(
                f"{self._page} link", f"{self._whole}&step={self._bench.destination}".encode()
            )

    def _open(self, query: Mapping[str, str]) -> None:
        reader = links.Reader(query)
        link = reader.read(self._sources, self._kept_data)
        self.hidden, self._bench.speed = list(link.hidden), link.speed
        self._bench.keep_seed |= "seed" in link.hidden
        self._bench.load(link.source, link.runs, link.step, link.display)
        if reader.problems:
            self._tab.warn(reader.report())

    def _with_link(self, query: Mapping[str, str], kept: str) -> None:
        if _LONG_LINK in query and query[_LONG_LINK] != links.checksum(kept.partition("&step=")[0]):
            self._tab.warn("That run has too many edits for a link. Ask for the saved run.")
            query = {}
        elif _LONG_LINK in query:
            query = dict(parse_qsl(kept), step=query.get("step", "0"))
        elif not query:
            query = dict(parse_qsl(kept))

        def finish(found: saved.SavedRun | None = None) -> None:
            if self._bench.histories is self._stand_in and query:  # unless the user was quicker
                self._kept_data = found.runs[0].data if found else None
                self._open(query)
            self._note()
            self._bench.changed = True

        def with_data(packed: bytes) -> None:
            self._tab.jobs.run(saved.unpack, packed, then=finish, otherwise=lambda _: finish())

        if _names_kept_data(query):
            self._tab.recall(f"{query['net']} data", with_data)
        else:
            finish()

    def _note(self, *_: Any) -> None:
        bench, obstacle = self._bench, ""
        self._whole = self.address = links.write(self._page, bench, self.hidden)
        if len(self._whole) > links.LONGEST:
            obstacle = "This run has too many edits to fit in a link."
            self.address = f"page={self._page}&{_LONG_LINK}={links.checksum(self._whole)}"
            self.leave()
        if bench.source in (links.OWN, links.DRAWN):
            obstacle = "A link cannot hold your own data."
            if self._kept_data is None or self._kept_data.values is not bench.data.values:
                self._kept_data = bench.data
                self._tab.jobs.run(
                    _pack, bench.data, then=partial(self._tab.keep, f"{bench.source} data")
                )
        self.obstacle = obstacle


def _names_kept_data(query: Mapping[str, str]) -> bool:
    return query.get("net") in (links.OWN, links.DRAWN)


def _pack(data: Dataset) -> bytes:
    return saved.pack(saved.SavedRun((Run(data, Settings()),), 0))
