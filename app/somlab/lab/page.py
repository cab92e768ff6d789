"""Lab: the same bench with every data set, setting and view."""

from dataclasses import replace
from functools import partial
from typing import Any

from somcore.catalog import CATALOG
from somcore.data import SCALINGS
from somcore.runs import SETTINGS, Run, Settings
from somcore.tables import suggest_settings
from somlab import views
from somlab.bench.page import BenchPage
from somlab.bench.screen.pointing import Pointer, run_in_pane
from somlab.bench.sharing import links
from somlab.bench.state import DEFAULT_SPEED
from somlab.lab.handmade import Handmade
from somlab.lab.own_data import OwnData
from somlab.lab.probe import ProbePanel
from somlab.lab.results import UnitRows, download_actions
from somlab.templating import render
from somlab.ui import widgets
from somlab.ui.html import Actions, Html
from somlab.views.heat import plane_choices
from somlab.views.lettering import shortened
from somlab.views.snapshot import MOST_CLUSTERS

_HANDMADE = {links.PICKED: "Colors that you pick", links.DRAWN: "Points that you draw"}
_FITTED_TO_A_LATTICE = (
    *("rows", "columns", "length"),
    *("learning_factor", "distance_factor", "distance_floor", "time_constant"),
)
_BATCH_SPEED = 5


