"""A grid of results: one setting at a few values, side by side at a few steps."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from somcore import checks
from somcore.runs import SETTINGS, Run, Settings
from somcore.runs.sweeps import MOST_VALUES, SWEPT, Grid
from somcore.tables.downloads import table_csv
from somlab.bench.deriving import begun_again
from somlab.bench.screen.look import LOOK
from somlab.bench.sharing import links
from somlab.lab.tasks import grid_figure
from somlab.lab.tasks.task import File, Lab, Task
from somlab.report.entries import Entries
from somlab.runtime.messaging.script import Script
from somlab.templating import number, render
from somlab.ui.html import Actions
from somlab.ui.tab import Tab


class GridPicture(Script):
    module = "lab/tasks/grid.js"

    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self.line = tab


class GridOfResults(Task):
    """The last grid and the run that it was made from are part of the display, and so are kept."""

    title = "Grid"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        tab, bench = self.tab, self.bench
        self._asked: object = None  # what the figure is of, or is being made of
        self._figure: grid_figure.GridFigure | None = None
        self._is_awaited = False  # its button was pressed, so the page scrolls to it
        actions: Actions = {
            "setting": self._choose_setting,
            "field": self._choose,
            "make": self._make,
            "close": lambda: bench.show(grid="", grid_of=""),
            "report": lambda: self.picture.send("report"),
        }
        self.form = self.component(actions)
        self.errors = self.component(actions)
        self.picture = GridPicture(tab)
        self.picture.handlers["hello"] = self._paint
        self.picture.handlers["figure"] = tab.guarded(self._add_to_report)
        self.slots = {
            "grid form": self.form,
            "grid picture": self.picture,
            "grid errors": self.errors,
        }
        self.panel = self.component(html=self.render("grid_task.html"))
        bench.param.watch(self.follow, ["display", "histories", "active"])
        tab.work.when_open(self.follow)
        tab.work.when_open(self.show_form)

    def files(self) -> list[File]:
        if not self._figure:
            return []
        save = partial(self.picture.send, "save", name=f"{self.lab.exports.name()}-grid.png")
        return [
            File("grid.png", "The grid (PNG)", "all its maps", save),
            File("grid.csv", "The grid's errors (CSV)", "of each map", self._download_errors),
        ]

    @property
    def _draft(self) -> dict[str, Any]:
        """One that varies what the method lacks waits until the method is changed back."""
        settings, shown = self.bench.settings, self.bench.display.grid
        kept = self.tab.work.get(f"grid {self.bench.key}") or (shown and _fields(Grid.parse(shown)))
        if kept and kept["setting"] in settings.learning_method.settings:
            return dict(kept)
        has_sigma = "distance_factor" in settings.learning_method.settings
        return _fields(_suggested(settings, "distance_factor" if has_sigma else "units"))

    def _choose(self, name: str, entry: str | bool) -> None:
        """The form is not drawn again, for that would swallow the click that ended the typing."""
        self.tab.work.put(f"grid {self.bench.key}", self._draft | {name: entry})

    def _choose_setting(self, name: str) -> None:
        suggested = _suggested(self.bench.settings, checks.one_of("setting", name, SWEPT))
        self._choose("setting", name)
        self._choose("values", _fields(suggested)["values"])
        self.show_form()

    def _make(self) -> None:
        grid = Grid.typed(**self._draft)
        grid.check_limits(self._present_run())
        self._asked, self._is_awaited = None, True
        self.bench.show(grid=grid.spell(), grid_of=self._present_keys())
        self.follow()

    def _present_run(self) -> Run:
        bench = self.bench
        return begun_again(bench.intended_runs[bench.active], bench.destination, {})

    def _present_keys(self) -> str:
        bench = self.bench
        display = replace(bench.display, views=bench.display.views[:1], grid="", grid_of="")
        return urlencode(links.map_keys(bench.source, [self._present_run()], display), safe=":,")

    def follow(self, *events: Any) -> None:
        bench, display = self.bench, self.bench.display
        if display.grid and not display.grid_of:  # such a link means its own run, from the start
            first = bench.runs[0]
            begun = Run(first.data, first.settings, first.placed_units)
            keys = links.map_keys(bench.source, [begun], replace(display, grid=""))
            bench.show(grid_of=urlencode(keys, safe=":,"))
            return
        asked = (bench.key, display.grid, display.grid_of)
        if asked != self._asked:
            self._asked = asked
            self._show(asked, None)
            if display.grid:
                self.tab.guarded(self._start)(asked)
        if any(event.name != "display" for event in events):
            self.show_form()

    def _start(self, asked: object) -> None:
        bench = self.bench
        grid, reader = (
            Grid.parse(bench.display.grid),
            links.Reader(dict(parse_qsl(bench.display.grid_of))),
        )
        made_of = (
            None
            if self._is_of_other_rows(reader.query)
            else reader.read([bench.source], bench.data)
        )
        self.tab.work.put(f"grid {bench.key}", _fields(grid))
        self.show_form()
        if made_of is None or reader.problems:
            bench.show(grid="", grid_of="")
            raise checks.Refusal(
                "The grid of results was made from the data as it was before. "
                "Press Make the figure to have it for this data."
            )
        grid.check_limits(made_of.runs[0])
        self.tab.jobs.run(
            grid_figure.draw,
            *(made_of.runs[0], grid, made_of.display),
            then=lambda figure: self._show(asked, figure),
            lengthy=True,
            title="Training the maps of the grid",
            replaces=True,
        )

    def _is_of_other_rows(self, keys: Mapping[str, str]) -> bool:
        checksum = self.bench.data.checksum
        return keys.get("net") != self.bench.source or keys.get("data", checksum) != checksum

    def _show(self, asked: object, figure: grid_figure.GridFigure | None) -> None:
        if asked is self._asked and figure is not self._figure:
            self._figure = figure
            self.errors.html = render(
                "lab/tasks/grid_errors.html", figure=figure, settings=SETTINGS
            )
            self._paint()

    def _paint(self) -> None:
        if figure := self._figure:
            words = {"heading": figure.heading, "across": len(figure.grid.values)}
            reveal, self._is_awaited = self._is_awaited, False
            self.picture.send("paint", scenes=figure.scenes, look=LOOK, reveal=reveal, **words)
        else:
            self.picture.send("clear")

    def _add_to_report(self, _: str, png: bytes) -> None:
        if not self._figure:
            return
        label = SETTINGS[self._figure.grid.setting].label
        count = 2 if self._figure.has_lattice else 1  # of the errors
        Entries(self.tab.own_work).add_figure(
            png,
            title=f"A grid of results on {self._figure.subject}",
            is_grid=True,
            settings=self._figure.heading,
            headings=["Quantization error", "Topographic error"][:count],
            rows=[
                (
                    f"{label} {value}, step {step:,}",
                    [number(quantization), f"{topographic:.1%}"][:count],
                )
                for value, step, quantization, topographic in self._figure.rows
            ],
        )
        self.tab.own_work.when_stored(partial(self.tab.notify, "Added to My report."))

    def _download_errors(self) -> None:
        if figure := self._figure:
            names = (figure.grid.setting, "step", "quantization error", "topographic error")
            count = len(names) if figure.has_lattice else len(names) - 1
            table = table_csv(names[:count], [row[:count] for row in figure.rows])
            self.tab.download(f"{self.lab.exports.name()}-grid.csv", table)

    def show_form(self) -> None:
        draft, settings = self._draft, self.bench.settings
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
    elif name == "units":  # fewer might not give each class a unit
        values = [now, 2 * now, 4 * now]
    elif name == "conscience":
        values = [0.0, 1.0, 10.0]
    else:
        around = (declared.kind((now or 1) * share) for share in (0.1, 0.5, 1, 2))
        low, high = declared.bounds
        values = sorted({declared.kind(min(max(round(it, 6), low), high)) for it in around})
    steps = sorted({max(settings.duration // share, 1) for share in (50, 5, 1)})
    if settings.learning_method.converges:  # which takes only a few steps
        steps = sorted({0, 1, settings.duration})
    return Grid(name, tuple(values), tuple(steps))


def _fields(grid: Grid) -> dict[str, Any]:
    """What the form shows for this grid."""
    _, values, steps = replace(grid, fitted=False).spell().replace(",", ", ").split(":")
    return asdict(grid) | {"values": values, "steps": steps}
