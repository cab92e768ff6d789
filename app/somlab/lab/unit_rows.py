"""The rows that the clicked unit wins, among all rows."""

from copy import copy
from functools import partial

import numpy as np

import somcore
from somcore.checks import Indices
from somcore.data import Dataset
from somlab.bench.overlays import Overlays
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Html
from somlab.ui.tab import Tab

_MOST_ROWS = 200


class UnitRows:
    def __init__(self, tab: Tab, bench: Bench, overlays: Overlays) -> None:
        self._tab, self._bench = tab, bench
        self._selection, self._walkthrough = overlays.selection, overlays.walkthrough
        self.panel = Html(tab, actions={"close": lambda: self._selection.select(None)})
        bench.param.watch(self._refresh, ["changed", "active"])
        self._selection.param.watch(self._refresh, "unit")
        self._walkthrough.param.watch(self._refresh, "stage")

    def _refresh(self, *_: object) -> None:
        bench = self._bench
        if self._selection.unit is None or self._walkthrough.is_open:
            self.panel.html = ""
            return
        snapshot = bench.snapshots()[bench.active]
        show = partial(self._show, bench.data, self._selection.unit, bench.history.step)
        if snapshot.backdrop.sample_note:
            self._tab.jobs.run(
                somcore.winners,
                copy(snapshot.som),
                bench.data.inputs,
                then=show,
                title="Finding the unit’s rows",
            )
        else:
            show(snapshot.winners)

    def _show(self, data: Dataset, unit: int, step: int, winners: Indices) -> None:
        bench = self._bench
        if bench.data is not data or self._selection.unit != unit:
            return
        rows = np.flatnonzero(winners == unit)
        self.panel.html = render(
            "lab/unit_rows.html",
            unit=bench.history.map.lattice.name(unit),
            step=step,
            count=len(rows),
            rows=rows[:_MOST_ROWS],
            data=data,
        )