class LabPage(BenchPage):
    name = "lab"
    sources = tuple(dict.fromkeys(["iris", *CATALOG, *_HANDMADE, links.OWN]))
    panes = 2

    def build(self) -> tuple[str, Actions]:
        tab, bench, controls = self.tab, self.bench, self.controls
        self._importing = False
        self._own_work: dict[str, Run] = {}  # kept while the user looks at other data
        self._handmade, self._probe = Handmade(tab, bench), ProbePanel(tab, bench)
        self._own_data = OwnData(tab, bench, partial(self._show_import, False))
        self._about = Html(tab, actions={"edit": lambda run: setattr(bench, "active", int(run))})
        self._handmade.refresh()
        self._probe.refresh()
        controls.slots |= {
            "about": self._about,
            "handmade": self._handmade.panel,
            "probe": self._probe.panel,
            "unit": UnitRows(tab, bench).panel,
            "own": self._own_data.panel,
        }
        for name in SETTINGS.keys() - controls.slots.keys():
            change = {"lattice": self._change_lattice, "rule": self._change_rule}.get(name)
            controls.setting(name, change)
        self._add_data_controls()
        self._add_view_controls()
        self.console.on_pick = self._pick
        self.console.channel.handlers["draw"] = tab.guarded(self._handmade.draw)
        bench.param.watch(self.refresh, ["active", "selected"])
        return render("lab/page.html"), download_actions(bench, self.takeaway)

    def _add_data_controls(self) -> None:
        bench, controls = self.bench, self.controls
        menu = widgets.select("Data", self._data_choices())
        controls.bind("source", menu, lambda: bench.source, self._open, self._data_choices)
        controls.bind(
            "scaling",
            widgets.select("Scaling", SCALINGS, "Keeps one large feature from deciding alone."),
            lambda: bench.data.scaling,
            lambda scaling: bench.restart(bench.data.rescaled(scaling)),
        )
        controls.button("Own data", partial(self._show_import, True))
        controls.checkbox(
            "compare",
            "Compare two maps",
            "Same start and inputs. Change B, then Run again.",
            lambda: len(bench.histories) > 1,
            bench.compare,
        )

    def _data_choices(self) -> dict[str, str]:
        choices = {name: example.title for name, example in CATALOG.items()} | _HANDMADE
        self._note_own_work()
        if own := self._own_work.get(links.OWN):
            choices[links.OWN] = f"Yours: {shortened(own.data.title, 30)}"
        return choices

    def _add_view_controls(self) -> None:
        bench = self.bench

        def offered() -> dict[str, str]:
            return views.offered(*bench.backdrops)

        def show(first: str, second: str) -> None:
            bench.show(views=(first, second) if second else (first,))

        def second() -> str:
            return (*bench.display.views, "")[1]

        def menu(slot: str, label: str, help: str, *binding: Any) -> None:
            self.controls.bind(slot, widgets.select(label, binding[-1](), help), *binding)

        menu(
            "first",
            "View",
            "",
            lambda: bench.display.views[0],
            lambda it: show(it, second()),
            offered,
        )
        menu(
            "second",
            "Second view",
            "",
            second,
            lambda it: show(bench.display.views[0], it),
            lambda: offered() | {"": "None"},
        )
        menu(
            "label",
            "Label",
            "The column that names and colors the rows.",
            lambda: bench.backdrops[0].label_column,
            lambda it: bench.show(label=it),
            lambda: {column: column for column in bench.data.labels} or {"": "None"},
        )
        menu(
            "features",
            "Component planes",
            "The features that this view shows.",
            lambda: bench.display.features or next(iter(plane_choices(bench.data))),
            lambda it: bench.show(features=it),
            lambda: plane_choices(bench.data),
        )
        menu(
            "clusters",
            "Clusters",
            "Groups similar units, and draws the borders.",
            lambda: bench.display.clusters if bench.display.clusters > 1 else 0,
            lambda it: bench.show(clusters=it),
            lambda: {0: "None"} | {k: str(k) for k in range(2, MOST_CLUSTERS + 1)},
        )

    def _note_own_work(self) -> None:
        if self.bench.source not in CATALOG:
            self._own_work[self.bench.source] = self.bench.runs[0]

    def _open(self, source: str) -> None:
        if source in self._own_work:
            self.bench.open_run(source, self._own_work[source])
        elif source in _HANDMADE:
            self._handmade.begin(source)
        elif source in CATALOG:
            self.bench.open_example(source)

    def _show_import(self, shown: bool) -> None:
        self._importing, self.bench.stage = shown, None
        if shown:
            self._own_data.recover()
        self.refresh()

    def _change_lattice(self, lattice: str) -> None:
        """Between a sheet, a line and a graph, neither the size nor the factors carry over."""
        now = self.bench.settings
        changes: dict[str, Any] = {}
        if lattice == "hexagonal-torus" and now.rows % 2:
            changes["rows"] = now.rows + 1
        after = replace(now, lattice=lattice)
        if len(after.shape) != len(now.shape) or "graph" in (lattice, now.lattice):
            fitted = suggest_settings(self.bench.data, lattice, rule=now.rule)
            changes = {name: getattr(fitted, name) for name in _FITTED_TO_A_LATTICE}
        self.bench.restart(lattice=lattice, **changes)

    def _change_rule(self, rule: str) -> None:
        """A batch step sees every input, so a run takes far fewer steps."""
        bench = self.bench
        fitted = suggest_settings(bench.data, bench.settings.lattice, rule=rule)
        bench.restart(rule=rule, time_constant=fitted.time_constant)
        bench.speed = DEFAULT_SPEED if fitted.learning_rule.has_one_input else _BATCH_SPEED

    def _pick(self, pointer: Pointer | None, place: list[float] | None) -> None:
        bench = self.bench
        if pointer and pointer.kind == "unit":
            unit = None if pointer.index == bench.selected else pointer.index
            bench.param.update(selected=unit, active=run_in_pane(bench, pointer.pane))
        elif pointer:
            self._probe.choose_row(bench.backdrops[0].sample[pointer.index])
        elif place:
            self._probe.choose_place(*place)

    def default_settings(self) -> Settings:
        if self.bench.source == links.OWN:
            return suggest_settings(self.bench.data)
        return super().default_settings()

    def unneeded_parts(self) -> list[str]:
        bench = self.bench
        importing = self._importing and bench.stage is None
        unneeded = {
            "unit": bench.selected is None or bench.stage is not None,
            "own": not importing,
            "settings": importing,
            "second": len(bench.histories) > 1,
            "scaling": bench.data.kind != "table" and bench.source != links.OWN,
            "label": len(bench.data.labels) < 2,
            "features": "planes" not in bench.display.views,
        }
        return super().unneeded_parts() + [part for part, hide in unneeded.items() if hide]

    def refresh(self, *_: Any) -> None:
        super().refresh()
        self._about.html = render(
            "lab/about.html", bench=self.bench, example=CATALOG.get(self.bench.source)
        )
