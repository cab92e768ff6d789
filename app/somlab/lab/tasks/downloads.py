"""A map's rows, weights and errors as files."""

from collections.abc import Callable
from copy import copy
from functools import partial

from somcore import Map, tables
from somcore.data import Dataset
from somcore.tables.downloads import table_csv
from somlab.bench import lockstep
from somlab.bench.sharing.exports import Exports
from somlab.bench.state import Bench
from somlab.ui.html import Actions
from somlab.views.snapshot import unit_clusters

_ERRORS = ("step", "quantization error", "topographic error")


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


def _rows(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.rows_csv(data, som, unit_clusters(som, clusters))


def _codebook(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.codebook_csv(data, som, unit_clusters(som, clusters))


def _som_pak(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.codebook_cod(data, som)


def _som_pak_rows(data: Dataset, som: Map, clusters: int) -> bytes:
    return tables.rows_dat(data)
