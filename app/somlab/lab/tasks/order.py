"""The order in which a chain or a ring passes the rows, written out."""

from somcore.measures import tours
from somcore.runs.history import History
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.lab.tasks import STYLESHEETS
from somlab.templating import number, render
from somlab.ui.html import Html
from somlab.ui.tab import Tab
from somlab.views.drawing.lettering import shortened


def has_order(bench: Bench) -> bool:
    # Where the views can afford only a sample of the rows, placing them all would be slow.
    is_quick = len(bench.history.sample) == len(bench.data.training)
    if not is_quick or len(bench.data) > tours.MOST_WRITTEN:
        return False
    label = bench.display.label
    return all(tours.stop_names(it.run.data, it.map.lattice, label) for it in bench.histories)


class OrderPanel:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._bench, self.panel = bench, Html(tab, stylesheets=STYLESHEETS)
        bench.param.watch(self.refresh, ["histories", "changed", "running", "display"])

    def measures(self) -> list[Row]:
        """For the report."""
        if not has_order(self._bench):
            return []
        histories = self._bench.histories
        rows = [("Order", [", ".join(self._stops(it)) for it in histories])]
        lengths = [_length(it) for it in histories]
        return [("Length of the tour", lengths), *rows] if any(lengths) else rows

    def refresh(self, *_: object) -> None:
        bench = self._bench
        if not has_order(bench):
            self.panel.html = ""
            return
        histories = bench.histories if bench.step and not bench.moving else []
        orders = [
            (it.step, it.map.parameters.wrap, self._stops(it), _length(it)) for it in histories
        ]
        self.panel.html = render("lab/tasks/order.html", orders=orders)

    def _stops(self, history: History) -> list[str]:
        run = history.run
        names = tours.stop_names(run.data, history.map.lattice, self._bench.display.label)
        return [shortened(name, 40) for name in tours.in_order(names, history.map, run.data)]


def _length(history: History) -> str:
    length = tours.length(history.map, history.run.data)
    return "" if length is None else number(length, 5)
