"""The order in which a chain or a ring passes the rows, written out."""

import somcore
from somlab.bench.state import Bench
from somlab.lab.styles import STYLESHEETS
from somlab.templating import render
from somlab.ui.html import Html
from somlab.ui.tab import Tab
from somlab.views.snapshot import Backdrop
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

    def refresh(self, *_: object) -> None:
        bench, data = self._bench, self._bench.data
        if not has_order(bench):
            self.panel.html = ""
            return
        orders = []
        if bench.step and not bench.moving:
            for history, backdrop in zip(bench.histories, bench.backdrops, strict=True):
                som, length = history.map, None
                has_names = backdrop.labels and not backdrop.has_classes
                names = backdrop.labels if has_names else range(1, len(data) + 1)
                if is_tour(backdrop):
                    length = somcore.tour_length(som, data.inputs, data.values, data.tour_distance)
                stops = [str(names[row]) for row in somcore.tour(som, data.inputs)]
                orders.append((history.run.settings.lattice, stops, length))
        self.panel.html = render("lab/order.html", orders=orders, step=bench.step)
