"""A grid of results as scenes. A worker draws them, and grid.js paints them as one figure."""

from dataclasses import dataclass

from somcore import analysis
from somcore.runs import Run
from somcore.runs.history import sample_rows
from somcore.runs.sweeps import Grid, varied
from somlab import views
from somlab.bench.streaming.encoding import Encoder
from somlab.runtime import progress
from somlab.templating import number
from somlab.views import wording
from somlab.views.snapshot import Backdrop, Display, Snapshot


@dataclass(frozen=True)
class Result:
    grid: Grid
    heading: str
    scenes: bytes  # as the one frame of an `Encoder`
    #: For each map: the value, the step, the quantization error and the topographic error.
    errors: list[tuple[str, int, float, float]]


def draw(run: Run, grid: Grid, display: Display) -> Result:
    """The values run across and the steps down, in the first of the display's views."""
    runs, columns = varied(run, grid.setting, grid.values), list[list[Snapshot]]()
    for each in runs:
        progress.report(len(columns) / len(runs))
        maps = grid.maps(each)
        backdrop = Backdrop(each.data, maps[0].lattice, sample_rows(*runs), display)
        columns.append([Snapshot(backdrop, som) for som in maps])
    snapshots = tuple(snapshot for line in zip(*columns, strict=True) for snapshot in line)
    offered = views.offered(*(it.backdrop for it in snapshots))
    view = display.views[0] if display.views[0] in offered else "u-matrix"

    scenes, errors = list[dict](), []
    for snapshot, value in zip(snapshots, grid.values * len(grid.steps), strict=True):
        snapshot.compared = snapshots  # so that all share one scale and one measure
        scene, step = views.draw(view, snapshot), snapshot.som.step
        quantization = analysis.quantization_error(snapshot.comparable, snapshot.backdrop.rows)
        topographic = analysis.topographic_error(snapshot.som, snapshot.backdrop.rows)
        errors.append((wording.value(grid.setting, value), step, quantization, topographic))
        scene.title = f"{wording.setting(grid.setting, value)}, step {step:,}"
        scene.caption = f"Quantization {number(quantization)}, topographic {topographic:.0%}"
        if scenes:  # one key serves all
            scene.legend, scene.ramp = (), ()
        scenes.append(scene.as_plain_values())

    varying = [grid.setting, "time_constant"] if grid.fitted else [grid.setting]
    heading = f"{offered[view]}, with each map's errors. {wording.about(runs[:1], varying)}"
    if grid.fitted:
        heading += " Each map's time constant is a fifth of its steps."
    heading += f" {snapshots[0].backdrop.sample_note}"
    return Result(grid, heading.strip(), Encoder().encode([{"scenes": scenes}]), errors)
