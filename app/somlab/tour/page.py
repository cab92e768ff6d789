"""The tour's page: each choice puts a run on the bench, and words beside its picture."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import param

from somcore import checks
from somcore.helpers import limits
from somlab.bench.console import Console
from somlab.bench.overlays import Overlays
from somlab.bench.screen.pointing import Pointer
from somlab.bench.sharing import links
from somlab.bench.state import Bench, new_seed
from somlab.runtime.messaging.script import Script
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.tour.choices import ANIMALS, NEW_ANIMALS, TRAINING_STEPS, WHOLE_NUMBERS, Choices
from somlab.tour.drawing import in_space
from somlab.tour.findings import finding
from somlab.tour.guide import Guide
from somlab.tour.scenes import SPACE_RADIUS
from somlab.tour.screens import SCREENS
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.ui.widgets import Slider
from somlab.views.snapshot import Display

_STYLESHEETS = [f"{STATIC_URL}/tour/tour.css"]
_ORDER = list(SCREENS)
_SPEED = 150
_SLIDERS = {
    "x1": ("Input x₁", list(WHOLE_NUMBERS)),
    "x2": ("Input x₂", list(WHOLE_NUMBERS)),
    "alpha": ("Learning factor α", [at / 20 for at in range(21)]),
    "sigma": ("Distance factor σ", [at / 10 for at in range(31)]),
}


class Clicker(Script):
    module = "tour/clicker.js"
    screen = param.String(doc="When it changes, the page scrolls to its top.")


def _screen_and_step(reader: links.Reader) -> tuple[str, int]:
    screen = _ORDER[reader.whole("screen", 1, 1, len(_ORDER)) - 1]
    return screen, reader.whole("step", 0, 0, limits.STEPS)


class TourPage(Page):
    has_writing = False
    panel: Html

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab, self.bench = tab, Bench(panes=1, speed=_SPEED)
        self.bench.set_pause_at(TRAINING_STEPS)
        self.overlays = Overlays(self.bench)
        self._guide = Guide(self.bench, self.overlays, self._address)
        self.console = Console(
            tab,
            self.bench,
            self.overlays,
            self._guide,
            self._play,
            on_pick=self._pick,
            on_point=self._point,
        )
        self._wire_console()
        actions: Actions = {
            "screen": lambda screen: self._open(checks.one_of("screen", screen, SCREENS)),
            "shuffle": lambda: self._choose(seed=new_seed(), guess=None),
            "play": self._play,
            "neighbors": self._train,
            "animal": lambda name: self._choose(animal=checks.one_of("animal", name, NEW_ANIMALS)),
        }
        self._texts = {
            name: Html(tab, actions=actions, stylesheets=_STYLESHEETS)
            for name in ("words", "aside", "task", "finding", "pager")
        }
        self._clicker = clicker = Clicker()
        clicker.handlers["turn"] = tab.guarded(self._turn)
        slots = {"screen": self.console.channel, "clicker": clicker, **self._texts}
        slots |= {name: self._slider(name) for name in _SLIDERS}
        self.panel = Html(tab, render("tour/page.html"), slots, stylesheets=_STYLESHEETS)

        reader = links.Reader(query)
        reader.check_keys(["screen", "step"])
        screen, step = _screen_and_step(reader)
        self._show(Choices(screen), step)
        if reader.problems:
            tab.warn(reader.report())
        tab.work.when_open(lambda: self._resume("screen" in query))
        self.bench.param.watch(self._write, ["running", "changed"])

    @property
    def choices(self) -> Choices:
        return self._guide.choices

    def _wire_console(self) -> None:
        console = self.console
        console.channel.stylesheets = [*console.channel.stylesheets, f"{STATIC_URL}/tour/maps.css"]
        keys: Actions = {
            "step": lambda: self._turn(1),
            "back": lambda: self._turn(-1),
            "toggle": lambda: self._play() if self.choices.screen == "training" else self._turn(1),
        }
        console.channel.handlers |= {name: self._tab.guarded(it) for name, it in keys.items()}

    def _slider(self, name: str) -> Slider:
        label, stops = _SLIDERS[name]
        slider = Slider(self._tab, label=label, stops=stops, live=True, css_classes=["compact"])

        def change(value: float) -> None:
            if name in ("x1", "x2"):
                self._choose(**{name: int(value)}, guess=None)
            else:
                self._choose(**{name: value})

        self.console.controls.bind(name, slider, lambda: getattr(self.choices, name), change)
        return slider

    def _address(self) -> str:
        return f"page=tour&screen={_ORDER.index(self.choices.screen) + 1}"

    def _resume(self, from_link: bool) -> None:
        kept = Choices(**self._tab.work.get("tour", {}))
        if from_link and kept.screen != self.choices.screen:
            kept = replace(kept, screen=self.choices.screen, unit=None)
        self._show(kept, self.bench.destination)

    def navigate(self, query: Mapping[str, str]) -> None:
        screen, step = _screen_and_step(links.Reader(query))
        if screen != self.choices.screen:
            self._show(replace(self.choices, screen=screen, unit=None), step)

    def leave(self) -> None:
        self.console.player.close()

    def pause(self) -> None:
        self.bench.pause()

    def tell_place(self, then: Callable[[tuple[Choices, int]], object]) -> None:
        then((self.choices, self.bench.destination))

    def go_to(self, place: tuple[Choices, int]) -> None:
        choices, step = place
        self.bench.load("tour", [choices.run()], step, Display())
        self._show(choices, step)

    # What the visitor does

    def _open(self, screen: str) -> None:
        if screen != self.choices.screen:
            self._show(replace(self.choices, screen=screen, unit=None))
            self._tab.push_address(self._address())

    def _turn(self, by: int) -> None:
        at = _ORDER.index(self.choices.screen) + by
        if 0 <= at < len(_ORDER):
            self._open(_ORDER[at])

    def _choose(self, **changes: Any) -> None:
        self._show(replace(self.choices, **changes), self.bench.destination)

    def _point(self, pointer: Pointer) -> None:
        if self.choices.screen in ("network", "places", "cooperation", "training"):
            self._choose(unit=pointer.index)

    def _pick(self, pointer: Pointer | None, place: list[float] | None) -> None:
        """In input space, a click near a unit is meant for it, and any other for the input."""
        if self.choices.screen not in ("competition", "cooperation"):
            return
        unit = pointer.index if pointer else None
        if place:
            x = in_space(np.array([place]))[0]
            distances = self.bench.history.map.distances(x)
            if unit is None and distances.min() < 1.2 * SPACE_RADIUS:
                unit = int(distances.argmin())
            elif unit is None:
                x1, x2 = np.rint(x).clip(WHOLE_NUMBERS[0], WHOLE_NUMBERS[-1]).astype(int).tolist()
                self._choose(x1=x1, x2=x2, guess=None)
                return
        if unit is not None and self.choices.screen == "competition":
            self._choose(guess=unit)

    def _play(self) -> None:
        if self.bench.running:
            self.bench.stop()
        elif self.bench.destination >= TRAINING_STEPS:
            self.bench.run_again()
        else:
            self.bench.start()

    def _train(self, answer: str) -> None:
        self._show(replace(self.choices, neighbors=answer == "with"))
        self.bench.run_again()

    # Showing it

    def _show(self, choices: Choices, step: int = 0) -> None:
        """`step` counts only while training. Other screens each show one moment."""
        bench, run = self.bench, choices.run()
        self._guide.choices = choices
        if choices.screen == "reading":
            step = run.settings.duration
        else:
            step = min(step, TRAINING_STEPS if choices.screen == "training" else 0)
        if bench.runs != [run]:
            bench.load("tour", [run], step, Display())
        self.overlays.probing.place(choices.probe())
        self._clicker.screen = choices.screen
        self.console.channel.css_classes = [choices.screen]
        self.panel.hidden_parts = sorted({"input", "factors"} - {*SCREENS[choices.screen].controls})
        self.console.controls.refresh()
        self.console.player.redraw()
        self._write()
        self._tab.work.put("tour", asdict(choices))

    def _write(self, *_: Any) -> None:
        choices = self.choices
        values = {
            "choices": choices,
            "screen": SCREENS[choices.screen],
            "screens": SCREENS,
            "at": _ORDER.index(choices.screen),
            "order": _ORDER,
            "animals_seed": ANIMALS.settings.seed,
        }
        for name in ("words", "aside", "task", "pager"):
            self._texts[name].html = render(f"tour/{name}.html", **values)
        self._texts["finding"].html = finding(self.bench, choices)
