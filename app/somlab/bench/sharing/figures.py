"""Adding the map on the bench to the student's report. The browser paints it."""

from collections.abc import Callable
from itertools import count

from somcore import Refusal
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.report.entries import FIGURE, Entries, Entry
from somlab.templating import number
from somlab.ui.tab import Tab
from somlab.views import wording

Row = tuple[str, list[str]]  # a measure's name, and its value for each map


class Figures:
    def __init__(
        self, tab: Tab, bench: Bench, channel: Channel, measures: Callable[[], list[Row]]
    ) -> None:
        """`measures` gives the numbers that go under a figure, after its errors."""
        self._tab, self._bench, self._channel = tab, bench, channel
        self._report = Entries(tab.work)
        self._numbers, self._awaited = count(), dict[str, Entry]()
        self._measures = measures
        channel.handlers["figure"] = tab.guarded(self._keep)

    def add(self, about: str) -> None:
        bench = self._bench
        self._report.check_room()
        if bench.goal is not None:
            raise Refusal("Wait until the map has reached its step.")
        bench.stop()
        asked = str(next(self._numbers))
        self._awaited[asked] = {
            "title": f"{bench.data.title} at step {bench.step:,}",
            "settings": " ".join([about, *self._changes()]),
            "headings": ["A", "B"] if len(bench.runs) > 1 else ["Value"],
            "rows": [*self._errors(), *self._measures()],
        }
        self._channel.send("figure", about=bench.data.title + ".", step=bench.step, number=asked)

    def _errors(self) -> list[Row]:
        """As under the charts: compared maps are measured on one yardstick."""
        measured = [history.measured() for history in self._bench.histories]
        ways = {
            (run.settings_at(self._bench.step).metric, run.data.scaling) for run in self._bench.runs
        }
        column = 3 if len(ways) > 1 else 1
        return [
            ("Quantization error", [number(row[column]) for row in measured]),
            ("Topographic error", [f"{row[2]:.1%}" for row in measured]),
        ]

    def _changes(self) -> list[str]:
        runs, step = self._bench.runs, self._bench.step
        names = ["A, at", "B, at"] if len(runs) > 1 else ["At"]
        edits = [
            f"{name} step {edit.step:,}: {wording.setting(edit.name, edit.value)}."
            for name, run in zip(names, runs, strict=True)
            for edit in run.edits
            if edit.step < step
        ]
        return [*(f"B: {words}." for words in wording.differences(runs)[1:]), *edits]

    def _keep(self, asked: str, png: bytes) -> None:
        self._report.add_figure(png, **self._awaited.pop(asked))
        self._tab.notify(f"Added to My report as figure {len(self._report.all(FIGURE))}.")
