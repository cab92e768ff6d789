"""Explain this step: the coming step's record as a worked calculation, in four stages."""

from typing import Any

from somcore import checks
from somcore.notation.writing import written
from somlab.bench.explaining import formulas, scenes
from somlab.bench.explaining.walkthrough import Walkthrough
from somlab.bench.explaining.worked_unit import WorkedUnit
from somlab.bench.overlays import Selection
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_MOST_LISTED_INPUTS = 200
_MOST_LISTED_FEATURES = 64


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
        if not self._bench.moving and self._bench.has_one_input:
            self._selection.select(None)
            self._walkthrough.open()

    def _close(self) -> None:
        if not self._walkthrough.is_held:  # the map's own view may give the winner away
            self._selection.select(None)
            self._walkthrough.close()

    def go_to(self, stage: int) -> None:
        self._walkthrough.go_to(checks.whole("The stage", stage, scenes.INPUT, scenes.MOVE))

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
        bench, walkthrough, selected = self._bench, self._walkthrough, self._selection.unit
        if not walkthrough.is_open:
            self.panel.html = ""
            return
        row, record = bench.history.preview()
        som = bench.history.map
        unit = record.winner if selected is None else selected
        self.panel.html = render(
            "bench/explaining/explanation.html",
            stage=walkthrough.stage,
            record=record,
            row=row,
            unit=unit,
            guess=walkthrough.guess,
            is_held=walkthrough.is_held,
            lattice=som.lattice,
            worked=WorkedUnit(som.parameters, record, unit),
            written=written,
            neighborhood=som.parameters.neighborhood,
            settings=bench.settings,
            data=bench.data,
            features=bench.data.features[:_MOST_LISTED_FEATURES],
            list_inputs=len(bench.data) <= _MOST_LISTED_INPUTS,
            formulas=formulas,
            scenes=scenes,
        )
