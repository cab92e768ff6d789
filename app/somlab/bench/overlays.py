"""What features draw over the maps. Each keeps its own state, and follows the bench."""

from collections.abc import Callable

import numpy as np
import param

from somcore import Refusal
from somlab.bench.explaining.walkthrough import Walkthrough
from somlab.bench.state import Bench
from somlab.views.snapshot import Probe, Snapshot, Spotlight


class Probing(param.Parameterized):
    probe = param.Parameter(None, doc="The input that is shown to the maps and never learned.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._data = bench, bench.data if bench.histories else None
        bench.param.watch(self._follow_bench, ["histories", "changed"])

    def place(self, probe: Probe | None) -> None:
        if probe and not self._can_measure(probe.vector):
            raise Refusal("A zero vector has no direction for the cosine metric to compare.")
        self.probe = probe

    def _can_measure(self, vector: np.ndarray) -> bool:
        metrics = {period.metric for run in self._bench.runs for period in run.periods.values()}
        return "cosine" not in metrics or np.nansum(vector**2) > 0

    def _follow_bench(self, *_: object) -> None:
        before, self._data = self._data, self._bench.data
        if self.probe and (before is not self._data or not self._can_measure(self.probe.vector)):
            self.probe = None


class Selection(param.Parameterized):
    unit = param.Integer(None, doc="The unit that was clicked.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        bench.param.watch(lambda _: self.select(None), "leaving")

    def select(self, unit: int | None) -> None:
        self.unit = unit


class MarkedRows(param.Parameterized):
    spotlight = param.Parameter(None, doc="The rows that a click on the score has marked.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        bench.param.watch(lambda *_: self.mark(None), ["leaving", "active"])

    def mark(self, spotlight: Spotlight | None) -> None:
        self.spotlight = spotlight


class Pencil(param.Parameterized):
    draws = param.Boolean(doc="Whether dragging across input space adds points.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        # Or a click on a unit would add a point, and reset the map.
        bench.param.watch(lambda _: self.use(False), "setting_off")

    def use(self, draws: bool) -> None:
        self.draws = draws


class Overlays:
    """Make it right after the bench, so that it hears of a change before any panel does."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.probing, self.selection = Probing(bench), Selection(bench)
        self.marked_rows, self.pencil = MarkedRows(bench), Pencil(bench)
        self.walkthrough = Walkthrough(bench)

    def watch(self, redraw: Callable[..., object]) -> None:
        self.probing.param.watch(redraw, "probe")
        self.selection.param.watch(redraw, "unit")
        self.marked_rows.param.watch(redraw, "spotlight")
        self.pencil.param.watch(redraw, "draws")
        self.walkthrough.param.watch(redraw, ["stage", "votes"])

    def snapshots(self) -> list[Snapshot]:
        """The bench's maps, with all that lies over them."""
        bench, snapshots = self._bench, self._bench.snapshots()
        for snapshot in snapshots:
            snapshot.probe, snapshot.spotlight = self.probing.probe, self.marked_rows.spotlight
            snapshot.sketching = self.pencil.draws and bench.step == 0
            if snapshot.som.shape == bench.history.map.shape:
                snapshot.selected = self.selection.unit
        return snapshots
