"""My report: everything that the student has done, to write about and to hand in."""

import base64
import re
from collections.abc import Mapping
from datetime import date
from functools import partial
from typing import Any

from markupsafe import Markup

from somcore import Refusal
from somlab.report.entries import EXPERIMENT, FIGURE, PRACTICE, Entries
from somlab.report.gathering import Gathering
from somlab.runtime.static import STATIC_URL
from somlab.templating import content, render
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab


class ReportPage(Page):
    panel: Html

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab, self._entries = tab, Entries(tab.work)
        actions: Actions = {
            "name": self._entries.set_name,
            "write": self._entries.write,
            "remove": self._remove,
            "download": self._download,
        }
        styles = [f"{STATIC_URL}/report/report.css"]
        self._report = Html(tab, actions=actions, stylesheets=styles, journal="report")
        self._gathering = Gathering(tab, self._draw, styles)
        slots = {"gathering": self._gathering, "report": self._report}
        self.panel = Html(tab, render("report/frame.html"), slots, stylesheets=styles)

    def enter(self) -> None:
        self._tab.work.when_open(self._draw)

    def _contents(self) -> dict[str, Any]:
        entries = self._entries
        experiments = entries.all(EXPERIMENT).items()
        return {
            "name": entries.name,
            "experiments": dict(sorted(experiments, key=lambda it: it[1].get("number", 0))),
            "practice": entries.all(PRACTICE),
            "figures": entries.all(FIGURE),
        }

    def _draw(self) -> None:
        self._tab.work.catch_up(self._report, "report")
        self._report.html = render("report/page.html", **self._contents())

    def _remove(self, place: str) -> None:
        self._entries.remove(place)
        self._draw()

    def _download(self) -> None:
        if not self._entries.name.strip():
            raise Refusal("Type your name first.")
        contents, pictures = self._contents(), dict[str, bytes | None]()

        def collect(file: str, png: bytes | None) -> None:
            pictures[file] = png
            if len(pictures) == len(contents["figures"]):
                hand_over()

        def hand_over() -> None:
            name = "-".join(["som-report", *re.findall(r"\w+", contents["name"][:40])])
            self._tab.download(f"{name}.html", _document(contents, pictures))

        if not contents["figures"]:
            hand_over()
        for file in contents["figures"]:
            self._tab.work.fetch_file(file, partial(collect, file))


def _document(contents: dict[str, Any], pictures: dict[str, bytes | None]) -> bytes:
    """One file that needs no other, and runs no script."""
    sources = {
        file: f"data:image/png;base64,{base64.b64encode(png).decode()}"
        for file, png in pictures.items()
        if png
    }
    styles = Markup(content("ui/base.css") + content("report/report.css"))
    html = render(
        "report/document.html", sources=sources, styles=styles, day=date.today(), **contents
    )
    return html.encode(errors="replace")
