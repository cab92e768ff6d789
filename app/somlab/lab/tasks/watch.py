"""Watching the map learn: what to try, and the charts. It is open until another task is."""

from somcore.catalog import CATALOG
from somlab.bench.state import Bench
from somlab.lab import order
from somlab.lab.tasks.task import Lab, Task


class Watch(Task):
    title = "Watch"
    hidden_with = ()

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._advice = self.component()
        charts = {name: lab.console.controls.slots[name] for name in ("factors", "errors")}
        self.slots = {"advice": self._advice, **charts}
        self.panel = self.component(html=self.render("watch.html"))
        self.bench.param.watch(self.refresh, ["histories", "changed", "running", "display"])

    @staticmethod
    def applies(bench: Bench) -> bool:
        return True

    def refresh(self, *_: object) -> None:
        self._advice.html = self.render(
            "advice.html",
            example=CATALOG.get(self.bench.source),
            orders=order.at_rest(self.bench),
            hidden=self.lab.store.hidden,
        )
