"""The rows that stand apart, listed and marked."""

from copy import copy

from somcore.data import Dataset
from somlab.bench.state import Bench
from somlab.lab.tasks import jobs
from somlab.lab.tasks.task import Lab, Task
from somlab.ui.html import Actions
from somlab.views.snapshot import Spotlight


class Outliers(Task):
    title = "Outliers"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._marked_rows = lab.console.overlays.marked_rows
        self._asked: object = None  # what the list is of, or is being made of
        self._found: jobs.OutlierList | None = None
        self._error = ""
        actions: Actions = {
            "mark": lambda is_ticked: self.bench.show(outliers=bool(is_ticked)),
            "row": self._show_row,
        }
        self.panel = self.slots["outliers"] = self.component(actions)
        watched = ["histories", "changed", "running", "display", "active", "goal"]
        self.bench.param.watch(self.refresh, watched)
        self._marked_rows.param.watch(self.refresh, "spotlight")

    @staticmethod
    def applies(bench: Bench) -> bool:
        return not bench.blank and not bench.data.photo_width

    def welcome(self) -> None:
        self.bench.show(outliers=True)

    def _show_row(self, number: str) -> None:
        """A second click takes its mark away."""
        data, spotlight = self.bench.data, self._marked_rows.spotlight
        name, row = f"outlier {number}", data.row_at(int(number))
        if row is None or (spotlight and spotlight.name == name):
            self._marked_rows.mark(None)
        else:
            self._marked_rows.mark(Spotlight(name, data.inputs[[row]]))

    def refresh(self, *_: object) -> None:
        if not self.is_open:
            return
        bench, history = self.bench, self.bench.history
        asked = (history.run, history.step) if history.step and not bench.moving else None
        if asked != self._asked:
            self._asked, self._found, self._error = asked, None, ""
            if asked:
                self.tab.jobs.run(
                    jobs.outlier_list,
                    *(copy(history.map), bench.data),
                    then=lambda found: self._finish(asked, found, ""),
                    otherwise=lambda why: self._finish(asked, None, why),
                    title="Looking for outliers",
                )
        self.panel.html = self.render(
            "outliers.html",
            found=self._found,
            label_columns=_label_columns(bench.data),
            excuse=self._error or ("Looking…" if asked else ""),
            spotlight=self._marked_rows.spotlight,
        )

    def _finish(self, asked: object, found: jobs.OutlierList | None, error: str) -> None:
        if asked == self._asked:
            self._found, self._error = found, error
            self.refresh()


def _label_columns(data: Dataset) -> list[str]:
    """The first, and the one that best tells the rows apart, such as an id."""
    if not data.labels:
        return []
    most_varied = max(data.labels, key=lambda column: len(set(data.labels[column])))
    return list(dict.fromkeys([next(iter(data.labels)), most_varied]))
