"""The assignment's page: its overview or one of its tasks, as the address says."""

from collections.abc import Callable, Mapping

from somcore import Refusal, checks
from somlab.assignment import hand_in, paper
from somlab.assignment.exercise_view import ExerciseView
from somlab.assignment.experiment_view import ExperimentView
from somlab.assignment.files import assignments
from somlab.assignment.hand_in import HandIn
from somlab.assignment.map_view import MapView
from somlab.assignment.overview import Overview
from somlab.assignment.record import Record
from somlab.assignment.students import PREFIX, Students
from somlab.assignment.task_view import QuestionView, TaskView
from somlab.assignment.tasks import Assignment, ExerciseTask, ExperimentTask, MapTask, Task
from somlab.course import folder
from somlab.report.file import Report
from somlab.ui.html import Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.ui.widgets import holder


class AssignmentPage(Page):
    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab, self._students = tab, Students(tab.work)
        self.panel = self._holder = holder()
        self.assignment: Assignment | None = None
        self.task: Task | None = None
        self.view: Overview | TaskView | None = None
        self._student = ("", "")  # the id and the number that the view was made for
        self._is_shown = False
        self._before_visit: tuple[Assignment | None, Task | None] | None = None
        self._follow(query)
        tab.work.watch(PREFIX, self._follow_work)

    def enter(self) -> None:
        self._is_shown = True
        self._tab.work.when_open(self._show)

    def leave(self) -> None:
        self._is_shown = False
        self._drop_view()
        if self._before_visit:
            (self.assignment, self.task), self._before_visit = self._before_visit, None

    def navigate(self, query: Mapping[str, str]) -> None:
        self._before_visit = None
        before = (self.assignment, self.task)
        self._follow(query)
        if (self.assignment, self.task) != before:
            self._tab.work.when_open(self._show)

    def tell_place(self, then: Callable[[str], object]) -> None:
        then(self.assignment.name if self.assignment else "")

    def go_to(self, place: str) -> None:
        """A student who is in one of its tasks stays there."""
        if place and not (self.assignment and self.assignment.name == place):
            own = self._before_visit or (self.assignment, self.task)
            self.navigate({"assignment": place})
            self._before_visit = own

    def way_back(self) -> str:
        """HTML for other pages, where a student looks something up."""
        return paper.render("way_back", assignment=self.assignment, task=self.task)

    def _follow(self, query: Mapping[str, str]) -> None:
        known = assignments()
        only = next(iter(known)) if len(known) == 1 else ""
        name = folder.composed(query.get("assignment", only))
        self.assignment, self.task = known.get(name), None
        if name and not self.assignment:
            self._tab.warn(_not_in_course(name))
        elif self.assignment and "task" in query:
            tasks = {str(task.position): task for task in self.assignment.tasks}
            self.task = tasks.get(query["task"])
            if not self.task:
                self._tab.warn(f"This assignment has no task {checks.shown(query['task'])}.")

    def _drop_view(self) -> None:
        if self.view:
            self.view.close()
        self.view, self._holder.objects = None, []

    def _show(self) -> None:
        if not self._is_shown:
            return
        self._drop_view()
        tab, assignment, student = self._tab, self.assignment, self._students.present
        if not assignment:
            html = paper.render("list", assignments=assignments().values())
            self._holder.objects = [Html(tab, html, stylesheets=paper.STYLESHEETS)]
            # The page's name alone would lead to the page as it was left.
            tab.set_address("page=assignment&assignment=")
            return
        record = Record(tab.work, assignment, student)
        record.catch_up()
        self.task = self.task if student.number else None
        self._student = (student.id, student.number)
        self.view = (
            _view(tab, record, self.task) if self.task else Overview(tab, assignment, self._restore)
        )
        self._holder.objects = [self.view.panel]
        tab.set_address(self.task.address if self.task else assignment.address)

    def _follow_work(self) -> None:
        student = self._students.present
        if self.task and (student.id, student.number) != self._student:
            self.task = None  # its numbers were another's
            self._show()
        elif self.view:
            self.view.follow_work()

    def open_report(self, report: Report) -> None:
        """A hand-in that was opened under My report."""
        self._restore(hand_in.carried_by("That file", report), report.pictures)

    def _restore(self, opened: HandIn, pictures: dict[str, bytes]) -> None:
        if opened.assignment not in assignments():
            raise Refusal(_not_in_course(opened.assignment))
        students = self._students
        if known := students.with_number(opened.number):
            students.turn_to(known)
        elif students.present.number:
            students.turn_to(None)
        students.change(students.present, number=opened.number)
        students.change(students.present, name=(known and known.name) or opened.name)
        self.assignment, self.task = assignments()[opened.assignment], None
        Record(self._tab.work, self.assignment, students.present).take_in(opened.answers, pictures)
        self._show()
        self._tab.notify(f"The hand-in of {opened.number} is open, with what was here of theirs.")


def _view(tab: Tab, record: Record, task: Task) -> TaskView:
    match task:
        case ExerciseTask():
            return ExerciseView(tab, record, task)
        case ExperimentTask():
            return ExperimentView(tab, record, task)
        case MapTask():
            return MapView(tab, record, task)
    return QuestionView(tab, record, task)


def _not_in_course(name: str) -> str:
    return f"The course has no assignment “{name[:40]}”. Your teacher may have renamed it."
