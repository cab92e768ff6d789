"""The map's size and, in a comparison, which of the two the settings change."""

from somcore import checks
from somcore.runs import SETTINGS
from somlab.bench.run_store import RunStore
from somlab.bench.state import Bench
from somlab.lab import STYLESHEETS, photo
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_SIZES = ("rows", "columns", "length", "units")


class SizePanel:
    def __init__(self, tab: Tab, bench: Bench, store: RunStore) -> None:
        self._bench, self._store = bench, store
        actions: Actions = {
            "edit": lambda run: bench.activate(int(run)),
            "set": self._set,
            "colors": lambda count: photo.resize_palette(bench, int(count)),
        }
        self.panel = Html(tab, actions=actions, stylesheets=STYLESHEETS)

    def _set(self, name: str, text: str) -> None:
        setting = SETTINGS[checks.one_of("size", name, _SIZES)]
        try:
            self._bench.change(**{name: setting.parse(text.strip())})
        finally:
            self.panel.redraw(self._html())  # a size that was refused leaves its box

    def refresh(self) -> None:
        self.panel.html = self._html()

    def _html(self) -> str:
        bench = self._bench
        palettes = photo.palette_sizes(bench)
        names = [] if "more" in self._store.hidden else filter(bench.settings.matters, _SIZES)
        sizes = {name: SETTINGS[name] for name in names if not (palettes and name == "length")}
        return render("lab/size.html", bench=bench, sizes=sizes, palettes=palettes)
