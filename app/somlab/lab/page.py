"""Lab: the same bench with every data set, setting and view."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from panel.viewable import Viewable

from somcore.catalog import CATALOG
from somcore.data import SCALINGS, Dataset
from somcore.runs import Settings, saved
from somcore.tables import suggest_settings
from somlab.bench.console import STYLESHEETS
from somlab.bench.page import BenchPage
from somlab.bench.screen.pointing import Pointer
from somlab.bench.sharing import links, origin
from somlab.bench.sharing.figures import Row
from somlab.course import folder
from somlab.lab.comparing import Comparing
from somlab.lab.fitting import Fitting
from somlab.lab.handmade import Handmade
from somlab.lab.own_data import uploads
from somlab.lab.own_data.panel import OwnData
from somlab.lab.probe import ProbePanel
from somlab.lab.tasks.downloads import download_actions
from somlab.lab.tasks.panel import Tasks
from somlab.lab.tasks.unit_rows import UnitRows
from somlab.lab.view_menus import add_view_menus
from somlab.templating import render
from somlab.ui import widgets
from somlab.ui.folds import Folds
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_HANDMADE = {links.PICKED: "Colors that you pick", links.DRAWN: "Points that you draw"}


class LabPage(BenchPage):
    name = "lab"
    panes = 2
    journal = "strokes"

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._course = folder.current().runs  # by now they are in the catalog
        self.sources = tuple(dict.fromkeys(["iris", *CATALOG, *_HANDMADE, links.OWN]))
        super().__init__(tab, query)
        tab.work.when_open(self._catch_up)

    def build(self) -> tuple[str, Actions]:
        tab, bench, overlays, controls = self.tab, self.bench, self.overlays, self.controls
        self._importing = False
        self._fitting, self._comparing = Fitting(tab, bench), Comparing(tab, bench)
        self._handmade = Handmade(tab, bench, overlays.pencil)
        self._probe = ProbePanel(tab, bench, overlays.probing)
        self._own_data = OwnData(tab, bench, self.store, self._show_import, controls.refresh)
        self._tasks = Tasks(
            tab, bench, overlays, self.console.channel, self.exports, self._own_data
        )
        self._about = Html(
            tab,
            actions={"edit": lambda run: bench.activate(int(run)), "copy": self._comparing.copy_a},
        )
        self._handmade.refresh()
        self._probe.refresh()
        controls.slots |= {
            "about": self._about,
            "handmade": self._handmade.panel,
            "probe": self._probe.panel,
            "unit": UnitRows(tab, bench, overlays).panel,
            "own": self._own_data.panel,
            **self._tasks.slots,
        }
        self._add_data_controls()
        add_view_menus(controls, bench)
        self.console.channel.handlers["draw"] = tab.guarded(self._handmade.draw)
        tab.work.follow(self.console.channel)
        bench.param.watch(self.refresh, "active")
        overlays.selection.param.watch(self.refresh, "unit")
        self.store.param.watch(lambda _: controls.refresh(), "waiting")
        downloads = download_actions(bench, self.exports)
        self.folds = Folds(tab, self._widget, downloads, stylesheets=STYLESHEETS)
        html = render("lab/page.html", folds=self.folds)
        controls.slots |= self.folds.insides
        return html, {"unfold": self.folds.unfold} | self._tasks.actions

    def _widget(self, slot: str) -> Viewable:
        if slot not in self.controls.slots:
            fitted = {"lattice": self._fitting.change_lattice, "rule": self._fitting.change_rule}
            self.controls.setting(slot, fitted.get(slot))
        return self.controls.slots[slot]

    def has_control(self, setting: str) -> bool:
        return True

    def _add_data_controls(self) -> None:
        bench, controls = self.bench, self.controls
        menu = widgets.select("Data", self._data_choices())
        controls.bind(
            "source", menu, lambda: self.store.waiting or bench.key, self._open, self._data_choices
        )
        controls.bind(
            "scaling",
            widgets.select("Scaling", SCALINGS, "Keeps one large feature from deciding alone."),
            lambda: bench.data.scaling,
            lambda scaling: bench.restart(bench.data.rescaled(scaling)),
        )
        controls.button("own_data", "Own data", self._reveal_import)
        controls.checkbox(
            "compare",
            "Compare two maps",
            "Same start and inputs. Change B, then Run again.",
            lambda: len(bench.histories) > 1,
            self._comparing.turn,
        )

    def _data_choices(self) -> dict[str, str]:
        choices = {name: example.title for name, example in CATALOG.items()} | _HANDMADE
        for file, title in self._own_data.uploads.titles().items():
            choices[f"{links.OWN} {file}"] = f"Yours: {title}"
        return choices

    def _open(self, key: str) -> None:
        source, _, upload = key.partition(" ")
        if self.store.take(key):
            return
        if source in _HANDMADE:
            self._handmade.begin(source)
        elif source in self._course:
            self.store.open_from_course(source)
        elif source in CATALOG:
            self.bench.open_example(source)
        else:
            self._own_data.take(upload)

    def adopt(self, name: str, content: bytes, data: Dataset, mark: str = "") -> str:
        return self._own_data.adopt(name, content, data, mark)

    def read_upload(self, upload: str, then: Callable[[Dataset | None], None]) -> None:
        self._own_data.read_kept(upload, then)

    def new_rows(self) -> Dataset | None:
        return self._tasks.new_rows

    def measures(self) -> list[Row]:
        return self._tasks.measures()

    def open_saved(self, opened: saved.SavedRun, name: str, content: bytes) -> None:
        bench, source = self.bench, origin.source_of(opened.runs[0])
        # There is one drawing and one set of colors, so saved ones replace the user's.
        displaces = source in _HANDMADE and (source == bench.source or self.store.take(source))
        if displaces and not bench.blank:
            self._handmade.undoably(partial(super().open_saved, opened, name, content))
        else:
            super().open_saved(opened, name, content)
        self._tasks.take_new_rows(opened, name, content)

    def _catch_up(self) -> None:
        self.controls.refresh()  # the menu lists the uploads, those of other tabs too
        self.tab.work.watch(uploads.PREFIX, self.controls.refresh)
        self._tasks.resume()
        self.tab.work.catch_up(self.console.channel, self.journal)
        self.tab.work.catch_up(self._own_data.panel, "own data")

    def _show_import(self, shown: bool) -> None:
        self._importing = shown
        if shown:
            self.overlays.walkthrough.close()
            self._own_data.prepare_preview()
        self.refresh()

    def _reveal_import(self) -> None:
        self._show_import(True)
        self._own_data.reveal()

    def pick(self, pointer: Pointer | None, place: list[float] | None) -> None:
        bench, selection = self.bench, self.overlays.selection
        if pointer and pointer.kind == "unit":
            unit = None if pointer.index == selection.unit else pointer.index
            selection.select(None)  # the other map may not have the unit that was selected
            bench.activate(self.console.reporter.run_in_pane(pointer.pane))
            selection.select(unit)
        elif pointer:
            self._probe.choose_row(bench.backdrops[0].sample[pointer.index])
        elif place:
            self._probe.choose_place(*place)

    def default_settings(self) -> Settings:
        if self.bench.source == links.OWN:
            return suggest_settings(self.bench.data)
        return super().default_settings()

    def unneeded_parts(self) -> list[str]:
        bench, explaining = self.bench, self.overlays.walkthrough.is_open
        importing = self._importing and not explaining
        unneeded = {
            "unit": self.overlays.selection.unit is None or explaining,
            "own": not importing,
            "settings": self.store.waiting,
            "waiting": not self.store.waiting,
            "run": self.store.waiting,
            "charts": bench.blank,
            "share": bench.blank,
            "explain": bench.blank,
            "second": len(bench.histories) > 1,
            "scaling": bench.data.kind == "colors"
            or (bench.data.kind != "table" and bench.source != links.OWN),
            "label": len(bench.data.labels) < 2,
            "features": "planes" not in bench.display.views,
        }
        parts = [part for part, hide in unneeded.items() if hide]
        return [*super().unneeded_parts(), *self._tasks.unneeded_parts(), *parts]

    def refresh(self, *_: Any) -> None:
        super().refresh()
        self.folds.hide(self.panel.hidden_parts)
        self._about.html = render(
            "lab/about.html",
            bench=self.bench,
            example=CATALOG.get(self.bench.source),
            differ=self.bench.runs[0] != self.bench.runs[-1],
        )
