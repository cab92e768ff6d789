"""A visitor's session: the header, and the page that is open under it."""

from somcore.runs.saved import SavedRun
from somlab.experiments.page import ExperimentsPage
from somlab.lab.page import LabPage
from somlab.learn.page import LearnPage
from somlab.report.page import ReportPage
from somlab.room.panel import RoomPanel
from somlab.room.room import ROOM
from somlab.templating import render
from somlab.tour.page import TourPage
from somlab.ui.html import Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.ui.widgets import holder
from somlab.worksheet.page import WorksheetPage

PAGES: dict[str, type[Page]] = {
    "tour": TourPage,
    "learn": LearnPage,
    "lab": LabPage,
    "experiments": ExperimentsPage,
    "worksheet": WorksheetPage,
    "report": ReportPage,
}


class Shell:
    def __init__(self, tab: Tab, query: dict[str, str]) -> None:
        self.tab = tab
        self.pages: dict[str, Page] = {}
        self.current = ""
        self._header = Html(tab, actions={"open": self.open})
        self._content = holder()
        slots = {"header": self._header, "page": self._content, "tab": tab, "work": tab.work}
        self.room = RoomPanel(tab, self, ROOM) if ROOM.is_open else None
        if self.room:
            slots["room"] = self.room.panel
        # The header belongs to the tab, not to a page. address.js keeps it hidden in the address.
        hidden = query.get("hide", "").split(",")
        html = render("shell/shell.html", header="header" not in hidden)
        self.panel = Html(tab, html, slots, {"open": self.open}, hidden_parts=["page"])
        query = {key: value for key, value in query.items() if key != "hide"}
        if parts := [part for part in hidden if part not in ("", "header")]:
            query["hide"] = ",".join(parts)
        name = query.get(
            "page", "learn" if query.get("net") in (None, *LearnPage.sources) else "lab"
        )
        if name not in PAGES:
            tab.warn(f"The link's “page” was left out. Choose from: {', '.join(PAGES)}.")
        self.open(name if name in PAGES else "learn", query | {"page": name})
        tab.work.when_open(self._reveal)

    def _reveal(self) -> None:
        """Before its work is back a page looks empty, and what is done on it would be undone."""
        self.panel.hidden_parts = []

    def open(self, name: str, query: dict[str, str] | None = None) -> Page:
        if name == self.current:
            return self.pages[name]
        if name not in self.pages:
            self.pages[name] = page = PAGES[name](self.tab, query or {})
            page.open_page = self._open_page
            if isinstance(page, LearnPage):
                page.hand_over = self._open_in_lab
            if isinstance(page, ExperimentsPage) and self.room:
                page.on_predict = self.room.predicted
        if self.current:
            self.pages[self.current].leave()
            self.tab.set_address(f"page={name}")
        self.current = name
        self._header.html = render("shell/header.html", pages=PAGES, current=name)
        self._content.objects = [self.pages[name].panel]
        self.pages[name].enter()
        if self.room:
            self.room.page_turned()
        return self.pages[name]

    def _open_page(self, name: str, net: str = "") -> None:
        page = self.open(name)
        if net and isinstance(page, LearnPage):
            page.open_net(net)

    def _open_in_lab(self, opened: SavedRun, name: str, content: bytes) -> None:
        lab = self.open("lab")
        assert isinstance(lab, LabPage)
        lab.open_saved(opened, name, content)

    def disconnect(self) -> None:
        self.tab.disconnect()
        if self.room:
            self.room.leave()
        self.pages[self.current].leave()
