"""Experiments: the menu, the link, and coming back to where the student was."""

from collections.abc import Callable, Mapping
from urllib.parse import quote

from somcore import checks
from somlab.bench.sharing import links
from somlab.course import folder
from somlab.course.options import site_url
from somlab.experiments.files import experiments, numbered_title
from somlab.experiments.panel import STYLESHEETS, ExperimentPanel
from somlab.experiments.record import Record
from somlab.templating import render
from somlab.ui import widgets
from somlab.ui.html import Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab

_LAST = "experiments"  # the part that names the one that was open last


def _address_of(name: str, seed: int) -> str:
    """Without the prediction, so that whoever is sent the link makes their own."""
    return f"page=experiments&v={links.VERSION}&experiment={quote(name)}&seed={seed}"


class ExperimentsPage(Page):
    panel: Html

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab = tab
        self.shown = ExperimentPanel(tab, next(iter(experiments())), self._address, self._open_next)
        self.bench, self.console = self.shown.bench, self.shown.console
        self.console.controls.bind(
            "experiment",
            widgets.select("Experiment", self._titles()),
            lambda: self.shown.record.name,
            self._open,
            self._titles,
        )
        html = render("experiments/page.html", site=site_url())
        self.panel = Html(tab, html, self.shown.slots, stylesheets=STYLESHEETS)
        tab.work.when_open(lambda: self._open_link(query))

    def _titles(self) -> dict[str, str]:
        titles = {}
        for name in experiments():
            record = Record(name, self._tab.own_work)
            mark = " ✓" if record.outcome else " (changed)" if record.has_earlier_edition else ""
            titles[name] = numbered_title(name) + mark
        return titles

    def _open_link(self, query: Mapping[str, str]) -> None:
        reader, last = links.Reader(query), self._tab.work.get(_LAST)
        reader.check_keys(["experiment", "seed", "prediction", "step"])
        is_bare = not query.keys() - {"page"}
        name = last if is_bare and last in experiments() else next(iter(experiments()))
        named = folder.composed(query.get("experiment", name))
        with reader.trying("experiment"):
            name = checks.one_of("experiment", named, experiments())
        if name != named:
            reader.query = {}  # its seed, step and prediction were meant for another
        experiment = experiments()[name]
        kept_seed, kept_step = self._position(name)
        seed = reader.whole("seed", kept_seed, 0, 2**31)  # with room for a map's offset
        last_step = experiment.runs(0)[0].last_step
        step = reader.whole("step", kept_step if seed == kept_seed else 0, 0, last_step)
        self._show(name, seed, step, reader.whole("prediction", 0, 0, len(experiment.options)))
        if reader.problems:
            self._tab.warn(reader.report())

    def _position(self, name: str) -> tuple[int, int]:
        return Record(name, self._tab.own_work, self._tab.work).position or (0, 0)

    def _open(self, name: str) -> None:
        self.bench.pause()
        seed, step = self._position(checks.one_of("experiment", name, experiments()))
        self._tab.push_address(_address_of(name, seed))
        self._show(name, seed, step)

    def _open_next(self, name: str) -> None:
        """On a phone the button is far below the question, which then has to come into sight."""
        self._open(name)
        self.shown.focus_question()

    def _show(self, name: str, seed: int, step: int, suggested: int = 0) -> None:
        self.shown.show(name, seed, step, suggested)
        self.panel.hidden_parts = self.shown.unneeded_parts()
        self._tab.work.put(_LAST, name)
        self._set_address()

    def _address(self) -> str:
        if not self._tab.work.is_open:  # the link has not been followed yet
            return ""
        return _address_of(self.shown.record.name, self.shown.seed)

    def _set_address(self) -> None:
        if self.shown.experiment.sweep:  # otherwise it comes with each frame
            self._tab.set_address(self._address())

    def navigate(self, query: Mapping[str, str]) -> None:
        self.bench.pause()
        self._open_link(query)

    def enter(self) -> None:
        if self._tab.work.is_open:
            self.shown.resume()
            self._set_address()

    def leave(self) -> None:
        self.shown.close()

    def pause(self) -> None:
        self.bench.pause()

    def tell_place(self, then: Callable[[tuple[str, int, int]], object]) -> None:
        then((self.shown.record.name, self.shown.seed, self.bench.destination))

    def go_to(self, place: tuple[str, int, int]) -> None:
        self._show(*place)
