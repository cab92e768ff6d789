"""A visitor's session: the header, and the page that is open under it."""

from urllib.parse import parse_qsl

from somcore.runs.saved import SavedRun
from somlab.assignment.files import assignments
from somlab.assignment.page import AssignmentPage
from somlab.bench.page import BenchPage
from somlab.course import folder
from somlab.experiments import record as experiment_record
from somlab.experiments.page import ExperimentsPage
from somlab.lab.page import LabPage
from somlab.learn.page import LearnPage
from somlab.report.entries import EXPERIMENT, PRACTICE, Entries
from somlab.report.file import Report
from somlab.report.page import ReportPage
from somlab.room.panel import RoomPanel
from somlab.room.room import ROOM, Place
from somlab.shell import slide
from somlab.shell.migration import migrate
from somlab.templating import render
from somlab.tour.page import TourPage
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.ui.widgets import holder
from somlab.worksheet import record as practice_record
from somlab.worksheet.page import WorksheetPage

_PLACES = ("tour", "learn", "lab", "experiments", "worksheet")  # those in the header's row
_PERSONAL = ("report", "assignment")  # on a visit too, these show the student's own
PAGES = (*_PLACES, *_PERSONAL)


class Frame(Html):
    module = "shell/frame.js"


def _page_named_by(query: dict[str, str]) -> str:
    return query.get("page", "learn" if query.get("net") in (None, *LearnPage.sources) else "lab")


def _for_the_page(query: dict[str, str]) -> dict[str, str]:
    """A hidden header and a slide belong to the tab. address.js keeps them in the address."""
    rest = {key: value for key, value in query.items() if key not in ("hide", "slide")}
    parts = [part for part in query.get("hide", "").split(",") if part not in ("", "header")]
    return rest | {"hide": ",".join(parts)} if parts else rest


class Shell:
    def __init__(self, tab: Tab, query: dict[str, str]) -> None:
        self.tab = tab
        self.pages: dict[str, Page] = {}
        self.current = ""  # the name of the page that is shown
        self._visit: Page | None = None  # shown in place of the tab's own page
        self._home = ""  # the name of that own page
        tab.work.when_open(lambda: migrate(tab.work))  # before any page reads the work
        tab.work.when_open(Entries(tab.work).catch_up)
        self._is_slide = query.get("slide") == "1" and _page_named_by(query) in slide.PAGES
        self._header = Html(tab)
        self._content = holder()
        slots = {"header": self._header, "page": self._content, "tab": tab, "work": tab.work}
        self.room = RoomPanel(tab, self, ROOM) if ROOM.is_open and not self._is_slide else None
        if self.room:
            slots["room"] = self.room.panel
        self.way_back = Html(tab) if folder.current().assignments else None
        if self.way_back:
            slots["way back"] = self.way_back
        has_header = "header" not in query.get("hide", "").split(",")
        html = render("shell/shell.html", header=has_header, is_slide=self._is_slide)
        actions: Actions = {"navigate": self.navigate, "home": lambda: self._show(self._home, {})}
        self.panel = Frame(tab, html, slots, actions, hidden_parts=["page"])
        self._go_to(query)
        tab.work.when_open(self._reveal)

    @property
    def page(self) -> Page:
        return self._visit or self.pages[self.current]

    @property
    def is_visiting(self) -> bool:
        return self._visit is not None

    def _reveal(self) -> None:
        """Before its work is back a page looks empty, and what is done on it would be undone."""
        if self.tab.work.is_open:
            self.panel.hidden_parts = [] if self.page.has_writing else ["caution"]

    def navigate(self, address: str) -> None:
        """A link, Back or Forward has put this query in the address bar."""
        self._go_to(dict(parse_qsl(address, keep_blank_values=True)))

    def _go_to(self, query: dict[str, str]) -> None:
        place_id = query.pop("visit", "")
        name = _page_named_by(query)
        if name not in PAGES:
            self.tab.warn(f"The link's “page” was left out. Choose from: {', '.join(PAGES)}.")
            name = "learn"
        query = _for_the_page(query) | {"page": name}
        was_made = name in self.pages
        page = self._show(name, query)
        if was_made and len(query) > 1:
            page.navigate(query)
        if place_id:
            self.tab.work.when_open(lambda: self._revisit(place_id))

    def open(self, name: str) -> Page:
        """Turn to a page as it was left. Back then leads to the present one."""
        if name != self.current or self._visit:
            self.tab.leave_for(f"page={name}")
        return self._show(name, {})

    def _show(self, name: str, query: dict[str, str]) -> Page:
        if name != self.current or self._visit:
            self._turn_to(name, self._own_page(name, query), is_visit=False)
        return self.page

    def _own_page(self, name: str, query: dict[str, str]) -> Page:
        if name not in self.pages:
            self.pages[name] = self._make(name, self.tab, query)
        return self.pages[name]

    def _make(self, name: str, tab: Tab, query: dict[str, str]) -> Page:
        match name:
            case "tour":
                return TourPage(tab, query)
            case "learn":
                return LearnPage(tab, query, self._open_in_lab)
            case "lab":
                return LabPage(tab, query)
            case "experiments":
                return ExperimentsPage(tab, query)
            case "worksheet":
                return WorksheetPage(tab, query)
            case "assignment":
                return AssignmentPage(tab, query)
        return ReportPage(
            tab,
            {EXPERIMENT: experiment_record.has_changed, PRACTICE: practice_record.has_changed},
            {assignment.address: assignment.title for assignment in assignments().values()},
            self._open_hand_in,
        )

    def _turn_to(self, name: str, page: Page, is_visit: bool) -> None:
        if self.current:
            self.page.leave()
        self.current, self._visit = name, page if is_visit else None
        if not is_visit:
            self._home = name
        self._header.html = render("shell/header.html", pages=_PLACES, current=name)
        if self.way_back and isinstance(left := self.pages.get("assignment"), AssignmentPage):
            self.way_back.html = "" if page is left else left.way_back()
        if self._is_slide and isinstance(page, BenchPage | ExperimentsPage):
            self._content.objects = [slide.panel(self.tab, page.console)]
        else:
            self._content.objects = [page.panel]
        page.enter()
        self._reveal()
        if self.room:
            self.room.page_turned()

    # Visits to the teacher's place

    def visit(self, place: Place, tab: Tab) -> None:
        """Show it on a page that is made for `tab`. The student's own pages stay as they are."""
        name = place.page
        self.tab.begin_visit(place.id, f"page={name}")
        if self._visit and name == self.current:
            self.page.go_to(place.within)
        elif name in _PERSONAL:
            self._turn_to(name, self._own_page(name, {}), is_visit=True)
            self.page.go_to(place.within)
        else:
            page = self._make(name, tab, {})
            page.go_to(place.within)  # once it is shown, each change would be a message
            self._turn_to(name, page, is_visit=True)

    def go_home(self) -> None:
        self.tab.end_visit()
        self._show(self._home, {})

    def _revisit(self, place_id: str) -> None:
        if self.room:
            self.room.revisit(place_id)
        else:
            self.go_home()

    def _open_in_lab(self, opened: SavedRun, name: str, content: bytes) -> None:
        lab = self.open("lab")
        assert isinstance(lab, LabPage)
        lab.open_saved(opened, name, content)

    def _open_hand_in(self, report: Report) -> None:
        page = self.open("assignment")
        assert isinstance(page, AssignmentPage)
        page.open_report(report)

    def disconnect(self) -> None:
        self.tab.disconnect()
        if self.room:
            self.room.leave()
        self.page.leave()
