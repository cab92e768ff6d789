"""The data as a table, and the way to bring one's own."""

from somcore.catalog import CATALOG
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.lab.tasks.task import Lab, Task

_FIRST_ROWS = 5


class Data(Task):
    title = "Data"
    hidden_with = ("data",)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._rows = self.component()
        self.slots = {"own": lab.own_data.panel, "first rows": self._rows}
        self.panel = self.component(html=self.render("data.html"))
        self.bench.param.watch(self.refresh, "histories")
        lab.own_data.param.watch(self.refresh, "has_preview")

    @staticmethod
    def applies(bench: Bench) -> bool:
        return True

    def refresh(self, *_: object) -> None:
        bench, own = self.bench, self.lab.own_data
        if not self.is_open:
            return
        own.prepare_preview()
        if own.has_preview or bench.blank or bench.source == links.OWN:
            self._rows.html = ""
        else:
            rows = range(min(len(bench.data), _FIRST_ROWS))
            self._rows.html = self.render(
                "first_rows.html", rows=rows, example=CATALOG.get(bench.source)
            )
