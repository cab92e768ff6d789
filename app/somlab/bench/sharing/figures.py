"""Adding the map on the bench to the student's report. The browser paints it."""

from collections.abc import Callable
from functools import partial
from itertools import count

from somcore import Refusal
from somcore.runs.edits import DRAG
from somcore.runs.history import History
from somcore.runs.yardstick import Result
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
        self._report = Entries(tab.own_work)
        self._numbers, self._awaited = count(), dict[str, Callable[[bytes], object]]()
        self._measures = measures
        channel.handlers["figure"] = tab.guarded(lambda asked, png: self._awaited.pop(asked)(png))

    def paint(self, then: Callable[[bytes], object]) -> None:
        """Stop the run, and give `then` a PNG file of the maps at this step."""
        bench = self._bench
        if bench.goal is not None or bench.coming:
            raise Refusal("Wait until the map has reached its step.")
        bench.stop()
        asked = str(next(self._numbers))
        self._awaited[asked] = then
        self._channel.send("figure", about=bench.data.title + ".", step=bench.step, number=asked)

    def add(self, about: str) -> None:
        bench = self._bench
        self._report.check_room()
        entry: Entry = {
            "title": f"{bench.data.title} at step {bench.step:,}",
            "settings": " ".join([about, *self._changes(), bench.yardstick.note]).strip(),
            "headings": ["A", "B"] if len(bench.runs) > 1 else ["Value"],
            "rows": [*_rows(bench.result(), bench.histories), *self._measures()],
        }
        self.paint(partial(self._keep, entry))

    def _changes(self) -> list[str]:
        runs, step = self._bench.runs, self._bench.step
        names = ["A, at", "B, at"] if len(runs) > 1 else ["At"]
        edits = [
            f"{name} step {edit.step:,}: {wording.setting(edit.name, edit.value)}."
            for name, run in zip(names, runs, strict=True)
            for edit in run.edits
            if edit.step < step or (edit.step, edit.name) == (step, DRAG)
        ]
        return [*wording.about_b(runs), *edits]

    def _keep(self, entry: Entry, png: bytes) -> None:
        self._report.add_figure(png, **entry)
        words = f"Added to My report as figure {len(self._report.all(FIGURE))}."
        self._tab.own_work.when_stored(partial(self._tab.notify, words))


def _rows(result: Result, histories: list[History]) -> list[Row]:
    rows: list[Row] = [("Quantization error", [number(it.quantization) for it in result.errors])]
    if any(run.settings.learning_method.has_lattice for run in result.runs):
        shares = [wording.topographic(it.topographic, 1) for it in result.errors]
        rows.append(("Topographic error", shares))
    steps = [_steps(history) for history in histories]
    are_finished_together = steps == [f"{result.steps[0]:,}"] * len(steps)
    return rows if are_finished_together else [*rows, ("Steps", steps)]


def _steps(history: History) -> str:
    step = f"{history.step:,}"
    if history.settings.learning_method.converges:
        return f"{step}, {'converged' if history.has_converged else 'not converged'}"
    return step if history.is_finished else f"{step} of {history.run.end:,}, unfinished"
