"""Panel widgets bound to a bench. A setting's widget is built from its declaration in somcore."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from panel.viewable import Viewable

from somcore import Refusal
from somcore.runs import SETTINGS
from somlab.bench.speeds import SPEEDS
from somlab.bench.state import Bench
from somlab.bench.tuning import Tuner
from somlab.templating import render
from somlab.ui import widgets
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.ui.widgets import Binding, Slider


def _stops(*spans: tuple[float, float, float]) -> list[float]:
    stops = np.concatenate([np.arange(low, high + step / 2, step) for low, high, step in spans])
    return np.unique(stops.round(6)).tolist()


class Scale(NamedTuple):
    stops: list[float]  # finer where small changes matter more
    readout: str = ""  # the name of the one beside the value


SLIDERS = {
    "learning_factor": Scale(_stops((0, 0.3, 0.01), (0.3, 1, 0.05)), readout="alpha"),
    "distance_factor": Scale(
        _stops((0, 3, 0.25), (3, 6, 0.5), (6, 20, 1), (20, 50, 5)), readout="sigma"
    ),
    "time_constant": Scale(
        _stops((1, 5, 1), (10, 50, 10), (100, 1000, 100), (1000, 3000, 250), (3000, 10_000, 1000))
    ),
    "conscience": Scale(_stops((0, 2, 0.5), (2, 10, 1), (10, 30, 5))),
}
_LISTS = ("edges", "table")


class Controls:
    """Widgets by the name of their slot. All of them follow the bench, whatever changes it."""

    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._tab, self._bench = tab, bench
        self.slots: dict[str, Viewable] = {}
        self._refreshers: list[Callable[[], object]] = []
        watched = ["histories", "settings", "display", "running", "goal", "speed", "active"]
        bench.param.watch(lambda *_: self.refresh(), watched)

    def refresh(self) -> None:
        for refresh in self._refreshers:
            refresh()

    def button(
        self,
        slot: str,
        label: str,
        action: Callable[[], object],
        *classes: str,
        enabled: Callable[[], bool] | None = None,
    ) -> None:
        self.slots[slot] = button = widgets.button(self._tab, label, action, *classes)
        if enabled:
            button.disabled = not enabled()
            self._refreshers.append(lambda: widgets.show(button, disabled=not enabled()))

    def bind(
        self,
        slot: str,
        widget: Viewable,
        read: Callable[[], Any],
        change: Callable[[Any], object],
        choices: Callable[[], Mapping[Any, str]] | None = None,
    ) -> None:
        """`choices` gives a menu's entries, where those depend on the bench."""

        def change_or_go_back(value: Any) -> None:
            try:
                change(value)
            finally:
                refresh()

        def refresh() -> None:
            binding.refresh(**({"options": widgets.options(choices())} if choices else {}))

        binding = Binding(self._tab, widget, read, change_or_go_back)
        refresh()
        self.slots[slot] = widget
        self._refreshers.append(refresh)

    def menu(
        self,
        slot: str,
        label: str,
        *,
        help: str = "",
        read: Callable[[], Any],
        change: Callable[[Any], object],
        choices: Callable[[], Mapping[Any, str]],
    ) -> None:
        self.bind(slot, widgets.select(label, choices(), help), read, change, choices)

    def checkbox(
        self,
        slot: str,
        label: str,
        help: str,
        read: Callable[[], bool],
        change: Callable[[bool], object],
    ) -> None:
        box = widgets.checkbox(label, help)
        self.bind(slot, box, lambda: [True] if read() else [], lambda ticked: change(bool(ticked)))

    def transport(self, reset: Callable[[], object]) -> None:
        bench = self._bench
        self.button("reset", "Reset", reset)
        self.button("step_once", "Step", bench.step_once)
        self.button(
            "start_running", "Start", bench.start, "primary", enabled=lambda: not bench.running
        )
        self.button("stop_running", "Stop", bench.stop, enabled=lambda: bench.moving)
        speed = Slider(
            self._tab,
            label="Speed",
            help="How many steps are taken each second.",
            stops=list(SPEEDS),
            unit="steps/s",
            live=True,
            css_classes=["compact"],
        )
        self.bind("speed", speed, lambda: bench.speed, bench.set_speed)

    def setting(self, name: str, change: Callable[..., object] | None = None) -> None:
        """`change` is called like `Bench.change`, which is its default."""
        bench, setting = self._bench, SETTINGS[name]
        apply = change or bench.change

        def read() -> Any:
            return getattr(bench.settings, name)

        def enter(text: str) -> None:
            apply(**{name: setting.parse(text.strip())})

        if setting.choices:
            menu = widgets.select(setting.label, setting.choices, setting.help)
            self.bind(name, menu, read, lambda value: apply(**{name: setting.check(value)}))
        elif name in _LISTS:
            self._list(name, enter)
        else:
            box = widgets.text(setting.label, setting.help)
            self.bind(name, box, lambda: setting.spell(read()), enter)

    def _list(self, name: str, change: Callable[[str], object]) -> None:
        """A list with a slip in it stays in its box to be mended, marked as not in use."""
        setting = SETTINGS[name]
        box = widgets.text(setting.label, setting.help)
        refused: dict[str, str] = {}  # by the text that it was to replace

        def in_force() -> str:
            return setting.spell(getattr(self._bench.settings, name))

        def enter(text: str) -> None:
            refused.clear()
            try:
                change(text)
            except Refusal:
                refused[in_force()] = text
                raise

        def read() -> str:
            if in_force() not in refused:
                refused.clear()
            box.label = f"{setting.label} (not in use: check this)" if refused else setting.label
            return refused.get(in_force(), in_force())

        self.bind(name, box, read, enter)

    def sliders(self, tuner: Tuner) -> None:
        """The sliders, and the choice of where they take hold."""
        for name in SLIDERS:
            self._slider(tuner, name)
        actions: Actions = {
            "reach": lambda reach: tuner.choose(reach == "start"),
            "cancel": tuner.cancel,
            "undo": self._bench.undo,
        }
        self.slots["tuning"] = panel = Html(self._tab, actions=actions)

        def show(*_: Any) -> None:
            bench = self._bench
            has_sliders = any(map(bench.settings.matters, SLIDERS))
            panel.html = render(
                "bench/tuning.html",
                tuner=tuner,
                dropped=bench.dropped_edits,
                has_sliders=has_sliders,
            )
            self.refresh()

        tuner.param.watch(show, ["from_start", "cooled", "percent", "replaying"])
        self._bench.param.watch(show, ["earlier", "settings"])
        show()

    def _slider(self, tuner: Tuner, name: str) -> None:
        setting, scale = SETTINGS[name], SLIDERS[name]
        slider = Slider(
            self._tab, label=setting.label, help=setting.help, stops=scale.stops, now=scale.readout
        )
        self.bind(
            name,
            slider,
            lambda: tuner.value(name),
            lambda value: tuner.change(**{name: setting.check(value)}),
        )
        self._refreshers.append(lambda: widgets.show(slider, live=tuner.from_start))
