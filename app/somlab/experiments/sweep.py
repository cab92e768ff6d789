"""Running a sweep in the background, with its progress bar and its plot."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource, NumeralTickFormatter

from somcore.measures.diagnosis import folded_share
from somcore.runs import SETTINGS, map_at
from somlab.experiments.experiment import Sweep
from somlab.experiments.files import experiments
from somlab.templating import render
from somlab.ui.html import Html
from somlab.ui.tab import Tab
from somlab.views.drawing.palette import ACCENT, FAINT

_SEEDS_PER_JOB = 5


@lru_cache(maxsize=1024)
def untwisted(name: str, seeds: range) -> list[int]:
    """For each value of the named sweep, how many of these seeds end untwisted."""
    experiment = experiments()[name]
    ends = [[map_at(run, experiment.steps) for run in experiment.runs(seed)] for seed in seeds]
    return [sum(folded_share(som) == 0 for som in maps) for maps in zip(*ends, strict=True)]


class SweepPanel:
    def __init__(self, tab: Tab) -> None:
        from bokeh.plotting import figure  # slow to import, and no other page needs it

        self._tab = tab
        self.progress = Html(tab, actions={"go on": self._go_on})
        self._source = ColumnDataSource({"value": [], "share": []})
        self._figure = plot = figure(
            height=420,
            x_range=(0, 1),
            y_range=(-0.04, 1.04),
            sizing_mode="stretch_width",
            tools="",
            toolbar_location=None,
        )
        plot.line("value", "share", source=self._source, color=ACCENT, line_width=2)
        plot.scatter("value", "share", source=self._source, color=ACCENT, size=12)
        plot.yaxis.formatter = NumeralTickFormatter(format="0%")
        plot.xgrid.visible, plot.outline_line_color = False, None
        for axis in plot.axis:
            axis.update(
                axis_line_color=FAINT,
                major_tick_line_color=FAINT,
                minor_tick_line_color=None,
                major_label_text_font_size="15px",
                axis_label_text_font_size="15px",
                axis_label_text_font_style="normal",
            )
        self.plot = pn.pane.Bokeh(plot, margin=0, sizing_mode="stretch_width")
        self._current: object = None
        self._rest: Callable[[], object] | None = None  # of a sweep that was stopped

    def show(self, sweep: Sweep, shares: Sequence[float] = (), done: int = 0) -> None:
        """`shares` are those among the seeds that are `done`."""
        self._figure.xaxis.axis_label = SETTINGS[sweep.setting].label
        low, high = min(sweep.values), max(sweep.values)
        margin = (high - low or 1) / 25
        self._figure.x_range.update(start=low - margin, end=high + margin)
        data = {"value": list(sweep.values[: len(shares)]), "share": list(shares)}
        if data != self._source.data:  # a closing tab draws once more, when Bokeh allows no change
            self._source.data = data
        self.progress.html = render(
            "experiments/progress.html", done=done, total=sweep.seeds, stopped=bool(self._rest)
        )

    def start(self, name: str, sweep: Sweep, finish: Callable[[list[float]], object]) -> None:
        """`finish` gets the share of untwisted nets at each value."""
        if self._current:
            return
        self._current = this = object()

        def show(counts: np.ndarray, done: int) -> None:
            self.show(sweep, (counts / done).tolist() if done else (), done)

        def stop(counts: np.ndarray, done: int, why: str) -> None:
            if self._current is this:
                self._rest = partial(go_on, counts, done)
                show(counts, done)
                self._tab.notify(why)

        def go_on(counts: np.ndarray, done: int) -> None:
            if self._current is not this:
                return
            self._rest = None
            show(counts, done)
            if seeds := range(done, min(done + _SEEDS_PER_JOB, sweep.seeds)):
                self._tab.jobs.run(
                    untwisted,
                    name,
                    seeds,
                    then=lambda more: go_on(counts + more, seeds.stop),
                    otherwise=partial(stop, counts, done),
                    lengthy=True,
                    title="Running the sweep",
                )
            else:
                finish((counts / done).tolist())

        go_on(np.zeros(len(sweep.values)), 0)

    def _go_on(self) -> None:
        if self._rest:
            self._rest()

    def cancel(self) -> None:
        self._current = self._rest = None
