"""A map's results as tables: one unit's rows on the page, and everything as downloads."""

from collections.abc import Callable
from copy import copy
from functools import partial

import numpy as np

import somcore
from somcore import Map, tables
from somcore.checks import Indices
from somcore.data import Dataset
from somcore.tables.downloads import table_csv
from somlab.bench import lockstep
from somlab.bench.overlays import Overlays
from somlab.bench.sharing.exports import Exports
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.views.snapshot import unit_clusters

_MOST_ROWS, _MOST_LABELS, _MOST_FEATURES = 200, 4, 12
_ERRORS = ("step", "quantization error", "topographic error")


class UnitRows:
    """The rows that the clicked unit wins, among all rows."""

    def __init__(self, tab: Tab, bench: Bench, overlays: Overlays) -> None:
        self._tab, self._bench = tab, bench
        self._selection, self._walkthrough = overlays.selection, overlays.walkthrough
        self.panel = Html(tab, actions={"close": lambda: self._selection.select(None)})
        bench.param.watch(self._refresh, ["changed", "active"])
        self._selection.param.watch(self._refresh, "unit")
        self._walkthrough.param.watch(self._refresh, "stage")

    def _refresh(self, *_: object) -> None:
        bench = self._bench
        if self._selection.unit is None or self._walkthrough.is_open:
            self.panel.html = ""
            return
        snapshot = bench.snapshots()[bench.active]
        show = partial(self._show, bench.data, self._selection.unit, bench.history.step)
        if snapshot.backdrop.sample_note:
            self._tab.jobs.run(
                somcore.winners,
                copy(snapshot.som),
                bench.data.inputs,
                then=show,
                title="Finding the unit’s rows",
            )
        else:
            show(snapshot.winners)

    def _show(self, data: Dataset, unit: int, step: int, winners: Indices) -> None:
        bench = self._bench
        if bench.data is not data or self._selection.unit != unit:
            return
        rows = np.flatnonzero(winners == unit)
        self.panel.html = render(
            "lab/tasks/unit_rows.html",
            unit=bench.history.map.lattice.name(unit),
            step=step,
            count=len(rows),
            rows=rows[:_MOST_ROWS],
            labels=[*data.labels.items()][:_MOST_LABELS],
            features=data.features[:_MOST_FEATURES],
            values=data.values,
            numbers=data.row_numbers,
        )


def download_actions(bench: Bench, exports: Exports) -> Actions:
    def download(ending: str, job: Callable[[Dataset, Map, int], bytes]) -> None:
        # A copy, since the run may move on before the job is handed over.
        exports.download(ending, job, bench.data, copy(bench.history.map), bench.display.clusters)

    jobs = {
        "-rows.csv": _rows,
        "-codebook.csv": _codebook,
        "-codebook.cod": _som_pak,
        "-rows.dat": _som_pak_rows,
    }
    actions: Actions = {ending[1:]: partial(download, ending, job) for ending, job in jobs.items()}
    return actions | {"errors.csv": partial(_download_errors, bench, exports)}


def _download_errors(bench: Bench, exports: Exports) -> None:
    """The points of the error chart. The file's name says how they were measured."""
    points = [
        [int(step), *(float(f"{it:.6g}") for it in errors)]
        for step, *errors in lockstep.error_curves(bench.histories, bench.result())[bench.active]
    ]
    yardstick = bench.yardstick
    ending = "-euclidean" if yardstick.is_common else ""
    if len(yardstick.rows) < len(bench.data.training):
        ending += f"-sample-of-{len(yardstick.rows)}"
    exports.download(f"{ending}-errors.csv", table_csv, _ERRORS, points)


def _rows(data: Dataset, som: Map, k: int) -> bytes:
    return tables.rows_csv(data, som, unit_clusters(som, k))


def _codebook(data: Dataset, som: Map, k: int) -> bytes:
    return tables.codebook_csv(data, som, unit_clusters(som, k))


def _som_pak(data: Dataset, som: Map, k: int) -> bytes:
    return tables.codebook_cod(data, som)


def _som_pak_rows(data: Dataset, som: Map, k: int) -> bytes:
    return tables.rows_dat(data)
