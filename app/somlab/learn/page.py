"""Learn: three nets, three sliders and a short lesson."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from somcore.data.examples import hex_code
from somcore.runs.saved import SavedRun
from somlab.bench.console import STYLESHEETS
from somlab.bench.page import BenchPage
from somlab.bench.sharing import origin
from somlab.runtime.static import STATIC_URL
from somlab.templating import content, render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_STYLESHEET = f"{STATIC_URL}/learn/learn.css"


@dataclass(frozen=True)
class Net:
    inputs: dict[str, str]  # catalog names and the words for them
    views: dict[str, str] = field(default_factory=dict)


NETS = {
    "color": Net({"color": "Six colors", "random-colors": "Random colors"}),
    "space": Net({"space": "Grid of points", "random-points": "Random points"}),
    "animals": Net({"animals": ""}, {"labels": "Winners", "nearest": "Every unit"}),
}


class LearnPage(BenchPage):
    name = "learn"
    sources = tuple(source for net in NETS.values() for source in net.inputs)
    panes = 1
    folds_link = True
    stylesheets: ClassVar[list[str]] = [*STYLESHEETS, _STYLESHEET]

    def __init__(
        self,
        tab: Tab,
        query: Mapping[str, str],
        open_in_lab: Callable[[SavedRun, str, bytes], None],
    ) -> None:
        self._open_in_lab = open_in_lab
        super().__init__(tab, query)

    def open_saved(self, opened: SavedRun, name: str, content: bytes) -> None:
        if origin.source_of(opened.runs[0]) in self.sources and len(opened.runs) == 1:
            super().open_saved(opened, name, content)
        else:
            self._open_in_lab(opened, name, content)

    def build(self) -> tuple[str, Actions]:
        actions = {"data": self.open_net, "view": lambda view: self.bench.show(views=(view,))}
        self._nets = Html(self.tab, actions=actions)
        self._inputs = Html(self.tab, actions=actions, stylesheets=STYLESHEETS)
        self._strip = Html(self.tab, stylesheets=STYLESHEETS)
        self.controls.slots |= {"nets": self._nets, "inputs": self._inputs, "strip": self._strip}
        self.console.channel.stylesheets = [*self.console.channel.stylesheets, _STYLESHEET]
        self.bench.param.watch(self.refresh, "keep_seed")
        lessons = {
            name: content(f"learn/lesson/{name}.md")
            for name in ("idea", "rule", "watch", "sources")
        }
        return render("learn/page.html", lessons=lessons), {}

    def open_net(self, source: str) -> None:
        if source != self.bench.source and source in self.sources:
            self.open_example(source)

    def unneeded_parts(self) -> list[str]:
        return [*super().unneeded_parts(), "new_start" if self.bench.keep_seed else "same_start"]

    def refresh(self, *_: Any) -> None:
        super().refresh()
        bench = self.bench
        current = next(name for name, net in NETS.items() if bench.source in net.inputs)
        self._nets.html = render(
            "learn/nets.html", titles={name: name.capitalize() for name in NETS}, current=current
        )
        self._inputs.html = render(
            "learn/inputs.html",
            net=NETS[current],
            introduction=content(f"learn/lesson/{current}.md"),
            bench=bench,
            hex_code=hex_code,
        )
        self._strip.html = render("learn/strip.html", bench=bench, hex_code=hex_code)
        self._inputs.hidden_parts = self.panel.hidden_parts
