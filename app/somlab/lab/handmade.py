"""Data that the user makes on the page: picked colors and drawn points."""

from dataclasses import replace

import numpy as np

from somcore import checks, limits
from somcore.data import examples
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_FIRST_COLORS = ("0b3d91", "f4a259", "bc4b51", "5b8e7d")
_MOST_DRAWN_POINTS = 2000
_PLACEHOLDER = examples.points("Your drawing", [(0.5, 0.5)])  # a run needs at least one input


class Handmade:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._bench = bench
        actions: Actions = {
            "color": lambda at, code: self._splice(int(at), [code]),
            "remove": lambda at: self._splice(int(at), []),
            "add": lambda: self._splice(len(bench.data), ["808080"]),
            "pen": lambda pen: setattr(bench, "drawing", pen == "draw"),
            "clear": self._clear,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self.refresh, ["histories", "drawing"])

    def begin(self, source: str) -> None:
        data = links.picked_colors(_FIRST_COLORS) if source == links.PICKED else _PLACEHOLDER
        self._bench.open_data(source, data, links.starting_settings(source))
        self._bench.drawing = source == links.DRAWN

    def _splice(self, at: int, codes: list[str]) -> None:
        if self._bench.source == links.PICKED:
            colors = [examples.hex_code(rgb) for rgb in self._bench.data.values]
            colors[at : at + 1] = codes
            self._bench.restart(links.picked_colors(colors))

    def _clear(self) -> None:
        if self._bench.source == links.DRAWN:
            self._bench.restart(_PLACEHOLDER)
            self._bench.drawing = True

    def draw(self, places: list[list[float]]) -> None:
        """Add a stroke, given as places in the view of input space."""
        bench = self._bench
        if not bench.drawing:
            return
        limits.check("drawn points", len(bench.data) + len(places), _MOST_DRAWN_POINTS)
        projection = bench.backdrops[0].projection
        stroke = np.clip([projection.vector(*place) for place in checks.table(places, 2)], 0, 1)
        blank = np.array_equal(bench.data.values, _PLACEHOLDER.values)
        points = stroke if blank else np.vstack([bench.data.values, stroke])
        bench.restart(replace(_PLACEHOLDER, values=points.round(3)))

    def refresh(self, *_: object) -> None:
        self.panel.html = render(
            "lab/handmade.html", bench=self._bench, links=links, hex_code=examples.hex_code
        )
