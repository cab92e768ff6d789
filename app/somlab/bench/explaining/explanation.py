"""Explain this step: the coming step's record as a worked calculation, in four stages."""

from typing import Any

from somcore import checks
from somcore.notation.writing import written
from somlab.bench.explaining import formulas, scenes
from somlab.bench.explaining.worked_unit import WorkedUnit
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_MOST_LISTED_INPUTS = 200
_MOST_LISTED_FEATURES = 64


class Explanation:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._bench = bench
        actions: Actions = {
            "stage": lambda stage: self.go_to(int(stage)),
            "close": lambda: bench.param.update(stage=None, selected=None),
            "input": self._choose_input,
            "take": self._take,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self._refresh, ["stage", "selected", "guess", "changed", "active"])

    def open(self) -> None:
        if not self._bench.moving:
            self._bench.param.update(stage=scenes.INPUT, selected=None, guess=None)

    def go_to(self, stage: int) -> None:
        if self._bench.stage is not None:
            self._bench.stage = checks.whole("The stage", stage, scenes.INPUT, scenes.MOVE)

    def _choose_input(self, number: str) -> None:
        row = int(number) if number.isdecimal() else number
        self._bench.choose_input(checks.whole("The row", row, 1, len(self._bench.data)) - 1)

    def _take(self) -> None:
        self._bench.selected = None
        self._bench.step_once()

    def _refresh(self, *_: Any) -> None:
        bench = self._bench
        if not bench.history.run.settings.learning_rule.has_one_input:
            bench.stage = None
        if bench.stage is None:
            self.panel.html = ""
            return
        row, record = bench.history.replay.preview()
        som = bench.history.map
        unit = record.winner if bench.selected is None else bench.selected
        self.panel.html = render(
            "bench/explaining/explanation.html",
            stage=bench.stage,
            record=record,
            row=row,
            unit=unit,
            guess=bench.guess,
            lattice=som.lattice,
            worked=WorkedUnit(som.parameters, record, unit),
            written=written,
            neighborhood=som.parameters.neighborhood,
            settings=bench.settings,
            data=bench.data,
            features=bench.data.features[:_MOST_LISTED_FEATURES],
            list_inputs=len(bench.data) <= _MOST_LISTED_INPUTS,
            formulas=formulas,
        )
