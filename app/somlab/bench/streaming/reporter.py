"""What the browser is told about a bench: a frame for each picture, a summary for each message."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from somcore import Map
from somcore.runs import Run
from somcore.runs.yardstick import Errors
from somlab import views
from somlab.bench import lockstep
from somlab.bench.explaining.epoch_scenes import draw_epoch_stage
from somlab.bench.explaining.scenes import INPUT, draw_stage, draw_votes
from somlab.bench.overlays import Overlays
from somlab.bench.screen import pointing, status
from somlab.bench.speeds import all_converge
from somlab.bench.state import Bench
from somlab.runtime.rationing.pacing import PACER
from somlab.templating import number
from somlab.views import wording
from somlab.views.scene import Scene
from somlab.views.snapshot import WHOLE, Snapshot, Zoom
from somlab.views.space import empty_scenes

_DASHES = "Solid lines are map A, dashed ones map B."
_CURVE_POINTS = 100
_STEPS_TO_CONVERGE = 10  # usually; the timeline grows if it takes more
_RUNNING_STATUS_SECONDS = 2
_COUNTING_VIEWS = ("hits", "classes", "means")


class Reporter:
    def __init__(
        self,
        bench: Bench,
        overlays: Overlays,
        address: Callable[[], str],
        *,
        judges: bool = True,
        is_on_page: Callable[[str], bool] = lambda _: False,
        captions: Callable[[], list[str]] = list,
    ) -> None:
        """`judges` says whether the status line tells how the run has turned out. Its advice names
        only settings that are `is_on_page`. `captions` go over two compared maps, in place of the
        settings that differ.
        """
        self._bench, self._overlays, self._address = bench, overlays, address
        self._walkthrough = overlays.walkthrough
        self._judges, self._is_on_page, self._captions = judges, is_on_page, captions
        self._pointer: pointing.Pointer | None = None
        self.zooms: dict[int, Zoom] = {}  # by pane
        self._about_runs: tuple[object, dict[str, Any]] = (None, {})
        self._status = (0.0, "")

    def frame(self, earlier: dict[str, Any] | None = None) -> dict[str, Any]:
        """`earlier` is the frame before this one in the same message of a running map."""
        bench, tally = self._bench, None
        som, row, event = bench.history.map, None, ""
        if (stage := self._walkthrough.stage) is not None:
            row, scenes = self._explained(stage)
        elif bench.blank:
            scenes = empty_scenes(max(len(bench.runs), len(bench.display.views)))
        elif earlier and not bench.marked and (tally := self._pane_of_tally()) is not None:
            # Finding every row's winner can cost ten frames, so it is done once a message.
            other, zoom = bench.display.views[1 - tally], self.zooms.get(1 - tally, WHOLE)
            scenes = views.draw_all([other], self._snapshots(), {0: zoom})
        else:
            scenes = self.draw()
            if bench.marked:
                row, record = bench.marked[bench.active]
                event = status.step_taken(bench.data, som.lattice, row, record)
        if (passing := bench.passing_row()) is not None:
            row, event = passing, status.input_shown(bench.data, passing)
        plain = [scene.as_plain_values() for scene in scenes]
        if earlier and tally is not None:
            plain.insert(tally, earlier["scenes"][tally])
        self.zooms = {pane: zoom for pane, zoom in self.zooms.items() if pane < len(plain)}
        step = bench.step
        factors = earlier["readouts"] if earlier and not bench.marked else _factors(som)
        readouts = factors | {"step": f"Step: {step}", "input": str(row)}
        return {"step": step, "scenes": plain, "readouts": readouts, "event": event}

    def _explained(self, stage: int) -> tuple[int | None, list[Scene]]:
        """The coming step's row, if it has one, and the pictures of the present stage."""
        bench, votes = self._bench, self._walkthrough.votes
        view, snapshot = bench.display.views[0], self._overlays.snapshots()[bench.active]
        snapshot.record = snapshot.probe = None
        # The record is of the map as it is, so a unit in hand stays at its place until dropped.
        snapshot.som = bench.history.map
        if not bench.has_one_input:
            epoch = bench.history.preview_epoch()
            return None, draw_epoch_stage(snapshot, epoch, bench.settings.stages[stage].id)
        row, record = bench.history.preview()
        if votes is not None and stage == INPUT and len(votes) == snapshot.som.lattice.size:
            return row, [draw_votes(view, snapshot, record, votes)]
        return row, draw_stage(view, snapshot, record, stage, self.zooms.get(0, WHOLE))

    def _pane_of_tally(self) -> int | None:
        """Of one map's two views, the one that counts each unit's rows."""
        bench = self._bench
        shown = bench.display.views if len(bench.histories) == 1 else ()
        counting = [pane for pane, view in enumerate(shown) if view in _COUNTING_VIEWS]
        return counting[-1] if counting and len(shown) == 2 else None

    def draw(self) -> list[Scene]:
        return views.draw_all(self._bench.display.views, self._snapshots(), self.zooms)

    def _snapshots(self) -> list[Snapshot]:
        snapshots = self._overlays.snapshots()
        for snapshot in snapshots:
            snapshot.detail = PACER.detail if snapshot.fleeting else 1
        return snapshots

    def summary(self) -> dict[str, Any]:
        bench = self._bench
        furthest = max(bench.goal or 0, *(history.furthest for history in bench.histories))
        duration = max(run.settings.duration for run in bench.runs)
        if bench.pause_at < np.inf:
            duration = int(bench.pause_at)
        elif all_converge(bench.runs):
            duration = _STEPS_TO_CONVERGE
        horizon = min(duration << (max(furthest - 1, 0) // duration).bit_length(), bench.last_step)
        key = (bench.runs, horizon, self._captions())
        if key != self._about_runs[0]:
            self._about_runs = (key, self._describe_runs(horizon))
        if bench.marked or not bench.moving:  # the present step stays long enough to be read
            curves = lockstep.error_curves(bench.histories, bench.result())
        else:
            curves = [history.curve(bench.yardstick.is_common) for history in bench.histories]
        latest = [Errors(*curve[-1]) for curve in curves]
        probed = status.probed(self._overlays.snapshots())
        return self._about_runs[1] | {
            "address": self._address(),
            "running": bench.running,
            "goal": bench.goal,
            "units": [bench.backdrops[self.run_in_pane(pane)].lattice.size for pane in (0, 1)],
            "errors": curves,
            "readouts": {
                "probe": probed,
                "quantization": " / ".join(number(it.quantization) for it in latest),
                "dashes": self._chart_note(),
                "topographic": " / ".join(wording.topographic(it.topographic) for it in latest),
            },
            "status": self._current_status(),
            "sample": bench.backdrops[0].sample_note,
            "pointed": self.pointed(),
            "drawing": self._overlays.pencil.draws and not self._walkthrough.is_open,
            "draggable": bench.goal is None and not self._walkthrough.is_asked_of_the_room,
            "probe": probed,
            "turned": bool(bench.display.turn),
            "found": self._found(),
            "stage": self._walkthrough.stage,
            "explaining": self._walkthrough.is_open,
        }

    def _found(self) -> int | str | None:
        """What the user has asked to see on the map."""
        spotlight, probe = self._overlays.marked_rows.spotlight, self._overlays.probing.probe
        if spotlight:
            return spotlight.name
        return probe.row if probe else None

    def run_in_pane(self, pane: int) -> int:
        is_compared = len(self._bench.histories) > 1 and not self._walkthrough.is_open
        return pane if is_compared else self._bench.active

    def point_at(self, pointer: pointing.Pointer | None) -> None:
        self._pointer = pointer

    def pointed(self) -> dict[str, Any] | None:
        if not self._pointer:
            return None
        snapshots = self._overlays.snapshots()
        return pointing.describe(
            self._pointer,
            snapshots[self.run_in_pane(self._pointer.pane)],
            secret=self._walkthrough.hides_winner,
            alike=len({it.som.shape for it in snapshots}) == 1,
        )

    def _chart_note(self) -> str:
        bench = self._bench
        return f"{_DASHES if len(bench.runs) > 1 else ''} {bench.yardstick.note}".strip()

    def _current_status(self) -> str:
        bench = self._bench
        if bench.goal is not None or bench.blank or not self._judges:
            self._status = (0.0, "")
        elif not bench.running or perf_counter() - self._status[0] > _RUNNING_STATUS_SECONDS:
            verdict = status.verdict(bench.histories, bench.snapshots(), self._is_on_page)
            verdict = f"{status.lengths(bench.histories)} {verdict}".strip()
            self._status = (perf_counter(), verdict)
        return self._status[1]

    def _describe_runs(self, horizon: int) -> dict[str, Any]:
        runs = self._bench.runs
        return {
            "horizon": horizon,
            "subject": runs[0].data.title,  # a zoom lasts until this or the scene's box changes
            "factors": [_factor_curves(run, run.step_at(horizon) or 1) for run in runs],
            "edits": [
                (edit.step, f"Step {edit.step:,}: {wording.setting(edit.name, edit.value)}")
                for run in runs
                for edit in run.edits
            ],
            "captions": self._captions() or wording.differences(runs),
        }


def _factors(som: Map) -> dict[str, str]:
    """For the coming step."""
    alpha, sigma = som.parameters.alpha(som.step + 1), som.parameters.sigma(som.step + 1)
    return {"alpha": f"α = {number(alpha)}", "sigma": f"σ = {number(sigma)}"}


def _factor_curves(run: Run, horizon: int) -> np.ndarray:
    """Rows of (step, α, σ), with a jump at each edit."""
    starts = [start for start in run.periods if start < horizon]
    rows = []
    for start, end in zip(starts, [*starts[1:], horizon], strict=True):
        parameters = run.periods[start].parameters(run.data)
        t = np.linspace(start, end, 2 + _CURVE_POINTS * (end - start) // horizon).round()
        no_line, settings = np.full(len(t), np.nan), run.periods[start]
        alpha = parameters.alpha.over(t) if settings.matters("learning_factor") else no_line
        sigma = parameters.sigma.over(t) if settings.matters("distance_factor") else no_line
        rows.append(np.column_stack([t, alpha, sigma]))
    return np.concatenate(rows)
