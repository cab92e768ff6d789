"""Changing a map's method. Each method's settings wait while another is in use, and come back."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, replace
from typing import Any

from somcore import Refusal, scoring
from somcore.methods import METHODS
from somcore.runs import Edit, Run, Settings
from somcore.tables import suggest_settings
from somlab.bench.controls import Controls
from somlab.bench.deriving import begun_again, rescaled, scale_of
from somlab.bench.state import Bench
from somlab.ui.tab import Tab

#: What a method takes over from the one before it, the first time that it is chosen.
_INHERITED = ("seed", "metric", "order")
_NO_FLOOR = {"distance_floor": 0}  # a lasting σ would hold a few units back from their inputs


class MethodChoice:
    def __init__(self, tab: Tab, bench: Bench, defaults: Callable[[], Settings]) -> None:
        """`defaults` gives the settings that the data opens with."""
        self._tab, self._bench, self._defaults = tab, bench, defaults

    def change(self, method: str) -> None:
        bench, work = self._bench, self._tab.work
        now = begun_again(bench.intended_runs[bench.active], bench.destination, {})
        if method == now.settings.method:
            return
        key = f"methods {bench.key} {bench.active}"
        aside = work.get(key, {}) | {now.settings.method: _as_plain_values(now)}
        bench.restart_as(self._first_that_fits(method, now.settings, aside.get(method)))
        work.put(key, aside)

    def _first_that_fits(self, method: str, now: Settings, kept: dict[str, Any] | None) -> Run:
        """The user's own settings, a size like the other map's, or else the method's defaults."""
        data, inherited = self._bench.data, {name: getattr(now, name) for name in _INHERITED}
        if METHODS[method].has_classes and (shown := self._bench.display.label):
            inherited["class_column"] = scoring.class_column(data, shown)
        if kept:
            with suppress(Refusal):  # the data may have changed meanwhile
                settings = Settings(**kept["settings"] | {"seed": now.seed})
                is_same_start = kept["start"] == _start(Run(data, now))
                placed = [Edit(*edit) for edit in kept["placed"] if is_same_start]
                return self._checked(settings, rescaled(placed, kept["scale"], data))
        if size := self._size_of_other_map(method):
            with suppress(Refusal):
                return self._checked(suggest_settings(data, method=method, **inherited | size))
        return self._checked(self._defaults().for_method(method, data, **inherited))

    def _size_of_other_map(self, method: str) -> dict[str, Any]:
        """Compared maps get as many units each, since more units alone would lower the error."""
        bench = self._bench
        if len(bench.runs) == 1:
            return {}
        other = bench.runs[1 - bench.active].settings
        units = math.prod(other.shape)
        if not METHODS[method].has_lattice:
            return {"units": units} if units <= len(bench.data.training) else {}
        if other.learning_method.has_lattice:
            return {name: value for name, value in vars(other).items() if name != "method"}
        rows = max(it for it in range(1, math.isqrt(units) + 1) if units % it == 0)
        if rows == 1:
            return {"lattice": "chain", "length": units} | _NO_FLOOR
        return {"lattice": "grid", "rows": rows, "columns": units // rows} | _NO_FLOOR

    def _checked(self, settings: Settings, placed: tuple[Edit, ...] = ()) -> Run:
        bench = self._bench
        run = Run(bench.data, replace(settings, **bench.pinned), placed)
        run.check_limits()
        return run


def add_class_menu(controls: Controls, bench: Bench) -> None:
    """For a method whose units have classes: the column that those come from."""

    def learned() -> str:
        return bench.settings.classes_column(bench.data) if bench.history.run.labels else ""

    def learn(column: str) -> None:
        settings = bench.settings
        usual = settings.for_method(settings.method, bench.data, class_column=column)
        has_enough = settings.units >= len(usual.class_names(bench.data))
        bench.restart(None, class_column=column, units=(settings if has_enough else usual).units)
        bench.show(label=column)

    def choices() -> dict[str, str]:
        return {column: column for column in bench.data.labels} if learned() else {"": "None"}

    help = "The column of labels that the units learn."
    controls.menu("class_column", "Classes", help=help, read=learned, change=learn, choices=choices)


def _start(run: Run) -> list[Any]:
    """What has to stay the same for units that were placed by hand to mean the same."""
    return [run.settings.seed, *run.data.features]


def _as_plain_values(run: Run) -> dict[str, Any]:
    placed = [astuple(edit) for edit in run.edits]
    start = {"start": _start(run), "scale": scale_of(run.data)}
    return {"settings": vars(run.settings), "placed": placed} | start
