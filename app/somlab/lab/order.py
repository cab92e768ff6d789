"""The order in which a chain or a ring passes the rows, written out."""

import somcore
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.lab.styles import STYLESHEETS
from somlab.templating import number, render
from somlab.ui.html import Html
from somlab.ui.tab import Tab
from somlab.views.lettering import shortened
from somlab.views.snapshot import Backdrop, Snapshot
from somlab.views.space import is_tour

_MOST_ROWS = 500


def has_order(bench: Bench) -> bool:
    return all(it.settings.lattice in ("chain", "ring") for it in bench.runs) and all(
        map(_is_worth_listing, bench.backdrops)
    )


def _is_worth_listing(backdrop: Backdrop) -> bool:
    """The stops of a tour are, and so are rows that have names of their own."""
    has_names = bool(backdrop.labels) and not backdrop.has_classes
    is_whole = len(backdrop.sample) == len(backdrop.data) <= _MOST_ROWS
    return is_tour(backdrop) or (has_names and is_whole)


class OrderPanel:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._bench, self.panel = bench, Html(tab, stylesheets=STYLESHEETS)
        bench.param.watch(self.refresh, ["histories", "changed", "running", "display"])

    def measures(self) -> list[Row]:
        """For the report."""
        if not has_order(self._bench):
            return []
        snapshots = self._bench.snapshots()
        rows = [("Order", [", ".join(_stops(it)) for it in snapshots])]
        lengths = [_length(it) for it in snapshots]
        return [("Length of the tour", lengths), *rows] if any(lengths) else rows

    def refresh(self, *_: object) -> None:
        bench = self._bench
        if not has_order(bench):
            self.panel.html = ""
            return
        snapshots = bench.snapshots() if bench.step and not bench.moving else []
        orders = [(it.som.parameters.wrap, _stops(it), _length(it)) for it in snapshots]
        self.panel.html = render("lab/order.html", orders=orders, step=bench.step)


def _stops(snapshot: Snapshot) -> list[str]:
    backdrop = snapshot.backdrop
    rows = somcore.tour(snapshot.som, backdrop.rows)
    if backdrop.labels and not backdrop.has_classes:
        return [shortened(backdrop.labels[row], 40) for row in rows]
    return [str(row + 1) for row in rows]


def _length(snapshot: Snapshot) -> str:
    if not is_tour(snapshot.backdrop):
        return ""
    data = snapshot.backdrop.data
    length = somcore.tour_length(snapshot.som, data.inputs, data.values, data.tour_distance)
    return number(length, 5)
