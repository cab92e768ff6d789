"""A grid of results as scenes. A worker draws them, and grid.js paints them as one figure."""

from dataclasses import dataclass
from typing import NamedTuple

from somcore.runs import Run
from somcore.runs.sweeps import Grid, varied
from somcore.runs.yardstick import Result, Yardstick
from somlab import views
from somlab.bench.streaming.encoding import Encoder
from somlab.runtime import progress
from somlab.templating import number
from somlab.views import wording
from somlab.views.snapshot import Backdrop, Display, Snapshot, side_by_side


class GridRow(NamedTuple):
    value: str
    step: int
    quantization: float
    topographic: float


@dataclass(frozen=True)
class GridFigure:
    grid: Grid
    subject: str  # the data's title
    heading: str
    scenes: bytes  # as the one frame of an `Encoder`
    rows: list[GridRow]  # one for each map
    has_lattice: bool  # and so a topographic error


def draw(run: Run, grid: Grid, display: Display) -> GridFigure:
    """The values run across and the steps down, in the first of the display's views."""
    runs, columns = varied(run, grid.setting, grid.values), list[list[Snapshot]]()
    yardstick = Yardstick.of(runs)
    for each in runs:
        progress.report(len(columns) / len(runs))
        maps = grid.maps(each)
        backdrop = Backdrop(each.data, maps[0].lattice, yardstick.rows, display)
        columns.append([Snapshot(backdrop, som) for som in maps])
    snapshots = side_by_side([it for line in zip(*columns, strict=True) for it in line])
    result = Result.of(runs * len(grid.steps), [it.som for it in snapshots], yardstick)
    offered = views.offered(*(it.backdrop for it in snapshots))
    view = next(it for it in (*display.views[:1], "u-matrix", "space") if it in offered)
    has_lattice = run.settings.learning_method.has_lattice

    scenes, rows, values = list[dict](), [], grid.values * len(grid.steps)
    for snapshot, value, errors in zip(snapshots, values, result.errors, strict=True):
        rows.append(GridRow(wording.value(grid.setting, value), *errors))
        scene = views.draw(view, snapshot)
        scene.title = f"{wording.setting(grid.setting, value)}, step {errors.step:,}"
        scene.caption = f"Quantization {number(errors.quantization)}"
        if has_lattice:
            scene.caption += f", topographic {errors.topographic:.0%}"
        if snapshot.is_off_the_scale:
            scene.caption += ". Flying apart, and off the scale"
        if scenes:  # one key serves all
            scene.legend, scene.ramp = (), ()
        scenes.append(scene.as_plain_values())

    varying = [grid.setting, "time_constant"] if grid.fitted else [grid.setting]
    sentences = [
        f"{offered[view]}, with each map's errors.",
        wording.about(runs[:1], varying),
        "Each map's time constant is a fifth of its steps." if grid.fitted else "",
        yardstick.note,
        snapshots[0].backdrop.sample_note,
    ]
    heading = " ".join(filter(None, sentences))
    frame = Encoder().encode([{"scenes": scenes}])
    return GridFigure(grid, run.data.title, heading, frame, rows, has_lattice)
