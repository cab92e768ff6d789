"""A grid of results: one setting at a few values, side by side at a few steps."""

from dataclasses import asdict, replace
from typing import Any

from somcore import checks
from somcore.runs import SETTINGS, Run, Settings
from somcore.runs.sweeps import MOST_VALUES, SWEPT, Grid
from somcore.tables.downloads import table_csv
from somlab.bench.screen.look import LOOK
from somlab.bench.sharing.exports import Exports
from somlab.bench.state import Bench
from somlab.lab.tasks import grid_figure
from somlab.lab.tasks.styles import STYLESHEETS
from somlab.report.entries import Entries
from somlab.runtime.messaging.script import Script
from somlab.templating import number, render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab


class GridPicture(Script):
    module = "lab/tasks/grid.js"


class GridPanel:
    """The grid that was made last is part of the display, and so of links and saved runs."""

    def __init__(self, tab: Tab, bench: Bench, exports: Exports) -> None:
        self._tab, self._bench, self._exports = tab, bench, exports
        self._asked: tuple[str, str] = ("", "")  # the data's key, and the grid
        self._result: grid_figure.Result | None = None
        self._is_awaited = False  # its button was pressed, so the page scrolls to it
        actions: Actions = {
            "setting": self._choose_setting,
            "field": self._choose,
            "make": self._make,
            "close": lambda: bench.show(grid=""),
            "png": lambda: self.picture.send("save", name=f"{exports.name()}-grid.png"),
            "report": lambda: self.picture.send("report"),
            "csv": self._download_errors,
        }
        self.form = Html(tab, actions=actions, stylesheets=STYLESHEETS)
        self.errors = Html(tab, actions=actions)
        self.picture = GridPicture()
        self.picture.line = tab
        self.picture.handlers["hello"] = self._paint
        self.picture.handlers["figure"] = tab.guarded(self._add_to_report)
        bench.param.watch(self.follow, ["display", "histories"])

    @property
    def _draft(self) -> dict[str, Any]:
        if kept := self._tab.work.get(f"grid {self._bench.key}"):
            return kept
        settings, shown = self._bench.settings, self._bench.display.grid
        return _fields(Grid.parse(shown) if shown else _suggested(settings, "distance_factor"))

    def _choose(self, name: str, entry: str | bool) -> None:
        """The form is not drawn again, for that would swallow the click that ended the typing."""
        self._tab.work.put(f"grid {self._bench.key}", self._draft | {name: entry})

    def _choose_setting(self, name: str) -> None:
        suggested = _suggested(self._bench.settings, checks.one_of("setting", name, SWEPT))
        self._choose("setting", name)
        self._choose("values", _fields(suggested)["values"])
        self.show_form()

    def _make(self) -> None:
        grid = Grid.typed(**self._draft)
        grid.check_limits(self._run)
        self._asked = ("", "")  # the same grid again, with the settings as they are now
        self._is_awaited = True
        self._bench.show(grid=grid.spell())
        self.follow()

    @property
    def _run(self) -> Run:
        return Run(self._bench.data, self._bench.settings)

    def follow(self, *events: Any) -> None:
        bench = self._bench
        asked = (bench.key, bench.display.grid)
        if asked != self._asked:
            self._asked = asked
            self._show(asked, None)
            if bench.display.grid:
                self._tab.guarded(self._start)(asked)
        if any(event.name == "histories" for event in events):
            self.show_form()

    def _start(self, asked: tuple[str, str]) -> None:
        grid = Grid.parse(self._bench.display.grid)
        grid.check_limits(self._run)
        self._tab.work.remove(f"grid {self._bench.key}")  # the form shows this grid now
        self.show_form()
        self._tab.jobs.run(
            grid_figure.draw,
            *(self._run, grid, self._bench.display),
            then=lambda result: self._show(asked, result),
            lengthy=True,
            title="Training the maps of the grid",
            replaces=True,
        )

    def _show(self, asked: tuple[str, str], result: grid_figure.Result | None) -> None:
        if asked is self._asked and result is not self._result:
            self._result = result
            self.errors.html = render(
                "lab/tasks/grid_errors.html", result=result, settings=SETTINGS
            )
            self._paint()

    def _paint(self) -> None:
        if result := self._result:
            words = {"heading": result.heading, "across": len(result.grid.values)}
            reveal, self._is_awaited = self._is_awaited, False
            self.picture.send("paint", scenes=result.scenes, look=LOOK, reveal=reveal, **words)
        else:
            self.picture.send("clear")

    def _add_to_report(self, _: str, png: bytes) -> None:
        if not self._result:
            return
        label = SETTINGS[self._result.grid.setting].label
        Entries(self._tab.work).add_figure(
            png,
            title=f"A grid of results on {self._bench.data.title}",
            is_grid=True,
            settings=self._result.heading,
            headings=["Quantization error", "Topographic error"],
            rows=[
                (f"{label} {value}, step {step:,}", [number(quantization), f"{topographic:.1%}"])
                for value, step, quantization, topographic in self._result.errors
            ],
        )
        self._tab.notify("Added to My report.")

    def _download_errors(self) -> None:
        if result := self._result:
            names = (result.grid.setting, "step", "quantization error", "topographic error")
            self._tab.download(f"{self._exports.name()}-grid.csv", table_csv(names, result.errors))

    def show_form(self) -> None:
        draft, settings = self._draft, self._bench.settings
        usable = [name for name in SWEPT if settings.matters(name) or name == draft["setting"]]
        self.form.html = render(
            "lab/tasks/grid.html",
            draft=draft,
            settings={name: SETTINGS[name].label for name in usable},
            choices=SETTINGS[draft["setting"]].choices,
        )


def _suggested(settings: Settings, name: str) -> Grid:
    """Values around the present one, and steps up to the end of a run."""
    declared, now = SETTINGS[name], getattr(settings, name)
    values: list[Any]
    if declared.choices:
        values = [*declared.choices][:MOST_VALUES]
    elif name == "seed":
        values = [1, 2, 3, 4]
    else:
        around = (declared.kind((now or 1) * share) for share in (0.1, 0.5, 1, 2))
        low, high = declared.bounds
        values = sorted({declared.kind(min(max(round(it, 6), low), high)) for it in around})
    steps = sorted({max(settings.duration // share, 1) for share in (50, 5, 1)})
    return Grid(name, tuple(values), tuple(steps))


def _fields(grid: Grid) -> dict[str, Any]:
    """What the form shows for this grid."""
    _, values, steps = replace(grid, fitted=False).spell().replace(",", ", ").split(":")
    return asdict(grid) | {"values": values, "steps": steps}
