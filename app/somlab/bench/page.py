"""What Learn and Lab share: a bench with its sliders, its explanation and its link."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from panel.viewable import Viewable

from somcore.data import Dataset
from somcore.helpers import limits
from somcore.runs import Run, Settings, saved
from somcore.runs.history import Trail
from somlab import views
from somlab.bench.console import STYLESHEETS, Console
from somlab.bench.controls import SLIDERS
from somlab.bench.explaining.explanation import Explanation
from somlab.bench.formulas_panel import formulas_panel
from somlab.bench.overlays import Overlays
from somlab.bench.run_store import RunStore
from somlab.bench.screen.pointing import Pointer
from somlab.bench.sharing import links, origin
from somlab.bench.sharing.exports import Exports
from somlab.bench.sharing.figures import Figures, Row
from somlab.bench.state import Bench
from somlab.bench.streaming.reporter import Reporter
from somlab.bench.tuning import Tuner
from somlab.ui.html import Actions, Html, slot_names
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.views.snapshot import Display, Probe

_MOST_SHARED_BYTES = 5_000_000  # a class's copies go over the Wi-Fi at once


@dataclass(frozen=True)
class BenchPlace:
    source: str
    runs: tuple[Run, ...]
    step: int
    display: Display
    active: int
    probe: Probe | None
    trails: tuple[Trail, ...]
    file: bytes = b""  # for own data: the saved run, for a student who makes it their own
    mark: str = ""  # the same whenever that file holds the same table


class BenchPage(Page):
    name: ClassVar[str]
    sources: tuple[str, ...]  # the data on offer, the default first
    panes: ClassVar[int]
    folds_link: ClassVar[bool] = False  # whether Copy link and the files wait behind a fold
    journal: ClassVar[str] = ""  # the name under which strokes on the map are kept, if any
    chooses_method: ClassVar[bool] = False  # whether it has the Method menu
    stylesheets: ClassVar[list[str]] = STYLESHEETS
    has_writing = False
    panel: Html

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self.tab, self.bench = tab, Bench(self.panes, keeps_method=self.chooses_method)
        bench = self.bench
        self.overlays = overlays = Overlays(bench)
        self.store = RunStore(
            tab, bench, overlays.probing, self.name, self.sources, query, self.read_upload
        )
        self.tuner = Tuner(bench)
        reporter = Reporter(bench, overlays, lambda: self.address, is_on_page=self._is_on_page)
        self.console = Console(
            tab,
            bench,
            overlays,
            reporter,
            bench.reset,
            tuner=self.tuner,
            on_pick=self.pick,
            journal=self.journal,
            drags=True,
        )
        self.controls = controls = self.console.controls
        channel = self.console.channel
        self.exports = Exports(
            tab,
            bench,
            channel,
            overlays.probing,
            Figures(tab, bench, channel, self.measures),
            open_run=self.open_saved,
            new_rows=self.new_rows,
            folds_link=self.folds_link,
        )
        explanation = Explanation(tab, bench, overlays.walkthrough, overlays.selection)
        controls.sliders(self.tuner)
        controls.button("run_again", "Run again", bench.run_again, "quiet")
        controls.button("defaults", "Defaults", self._restore_defaults, "quiet")
        controls.button(
            "explain_step",
            "Explain this step",
            explanation.open,
            "quiet",
            enabled=lambda: (
                bench.can_explain and not (bench.moving or overlays.walkthrough.is_open)
            ),
        )
        controls.slots |= {"explanation": explanation.panel, "exports": self.exports.panel}
        html, actions = self.build()
        slots = {slot: self.widget(slot) for slot in slot_names(html)}
        self.panel = Html(tab, html, slots, actions, stylesheets=self.stylesheets)
        self.store.param.watch(self.refresh, ["hidden", "obstacle", "waiting"])
        bench.param.watch(self.refresh, ["histories", "settings", "display", "earlier"])
        bench.param.watch(self._send_address, "expecting")
        bench.param.watch(self._tell_of_lost_views, "lost_views")
        overlays.walkthrough.param.watch(self.refresh, "stage")
        overlays.walkthrough.param.watch(lambda _: controls.refresh(), "stage")
        self.refresh()
        tab.work.when_open(self.store.resume)
        tab.work.when_open(self._keep_tuning)

    @property
    def address(self) -> str:
        """Without the step. Empty while the address bar is to stay as it is."""
        return self.store.address

    def screen_classes(self) -> list[str]:
        return ["no-timeline"] if "timeline" in self.store.hidden else []

    def _send_address(self, *_: Any) -> None:
        """No picture goes out during a slider's replay, but Copy link must have its value."""
        self.tab.set_address(f"{self.address}&step={self.bench.destination}")

    def _tell_of_lost_views(self, *_: Any) -> None:
        backdrops = self.bench.backdrops
        if not all(it.has_lattice for it in backdrops):
            return  # a change of method is expected to change the views
        offered = views.offered(*backdrops)
        if lost := [views.VIEWS[it].title for it in self.bench.lost_views if it not in offered]:
            self.tab.notify(f"This map does not suit the view {lost[0]}. It is back once one does.")

    def _keep_tuning(self) -> None:
        work, key = self.tab.work, f"from the start {self.name}"
        self.tuner.choose(work.get(key))
        self.tuner.param.watch(lambda event: work.put(key, event.new), "chosen")

    @abstractmethod
    def build(self) -> tuple[str, Actions]:
        """Add the page's own controls, and return its HTML and that HTML's actions."""

    def widget(self, slot: str) -> Viewable:
        """What belongs in a slot. Those that a page may keep in a fold are made only now."""
        controls = self.controls
        if slot not in controls.slots:
            self.add_widget(slot)
        return controls.slots[slot]

    def add_widget(self, slot: str) -> None:
        bench, controls = self.bench, self.controls
        if slot == "formulas":
            controls.slots[slot] = formulas_panel(self.tab, bench, self.tuner)
        elif slot == "keep_seed":
            help = "Reset then gives the same start."
            controls.checkbox(
                slot, "Keep the seed", help, lambda: bench.keep_seed, bench.set_keep_seed
            )
        else:
            controls.setting(slot)

    def unneeded_parts(self) -> list[str]:
        """The `data-part`s that would do nothing in the present state."""
        settings = self.bench.settings
        parts = [name for name in vars(settings) if not settings.matters(name)]
        parts += sorted(SLIDERS.keys() & links.hidden_names(self.store.hidden))
        if not settings.stages:
            parts.append("explain")
        if SLIDERS.keys() <= {*parts, *self.store.hidden} and not self.bench.earlier:
            parts.append("tuning")
        parts += self.console.unneeded_parts()
        return [*parts, "settings" if self.overlays.walkthrough.is_open else "explanation"]

    def refresh(self, *_: Any) -> None:
        self.panel.hidden_parts = [*self.store.hidden, *self.unneeded_parts()]
        self.console.channel.css_classes = self.screen_classes()
        self.exports.show(self.store.obstacle)

    def navigate(self, query: Mapping[str, str]) -> None:
        self.store.navigate(query)

    def leave(self) -> None:
        self.console.player.close()

    def pause(self) -> None:
        self.bench.pause()

    def tell_place(self, then: Callable[[BenchPlace], object]) -> None:
        bench = self.bench
        runs = tuple(bench.runs)
        trails = tuple(history.trail() for history in bench.histories)
        shown = (bench.destination, bench.display, bench.active, self.overlays.probing.probe)
        place = BenchPlace(bench.source, runs, *shown, trails)

        def with_file(file: bytes) -> None:
            limits.check("bytes of data for each student", len(file), _MOST_SHARED_BYTES)
            data = runs[0].data
            about = (data.title, data.features, data.labels, data.scaling, data.held_out)
            then(replace(place, file=file, mark=data.checksum + links.checksum(repr(about))))

        if bench.source == links.OWN:
            self.tab.jobs.run(saved.pack, saved.SavedRun(runs[:1], 0), then=with_file)
        else:
            then(place)

    def go_to(self, place: BenchPlace) -> None:
        data = place.runs[0].data
        upload = self.adopt(data.title, place.file, data, place.mark) if place.file else ""
        self.bench.load(place.source, place.runs, place.step, place.display, upload)
        self.bench.activate(place.active)
        self.overlays.probing.place(place.probe)
        for history, trail in zip(self.bench.histories, place.trails, strict=True):
            history.borrow(trail)

    def default_settings(self) -> Settings:
        return links.starting_settings(self.bench.source)

    def has_control(self, setting: str) -> bool:
        return setting in self.controls.slots

    def _is_on_page(self, setting: str) -> bool:
        return self.has_control(setting) and setting not in links.hidden_names(self.store.hidden)

    def _restore_defaults(self) -> None:
        hidden = {*links.hidden_names(self.store.hidden), "seed"}  # these could not be set back
        bench = self.bench
        defaults = vars(self.default_settings().for_method(bench.settings.method, bench.data))
        self.tuner.change(**{name: defaults[name] for name in defaults.keys() - hidden})

    def open_saved(self, opened: saved.SavedRun, name: str, content: bytes) -> None:
        """`name` and `content` are those of its file."""
        first = opened.runs[0]
        source = origin.source_of(first)
        upload = self.adopt(name, content, first.data) if source == links.OWN else ""
        display = links.Reader(opened.display).display(first)
        self.bench.load(source, opened.runs, opened.step, display, upload)
        if opened.probe:
            self.overlays.probing.restore(Probe.from_plain_values(opened.probe))
        self.tab.notify(f"Opened the run on {first.data.title} at step {opened.step:,}.")

    def adopt(self, name: str, content: bytes, data: Dataset, mark: str = "") -> str:
        """On a page that takes own data: keep a saved run's file, and return the upload's id."""
        return ""

    def read_upload(self, upload: str, then: Callable[[Dataset | None], None]) -> None:
        """On a page that takes own data: give the data of the kept upload with this id."""
        then(None)

    def new_rows(self) -> Dataset | None:
        """A second table, which is placed on the map and never learned."""
        return None

    def measures(self) -> list[Row]:
        """Numbers for the report, beside the map's errors."""
        return []

    def pick(self, pointer: Pointer | None, place: list[float] | None) -> None:
        """A click on the map."""

    def open_example(self, source: str) -> None:
        if not self.store.take(source):
            self.bench.open_example(source)
