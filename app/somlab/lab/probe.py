"""The probe: an invented or chosen input, shown to the map without training on it."""

from typing import Any

import numpy as np
from param.parameterized import Event

from somcore import checks
from somcore.checks import Refusal
from somcore.data import examples
from somlab.bench.probing import NO_DIRECTION, Probing
from somlab.bench.state import Bench
from somlab.lab.finding import matching_rows
from somlab.templating import number
from somlab.ui.html import Actions
from somlab.ui.tab import Tab
from somlab.views.snapshot import Probe

_MOST_SUGGESTED_NAMES = 400
_MOST_MATCHES_SHOWN = 8
_DISPLACED = "displaced view "  # in the work: each data set's second view, while the probe has it


class ProbeChooser:
    def __init__(self, tab: Tab, bench: Bench, probing: Probing) -> None:
        self._tab, self._work, self._bench, self._probing = tab, tab.work, bench, probing
        self._key = bench.key  # of the data that was last on the bench
        self._searched, self._matches = "", list[int]()
        #: Those of tasks/probe.html.
        self.actions: Actions = {
            "tick": self._tick,
            "color": lambda code: self._invent(code, np.array(examples.from_hex(code))),
            "find": self._find,
            "match": self._choose_match,
            "clear": self._clear,
        }
        bench.param.watch(self._give_view_back, "histories")
        probing.param.watch(self._give_view_back, "probe")
        probing.param.watch(self._tell_of_hiding, "hidden")

    def _tell_of_hiding(self, event: Event) -> None:
        if event.new and not event.old:
            self._tab.notify(f"{NO_DIRECTION} The probe is back once no map uses that metric.")

    def choose_row(self, row: int) -> None:
        self._place(self._row_probe(row))

    def _row_probe(self, row: int, note: str = "") -> Probe:
        data = self._bench.data
        name = data.row_name(row)
        if self._bench.backdrops[0].has_classes or name.isdecimal():
            name = f"row {data.row_numbers[row]} ({name})"
        return Probe(name, data.inputs[row], int(row), note)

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
        self._probing.place(probe)
        if "distance" not in bench.display.views and len(bench.histories) == 1:
            self._work.put(_DISPLACED + bench.key, bench.display.views[1:])
            bench.show(views=(bench.display.views[0], "distance"))

    def _give_view_back(self, *events: Event) -> None:
        """Going to other data takes the probe off the bench too, but that one is kept."""
        bench, displaced = self._bench, self._work.get(_DISPLACED + self._bench.key)
        is_same_data, self._key = self._key == bench.key, bench.key
        is_removed = not self._probing.chosen and any(it.name == "probe" for it in events)
        if is_same_data and is_removed and displaced is not None:
            self._work.remove(_DISPLACED + bench.key)
            if bench.display.views[1:] == ("distance",):
                bench.show(views=(bench.display.views[0], *displaced))

    def _values(self) -> np.ndarray:
        data, probe = self._bench.data, self._probing.probe
        return data.scale.undo(probe.vector) if probe else np.zeros(len(data.features))

    def _tick(self, feature: str, ticked: bool) -> None:
        values = (self._values() > 0.5).astype(float)
        values[int(feature)] = ticked
        self._invent("your animal", values)

    def _find(self, text: str) -> None:
        if not text.strip():
            self._clear()
            return
        rows = matching_rows(self._bench.data, text)
        if not rows:
            raise Refusal(f"No row is named {checks.shown(text)}.")
        self._searched, self._matches = text, rows
        others = checks.counted(len(rows) - 1, "other row")
        self._place(self._row_probe(rows[0], f"Find offers {others}." if rows[1:] else ""))

    def _choose_match(self, at: str) -> None:
        chosen = checks.whole("The match", int(at), 0, len(self._matches) - 1)
        self._place(self._row_probe(self._matches[chosen]))

    def _clear(self) -> None:
        self._probing.place(None)

    def shown(self) -> dict[str, Any]:
        """The values of tasks/probe.html."""
        bench, values = self._bench, self._values()
        if not self._probing.probe or self._probing.probe.row not in self._matches:
            self._searched, self._matches = "", []
        names = sorted(set(bench.backdrops[0].labels))
        return {
            "data": bench.data,
            "probe": self._probing.probe,
            "values": values,
            "color": examples.hex_code(np.nan_to_num(values[:3])),
            "names": names if len(names) <= _MOST_SUGGESTED_NAMES else [],
            "searched": self._searched,
            "matches": [self._row_probe(row) for row in self._matches[:_MOST_MATCHES_SHOWN]],
            "match_count": len(self._matches),
        }
