"""Putting a link's or a kept run on the bench, and the bench's run in the work and the address."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import param

from somcore.catalog import CATALOG
from somcore.data import Dataset
from somlab.bench.kept_runs import Entry, KeptRuns, link_keys
from somlab.bench.probing import Probing
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.course import folder
from somlab.ui.tab import Tab
from somlab.views.snapshot import Probe

_WHAT_IS_KEPT = [
    "histories",
    "display",
    "speed",
    "changed",
    "active",
    "goal",
    "expecting",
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
        self._kept, self.address = KeptRuns(tab.work, page), ""
        self._is_opening = False
        self._is_resumed = False  # until then, what is kept has to be read and not written
        self._as_opened: Entry | None = None  # the run, until the student has changed it
        self._follow(query)
        if self._stands_in:
            self._open({})
        bench.param.watch(self._note, _WHAT_IS_KEPT)
        probing.param.watch(self._note, "probe")

    def _follow(self, query: Query) -> None:
        """Open the query's run, unless it takes the student's work to tell which that is."""
        is_own = query.get("net") in (links.OWN, links.DRAWN) and query["net"] in self._sources
        self._query, self._is_resumed = query, False
        self._stands_in = is_own or links.LONG in query or not query.keys() - {"page"}
        if not self._stands_in:
            self._open(query)

    def navigate(self, query: Query) -> None:
        """A run that has only gone on since it had this address stays where it is."""
        if {**query, "step": "0"} != link_keys({"link": self.address, "step": 0}):
            self._note()
            self._follow(query)
            self.resume()

    @property
    def _last(self) -> dict[str, Any]:
        """The `key` of the data that the student had last, and their choice to `keep_seed`."""
        return dict(self._tab.work.get(f"bench {self._page}", {}))

    def resume(self) -> None:
        """The work is open: go on with the run that the address names, or with the last one."""
        last, query, bench = self._last, self._query, self._bench
        if not self._stands_in:
            entry = self._kept.latest().get(bench.key, {})
            link = links.write(self._page, bench, self.hidden)
            is_same = _less_speed(entry.get("link", "")) == _less_speed(link)
            if self._drop_outdated(bench.key) and is_same:
                self.open_from_course(bench.key)
            elif is_same:
                self._restore_rest(entry)
        elif not query.keys() - {"page"}:
            self._take_last(last.get("key", ""))
        elif named := _named_by(query, self._kept.all(), last.get("key")):
            key, entry = named
            step = {"step": query.get("step", "0")}
            self._take(key, entry, link_keys(entry) | step if links.LONG in query else query)
        elif links.LONG in query:
            self._tab.warn("That run has too many edits for a link. Ask for the saved run.")
        else:
            self._tab.warn(links.ANOTHERS_DATA)
        self._is_resumed = True
        if last.get("keep_seed"):
            bench.set_keep_seed(True)
        if not self.waiting:
            self._settle()

    def _take_last(self, key: str) -> None:
        if key.startswith(folder.PREFIX) and key not in self._sources:
            self._tab.warn(_no_longer_there(key))
        elif self._drop_outdated(key):
            self.open_from_course(key)
        elif entry := self._kept.latest().get(key):
            self._take(key, entry, link_keys(entry))

    def _drop_outdated(self, key: str) -> bool:
        """A run on a course's file cannot be replayed once the teacher has replaced that file."""
        edition = folder.current().editions.get(key)
        if not edition or self._kept.latest().get(key, {}).get("edition", edition) == edition:
            return False
        self._kept.forget(key)
        self._tab.warn(
            f"“{CATALOG[key].title}” has changed since you last worked on it, so this is the new "
            "one from its start. Your figures of the old one stay in My report."
        )
        return True

    def _settle(self) -> None:
        """Whatever is on the bench stays. A stand-in first gives way to a kept run on its data."""
        self.waiting = ""
        if self._stands_in:
            self.take(self._bench.key)
        self._stands_in = False
        self._bench.pause()

    def take(self, key: str) -> bool:
        """Go back to the run on this data, if there is one with the link's hidden settings."""
        self._drop_outdated(key)
        bench, entry = self._bench, self._kept.latest().get(key)
        if not entry or (bench.pinned and entry["pinned"] != bench.pinned):
            self._kept.set_aside(key)
            return False
        unchanged = {"hide": ",".join(self.hidden), "speed": str(bench.speed)}
        self._take(key, entry, link_keys(entry) | unchanged)
        return True

    def forget(self, key: str) -> None:
        self._kept.forget(key)

    def open_from_course(self, name: str) -> None:
        self._open({"net": name, "hide": ",".join(self.hidden), "speed": str(self._bench.speed)})

    def _take(self, key: str, entry: Entry, query: Query) -> None:
        def finish(data: Dataset | None, waited: bool = False) -> None:
            if waited and self.waiting != key:
                return  # the user has gone on to other data
            if data or not waited:
                self._open(query, data, key.partition(" ")[2])
                self._restore_rest(entry)
            self._settle()

        if key.startswith(links.OWN):
            self._bench.stop()
            self.waiting = key
            self._read_upload(key.partition(" ")[2], partial(finish, waited=True))
        else:
            finish(links.drawn_points(entry["points"]) if key == links.DRAWN else None)

    @contextmanager
    def _opening(self) -> Iterator[None]:
        """What changes on the bench meanwhile is not the student's doing."""
        if self._bench.histories:
            self._note()
        self._is_opening = True
        try:
            yield
        finally:
            self._is_opening = False
        self._as_opened = self._entry()
        self._note()

    def _read(self, query: Query, data: Dataset | None) -> links.Link:
        source = query.get("net", "").lower()
        if source.startswith(folder.PREFIX) and source not in self._sources:
            self._tab.warn(_no_longer_there(source))
            query = {"hide": query.get("hide", "")}  # its settings and step suit no other data
        reader = links.Reader(query)
        link = reader.read(self._sources, data)
        saved = folder.current().runs.get(link.source)
        if saved and query.keys() <= {"page", "net", "hide", "speed"}:
            display = links.Reader(saved.display).display(saved.runs[0])
            link = replace(link, runs=list(saved.runs), step=saved.step, display=display)
        if reader.problems:
            self._tab.warn(reader.report())
        return link

    def _open(self, query: Query, data: Dataset | None = None, upload: str = "") -> None:
        bench, link = self._bench, self._read(query, data)
        keeps_speed = bench.histories and not self._stands_in and link.speed == bench.speed
        with self._opening():
            bench.load(link.source, link.runs, link.step, link.display, upload)
            if not keeps_speed:  # otherwise the bench has just suited it to the run's rule
                bench.set_speed(link.speed)
            if list(link.hidden) != self.hidden:
                bench.pin(links.hidden_settings(link))
                self.hidden = list(link.hidden)
                bench.set_keep_seed("seed" in link.hidden or self._last.get("keep_seed", False))

    def _restore_rest(self, entry: Entry) -> None:
        """What a link does not hold."""
        bench, probe = self._bench, entry["probe"]
        with self._opening():
            bench.activate(min(entry.get("active", 0), len(bench.runs) - 1))
            fits = probe and len(probe["vector"]) == len(bench.data.features)
            self._probing.restore(Probe.from_plain_values(probe) if fits else None)

    def _note(self, *events: param.parameterized.Event) -> None:
        if any(event.name == "histories" for event in events):
            self.waiting, self._stands_in = "", False
        if self._stands_in or self._is_opening:  # the address stays as it is
            return
        bench, entry = self._bench, self._entry()
        self.address, obstacle = links.address(self._page, entry["link"]), ""
        if self.address != entry["link"]:
            obstacle = "This run has too many edits to fit in a link."
        if bench.source in (links.OWN, links.DRAWN):
            obstacle = "A link cannot hold your own data."
        self.obstacle = obstacle
        if self._is_resumed:
            self._keep(entry)

    def _keep(self, entry: Entry) -> None:
        bench = self._bench
        if entry == self._as_opened:
            self._kept.look_at(bench.key, entry, _title(bench))
        else:
            self._as_opened = None
            self._kept.keep(bench.key, entry, _title(bench))
        # A link that hides the seed keeps it, which is no choice of the student's.
        chosen = self._last.get("keep_seed", False) if "seed" in self.hidden else bench.keep_seed
        self._tab.work.put(f"bench {self._page}", {"key": bench.key, "keep_seed": chosen})

    def _entry(self) -> Entry:
        bench, link = self._bench, links.write(self._page, self._bench, self.hidden)
        entry: Entry = {"link": link, "step": bench.destination, "probe": None}
        entry["pinned"], entry["active"] = bench.pinned, bench.active
        if probe := self._probing.chosen:
            entry["probe"] = probe.as_plain_values()
        if bench.source == links.DRAWN:
            entry["points"] = [] if bench.blank else bench.data.values.tolist()
        if edition := folder.current().editions.get(bench.source):
            entry["edition"] = edition
        return entry


def _less_speed(link: str) -> list[str]:
    return [pair for pair in link.split("&") if not pair.startswith("speed=")]


def _title(bench: Bench) -> str:
    """Empty while the run holds nothing that the student has made."""
    title = CATALOG[bench.source].title if bench.source in CATALOG else bench.data.title
    if bench.destination:
        return f"{title} at step {bench.destination:,}"
    return title if bench.source in (links.DRAWN, links.PICKED) and not bench.blank else ""


def _no_longer_there(source: str) -> str:
    name = source.removeprefix(folder.PREFIX)[:40]
    return f"The course does not have “{name}”. Your teacher may have removed or renamed it."


def _named_by(
    query: Query, kept: list[tuple[str, Entry]], last: str | None
) -> tuple[str, Entry] | None:
    """The kept run that an address stands for, or that has the data that it names."""
    for key, entry in sorted(kept, key=lambda it: it[0] != last):
        if links.LONG in query:
            if links.checksum(entry["link"]) == query[links.LONG]:
                return key, entry
        elif all(link_keys(entry).get(name) == query.get(name) for name in ("net", "data")):
            return key, entry
    return None
