"""A bench as it appears on a page: the maps, the charts and the transport, wired together."""

from collections.abc import Callable

import numpy as np

from somcore import checks
from somlab.bench.controls import Controls
from somlab.bench.overlays import Overlays
from somlab.bench.screen.charts import Chart
from somlab.bench.screen.pointing import Pointer
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.bench.streaming.player import Player
from somlab.bench.streaming.reporter import Reporter
from somlab.bench.tuning import Tuner
from somlab.runtime.static import STATIC_URL
from somlab.ui.html import Actions
from somlab.ui.tab import Tab
from somlab.views.snapshot import Zoom

STYLESHEETS = [f"{STATIC_URL}/bench/bench.css"]
SCREEN_STYLESHEET = f"{STATIC_URL}/bench/screen/screen.css"


class Console:
    """`controls.slots` fill the macros of bench.html."""

    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        overlays: Overlays,
        reporter: Reporter,
        reset: Callable[[], object],
        *,
        tuner: Tuner | None = None,
        journal: str = "",
        drags: bool = False,
        on_pick: Callable[[Pointer | None, list[float] | None], None] = lambda *_: None,
        on_point: Callable[[Pointer], None] = lambda _: None,
    ) -> None:
        """`on_pick` gets what a click hit, if anything, and its place in input space, if any."""
        self._bench, self.overlays, self.reporter = bench, overlays, reporter
        self._on_pick, self._on_point = on_pick, on_point
        self.channel = Channel(
            tab,
            journal=journal,
            drags=drags,
            zooms=bench.panes > 1,
            stylesheets=[SCREEN_STYLESHEET],
        )
        self.player = Player(tab, bench, self.channel, reporter, tuner)
        overlays.watch(self.player.redraw)
        self.controls = Controls(tab, bench)
        self.controls.transport(reset)
        charts = {name: Chart(shows=name, min_height=86) for name in Chart.constants}
        self.controls.slots |= {"screen": self.channel, **charts}
        actions: Actions = {
            "point": self._point,
            "pick": self._pick,
            "zoom": self._zoom,
            "turn": self._turn,
            "seek": lambda step: bench.seek(max(int(step), 0)),
            "back": bench.step_back,
            "step": bench.step_once,
            "stop": bench.stop,
            "toggle": lambda: bench.stop() if bench.running else bench.start(),
        }
        if drags:
            actions["drag"] = self._drag
        self.channel.handlers |= {name: tab.guarded(action) for name, action in actions.items()}

    def unneeded_parts(self) -> list[str]:
        """The parts of the charts that none of the maps has anything for."""
        runs = self._bench.runs
        used = {name for run in runs for name in run.settings.learning_method.settings}
        parts = {"alpha": "learning_factor", "sigma": "distance_factor", "topographic": "lattice"}
        unneeded = [part for part, setting in parts.items() if setting not in used]
        return [*unneeded, "fading"] if {"alpha", "sigma"} <= {*unneeded} else unneeded

    def _point(self, target: list | None) -> None:
        pointer = Pointer(*target) if target else None
        self.reporter.point_at(pointer)
        if pointer and 0 <= pointer.index < self._count(pointer):
            self._on_point(pointer)
            self.channel.send("pointed", pointed=self.reporter.pointed())

    def _pick(self, target: list | None, place: list[float] | None) -> None:
        pointer = Pointer(*target) if target else None
        if pointer and not 0 <= pointer.index < self._count(pointer):
            return  # it was meant for a map that has been replaced
        if not self.overlays.walkthrough.is_open:
            self._on_pick(pointer, place)
        elif pointer and pointer.kind == "unit":
            self.overlays.selection.select(pointer.index)
            self.overlays.walkthrough.expect(pointer.index)

    def _drag(self, pane: int, what: str, unit: int, place: list[float]) -> None:
        dragging = self.overlays.dragging
        if checks.one_of("part of a drag", what, ("move", "drop", "cancel")) == "cancel":
            dragging.cancel()
        elif not self.overlays.walkthrough.is_asked_of_the_room:
            dragging.move(self.reporter.run_in_pane(pane), checks.whole("The unit", unit), place)
            if what == "drop":
                dragging.drop()

    def _turn(self, *degrees: int) -> None:
        """Turn input space further, to the right and forward. Without degrees, turn it back."""
        turn: tuple[int, ...] = ()
        if degrees:
            angles = np.add(
                self._bench.display.turn or (0, 0), checks.shaped("A turn", degrees, (2,))
            )
            turn = tuple(int(angle % 360) for angle in angles)
        self._bench.show(turn=turn)

    def _zoom(self, pane: int, factor: float, shares: list[float]) -> None:
        left, top, right, bottom = (checks.number("A share", it, 0, 1) for it in shares)
        zoom = Zoom(checks.number("The zoom", factor, 1, 50), (left, top, right, bottom))
        self.reporter.zooms[checks.whole("The pane", pane, 0, 1)] = zoom
        self.player.redraw()

    def _count(self, pointer: Pointer) -> int:
        backdrop = self._bench.backdrops[self.reporter.run_in_pane(pointer.pane)]
        return backdrop.lattice.size if pointer.kind == "unit" else len(backdrop.sample)
