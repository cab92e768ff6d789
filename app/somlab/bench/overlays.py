"""What features draw over the maps. Each keeps its own state, and follows the bench."""

from collections.abc import Callable

import param

from somlab.bench.dragging import Dragging
from somlab.bench.explaining.walkthrough import Walkthrough
from somlab.bench.probing import Probing
from somlab.bench.state import Bench
from somlab.views.snapshot import Snapshot, Spotlight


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
        # Once the map learns, a click on a unit must not add a point, which would restart it.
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
        self.dragging = Dragging(bench)

    def watch(self, redraw: Callable[..., object]) -> None:
        self.probing.param.watch(redraw, "probe")
        self.selection.param.watch(redraw, "unit")
        self.marked_rows.param.watch(redraw, "spotlight")
        self.pencil.param.watch(redraw, "draws")
        self.walkthrough.param.watch(redraw, ["stage", "votes", "is_held"])
        self.dragging.param.watch(redraw, "held")

    def snapshots(self) -> list[Snapshot]:
        """The bench's maps, with all that lies over them."""
        bench, snapshots = self._bench, self._bench.snapshots()
        for position, snapshot in enumerate(snapshots):
            snapshot.som = self.dragging.shown(position, snapshot.som)
            snapshot.probe, snapshot.spotlight = self.probing.probe, self.marked_rows.spotlight
            snapshot.sketching = self.pencil.draws and bench.step == 0
            if snapshot.som.shape == bench.history.map.shape:
                snapshot.selected = self.selection.unit
        return snapshots
