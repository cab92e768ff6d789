"""What an assignment asks of a map. Each task shows only where it applies."""

from somcore.data import Dataset
from somcore.runs import saved
from somlab.bench.overlays import Overlays
from somlab.bench.sharing.exports import Exports
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.lab.own_data.panel import OwnData
from somlab.lab.tasks.grid import GridPanel
from somlab.lab.tasks.length import LengthPanel
from somlab.lab.tasks.order import OrderPanel, has_order
from somlab.lab.tasks.photo import PhotoPanel
from somlab.lab.tasks.score import ScorePanel
from somlab.ui.html import Actions
from somlab.ui.tab import Tab


class Tasks:
    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        overlays: Overlays,
        channel: Channel,
        exports: Exports,
        own: OwnData,
    ) -> None:
        self._tab, self._bench, self._walkthrough = tab, bench, overlays.walkthrough
        self._score = ScorePanel(
            tab, bench, overlays.probing, overlays.marked_rows, exports, own.choices
        )
        self._length, self._order = LengthPanel(tab, bench, channel), OrderPanel(tab, bench)
        self._photo = PhotoPanel(tab, bench, exports, own.photo)
        self._grid = GridPanel(tab, bench, exports)
        self.slots = {
            "score": self._score.panel,
            "cluster match": self._score.cluster_match,
            "run length": self._length.panel,
            "row order": self._order.panel,
            "photo": self._photo.panel,
            "grid form": self._grid.form,
            "grid picture": self._grid.picture,
            "grid errors": self._grid.errors,
        }
        self.actions: Actions = {"scoring": self._score.set_open}
        self._photo.refresh()

    @property
    def new_rows(self) -> Dataset | None:
        return self._score.second.rows

    def measures(self) -> list[Row]:
        return [*self._score.measures(), *self._order.measures(), *self._photo.measures()]

    def resume(self) -> None:
        """The student's work is open."""
        self._length.refresh()
        self._order.refresh()
        self._grid.show_form()
        self._grid.follow()
        self._score.second.follow()
        self._tab.work.catch_up(self._score.panel, "score")

    def take_new_rows(self, opened: saved.SavedRun, name: str, content: bytes) -> None:
        if opened.new_rows:
            self._score.second.open(name, content, is_saved_run=True)

    def unneeded_parts(self) -> list[str]:
        bench = self._bench
        applies = {
            "photo": bench.data.photo_width and not self._walkthrough.is_open,
            "scoring": not bench.data.photo_width and not bench.blank,
            "row order": has_order(bench),
            "grid": not bench.blank,
            "grid picture": bench.display.grid,
        }
        return [part for part, does in applies.items() if not does]
