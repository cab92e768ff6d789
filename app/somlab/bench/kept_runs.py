"""A page's runs in the student's work: the latest on each data set, and those that it replaced."""

from typing import Any
from urllib.parse import parse_qsl

from somlab.bench.sharing import links
from somlab.report.entries import EARLIER_RUN
from somlab.work.work import Work

#: A run's `link` and `step`, and what a link does not hold.
Entry = dict[str, Any]


def link_keys(entry: Entry) -> dict[str, str]:
    return dict(parse_qsl(entry["link"], keep_blank_values=True), step=str(entry["step"]))


class KeptRuns:
    """One tab's view of them. Runs are filed under the bench's `key` for their data."""

    def __init__(self, work: Work, page: str) -> None:
        self._work, self._page = work, page
        self._shown: dict[str, Entry] = {}  # what this tab has last shown, kept or not

    def latest(self) -> dict[str, Entry]:
        """This tab's own come before those of other tabs."""
        return self._work.under(f"run {self._page} ") | self._shown

    def all(self) -> list[tuple[str, Entry]]:
        stored = self._work.under(f"run {self._page} ").items()
        earlier = self._work.under(f"{EARLIER_RUN}{self._page} ").values()
        return [*self._shown.items(), *stored, *((it["key"], it["run"]) for it in earlier)]

    def look_at(self, key: str, entry: Entry, title: str) -> None:
        """The run was only opened, so it replaces none that is kept."""
        self._shown[key] = entry
        kept = self._work.get(f"run {self._page} {key}")
        if kept is None:
            self.keep(key, entry, title)
        elif kept["link"] == entry["link"] and kept["step"] < entry["step"]:
            # After a reload in mid-run, the address alone knows how far the run had come.
            further = kept | {"step": entry["step"], "title": title}
            self._work.put(f"run {self._page} {key}", further, title)

    def keep(self, key: str, entry: Entry, title: str) -> None:
        """A run that another link or tab had made on this data goes among the earlier ones."""
        work, own = self._work, {self._shown.get(key, entry)["link"], entry["link"]}
        kept = work.get(f"run {self._page} {key}")
        if kept and kept["link"] not in own and (kept["step"] or kept.get("title")):
            self._file_as_earlier(key, kept)
        for link in own:
            work.remove(self._earlier_key(link))
        work.put(f"run {self._page} {key}", entry | {"title": title}, title)
        self._shown[key] = entry

    def set_aside(self, key: str) -> None:
        """The next run on this data is a new one, and does not go on from the kept one."""
        self._shown.pop(key, None)

    def forget(self, key: str) -> None:
        """Its data is gone, so no run on it can be opened again."""
        self.set_aside(key)
        self._work.remove(f"run {self._page} {key}")
        for other, entry in self.all():
            if other == key:
                self._work.remove(self._earlier_key(entry["link"]))

    def _earlier_key(self, link: str) -> str:
        return f"{EARLIER_RUN}{self._page} {links.checksum(link)}"

    def _file_as_earlier(self, key: str, entry: Entry) -> None:
        title = entry.get("title") or f"Your table at step {entry['step']:,}"
        title += f", seed {link_keys(entry)['seed']}"
        address = f"{links.address(self._page, entry['link'])}&step={entry['step']}"
        earlier = {"key": key, "run": entry, "title": title, "address": address}
        self._work.put(self._earlier_key(entry["link"]), earlier, title)
