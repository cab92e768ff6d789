"""What Learn and Lab share: a bench with its sliders, its explanation and its link."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from somcore.catalog import CATALOG
from somcore.data import Dataset
from somcore.data.examples import hex_code
from somcore.runs import SETTINGS, Run, Settings, saved
from somlab.bench.console import STYLESHEETS, Console
from somlab.bench.controls import SLIDERS
from somlab.bench.explaining import formulas
from somlab.bench.explaining.explanation import Explanation
from somlab.bench.sharing import links
from somlab.bench.sharing.bookmark import Bookmark
from somlab.bench.sharing.takeaway import Takeaway
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab


class BenchPage(Page):
    name: ClassVar[str]
    sources: ClassVar[tuple[str, ...]]  # the data on offer, the default first
    panes: ClassVar[int]
    panel: Html
    #: Takes a saved run that this page cannot show. The shell provides it.
    hand_over: Callable[[saved.SavedRun], None]

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self.tab, self.bench = tab, Bench(self.panes)
        self._bookmark = Bookmark(tab, self.bench, self.name, self.sources, query)
        bench = self.bench
        self.console = Console(tab, bench, lambda: self._bookmark.address, bench.reset)
        self.controls = controls = self.console.controls
        self.takeaway = Takeaway(tab, bench, self.console.channel, self.open_saved)
        self.console.reporter.is_on_page = self._is_on_page
        explanation = Explanation(tab, bench)
        self._formulas = Html(tab, stylesheets=STYLESHEETS)
        for name in (*SLIDERS, "seed"):
            controls.setting(name)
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
        self._bookmark.param.watch(self.refresh, ["hidden", "obstacle"])
        bench.param.watch(self.refresh, ["histories", "settings", "display", "stage"])
        self.refresh()

    @abstractmethod
    def build(self) -> tuple[str, Actions]:
        """Add the page's own controls, and return its HTML and that HTML's actions."""

    def unneeded_parts(self) -> list[str]:
        """The `data-part`s that would do nothing in the present state."""
        settings = self.bench.settings
        parts = [name for name in vars(settings) if not settings.matters(name)]
        if not settings.learning_rule.has_one_input:
            parts.append("explain")
        return [*parts, "explanation" if self.bench.stage is None else "settings"]

    def refresh(self, *_: Any) -> None:
        bench = self.bench
        self.panel.hidden_parts = [*self._bookmark.hidden, *self.unneeded_parts()]
        without_timeline = "timeline" in self._bookmark.hidden
        self.console.channel.css_classes = ["no-timeline"] if without_timeline else []
        self.takeaway.show(self._bookmark.obstacle)
        self._formulas.html = render(
            "bench/explaining/formulas.html",
            formulas=formulas,
            settings=bench.settings,
            rows=len(bench.data),
            neighborhood=bench.history.map.parameters.neighborhood,
        )

    def leave(self) -> None:
        self.console.player.close()
        self._bookmark.leave()

    def default_settings(self) -> Settings:
        return links.starting_settings(self.bench.source)

    def _hidden_settings(self) -> set[str]:
        hidden = set(self._bookmark.hidden)
        if "more" in hidden:
            hidden |= SETTINGS.keys() - SLIDERS.keys()
        return hidden

    def _is_on_page(self, setting: str) -> bool:
        return setting in self.controls.slots and setting not in self._hidden_settings()

    def _restore_defaults(self) -> None:
        hidden = self._hidden_settings() | {"seed"}  # what has no control could not be set back
        defaults = vars(self.default_settings())
        self.bench.change(**{name: defaults[name] for name in defaults.keys() - hidden})

    def open_saved(self, opened: saved.SavedRun) -> None:
        first = opened.runs[0]
        source = next((name for name in CATALOG if _is_example(first, name)), links.OWN)
        if source == links.OWN and _is_picked(first.data):
            source = links.PICKED
        if source not in self.sources or len(opened.runs) > self.panes:
            self.hand_over(opened)
            return
        reader = links.Reader(opened.display)
        self.bench.load(source, opened.runs, opened.step, reader.display(first))
        self.tab.notify(f"Opened the run on {first.data.title} at step {opened.step:,}.")


def _is_picked(data: Dataset) -> bool:
    if data.kind != "colors" or len(data) > links.MOST_PICKED_COLORS or np.isnan(data.values).any():
        return False
    return np.array_equal(links.picked_colors([*map(hex_code, data.values)]).values, data.values)


def _is_example(run: Run, name: str) -> bool:
    ours, theirs = run.data, CATALOG[name].load(run.settings.seed)
    same_words = (ours.title, ours.features, ours.labels) == (
        theirs.title,
        theirs.features,
        theirs.labels,
    )
    return same_words and ours.values.tobytes() == theirs.values.tobytes()
