"""The formulas in force, with the present settings in them."""

from somlab.bench.console import STYLESHEETS
from somlab.bench.explaining import formulas
from somlab.bench.state import Bench
from somlab.bench.tuning import Tuner
from somlab.templating import render
from somlab.ui.html import Html
from somlab.ui.tab import Tab


def formulas_panel(tab: Tab, bench: Bench, tuner: Tuner) -> Html:
    panel = Html(tab, stylesheets=STYLESHEETS)

    def show(*_: object) -> None:
        if panel.html and tuner.replaying:  # they would change with each picture of a drag
            return
        panel.html = render(
            "bench/explaining/formulas.html",
            formulas=formulas,
            settings=bench.settings,
            rows=len(bench.data),
            neighborhood=bench.history.map.parameters.neighborhood,
        )

    bench.param.watch(show, ["histories", "settings"])
    tuner.param.watch(show, "replaying")
    show()
    return panel
