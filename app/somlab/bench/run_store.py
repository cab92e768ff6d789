"""A page's runs in the student's work, one a data set, and the present one in the address."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
import param

from somcore.catalog import CATALOG
from somcore.data import Dataset
from somlab.bench.overlays import Probing
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.ui.tab import Tab
from somlab.views.snapshot import Probe

_LONG_LINK = "long"  # the key of an address that stands for a link too long to be one
_WHAT_IS_KEPT = [
    "histories",
    "display",
    "speed",
    "changed",
    "active",
    "goal",
    "keep_seed",
    "leaving",
]

Query = Mapping[str, str]
#: Reads the upload with this id, and gives its data, or None if it cannot.
ReadUpload = Callable[[str, Callable[[Dataset | None], None]], None]


class RunStore(param.Parameterized):
    """A run is kept as its link, under the bench's `key` for its data."""

    hidden = param.List(doc="The controls that the link hides.")
    obstacle = param.String(doc="Why the run does not fit in a link, if it does not.")
    waiting = param.String(doc="The key of a run whose data is still being read.")

    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        probing: Probing,
        page: str,
        sources: Sequence[str],
        query: Query,
        read_upload: ReadUpload,
    ) -> None:
        """Put the query's run on the bench or, until `resume`, a stand-in for one that is kept."""
        super().__init__()
        self._tab, self._bench, self._page, self._sources = tab, bench, page, sources
        self._probing, self._read_upload = probing, read_upload
        self.address, self._query = "", query
        is_own = query.get("net") in (links.OWN, links.DRAWN) and query["net"] in sources
        self._stands_in = is_own or _LONG_LINK in query or not query.keys() - {"page"}
        self._open({} if self._stands_in else query)
        self._note()
        bench.param.watch(self._note, _WHAT_IS_KEPT)
        probing.param.watch(self._note, "probe")

    @property
    def _kept(self) -> dict[str, dict[str, Any]]:
        return self._tab.work.under(f"run {self._page} ")

    def resume(self) -> None:
        """The work is open: go on with the run that the address names, or with the last one."""
        last = self._tab.work.get(f"bench {self._page}", {})
        query, kept = self._query, self._kept
        if last.get("keep_seed"):
            self._bench.set_keep_seed(True)
        if not self._stands_in:
            entry = kept.get(self._bench.key, {})
            if entry.get("link") == links.write(self._page, self._bench, self.hidden):
                self._restore_rest(entry)
        elif not query.keys() - {"page"}:
            if last.get("key") in kept:
                self._take(last["key"], None)
        elif key := _named_by(query, kept, last.get("key")):
            step = {"step": query.get("step", "0")}
            self._take(key, {**_keys(kept[key]), **step} if _LONG_LINK in query else query)
        elif _LONG_LINK in query:
            self._tab.warn("That run has too many edits for a link. Ask for the saved run.")
        else:
            self._tab.warn(links.ANOTHERS_DATA)
        if not self.waiting:
            self._settle()

    def recall(self) -> None:
        """Go on with the last run as the work has it, whatever is on the bench."""
        self._query, self._stands_in = {}, True
        self.resume()

    def _settle(self) -> None:
        """Whatever is on the bench stays. A stand-in first gives way to a kept run on its data."""
        self.waiting = ""
        if self._stands_in:
            self.take(self._bench.key)
        self._stands_in = False
        self._bench.pause()

    def take(self, key: str) -> bool:
        """Go back to the run on this data, if there is one with the link's hidden settings."""
        bench, entry = self._bench, self._kept.get(key)
        if not entry or (bench.pinned and entry["pinned"] != bench.pinned):
            return False
        self._take(key, _keys(entry) | {"hide": ",".join(self.hidden), "speed": str(bench.speed)})
        return True

    def forget(self, key: str) -> None:
        self._tab.work.remove(f"run {self._page} {key}")

    def _take(self, key: str, query: Query | None) -> None:
        entry = self._kept[key]

        def finish(data: Dataset | None, waited: bool = False) -> None:
            if waited and self.waiting != key:
                return  # the user has gone on to other data
            if data or not waited:
                self._open(query or _keys(entry), data, key.partition(" ")[2])
                self._restore_rest(entry)
            self._settle()

        if key.startswith(links.OWN):
            self._bench.stop()
            self.waiting = key
            self._read_upload(key.partition(" ")[2], partial(finish, waited=True))
        else:
            finish(links.drawn_points(entry["points"]) if key == links.DRAWN else None)

    def _open(self, query: Query, data: Dataset | None = None, upload: str = "") -> None:
        bench, reader = self._bench, links.Reader(query)
        link = reader.read(self._sources, data)
        keeps_speed = bench.histories and not self._stands_in and link.speed == bench.speed
        bench.load(link.source, link.runs, link.step, link.display, upload)
        if not keeps_speed:  # otherwise the bench has just suited it to the run's rule
            bench.set_speed(link.speed)
        if list(link.hidden) != self.hidden:
            bench.pin(links.hidden_settings(link))
            self.hidden = list(link.hidden)
            bench.set_keep_seed(bench.keep_seed or "seed" in link.hidden)
        if reader.problems:
            self._tab.warn(reader.report())

    def _restore_rest(self, entry: dict[str, Any]) -> None:
        """What a link does not hold."""
        self._bench.activate(min(entry.get("active", 0), len(self._bench.runs) - 1))
        probe = entry["probe"]
        if probe and len(probe["vector"]) == len(self._bench.data.features):
            self._probing.place(
                Probe(probe["name"], np.array(probe["vector"], float), probe["row"])
            )

    def _note(self, *events: param.parameterized.Event) -> None:
        bench, link = self._bench, links.write(self._page, self._bench, self.hidden)
        if any(event.name == "histories" for event in events):
            self.waiting, self._stands_in = "", False
        if self._stands_in:  # the address stays as it is
            return
        self.address, obstacle = link, ""
        if len(link) > links.LONGEST:
            obstacle = "This run has too many edits to fit in a link."
            self.address = f"page={self._page}&{_LONG_LINK}={links.checksum(link)}"
        if bench.source in (links.OWN, links.DRAWN):
            obstacle = "A link cannot hold your own data."
        self.obstacle = obstacle
        self._keep(link)

    def _keep(self, link: str) -> None:
        bench, work = self._bench, self._tab.work
        entry: dict[str, Any] = {"link": link, "step": bench.destination, "probe": None}
        entry["pinned"], entry["active"] = bench.pinned, bench.active
        if probe := self._probing.probe:
            vector = [None if np.isnan(it) else it for it in probe.vector.tolist()]
            entry["probe"] = {"name": probe.name, "vector": vector, "row": probe.row}
        about = ""
        if bench.source == links.DRAWN:
            entry["points"] = [] if bench.blank else bench.data.values.tolist()
        if bench.destination or (bench.source in (links.DRAWN, links.PICKED) and not bench.blank):
            about = _title(bench)
        work.put(f"run {self._page} {bench.key}", entry, about)
        work.put(f"bench {self._page}", {"key": bench.key, "keep_seed": bench.keep_seed})


def _title(bench: Bench) -> str:
    if bench.source == links.OWN:
        return ""  # the upload names itself
    title = CATALOG[bench.source].title if bench.source in CATALOG else bench.data.title
    return f"{title} at step {bench.destination:,}" if bench.destination else title


def _keys(entry: dict[str, Any]) -> dict[str, str]:
    return dict(parse_qsl(entry["link"], keep_blank_values=True), step=str(entry["step"]))


def _named_by(query: Query, kept: dict[str, dict[str, Any]], last: str | None) -> str | None:
    """The key of the kept run that an address stands for, or that has the data that it names."""
    for key in sorted(kept, key=lambda key: key != last):
        if _LONG_LINK in query:
            if links.checksum(kept[key]["link"]) == query[_LONG_LINK]:
                return key
        elif all(_keys(kept[key]).get(name) == query.get(name) for name in ("net", "data")):
            return key
    return None
