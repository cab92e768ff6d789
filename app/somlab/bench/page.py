"""What Learn and Lab share: a bench with its sliders, its explanation and its link."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from somcore.data import Dataset
from somcore.helpers import limits
from somcore.runs import Run, Settings, saved
from somcore.runs.history import Trail
from somlab.bench.console import STYLESHEETS, Console
from somlab.bench.controls import SLIDERS
from somlab.bench.explaining import formulas
from somlab.bench.explaining.explanation import Explanation
from somlab.bench.sharing import links, origin
from somlab.bench.sharing.takeaway import Takeaway
from somlab.bench.shelf import Shelf
from somlab.bench.state import Bench
from somlab.bench.tuning import Tuner
from somlab.templating import render
from somlab.ui.html import Actions, Html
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
    file: bytes = b""  # for own data: the saved run, for each student's browser to keep
    mark: str = ""  # the same whenever that file holds the same table


class BenchPage(Page):
    name: ClassVar[str]
    sources: tuple[str, ...]  # the data on offer, the default first
    panes: ClassVar[int]
    panel: Html
    #: Takes a saved run that this page cannot show. The shell provides it.
    hand_over: Callable[[saved.SavedRun, str, bytes], None]

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self.tab, self.bench = tab, Bench(self.panes)
        self.place_keys = (f"run {self.name} ", f"bench {self.name}")
        self.shelf = Shelf(tab, self.bench, self.name, self.sources, query)
        bench = self.bench
        self.console = Console(tab, bench, lambda: self.shelf.address, bench.reset)
        self.controls = controls = self.console.controls
        self.takeaway = Takeaway(tab, bench, self.console.channel, self.open_saved)
        self.console.reporter.is_on_page = self._is_on_page
        explanation = Explanation(tab, bench)
        self._formulas = Html(tab, stylesheets=STYLESHEETS)
        self.tuner = Tuner(bench)
        controls.sliders(self.tuner)
        controls.setting("seed")
        controls.checkbox(
            "keep_seed",
            "Keep the seed",
            "Reset then gives the same start.",
            lambda: bench.keep_seed,
            lambda keep: setattr(bench, "keep_seed", keep),
        )
        controls.button("Run again", bench.run_again, "quiet")
        controls.button("Defaults", self._restore_defaults, "quiet")
        controls.button(
            "Explain this step",
            explanation.open,
            "quiet",
            enabled=lambda: not bench.moving and bench.stage is None,
        )
        controls.slots |= {
            "explanation": explanation.panel,
            "takeaway": self.takeaway.panel,
            "formulas": self._formulas,
        }
        html, actions = self.build()
        self.panel = Html(tab, html, controls.slots, actions, stylesheets=STYLESHEETS)
        self.shelf.param.watch(self.refresh, ["hidden", "obstacle", "waiting"])
        bench.param.watch(self.refresh, ["histories", "settings", "display", "stage"])
        self.refresh()
        tab.work.when_open(self.shelf.resume)
        tab.work.when_open(self._keep_tuning)

    def _keep_tuning(self) -> None:
        work, key = self.tab.work, f"from the start {self.name}"
        self.tuner.chosen = work.get(key)
        self.tuner.param.watch(lambda event: work.put(key, event.new), "chosen")

    @abstractmethod
    def build(self) -> tuple[str, Actions]:
        """Add the page's own controls, and return its HTML and that HTML's actions."""

    def unneeded_parts(self) -> list[str]:
        """The `data-part`s that would do nothing in the present state."""
        settings = self.bench.settings
        parts = [name for name in vars(settings) if not settings.matters(name)]
        if not settings.learning_rule.has_one_input:
            parts.append("explain")
        if SLIDERS.keys() <= {*parts, *self.shelf.hidden}:
            parts.append("tuning")
        return [*parts, "explanation" if self.bench.stage is None else "settings"]

    def refresh(self, *_: Any) -> None:
        bench = self.bench
        self.panel.hidden_parts = [*self.shelf.hidden, *self.unneeded_parts()]
        without_timeline = "timeline" in self.shelf.hidden
        self.console.channel.css_classes = ["no-timeline"] if without_timeline else []
        self.takeaway.show(self.shelf.obstacle)
        self._formulas.html = render(
            "bench/explaining/formulas.html",
            formulas=formulas,
            settings=bench.settings,
            rows=len(bench.data),
            neighborhood=bench.history.map.parameters.neighborhood,
        )

    def leave(self) -> None:
        self.console.player.close()
        self.bench.changed = True

    def pause(self) -> None:
        self.bench.param.update(running=False, changed=True)

    def tell_place(self, then: Callable[[BenchPlace], object]) -> None:
        bench = self.bench
        runs = tuple(bench.runs)
        trails = tuple(history.trail() for history in bench.histories)
        shown = (bench.destination, bench.display, bench.active, bench.probe)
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
        self.bench.param.update(active=place.active, probe=place.probe)
        for history, trail in zip(self.bench.histories, place.trails, strict=True):
            history.borrow(trail)

    def recall(self) -> None:
        self.shelf.recall()

    def default_settings(self) -> Settings:
        return links.starting_settings(self.bench.source)

    def has_control(self, setting: str) -> bool:
        return setting in self.controls.slots

    def _is_on_page(self, setting: str) -> bool:
        return self.has_control(setting) and setting not in links.hidden_names(self.shelf.hidden)

    def _restore_defaults(self) -> None:
        hidden = {*links.hidden_names(self.shelf.hidden), "seed"}  # these could not be set back
        defaults = vars(self.default_settings())
        self.tuner.change(**{name: defaults[name] for name in defaults.keys() - hidden})

    def open_saved(self, opened: saved.SavedRun, name: str, content: bytes) -> None:
        """`name` and `content` are those of its file."""
        first = opened.runs[0]
        source = origin.source_of(first)
        if source not in self.sources or len(opened.runs) > self.panes:
            self.hand_over(opened, name, content)
            return
        upload = self.adopt(name, content, first.data) if source == links.OWN else ""
        display = links.Reader(opened.display).display(first)
        self.bench.load(source, opened.runs, opened.step, display, upload)
        self.tab.notify(f"Opened the run on {first.data.title} at step {opened.step:,}.")

    def adopt(self, name: str, content: bytes, data: Dataset, mark: str = "") -> str:
        """On a page that takes own data: keep a saved run's file, and return the upload's id."""
        return ""

    def open_example(self, source: str) -> None:
        if not self.shelf.take(source):
            self.bench.open_example(source)
