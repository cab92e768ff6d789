"""The probe: an invented or chosen input, shown to the map without training on it."""

import numpy as np

from somcore import checks
from somcore.checks import Refusal
from somcore.data import examples
from somlab.bench.state import Bench
from somlab.templating import number, render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.views.snapshot import Probe

_MOST_SUGGESTED_NAMES = 400


class ProbePanel:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._bench = bench
        self._searched = ""
        actions: Actions = {
            "tick": self._tick,
            "color": lambda code: self._invent(code, np.array(examples.from_hex(code))),
            "find": self._find,
            "clear": self._clear,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self.refresh, ["histories", "probe", "display"])

    def choose_row(self, row: int) -> None:
        data = self._bench.data
        name = data.row_name(row)
        if self._bench.backdrops[0].has_classes:
            name = f"row {row + 1} ({name})"
        self._place(Probe(name, data.inputs[row], int(row)))

    def choose_place(self, x: float, y: float) -> None:
        vector = self._bench.backdrops[0].projection.vector(x, y)
        values = self._bench.data.scale.undo(vector)
        named = f"({', '.join(map(number, values))})" if len(values) <= 3 else "your point"
        self._place(Probe(named, vector))

    def _invent(self, name: str, values: np.ndarray) -> None:
        self._place(Probe(name, self._bench.data.scale.apply(values)))

    def _place(self, probe: Probe) -> None:
        """Set the probe, and show how every unit responds to it."""
        bench = self._bench
        bench.set_probe(probe)
        if "distance" not in bench.display.views and len(bench.histories) == 1:
            bench.show(views=(bench.display.views[0], "distance"))

    def _values(self) -> np.ndarray:
        data, probe = self._bench.data, self._bench.probe
        return data.scale.undo(probe.vector) if probe else np.zeros(len(data.features))

    def _tick(self, feature: str, ticked: bool) -> None:
        values = (self._values() > 0.5).astype(float)
        values[int(feature)] = ticked
        self._invent("your animal", values)

    def _find(self, text: str) -> None:
        self._searched, wanted = text, text.strip().casefold()
        if not wanted:
            self._clear()
            return
        data = self._bench.data
        for matches in (str.__eq__, str.__contains__):
            for texts in data.labels.values():
                for row, label in enumerate(texts):
                    if matches(label.casefold(), wanted):
                        self.choose_row(row)
                        return
            if wanted.isdecimal() and 1 <= int(wanted) <= len(data):
                self.choose_row(int(wanted) - 1)
                return
        raise Refusal(f"No row is named {checks.shown(text)}.")

    def _clear(self) -> None:
        self._searched, self._bench.probe = "", None

    def refresh(self, *_: object) -> None:
        bench, values = self._bench, self._values()
        names = sorted(set(bench.backdrops[0].labels))
        self.panel.html = render(
            "lab/probe.html",
            data=bench.data,
            probe=bench.probe,
            values=values,
            color=examples.hex_code(np.nan_to_num(values[:3])),
            names=names if len(names) <= _MOST_SUGGESTED_NAMES else [],
            searched=self._searched if bench.probe else "",
        )
