"""The row of the tasks' names, and the one that is open."""

from collections.abc import Callable

from somcore import checks
from somlab.lab import STYLESHEETS
from somlab.lab.tasks.clusters import Clusters
from somlab.lab.tasks.compare import Compare
from somlab.lab.tasks.data import Data
from somlab.lab.tasks.downloads import Download
from somlab.lab.tasks.explore import Explore
from somlab.lab.tasks.grid import GridOfResults
from somlab.lab.tasks.outliers import Outliers
from somlab.lab.tasks.score import Score
from somlab.lab.tasks.task import File, Lab, Task
from somlab.lab.tasks.watch import Watch
from somlab.templating import render
from somlab.ui.html import Html

#: By their names in links.
TASKS: dict[str, type[Task]] = {
    "watch": Watch,
    "data": Data,
    "explore": Explore,
    "clusters": Clusters,
    "outliers": Outliers,
    "score": Score,
    "compare": Compare,
    "grid": GridOfResults,
    "download": Download,
}
FIRST = "watch"


class Tasks:
    def __init__(self, lab: Lab, changed: Callable[[], object]) -> None:
        """`changed` is called when another task has been opened."""
        self._lab, self._changed = lab, changed
        self.made: dict[str, Task] = {}
        self._wanted, self.current = FIRST, ""
        self.names = Html(lab.tab, actions={"open": self.choose}, stylesheets=STYLESHEETS)
        self.panel = Html(lab.tab, render("lab/tasks/panel.html", tasks=TASKS))

    def get(self, name: str) -> Task:
        if name not in self.made:
            self.made[name] = TASKS[name](self._lab)
        return self.made[name]

    def choose(self, name: str) -> None:
        self.open(name)
        self.made[self.current].welcome()

    def open(self, name: str) -> None:
        self._wanted = checks.one_of("task", name, TASKS)
        self._changed()

    def files(self) -> list[File]:
        return [file for task in self.made.values() for file in task.files()]

    def refresh(self) -> None:
        """A task that does not suit the data gives way to the first, until it does again."""
        offered = {name: task.title for name, task in TASKS.items() if self._is_offered(name)}
        name = self._wanted if self._wanted in offered else FIRST
        if name != self.current:
            self._show(name)
        self.names.html = render("lab/tasks/names.html", offered=offered, current=name)
        if self._lab.bench.display.grid:  # its figure is made and offered whichever is open
            self.get("grid")

    def hide(self, parts: list[str]) -> None:
        self.made[self.current].panel.hidden_parts = parts

    def _is_offered(self, name: str) -> bool:
        task, bench = TASKS[name], self._lab.bench
        is_hidden = task.hidden_with and set(task.hidden_with) <= set(self._lab.store.hidden)
        is_linked = name == "grid" and bench.display.grid  # its figure is no control
        return bool(is_linked) or (task.applies(bench) and not is_hidden)

    def _show(self, name: str) -> None:
        """Tasks that were open stay on the page unseen, with whatever was typed in them."""
        left, self.current = self.made.get(self.current), name
        if left:
            left.set_open(False)
        task, panel = self.get(name), self.panel
        task.set_open(True)
        if name not in panel.slot_names:
            panel.param.update(
                slot_names=[*panel.slot_names, name], slots=[*panel.slots, task.panel]
            )
        panel.hidden_parts = [other for other in TASKS if other != name]
