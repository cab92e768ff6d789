"""Explain this step: the coming step's record as a worked calculation, in its method's stages."""

from typing import Any

from somcore import checks
from somcore.notation.writing import written
from somlab.bench.explaining import formulas
from somlab.bench.explaining.walkthrough import Walkthrough
from somlab.bench.explaining.worked_epoch import WorkedEpoch
from somlab.bench.explaining.worked_unit import WorkedUnit
from somlab.bench.overlays import Selection
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_MOST_LISTED_INPUTS = 200


class Explanation:
    def __init__(
        self, tab: Tab, bench: Bench, walkthrough: Walkthrough, selection: Selection
    ) -> None:
        self._bench, self._walkthrough, self._selection = bench, walkthrough, selection
        actions: Actions = {
            "stage": lambda stage: self.go_to(int(stage)),
            "close": self._close,
            "input": self._choose_input,
            "take": self._take,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self._refresh, ["changed", "active"])
        walkthrough.param.watch(self._refresh, ["stage", "guess", "is_held"])
        selection.param.watch(self._refresh, "unit")

    def open(self) -> None:
        if not self._bench.moving and self._bench.can_explain:
            self._selection.select(None)
            self._walkthrough.open()

    def _close(self) -> None:
        if not self._walkthrough.is_held:  # the map's own view may give the winner away
            self._selection.select(None)
            self._walkthrough.close()

    def go_to(self, stage: int) -> None:
        if 0 <= stage < len(self._bench.settings.stages):  # or it was meant for another method
            self._walkthrough.go_to(stage)

    def _choose_input(self, number: str) -> None:
        data, typed = self._bench.data, int(number) if number.isdecimal() else number
        first, last = data.row_numbers[[0, -1]].tolist()
        if (row := data.row_at(checks.whole("The row", typed, first, last))) is None:
            raise checks.Refusal(f"Row {number} of the file is left out.")
        self._bench.choose_input(row)

    def _take(self) -> None:
        self._selection.select(None)
        self._bench.step_once()

    def _refresh(self, *_: Any) -> None:
        bench, som = self._bench, self._bench.history.map
        if not self._walkthrough.is_open:
            self.panel.html = ""
            return
        shared = {
            "stage": self._walkthrough.stage,
            "lattice": som.lattice,
            "settings": bench.settings,
            "data": bench.data,
            "written": written,
            "formulas": formulas,
        }
        self.panel.html = self._one_input(shared) if bench.has_one_input else self._epoch(shared)

    def _one_input(self, shared: dict[str, Any]) -> str:
        bench, walkthrough, selected = self._bench, self._walkthrough, self._selection.unit
        (row, record), som = bench.history.preview(), bench.history.map
        unit = record.winner if selected is None else selected
        method = som.parameters.learning_method
        return render(
            "bench/explaining/explanation.html",
            **shared,
            record=record,
            row=row,
            unit=unit,
            guess=walkthrough.guess,
            is_held=walkthrough.is_held,
            worked=WorkedUnit(som.parameters, record, unit),
            competing=method.handicapped(som.parameters, record.distances, som.shares),
            neighborhood=som.parameters.neighborhood,
            list_inputs=len(bench.data) <= _MOST_LISTED_INPUTS,
        )

    def _epoch(self, shared: dict[str, Any]) -> str:
        history = self._bench.history
        record = history.preview_epoch()
        worked = WorkedEpoch(history.map.parameters, record, self._selection.unit)
        return render("bench/explaining/epoch.html", **shared, record=record, worked=worked)
