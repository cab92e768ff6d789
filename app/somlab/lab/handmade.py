"""Data that the user makes on the page: picked colors and drawn points."""

from collections import deque
from collections.abc import Callable

import numpy as np

from somcore import checks
from somcore.data import Dataset, examples
from somcore.runs import Run
from somlab.bench.overlays import Pencil
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_FIRST_COLORS = ("0b3d91", "f4a259", "bc4b51", "5b8e7d")
_MOST_UNDONE = 50


class Handmade:
    def __init__(self, tab: Tab, bench: Bench, pencil: Pencil) -> None:
        self._bench, self._pencil = bench, pencil
        #: The runs and the step before each change of the data.
        self._earlier: deque[tuple[list[Run], int]] = deque(maxlen=_MOST_UNDONE)
        actions: Actions = {
            "color": lambda at, code: self._splice(int(at), [code]),
            "remove": lambda at: self._splice(int(at), []),
            "add": lambda: self._splice(len(bench.data), ["808080"]),
            "pen": lambda pen: pencil.use(pen == "draw"),
            "clear": self._clear,
            "undo": self._undo,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self._follow_source, "source")
        bench.param.watch(self.refresh, "histories")
        pencil.param.watch(self.refresh, "draws")

    def begin(self, source: str) -> None:
        data = (
            links.picked_colors(_FIRST_COLORS) if source == links.PICKED else links.drawn_points([])
        )
        self._bench.open_data(source, data, links.starting_settings(source))

    def _follow_source(self, *_: object) -> None:
        self._earlier.clear()
        self._pencil.use(self._bench.source == links.DRAWN and not self._bench.destination)

    def _splice(self, at: int, codes: list[str]) -> None:
        if self._bench.source == links.PICKED:
            colors = [examples.hex_code(rgb) for rgb in self._bench.data.values]
            colors[at : at + 1] = codes
            self._change(links.picked_colors(colors))

    def _clear(self) -> None:
        if self._bench.source == links.DRAWN:
            self._change(links.drawn_points([]))
            self._pencil.use(True)

    def draw(self, places: list[list[float]]) -> None:
        """Add a stroke, given as places in the view of input space."""
        bench = self._bench
        if bench.source != links.DRAWN:
            return
        projection = bench.backdrops[0].projection
        stroke = np.clip([projection.vector(*place) for place in checks.table(places, 2)], 0, 1)
        points = stroke if bench.blank else np.vstack([bench.data.values, stroke])
        self._change(links.drawn_points(points.round(3).tolist()))

    def _change(self, data: Dataset) -> None:
        self.undoably(lambda: self._bench.restart(data))

    def undoably(self, change: Callable[[], object]) -> None:
        before = (self._bench.runs, self._bench.destination)
        change()
        self._earlier.append(before)
        self.refresh()

    def _undo(self) -> None:
        if self._earlier:
            self._bench.load(self._bench.source, *self._earlier.pop())

    def refresh(self, *_: object) -> None:
        self.panel.html = render(
            "lab/handmade.html",
            bench=self._bench,
            draws=self._pencil.draws,
            links=links,
            hex_code=examples.hex_code,
            can_undo=bool(self._earlier),
        )
