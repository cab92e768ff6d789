"""A map to make: the Lab, on the task's data and the student's own seed."""

from copy import copy
from functools import partial
from typing import cast

from somcore import Map, Refusal
from somcore.runs import Run
from somlab.assignment import maps, paper
from somlab.assignment.answers import ChosenMap
from somlab.assignment.record import Record
from somlab.assignment.scope import TaskTab
from somlab.assignment.task_view import TaskView
from somlab.assignment.tasks import MapTask
from somlab.bench.kept_runs import KeptRuns
from somlab.lab.page import LabPage
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.ui.widgets import holder
from somlab.views import wording
from somlab.worksheet.pane import work

_HIDDEN = ("data", "seed", "share")  # each is a way to a map that is not the task's
_QUICK_TO_MEASURE = 20_000_000  # rows × weights


class MapView(TaskView):
    def __init__(self, tab: Tab, record: Record, task: MapTask) -> None:
        super().__init__(tab, record, task)
        self._task, self._number = task, record.student.number
        self._start = task.start(self._number)
        self._work = record.work_of(task, self._number, task.edition)
        actions: Actions = {
            "hand in": self._hand_in,
            "start again": lambda: self._reopen(task.starting_keys(self._number)),
            "show": lambda: self._reopen(self._chosen_keys()),
        }
        self.choosing = Html(tab, actions=actions, stylesheets=paper.STYLESHEETS)
        self._holder = holder()
        slots = {"choosing": self.choosing, "lab": self._holder}
        self._lay_out("map", slots, [], can_drag=len(self._start.runs[0].data.features) == 2)
        has_run = KeptRuns(self._work, LabPage.name).latest()
        self._open({} if has_run else self._chosen_keys() or task.starting_keys(self._number))
        self._draw()

    def follow_work(self) -> None:
        super().follow_work()
        self._draw()

    def close(self) -> None:
        self.lab.pause()
        self.lab.leave()

    def _chosen(self) -> ChosenMap | None:
        answer = self._answer()
        return answer.map if answer.is_for(self._task, self._number) else None

    def _chosen_keys(self) -> dict[str, str]:
        return chosen.link if (chosen := self._chosen()) else {}

    def _open(self, keys: dict[str, str]) -> None:
        """Without keys, the Lab goes on with the run that it had here."""
        hide = ",".join(dict.fromkeys([*self._start.hidden, *_HIDDEN]))
        tab = cast(Tab, TaskTab(self._tab, self._work, self._tab.work))
        self.lab = LabPage(
            tab, keys | {"hide": hide, "speed": str(self._start.speed)} if keys else {}
        )
        self._holder.objects = [self.lab.panel]
        self.lab.enter()

    def _reopen(self, keys: dict[str, str]) -> None:
        self.close()
        # A run that is only opened replaces none that is kept, and this one has to.
        KeptRuns(self._work, LabPage.name).forget(self.lab.bench.key)
        self._open(keys)

    def _hand_in(self) -> None:
        bench = self.lab.bench
        if not bench.destination:
            raise Refusal("The map has not learned anything yet. Press Start first.")
        try:
            maps.check_own(bench.history.run, self._start, self._task.goal)
        except Refusal as refusal:
            raise Refusal(f"{refusal} Press Start again.") from None
        history, run = bench.history, bench.history.run
        keys = maps.link_keys(bench.source, run, history.step, bench.display)
        about = f"{wording.about([run])} Step {history.step:,}."
        measure = partial(self._measure, keys, about, run, copy(history.map))
        self.lab.exports.figures.paint(measure)

    def _measure(self, keys: dict[str, str], about: str, run: Run, som: Map, png: bytes) -> None:
        def keep(measures: list[maps.Measured]) -> None:
            missed = [f"{it.title}: {it.value}." for it in measures if not it.is_met]
            if missed and (chosen := self._chosen()) and chosen.is_met:
                raise Refusal(
                    "This map misses the goal, so your hand-in keeps the one that meets it. "
                    + " ".join(missed)
                )
            picture = self._tab.work.keep_file(png)
            self._record.choose_map(self._task, ChosenMap(keys, about, measures, picture))
            self._draw()
            if letter:
                self._tab.notify(f"That is map {letter}, the one that the settings now change.")

        bench = self.lab.bench
        letter = "AB"[bench.active] if len(bench.runs) > 1 else ""
        is_quick = len(run.data) * run.weight_count < _QUICK_TO_MEASURE
        arguments = (self._task.goal, run, som, self._start.runs[0])
        work(self._tab, is_quick, maps.measured, *arguments, then=keep, title="Measuring the map")

    def _draw(self) -> None:
        self.choosing.html = self._draw_for("choosing", answer=self._answer(), number=self._number)
