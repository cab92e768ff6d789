"""My report: everything that the student has done, to write about, to hand in and to take along."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from somcore import Refusal
from somcore.checks import counted
from somlab.report import file
from somlab.report.entries import EARLIER_RUN, FIGURE, JOURNAL, MOST_FIGURES, PREFIX, Entries, Entry
from somlab.report.file import KINDS, Report
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab


class ReportPage(Page):
    panel: Html

    def __init__(
        self,
        tab: Tab,
        has_changed: Mapping[str, Callable[[str, Entry], bool]],
        assignments: Mapping[str, str],
        open_hand_in: Callable[[Report], object],
    ) -> None:
        """`has_changed` tells, for a kind of entry, whether its question is still the course's.

        `assignments` has the title of each of the course's, by its address.
        """
        self._has_changed = has_changed
        self._assignments, self._open_hand_in = assignments, open_hand_in
        self._tab, self._entries, self._is_shown = tab, Entries(tab.work), False
        actions: Actions = {
            "name": self._entries.set_name,
            "write": self._entries.write,
            "remove": self._remove,
            "download": self._download,
            "open": self._open,
        }
        styles = [f"{STATIC_URL}/report/report.css"]
        self.panel = Html(tab, actions=actions, stylesheets=styles, journal=JOURNAL)
        tab.work.watch(PREFIX, self._draw)

    def enter(self) -> None:
        self._is_shown = True
        self._tab.work.when_open(self._draw)

    def leave(self) -> None:
        self._is_shown = False

    def _report(self) -> Report:
        return Report(self._entries.name, {kind: self._entries.all(kind) for kind in KINDS})

    def _changed(self) -> set[str]:
        return {
            f"{kind} {key}"
            for kind, has_changed in self._has_changed.items()
            for key, entry in self._entries.all(kind).items()
            if has_changed(key, entry)
        }

    def _draw(self) -> None:
        if not self._is_shown:
            return
        html = render(
            "report/page.html",
            changed=self._changed(),
            earlier_runs=list(self._tab.work.under(EARLIER_RUN).values()),
            assignments=self._assignments,
            most_bytes=file.MOST_BYTES,
            **file.sections(self._report()),
        )
        self.panel.redraw(html)

    def _remove(self, place: str) -> None:
        self._entries.remove(place)
        self._draw()

    def _download(self) -> None:
        report = self._report()
        if not any(report.entries.values()):
            raise Refusal(
                "Your report is empty, so there is nothing to download. It fills as you predict "
                "an experiment, check a step of Practice, or press Add to my report."
            )
        if not report.name.strip():
            raise Refusal("Type your name first.")
        files = [entry["file"] for entry in report.entries[FIGURE].values()]
        self._tab.work.fetch_files(files, partial(self._hand_over, report))

    def _hand_over(self, report: Report, files: dict[str, bytes]) -> None:
        figures = report.entries[FIGURE]
        pictures = {key: files[it["file"]] for key, it in figures.items() if it["file"] in files}
        name = "-".join(["som-report", *re.findall(r"\w+", report.name[:40])])
        content = file.write(replace(report, pictures=pictures), self._changed())
        self._tab.download(f"{name}.html", content)
        if lacking := len(figures) - len(pictures):
            self._tab.warn(
                f"{name}.html lacks {counted(lacking, 'picture')} that the browser did not send. "
                f"{self._tab.memory.refusal}"
            )

    def _open(self, name: str, content: bytes) -> None:
        self._tab.jobs.run(file.read, name, content, then=self._restore, title=f"Reading {name}")

    def _restore(self, report: Report) -> None:
        if report.assignment is not None:
            self._open_hand_in(report)
            return
        entries = self._entries
        own, theirs = (name.casefold().split() for name in (entries.name, report.name))
        if own and own != theirs:
            raise Refusal(
                f"That report is by {report.name}, and the work in this browser is by "
                f"{entries.name}. If both are you, type “{report.name}” as your name and open it "
                "again. If not, first press Clear this work, at the foot of the page."
            )
        entries.set_name(entries.name if own else report.name)
        left_out = 0
        for kind, of_kind in report.entries.items():
            for key, entry in of_kind.items():
                if kind != FIGURE or entries.get(kind, key):
                    entries.merge(kind, key, entry)
                elif key in report.pictures and len(entries.all(FIGURE)) < MOST_FIGURES:
                    entries.add_figure(report.pictures[key], key, **entry)
                else:
                    left_out += 1
        # Later, so that the browser has the pictures before the page asks it for them.
        keys = [PREFIX + place for place in entries.places()]
        self._tab.host.call_later(partial(self._tab.work.tell_watchers, keys))
        if left_out:
            self._tab.warn(
                f"The report is open, less {counted(left_out, 'figure')}. A figure needs its "
                f"picture, and a report holds {MOST_FIGURES}."
            )
        else:
            self._tab.notify("The report is open, together with all that was here.")
