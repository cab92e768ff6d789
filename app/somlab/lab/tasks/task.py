"""What a task is, and what it is given. To add one, subclass `Task` and list it in panel.py."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from panel.viewable import Viewable

from somlab.bench.console import STYLESHEETS, Console
from somlab.bench.run_store import RunStore
from somlab.bench.sharing.exports import Exports
from somlab.bench.state import Bench
from somlab.lab import length
from somlab.lab.comparing import Comparing
from somlab.lab.method_choice import MethodChoice
from somlab.lab.own_data.panel import OwnData
from somlab.lab.probe import ProbeChooser
from somlab.lab.tasks.scores import Scores
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_STYLESHEETS = [*STYLESHEETS, f"{STATIC_URL}/lab/tasks/tasks.css"]


class File(NamedTuple):
    """A line in the Download task."""

    id: str
    title: str
    help: str
    make: Callable[[], object]


@dataclass(frozen=True)
class Lab:
    """The parts of the page that work whichever task is open."""

    tab: Tab
    bench: Bench
    console: Console
    store: RunStore
    exports: Exports
    own_data: OwnData
    probe: ProbeChooser
    comparing: Comparing
    method_choice: MethodChoice
    scores: Scores
    files_of_tasks: Callable[[], list[File]]


class Task:
    """Made when it is first opened, since each component slows a class that joins."""

    title: ClassVar[str]
    #: A link hides the task if it hides all of these, which are keys of `links.HIDEABLE`.
    hidden_with: ClassVar[tuple[str, ...]] = ("more",)
    panel: Html

    def __init__(self, lab: Lab) -> None:
        self.lab, self.tab, self.bench = lab, lab.tab, lab.bench
        self.is_open = False
        #: Its components, by the name of their slot.
        self.slots: dict[str, Viewable] = {}

    @staticmethod
    def applies(bench: Bench) -> bool:
        return not bench.blank

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        if is_open:
            self.refresh()

    def welcome(self) -> None:
        """The user has clicked its name."""

    def refresh(self, *_: object) -> None:
        """Draw it anew."""

    def files(self) -> list[File]:
        """What it adds to the Download task just now."""
        return []

    def component(self, actions: Actions | None = None, html: str = "", **params: Any) -> Html:
        """One in the tasks' style. It may use the macro `finish` of macros.html."""
        actions = {"finish": lambda: length.train_to_the_end(self.bench)} | (actions or {})
        return Html(self.tab, html, self.slots, actions, stylesheets=_STYLESHEETS, **params)

    def render(self, template: str, **values: Any) -> str:
        bench = self.bench
        which = f"Map {'AB'[bench.active]}. " if len(bench.runs) > 1 else ""
        ends = length.ends_to_reach(bench)
        return render(f"lab/tasks/{template}", bench=bench, which=which, ends=ends, **values)
