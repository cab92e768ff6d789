"""A user's own table: reading it off the event loop, and showing what was understood."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from somcore import limits, tables
from somcore.data import SCALINGS, Dataset
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.lab import preview_clicks
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_COLUMNS_AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class _Upload:
    """It stays in this tab's memory alone, so that it can be read again with other choices."""

    name: str
    content: bytes
    choices: tables.Choices = field(default_factory=tables.Choices)
    labels: tuple[bytes, str] | None = None
    table: tables.Table | None = None  # as it was last read


class OwnData:
    def __init__(self, tab: Tab, bench: Bench, close: Callable[[], object]) -> None:
        self._tab, self._bench = tab, bench
        self._shown: _Upload | None = None
        self._readable: _Upload | None = None  # the last one that could be read
        self._error, self._reading, self._first_column = "", False, 0
        actions: Actions = {
            "file": self._open,
            "labels": lambda name, content: self._read_again(labels=(content, name)),
            "no labels": lambda: self._read_again(labels=None),
            **{name: partial(self._click, click) for name, click in preview_clicks.CLICKS.items()},
            "columns": self._turn_page,
            "back": self._go_back,
            "close": close,
        }
        self.preview = Html(tab, actions=actions)
        html = render("lab/own_data.html", limits=limits)
        self.panel = Html(tab, html, {"preview": self.preview}, actions)
        bench.param.watch(self._follow_scaling, "histories")

    def recover(self) -> None:
        """After a reload the run is back. Its file is asked for only now that it is needed."""
        tab, data = self._tab, self._bench.data
        if self._shown or self._bench.source != links.OWN:
            return

        def read(about: bytes, content: bytes, labels: bytes) -> None:
            if not (about and content):
                return
            name, choices, labels_name = json.loads(about)
            upload = _Upload(
                name, content, tables.Choices(**choices), labels_name and (labels, labels_name)
            )
            tab.jobs.run(_read, upload, then=partial(show, upload), otherwise=lambda _: None)

        def show(upload: _Upload, result: tuple[tables.Table, Dataset | None]) -> None:
            table, found = result
            if not self._shown and found and found.values.tobytes() == data.values.tobytes():
                self._shown = self._readable = replace(upload, table=table)
                self._follow_scaling()
                self._show()

        tab.recall_all(["own choices", "own file", "own labels"], read)

    def _keep(self, upload: _Upload) -> None:
        earlier = self._readable or _Upload("", b"")
        if upload.content is not earlier.content:
            self._tab.keep_sent("own file", upload.name)
        if upload.labels and upload.labels is not earlier.labels:
            self._tab.keep_sent("own labels", upload.labels[1])
        about = (upload.name, vars(upload.choices), upload.labels and upload.labels[1])
        self._tab.keep("own choices", json.dumps(about).encode())

    def _open(self, name: str, content: bytes) -> None:
        self._first_column = 0
        self._read(_Upload(name, content))

    def _click(self, click: Callable[..., tables.Choices], *values: object) -> None:
        if shown := self._shown:
            self._read_again(choices=click(shown.choices, shown.table, *values))

    def _turn_page(self, first: str) -> None:
        self._first_column = max(int(first), 0)
        self._show()

    def _go_back(self) -> None:
        self._shown, self._error = self._readable or self._shown, ""
        self._show()

    def _follow_scaling(self, *_: Any) -> None:
        """The Lab has a menu for the scaling too."""
        shown, data = self._shown, self._bench.data
        if self._reading or not shown or not shown.table or data.title != shown.table.name:
            return
        if data.scaling != shown.table.scaling:
            choices = replace(shown.choices, scaling=data.scaling)
            table = replace(shown.table, scaling=data.scaling)
            self._shown = self._readable = replace(shown, choices=choices, table=table)
            self._show()

    def _read_again(self, **changes: Any) -> None:
        if self._shown:
            self._read(replace(self._shown, **changes))

    def _read(self, upload: _Upload) -> None:
        def finish(result: tuple[tables.Table, Dataset | None] | str) -> None:
            if self._shown is not upload:
                return  # the user has moved on
            self._reading, self._error = False, result if isinstance(result, str) else ""
            try:
                if not isinstance(result, str):
                    table, data = result
                    self._keep(upload)
                    self._shown = self._readable = replace(upload, table=table)
                    self._first_column *= self._first_column < len(table.columns)
                    if data is not None:
                        self._use(data, same_file=upload.table is not None)
            finally:
                self._show()

        self._shown, self._reading = upload, True
        self._show()
        self._tab.jobs.run(_read, replace(upload, table=None), then=finish, otherwise=finish)

    def _use(self, data: Dataset, same_file: bool) -> None:
        bench, old = self._bench, self._bench.data
        alike = (len(old), old.kind) == (len(data), data.kind)
        fits = bench.history.map.lattice.size * len(data.features) <= limits.WEIGHTS
        if same_file and bench.source == links.OWN and alike and fits:
            bench.restart(data)  # the lattice and the factors may have been chosen with care
        else:
            bench.open_data(links.OWN, data, tables.suggest_settings(data))

    def _show(self) -> None:
        self.preview.html = render(
            "lab/own_preview.html",
            upload=self._shown,
            earlier=self._readable,
            error=self._error,
            reading=self._reading,
            first=self._first_column,
            at_once=_COLUMNS_AT_ONCE,
            scalings=SCALINGS,
            **preview_clicks.FOR_THE_TEMPLATE,
        )


def _read(upload: _Upload) -> tuple[tables.Table, Dataset | None]:
    table = tables.read_table(upload.content, upload.name, upload.choices, upload.labels)
    return table, None if table.problem else table.dataset()
