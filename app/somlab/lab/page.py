"""Lab: the same bench with every data set, setting and view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from somcore.catalog import CATALOG
from somcore.data import SCALINGS, Dataset
from somcore.methods import METHODS
from somcore.runs import Settings, saved
from somcore.tables import suggest_settings
from somlab.bench.page import BenchPage, BenchPlace
from somlab.bench.screen.pointing import Pointer
from somlab.bench.sharing import links, origin
from somlab.bench.sharing.figures import Row
from somlab.course import folder
from somlab.lab import STYLESHEETS, order, photo
from somlab.lab.comparing import Comparing
from somlab.lab.fitting import Fitting
from somlab.lab.handmade import Handmade
from somlab.lab.length import LengthPanel
from somlab.lab.method_choice import MethodChoice, add_class_menu
from somlab.lab.own_data import uploads
from somlab.lab.own_data.panel import OwnData
from somlab.lab.probe import ProbeChooser
from somlab.lab.size import SizePanel
from somlab.lab.tasks.panel import FIRST, Tasks
from somlab.lab.tasks.scores import Scores
from somlab.lab.tasks.task import Lab
from somlab.lab.unit_rows import UnitRows
from somlab.lab.view_menus import add_view_menus
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui import widgets
from somlab.ui.folds import Folds
from somlab.ui.html import Actions
from somlab.ui.tab import Tab

_OPENING_VIEWS = ("hits", "profiles")  # of a first visit: a new net in input space is a tangle
_HANDMADE = {links.PICKED: "Colors that you pick", links.DRAWN: "Points that you draw"}


@dataclass(frozen=True)
class LabPlace(BenchPlace):
    task: str = FIRST


def _without_task(query: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in query.items() if key != "task"}


class LabPage(BenchPage):
    name = "lab"
    panes = 2
    journal = "strokes"
    chooses_method = True
    stylesheets = STYLESHEETS

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._course = folder.current().runs  # by now they are in the catalog
        self.sources = tuple(dict.fromkeys(["iris", *CATALOG, *_HANDMADE, links.OWN]))
        super().__init__(tab, _without_task(query))
        self._open_task_of(query)
        tab.work.when_open(self._catch_up)

    def build(self) -> tuple[str, Actions]:
        tab, bench, overlays, controls = self.tab, self.bench, self.overlays, self.controls
        channel = self.console.channel
        if not self.store.address:  # nothing is asked for, so this stands until a kept run does
            bench.show(views=_OPENING_VIEWS)
        self._fitting = Fitting(tab, bench)
        self._handmade = Handmade(tab, bench, overlays.pencil)
        self._probe = ProbeChooser(tab, bench, overlays.probing)
        self._size = SizePanel(tab, bench, self.store)
        self._own_data = OwnData(tab, bench, self.store, self._open_data_task, controls.refresh)
        self._scores = Scores(tab, bench, overlays.marked_rows, self._own_data.choices)
        method_choice = MethodChoice(tab, bench, self.default_settings)
        lab = Lab(
            *(tab, bench, self.console, self.store, self.exports, self._own_data, self._probe),
            comparing=Comparing(tab, bench),
            method_choice=method_choice,
            scores=self._scores,
            files_of_tasks=lambda: self.tasks.files(),
        )
        self.tasks: Tasks = Tasks(lab, self._follow_task)
        self._handmade.refresh()
        controls.slots |= {
            "size": self._size.panel,
            "handmade": self._handmade.panel,
            "unit": UnitRows(tab, bench, overlays).panel,
            "task names": self.tasks.names,
            "task": self.tasks.panel,
        }
        self._add_data_controls()
        controls.menu(
            "method",
            "Method",
            read=lambda: bench.settings.method,
            change=method_choice.change,
            choices=lambda: {name: method.title for name, method in METHODS.items()},
        )
        add_view_menus(controls, bench)
        channel.stylesheets = [*channel.stylesheets, f"{STATIC_URL}/lab/map.css"]
        channel.handlers["draw"] = tab.guarded(self._handmade.draw)
        tab.work.follow(channel)
        bench.param.watch(self.refresh, "active")
        overlays.selection.param.watch(self.refresh, "unit")
        self.store.param.watch(lambda _: controls.refresh(), "waiting")
        self.folds = Folds(tab, self.widget, {}, stylesheets=STYLESHEETS)
        html = render("lab/page.html", folds=self.folds, methods=METHODS)
        controls.slots |= self.folds.insides
        return html, {"unfold": self.folds.unfold, "own data": self._open_data_task}

    def add_widget(self, slot: str) -> None:
        bench, controls = self.bench, self.controls
        if slot == "scaling":
            controls.menu(
                "scaling",
                "Scaling",
                help="Keeps one large feature from deciding alone.",
                read=lambda: bench.data.scaling,
                change=lambda scaling: bench.restart(bench.data.rescaled(scaling)),
                choices=lambda: SCALINGS,
            )
        elif slot == "class_column":
            add_class_menu(controls, bench)
        elif slot == "run length":
            controls.slots[slot] = LengthPanel(self.tab, bench, self.console.channel).panel
        elif slot == "lattice":
            controls.setting(slot, self._fitting.change_lattice)
        elif slot == "rule":
            controls.setting(slot, self._fitting.change_rule)
        else:
            super().add_widget(slot)

    def has_control(self, setting: str) -> bool:
        return True

    # The open task belongs to the tab, so it is in the address and not in the kept run.

    @property
    def address(self) -> str:
        address, task = self.store.address, self.tasks.current
        is_implied = task == ("grid" if self.bench.display.grid else FIRST)
        return address if is_implied or not address else f"{address}&task={task}"

    def _open_task_of(self, query: Mapping[str, str]) -> None:
        reader = links.Reader(query)
        with reader.trying("task"):
            self.tasks.open(query.get("task", "grid" if "grid" in query else FIRST))
        if reader.problems:
            self.tab.warn(reader.report())

    def _open_data_task(self) -> None:
        self.tasks.open("data")

    def _follow_task(self) -> None:
        self.overlays.walkthrough.close()
        self.refresh()
        self.console.player.redraw()  # the address goes out with a picture

    def navigate(self, query: Mapping[str, str]) -> None:
        super().navigate(_without_task(query))
        self._open_task_of(query)

    def tell_place(self, then: Callable[[BenchPlace], object]) -> None:
        # Data would have each student's tab read the teacher's table anew.
        task = FIRST if self.tasks.current == "data" else self.tasks.current
        super().tell_place(lambda place: then(LabPlace(**vars(place), task=task)))

    def go_to(self, place: BenchPlace) -> None:
        super().go_to(place)
        if isinstance(place, LabPlace):
            self.tasks.open(place.task)

    def _add_data_controls(self) -> None:
        bench, controls = self.bench, self.controls
        menu = widgets.select("Data", self._data_choices())
        controls.bind(
            "source", menu, lambda: self.store.waiting or bench.key, self._open, self._data_choices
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
        return self._scores.second.rows

    def measures(self) -> list[Row]:
        return [*self._scores.measures(), *order.measures(self.bench), *photo.measures(self.bench)]

    def open_saved(self, opened: saved.SavedRun, name: str, content: bytes) -> None:
        bench, source = self.bench, origin.source_of(opened.runs[0])
        # There is one drawing and one set of colors, so saved ones replace the user's.
        displaces = source in _HANDMADE and (source == bench.source or self.store.take(source))
        if displaces and not bench.blank:
            self._handmade.undoably(partial(super().open_saved, opened, name, content))
        else:
            super().open_saved(opened, name, content)
        if opened.new_rows:
            self._scores.second.open(name, content, is_saved_run=True)
        if bench.display.grid:
            self.tasks.open("grid")

    def _catch_up(self) -> None:
        self.controls.refresh()  # the menu lists the uploads, those of other tabs too
        self.tab.work.watch(uploads.PREFIX, self.controls.refresh)
        self._scores.second.follow()
        self.tab.work.catch_up(self.console.channel, self.journal)
        self.tab.work.catch_up(self._own_data.panel, "own data")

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
        unneeded = {
            "unit": self.overlays.selection.unit is None or explaining,
            "tasks": explaining,
            "watching": self.tasks.current != FIRST,
            "data open": self.tasks.current != "data",
            "fitted": self.tasks.current == "grid",
            "grid picture": not bench.display.grid,
            "settings": self.store.waiting,
            "waiting": not self.store.waiting,
            "run": self.store.waiting,
            "charts": bench.blank,
            "share": bench.blank,
            "explain": bench.blank,
            "second": len(bench.histories) > 1,
            "scaling": bench.data.kind == "colors"
            or (bench.data.kind != "table" and bench.source != links.OWN),
            "shade": not bench.data.label_values,
            "no shade": bench.data.label_values,
            "label": len(bench.data.labels) < 2,
            "class_column": len(bench.data.labels) < 2,
            "schedules": not any(map(bench.settings.matters, ("learning_law", "distance_law"))),
            "method": "more" in self.store.hidden,
        }
        parts = [part for part, hide in unneeded.items() if hide]
        return [*super().unneeded_parts(), *parts]

    def screen_classes(self) -> list[str]:
        is_alone = self.tasks.current == FIRST or self.overlays.walkthrough.is_open
        return [*super().screen_classes(), *([] if is_alone else ["beside-task"])]

    def refresh(self, *_: Any) -> None:
        self.tasks.refresh()
        super().refresh()
        self.tasks.hide(self.panel.hidden_parts)
        self.folds.hide(self.panel.hidden_parts)
        self._size.refresh()
