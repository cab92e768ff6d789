"""The report's parts in a student's work. Each is plain values, ready to be printed."""

from typing import Any

from somcore import Refusal
from somcore.helpers import limits
from somlab.report.merging import merged
from somlab.work.work import Work

EXPERIMENT, PRACTICE, FIGURE = "experiment", "practice", "figure"
MOST_FIGURES = 30
PREFIX = "report "  # of the keys of all its parts
EARLIER_RUN = "earlier run "  # of the runs that its page lists, each with a title and an address
JOURNAL = "report"  # of any component with a box for the name or a written answer
_FIGURE_BYTES = 3_000_000
_PNG_START = b"\x89PNG\r\n\x1a\n"

Entry = dict[str, Any]


class Entries:
    def __init__(self, work: Work) -> None:
        self._work = work

    def catch_up(self) -> None:
        """Take in what was typed for the report, on whichever page, and no server answered."""
        self._work.replay(JOURNAL, {"name": self.set_name, "write": self.write})

    @property
    def name(self) -> str:
        return self._work.get("report name", "")

    def set_name(self, name: str) -> None:
        self._work.put("report name", name, "Your name" if name else "")

    def all(self, kind: str) -> dict[str, Entry]:
        """By key, oldest first."""
        return self._work.under(f"report {kind} ")

    def places(self) -> list[str]:
        """Each entry's kind and key."""
        return [place for place in self._work.under(PREFIX) if place != "name"]

    def get(self, kind: str, key: str) -> Entry:
        return self._work.get(f"report {kind} {key}", {})

    def update(self, kind: str, key: str, **values: Any) -> None:
        entry = {"words": ""} | self.get(kind, key) | values
        files = [entry["file"]] if "file" in entry else []
        about = f"My report: {entry.get('title') or 'Untitled'}"
        self._work.update(f"report {kind} {key}", entry, about, files)

    def write(self, place: str, words: str) -> None:
        """The student's own words on an entry. `place` is its kind and its key."""
        kind, _, key = place.partition(" ")
        if self.get(kind, key):
            self.update(kind, key, words=words)

    def merge(self, kind: str, key: str, entry: Entry) -> None:
        """Take in an entry that was made elsewhere. Nothing written in either is lost."""
        self.update(kind, key, **merged(self.get(kind, key), entry))

    def remove(self, place: str) -> None:
        self._work.remove(f"report {place}")

    def check_room(self) -> None:
        if len(self.all(FIGURE)) >= MOST_FIGURES:
            raise Refusal(f"A report holds {MOST_FIGURES} figures. Remove one under My report.")

    def add_figure(self, png: bytes, key: str = "", **values: Any) -> None:
        self.check_room()
        limits.check("bytes in a figure", len(png), _FIGURE_BYTES)
        if not png.startswith(_PNG_START):
            raise Refusal("The browser could not paint the figure.")
        file = self._work.keep_file(png)
        self.update(FIGURE, key or file, **values | {"file": file})

    def note_practice(self, key: str, about: Entry, t: int, **values: Any) -> None:
        """`about` is of the whole exercise, and `values` are of its step `t`."""
        noted = self.get(PRACTICE, key).get("noted", {})
        step = self.practiced(key, t) | values
        self.update(PRACTICE, key, **about, noted=noted | {str(t): step})

    def practiced(self, key: str, t: int) -> Entry:
        untried = {"tries": 0, "right": False, "looked": False, "answer": []}
        return self.get(PRACTICE, key).get("noted", {}).get(str(t), untried)
