"""Grouping the units, and how well the groups match the rows' labels."""

from somcore import checks
from somlab import views
from somlab.lab.tasks.task import Lab, Task
from somlab.lab.view_menus import bring_up, in_sight
from somlab.ui.html import Actions
from somlab.views.snapshot import MOST_CLUSTERS

#: Views in which the units are where the lattice has them, so that borders can be drawn.
_WITH_BORDERS = {*views.VIEWS} - {"space", "cells", "planes", "photo", "original"}


class Clusters(Task):
    title = "Clusters"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        actions: Actions = {"count": self._choose, "cluster cell": lab.scores.mark_cluster_cell}
        self.panel = self.slots["clusters"] = self.component(actions)
        lab.scores.param.watch(self.refresh, "changed")

    def set_open(self, is_open: bool) -> None:
        super().set_open(is_open)
        if is_open:
            self.lab.scores.want_clusters()

    def welcome(self) -> None:
        """A method without a lattice makes clusters by itself: one for each unit."""
        settings = self.bench.settings
        has_few_units = not settings.learning_method.has_lattice and settings.units <= MOST_CLUSTERS
        if has_few_units and not self.bench.display.clusters:
            self._choose(str(settings.units))

    def _choose(self, count: str) -> None:
        bench = self.bench
        bench.show(clusters=checks.whole("Clusters", int(count), 0, MOST_CLUSTERS))
        if bench.display.clusters and not _WITH_BORDERS & {*in_sight(bench)}:
            bring_up(bench, "hits")

    def refresh(self, *_: object) -> None:
        self.panel.html = self.render(
            "clusters.html",
            counts={0: "None"} | {k: str(k) for k in range(2, MOST_CLUSTERS + 1)},
            scores=self.lab.scores,
        )
