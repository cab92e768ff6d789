"""How well a map names rows: held-out ones, those of a second file, or one that is typed."""

import math
import re
from dataclasses import replace
from functools import partial

from somcore import Refusal, checks, scoring
from somcore.notation.reading import read_list, read_number
from somcore.runs import Run
from somcore.runs.edits import INPUT
from somcore.tables.cells.numbers import is_missing
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.lab import length
from somlab.lab.own_data.preview_clicks import reading_key
from somlab.lab.tasks.task import Lab, Task
from somlab.ui.html import Actions
from somlab.views.snapshot import Probe

_SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)
_FEWEST_TO_HOLD_OUT = 10
_CROWDED = 5  # rows for each unit, from which many units win rows of several classes
_TYPED = "your row"


class Score(Task):
    title = "Score"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._scores, self._probing = lab.scores, lab.console.overlays.probing
        actions: Actions = {
            "hold out": self._hold_out,
            **lab.scores.second.actions,
            "type": self._type,
            "enlarge": self._enlarge,
            "all rows": lab.scores.mark_all,
            "label cell": lab.scores.mark_label_cell,
            "row": lab.scores.mark_row,
        }
        self.panel = self.slots["score"] = self.component(actions, journal="score")
        lab.scores.param.watch(self.refresh, "changed")
        self._probing.param.watch(self.refresh, "probe")
        self.tab.work.when_open(partial(self.tab.work.catch_up, self.panel, "score"))

    @staticmethod
    def applies(bench: Bench) -> bool:
        return not bench.blank and not bench.data.photo_width

    def set_open(self, is_open: bool) -> None:
        super().set_open(is_open)
        if is_open:
            self._scores.want()

    def refresh(self, *_: object) -> None:
        if not self.is_open:
            return
        data = self.bench.data
        can_hold_out = len(data) >= _FEWEST_TO_HOLD_OUT and self.bench.source != links.DRAWN
        shares = {it: f"{it:.0%} of the rows" for it in (0, *_SHARES, data.held_out)} | {0: "None"}
        self.panel.html = self.render(
            "score.html",
            scores=self._scores,
            shares=shares if can_hold_out else {},
            second=self._scores.second,
            reading_key=reading_key,
            typed=self._typed(),
            larger=self._larger(),
            has_names=self._has_names(),
        )

    def _has_names(self) -> bool:
        """Whether the scored rows have names of their own, beside the label that is scored."""
        score = self._scores.active
        if not score or score.placed.true in ([], score.placed.names):
            return False
        return not scoring.has_classes(next(iter(score.placed.table.labels.values())))

    def _hold_out(self, share: str) -> None:
        """The map learns again without those rows, up to the step that it was at."""
        bench = self.bench
        try:
            data = bench.data.holding_out(float(share))
            for edit in (edit for run in bench.runs for edit in run.edits):
                if edit.name == INPUT and edit.value in data.testing:
                    raise Refusal(
                        f"The input that you chose at step {edit.step:,} would be held out. "
                        "Press Run again first, which leaves chosen inputs behind."
                    )
            length.train_again(bench, data)
        finally:
            self.refresh()

    def _larger(self) -> dict[str, int]:
        """The size of a sheet with about three times the units, if this one is crowded."""
        bench, settings = self.bench, self.bench.settings
        is_crowded = len(bench.data.training) > _CROWDED * bench.history.map.lattice.size
        if len(settings.shape) < 2 or not is_crowded or {"rows", "columns"} & bench.pinned.keys():
            return {}
        # Even, since hexagons wrap only then.
        return {it: 2 * math.ceil(getattr(settings, it) * 5 / 6) for it in ("rows", "columns")}

    def _enlarge(self) -> None:
        bench, size = self.bench, self._larger()
        larger = Run(bench.data, replace(bench.settings, **size))
        if len(bench.runs) == 1:  # refused whole, not left unfinished
            larger.check_limits(larger.end)
        length.train_again(bench, bench.data, **size)
        length.train_to_the_end(bench)

    def _type(self, text: str) -> None:
        data = self.bench.data
        if not text.strip():
            self._probing.place(None)
            return
        values = _typed_values(text, len(data.features))
        if len(values) != len(data.features):
            given, needed = checks.counted(len(values), "value"), len(data.features)
            raise Refusal(f"That is {given}. A row needs {needed}, one for each feature.")
        self._probing.place(Probe(_TYPED, checks.table([data.scale.apply(values)])[0]))

    def _typed(self) -> dict[str, str] | None:
        bench, probe = self.bench, self._probing.probe
        if not probe or probe.name != _TYPED:
            return None
        text = ", ".join(f"{it:.10g}" for it in bench.data.scale.undo(probe.vector).round(12))
        labels = self._scores.active.placed.unit_labels if self._scores.active else []
        given = scoring.predict(bench.history.map, labels, probe.vector[None])
        return {"text": text.replace("nan", "?"), "label": "".join(given)}


def _typed_values(text: str, count: int) -> list[float]:
    """A gap, a question mark or NA stands for a missing value."""
    cells = [cell.strip() for cell in re.split(";" if ";" in text else r",\s*|\s+", text.strip())]
    if len(cells) == count and any(map(is_missing, cells)):
        return [math.nan if is_missing(cell) else float(read_number(cell)) for cell in cells]
    return [float(it) for it in read_list(text, count)]
