"""The maps' scores, which Score, Clusters, Download and the report all show."""

from collections.abc import Callable
from copy import copy

import numpy as np
import param

from somcore import checks, scoring, tables
from somlab.bench.overlays import MarkedRows
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.lab.own_data.second_file import SecondFile
from somlab.lab.tasks import jobs
from somlab.ui.tab import Tab
from somlab.views.snapshot import Spotlight

_MOST_MARKED, _MARKED_TIMES_WEIGHTS = 2000, 2_000_000  # each picture finds their winners anew


class Scores(param.Parameterized):
    """Nothing is worked out until somebody has looked."""

    changed = param.Event(doc="The scores, their marks or the bench have changed.")

    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        marked_rows: MarkedRows,
        first_choices: Callable[[], tables.Choices],
    ) -> None:
        super().__init__()
        self._tab, self._bench, self._marked_rows = tab, bench, marked_rows
        self.second = SecondFile(tab, bench, first_choices, self._follow)
        self._is_wanted = self._are_clusters_wanted = False
        self._asked: object = None  # what the score is of, or is being worked out for
        self.all: list[jobs.Score] = []  # one for each map
        self._error = ""
        watched = ["histories", "changed", "running", "display", "active", "goal"]
        bench.param.watch(self._follow, watched)
        marked_rows.param.watch(self._announce, "spotlight")

    def want(self) -> None:
        self._is_wanted = True
        self._follow()

    def want_clusters(self) -> None:
        self._are_clusters_wanted = True
        self._follow()

    @property
    def active(self) -> jobs.Score | None:
        """Of the map that is being changed."""
        active = self._bench.active
        return self.all[active] if active < len(self.all) else None

    @property
    def spotlight(self) -> Spotlight | None:
        return self._marked_rows.spotlight

    @property
    def rows(self) -> str:
        """The rows that are scored, in words."""
        data, new = self._bench.data, self.second.rows
        if new:
            return f"{checks.counted(len(new), 'row')} of {new.title}"
        if data.held_out:
            return checks.counted(len(data.testing), "held-out row")
        return checks.counted(len(data), "training row")

    def excuse(self, promise: str) -> str:
        """Why there is nothing to show yet."""
        if self._error:
            return self._error
        is_under_way = self._asked and not self.all
        return "Scoring…" if is_under_way else f"{promise} when the map has learned and stopped."

    @property
    def _label(self) -> str:
        """Names that no two rows share can be scored only by a second file."""
        choose = scoring.label_to_score if self.second.rows else scoring.class_column
        return choose(self._bench.data, self._bench.display.label)

    def _follow(self, *_: object) -> None:
        bench = self._bench
        k = bench.display.clusters
        is_wanted = self._is_wanted or (k > 1 and (self._are_clusters_wanted or self._label))
        asked = None
        if is_wanted and bench.step and not bench.moving and not bench.data.photo_width:
            asked = (bench.runs, bench.steps, self._label, self.second.rows, k)
        if asked != self._asked:
            self._asked, self.all, self._error = asked, [], ""
            self._marked_rows.mark(None)
            if asked:
                maps = [copy(history.map) for history in bench.histories]
                self._tab.jobs.run(
                    jobs.scores,
                    *(bench.runs, maps, self._label, self.second.rows, k),
                    then=lambda scores: self._finish(asked, scores, ""),
                    otherwise=lambda why: self._finish(asked, [], why),
                    title="Scoring the map",
                )
        self._announce()

    def _finish(self, asked: object, scores: list[jobs.Score], error: str) -> None:
        if asked == self._asked:
            self.all, self._error = scores, error
            self._announce()

    def _announce(self, *_: object) -> None:
        self.changed = True

    def measures(self) -> list[Row]:
        """For the report."""
        rows: list[Row] = []
        if named := [it.by_label for it in self.all if it.by_label]:
            rows += [
                (f"Accuracy on the {self.rows}", [f"{it.accuracy:.1%}" for it in named]),
                ("Confused most", [it.mistakes_in_words() or "None" for it in named]),
            ]
        matched = [it.by_cluster for it in self.all if it.by_cluster]
        if matched and len(matched) == len(self.all):  # a map of one unit has no clusters
            counts = " and ".join(dict.fromkeys(str(len(it.given)) for it in matched))
            rows += [
                (f"Purity of {counts} clusters", [f"{it.purity:.1%}" for it in matched]),
                ("V-measure", [f"{it.v_measure:.3f}" for it in matched]),
            ]
        return rows

    def mark_label_cell(self, cell: str) -> None:
        self._mark_cell(cell, by_cluster=False)

    def mark_cluster_cell(self, cell: str) -> None:
        self._mark_cell(cell, by_cluster=True)

    def _mark_cell(self, cell: str, by_cluster: bool) -> None:
        score = self.active
        table = score and (score.by_cluster if by_cluster else score.by_label)
        if not score or not table:
            return
        down, across = map(int, cell.split())
        given = score.placed.clusters if by_cluster else score.placed.given
        is_true = np.equal(score.placed.true, table.true[down])
        rows = np.flatnonzero(is_true & np.equal(given, table.given[across]))
        self._mark(f"{'cluster' if by_cluster else 'label'} cell {cell}", rows)

    def mark_row(self, at: str) -> None:
        self._mark(f"row {at}", np.array([int(at)]))

    def mark_all(self) -> None:
        if self.active:
            self._mark("all rows", np.arange(len(self.active.placed.inputs)))

    def _mark(self, name: str, rows: np.ndarray) -> None:
        """A second click takes the marks away."""
        bench, score, spotlight = self._bench, self.active, self._marked_rows.spotlight
        if not score or (spotlight and spotlight.name == name):
            self._marked_rows.mark(None)
            return
        affordable = _MARKED_TIMES_WEIGHTS // max(run.weight_count for run in bench.runs)
        most = max(min(affordable, _MOST_MARKED), len(bench.history.sample))
        if len(rows) > most:
            self._tab.notify(f"{most:,} of these {len(rows):,} rows are marked.")
            # One row of each winner comes first, so that no part of the map is left out.
            _, firsts = np.unique(score.placed.winners[rows], return_index=True)
            rows = np.concatenate([rows[firsts], np.delete(rows, firsts)])[:most]
        self._marked_rows.mark(Spotlight(name, score.placed.inputs[rows]))
