"""An experiment, at the student's own seed."""

from typing import cast

from somlab.assignment.record import Record
from somlab.assignment.scope import TaskTab
from somlab.assignment.task_view import TaskView
from somlab.assignment.tasks import ExperimentTask
from somlab.experiments.panel import STYLESHEETS, ExperimentPanel
from somlab.ui.tab import Tab


class ExperimentView(TaskView):
    def __init__(self, tab: Tab, record: Record, task: ExperimentTask) -> None:
        super().__init__(tab, record, task)
        work, seed = record.work_of(task), task.seed(record.student.number)
        self.shown = ExperimentPanel(cast(Tab, TaskTab(tab, work, work)), task.name, lambda: "")
        self._lay_out("experiment", self.shown.slots, STYLESHEETS)
        kept_seed, step = self.shown.record.position or (seed, 0)
        self.shown.show(task.name, seed, step if kept_seed == seed else 0)
        self.panel.hidden_parts = self.shown.unneeded_parts()

    def follow_work(self) -> None:
        super().follow_work()
        self.shown.draw()

    def close(self) -> None:
        self.shown.bench.pause()
        self.shown.close()
