"""New rows and a score: how well a map names rows, and how well its clusters match their labels."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from somcore import Refusal, checks, scoring, tables
from somcore.notation.reading import read_list
from somcore.runs import Run
from somcore.runs.edits import INPUT
from somcore.tables import downloads
from somlab.bench.overlays import MarkedRows
from somlab.bench.probing import Probing
from somlab.bench.sharing import links
from somlab.bench.sharing.exports import Exports
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.lab.own_data.preview_clicks import reading_key
from somlab.lab.own_data.second_file import SecondFile
from somlab.lab.tasks import STYLESHEETS, jobs, length
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.views.snapshot import Probe, Spotlight

_SHARES = {0: "None", 0.1: "A tenth", 0.2: "A fifth", 0.25: "A quarter", 0.3: "30%", 0.5: "Half"}
_FEWEST_TO_HOLD_OUT = 10
_CROWDED = 5  # rows for each unit, from which many units win rows of several classes
_TYPED = "your row"
_MOST_MARKED, _MARKED_TIMES_WEIGHTS = 2000, 2_000_000  # each picture finds their winners anew


class ScorePanel:
    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        probing: Probing,
        marked_rows: MarkedRows,
        exports: Exports,
        first_choices: Callable[[], tables.Choices],
    ) -> None:
        self._tab, self._bench, self._exports = tab, bench, exports
        self._probing, self._marked_rows = probing, marked_rows
        self.second = second = SecondFile(tab, bench, first_choices, self._refresh)
        self._is_open = False
        self._asked: object = None  # what the score is of, or is being worked out for
        self._scores: list[jobs.Score] = []  # one for each map
        self._error = ""
        actions: Actions = {
            "hold out": self._hold_out,
            **second.actions,
            "type": self._type,
            "finish": lambda: length.train_to_the_end(bench),
            "enlarge": self._enlarge,
            "all rows": self._mark_all,
            "label cell": lambda cell: self._mark_cell(cell, by_cluster=False),
            "cluster cell": lambda cell: self._mark_cell(cell, by_cluster=True),
            "row": self._mark_row,
            "placed.csv": self._download_rows,
            "confusion.csv": lambda: self._download_table(by_cluster=False),
            "clusters.csv": lambda: self._download_table(by_cluster=True),
        }
        self.panel = Html(tab, actions=actions, journal="score", stylesheets=STYLESHEETS)
        self.cluster_match = Html(tab, actions=actions, stylesheets=STYLESHEETS)
        bench.param.watch(self._refresh, ["histories", "changed", "running", "display", "active"])
        probing.param.watch(self._refresh, "probe")
        marked_rows.param.watch(self._refresh, "spotlight")

    def set_open(self, is_open: bool) -> None:
        """Nothing is worked out until somebody looks."""
        self._is_open = is_open
        self._refresh()

    @property
    def _score(self) -> jobs.Score | None:
        """Of the map that is being changed."""
        active = self._bench.active
        return self._scores[active] if active < len(self._scores) else None

    @property
    def _label(self) -> str:
        """Names that no two rows share can be scored only by a second file."""
        choose = scoring.label_to_score if self.second.rows else scoring.class_column
        return choose(self._bench.data, self._bench.display.label)

    def _refresh(self, *_: object) -> None:
        bench = self._bench
        k = bench.display.clusters
        is_wanted = self._is_open or (k > 1 and self._label)
        asked = None
        if is_wanted and bench.step and not bench.moving and not bench.data.photo_width:
            asked = (bench.runs, bench.steps, self._label, self.second.rows, k)
        if asked != self._asked:
            self._asked, self._scores, self._error = asked, [], ""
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
        self._show()

    def _finish(self, asked: object, scores: list[jobs.Score], error: str) -> None:
        if asked == self._asked:
            self._scores, self._error = scores, error
            self._show()

    def _show(self) -> None:
        bench, data = self._bench, self._bench.data
        values: dict[str, Any] = {"bench": bench, "score": self._score, "scores": self._scores}
        values |= {
            "error": self._error,
            "rows": self._rows(),
            "spotlight": self._marked_rows.spotlight,
        }
        values["which"] = f"Map {'AB'[bench.active]}. " if len(bench.runs) > 1 else ""
        self.cluster_match.html = render("lab/tasks/cluster_match.html", **values)
        if self._is_open:
            can_hold_out = len(data) >= _FEWEST_TO_HOLD_OUT and bench.source != links.DRAWN
            shares = _SHARES | {data.held_out: _SHARES.get(data.held_out, f"{data.held_out:.0%}")}
            self.panel.html = render(
                "lab/tasks/score.html",
                **values,
                shares=shares if can_hold_out else {},
                second=self.second,
                reading_key=reading_key,
                typed=self._typed(),
                larger=self._larger(),
                ends=self._ends(),
                has_names=self._has_names(),
            )

    def _rows(self) -> str:
        """The rows that are scored, in words."""
        data, new = self._bench.data, self.second.rows
        if new:
            return f"{checks.counted(len(new), 'row')} of {new.title}"
        if data.held_out:
            return checks.counted(len(data.testing), "held-out row")
        return checks.counted(len(data), "training row")

    def measures(self) -> list[Row]:
        """For the report."""
        rows: list[Row] = []
        if named := [it.by_label for it in self._scores if it.by_label]:
            rows += [
                (f"Accuracy on the {self._rows()}", [f"{it.accuracy:.1%}" for it in named]),
                ("Confused most", [it.mistakes_in_words() or "None" for it in named]),
            ]
        matched = [it.by_cluster for it in self._scores if it.by_cluster]
        if matched and len(matched) == len(self._scores):  # a map of one unit has no clusters
            counts = " and ".join(dict.fromkeys(str(len(it.given)) for it in matched))
            rows += [
                (f"Purity of {counts} clusters", [f"{it.purity:.1%}" for it in matched]),
                ("V-measure", [f"{it.v_measure:.3f}" for it in matched]),
            ]
        return rows

    def _has_names(self) -> bool:
        """Whether the scored rows have names of their own, beside the label that is scored."""
        if not self._score or self._score.placed.true in ([], self._score.placed.names):
            return False
        return not scoring.has_classes(next(iter(self._score.placed.table.labels.values())))

    def _ends(self) -> list[int]:
        """Each map's last step, while any is still to get there."""
        bench = self._bench
        heading_for = [run.step_at(bench.destination) for run in bench.runs]
        return [] if length.ends(bench) == heading_for else length.ends(bench)

    def _hold_out(self, share: str) -> None:
        """The map learns again without those rows, up to the step that it was at."""
        bench = self._bench
        try:
            data = bench.data.holding_out(float(share))
            for edit in (edit for run in bench.runs for edit in run.edits):
                if edit.name == INPUT and edit.value in data.testing:
                    raise Refusal(
                        f"The input that you chose at step {edit.step:,} would be held out. "
                        "Press Run again first, which leaves chosen inputs behind."
                    )
            length.train_again(bench, data)
        finally:
            self._show()

    def _larger(self) -> dict[str, int]:
        """The size of a sheet with about three times the units, if this one is crowded."""
        bench, settings = self._bench, self._bench.settings
        is_crowded = len(bench.data.training) > _CROWDED * bench.history.map.lattice.size
        if len(settings.shape) < 2 or not is_crowded or {"rows", "columns"} & bench.pinned.keys():
            return {}
        # Even, since hexagons wrap only then.
        return {it: 2 * math.ceil(getattr(settings, it) * 5 / 6) for it in ("rows", "columns")}

    def _enlarge(self) -> None:
        bench, size = self._bench, self._larger()
        larger = Run(bench.data, replace(bench.settings, **size))
        if len(bench.runs) == 1:  # refused whole, not left unfinished
            larger.check_limits(larger.end)
        length.train_again(bench, bench.data, **size)
        length.train_to_the_end(bench)

    def _type(self, text: str) -> None:
        data = self._bench.data
        if not text.strip():
            self._probing.place(None)
            return
        values = [float(it) for it in read_list(text, len(data.features))]
        if len(values) != len(data.features):
            given, needed = checks.counted(len(values), "value"), len(data.features)
            raise Refusal(f"That is {given}. A row needs {needed}, one for each feature.")
        self._probing.place(Probe(_TYPED, checks.table([data.scale.apply(values)])[0]))

    def _typed(self) -> dict[str, str] | None:
        bench, probe = self._bench, self._probing.probe
        if not probe or probe.name != _TYPED:
            return None
        text = ", ".join(f"{it:.10g}" for it in bench.data.scale.undo(probe.vector).round(12))
        labels = self._score.placed.unit_labels if self._score else []
        given = scoring.predict(bench.history.map, labels, probe.vector[None])
        return {"text": text, "label": "".join(given)}

    def _mark_cell(self, cell: str, by_cluster: bool) -> None:
        score = self._score
        table = score and (score.by_cluster if by_cluster else score.by_label)
        if not score or not table:
            return
        down, across = map(int, cell.split())
        given = score.placed.clusters if by_cluster else score.placed.given
        is_true = np.equal(score.placed.true, table.true[down])
        rows = np.flatnonzero(is_true & np.equal(given, table.given[across]))
        self._mark(f"{'cluster' if by_cluster else 'label'} cell {cell}", rows)

    def _mark_row(self, at: str) -> None:
        self._mark(f"row {at}", np.array([int(at)]))

    def _mark_all(self) -> None:
        if self._score:
            self._mark("all rows", np.arange(len(self._score.placed.inputs)))

    def _mark(self, name: str, rows: np.ndarray) -> None:
        """A second click takes the marks away."""
        bench, score, spotlight = self._bench, self._score, self._marked_rows.spotlight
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

    def _download_rows(self) -> None:
        if self._score:
            som = copy(self._bench.history.map)
            self._exports.download("-placed.csv", downloads.placed_csv, self._score.placed, som)

    def _download_table(self, by_cluster: bool) -> None:
        if score := self._score:
            name = "clusters" if by_cluster else "confusion"
            table = score.by_cluster if by_cluster else score.by_label
            across = "cluster" if by_cluster else "named"
            self._exports.download(
                f"-{name}.csv", downloads.confusion_csv, table, score.label, across
            )
