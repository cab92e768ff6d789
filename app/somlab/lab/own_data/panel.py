"""A user's own table: reading it off the event loop, and showing what was understood."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import param

from somcore import Refusal, tables
from somcore.checks import counted
from somcore.data import Dataset, photos
from somcore.helpers import limits
from somlab import views
from somlab.bench.deriving import Moment
from somlab.bench.run_store import RunStore
from somlab.bench.sharing import links
from somlab.bench.state import Bench
from somlab.lab.own_data import preview_clicks
from somlab.lab.own_data.preview import Preview
from somlab.lab.own_data.reading import File, Result, UploadedData, read
from somlab.lab.own_data.uploads import MOST_LABEL_FILES, Uploads
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab


class OwnData(param.Parameterized):
    has_preview = param.Boolean(doc="Whether a file is shown.")

    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        store: RunStore,
        show: Callable[[], object],
        list_uploads: Callable[[], object],
    ) -> None:
        """`show` opens the panel, and `list_uploads` brings their menu up to date."""
        super().__init__()
        self._list_uploads = list_uploads
        self._tab, self._bench, self._store, self._show_panel = tab, bench, store, show
        self.uploads = Uploads(tab.work)
        self._usable: UploadedData | None = None  # the last one that gave data
        self._attempt: UploadedData | None = None  # one that is being read, or that gave none
        self._error, self._reading = "", False
        actions: Actions = {
            "file": self._open,
            "labels": self._attach,
            "as labels": self._use_as_labels,
            "no labels": self._detach,
            **{name: partial(self._click, click) for name, click in preview_clicks.CLICKS.items()},
            "columns": self._turn_page,
            "back": self._go_back,
            "remove": self._remove,
        }
        self._preview = Preview(tab, actions)
        html = render("lab/own_data/panel.html", limits=limits, has_server=tab.host.shared)
        slots = {"preview": self._preview.panel}
        style = [f"{STATIC_URL}/lab/own_data/preview.css"]
        self.panel = Html(tab, html, slots, actions, journal="own data", stylesheets=style)
        bench.param.watch(self._follow_bench, "histories")

    @property
    def _in_use(self) -> UploadedData | None:
        usable = self._usable
        return usable if usable and usable.file.id == self._bench.upload else None

    @property
    def _shown(self) -> UploadedData | None:
        return self._attempt or self._in_use

    def choices(self) -> tables.Choices:
        """Those with which the table in use was read."""
        return self._in_use.choices if self._in_use else tables.Choices()

    def photo(self) -> bytes | None:
        """The file in use, if it is a photo."""
        content = self._in_use.file.content if self._in_use else b""
        return content if photos.is_photo(content) else None

    def take(self, file: str) -> None:
        """Go back to an upload that has no run yet."""

        def fetched(upload: UploadedData | None) -> None:
            if upload:
                self._show_panel()
                self._read(replace(upload, predates_questions=False))

        self.uploads.fetch(file, fetched)

    def adopt(self, name: str, content: bytes, data: Dataset, mark: str = "") -> str:
        """Keep a saved run as the source of its data, and return the upload's id.

        A table that a teacher brings again has the same `mark`, and is kept only once.
        """
        if self._usable and self._usable.data is data:
            return self._usable.file.id
        if known := self.uploads.marked(mark):
            file = File(known, name, content)
        else:
            self.uploads.make_room()
            file = self.uploads.new_file(name, content)
        upload = UploadedData(file, is_saved_run=True, data=data)
        self._tab.memory.check(upload.memory)
        self.uploads.keep(upload, mark)
        self._usable = upload
        return upload.file.id

    def prepare_preview(self) -> None:
        """A saved run's data is read as a table only when somebody looks."""
        self._tab.host.warm_up(read.__module__)
        if (upload := self._shown) and not upload.table and not self._attempt:
            self._read(upload)

    def read_kept(self, file: str, then: Callable[[Dataset | None], None]) -> None:
        def fetched(upload: UploadedData | None) -> None:
            if not upload:
                fail(self._tab.memory.refusal or "The browser did not send your table.")
                return

            def finish(reading: Result) -> None:
                if not reading.data:
                    fail(reading.table.problem)
                    self._read(upload)
                    return
                if self._store.waiting == f"{links.OWN} {file}":
                    self._usable = replace(upload, **reading._asdict(), predates_questions=False)
                then(reading.data)

            self._start_reading(upload, finish, fail)

        def fail(why: str) -> None:
            self._tab.warn(f"{why} To try again, choose the table under Data.")
            then(None)

        if self._usable and self._usable.file.id == file:
            then(self._usable.data)
        else:
            self.uploads.fetch(file, fetched)

    def _open(self, name: str, content: bytes) -> None:
        self.uploads.make_room()
        self._show_panel()
        self._read(UploadedData(self.uploads.new_file(name, content)))

    def _attach(self, name: str, content: bytes) -> None:
        if shown := self._shown:
            self._read_with_labels(shown, self.uploads.new_file(name, content))

    def _read_with_labels(self, upload: UploadedData, labels: File) -> None:
        others = [file for file in upload.labels if file.name != labels.name]
        limits.check("files of labels", len(others) + 1, MOST_LABEL_FILES)
        choices = replace(upload.choices, labels_by=None)  # that answer was about other files
        self._read(replace(upload, labels=(*others, labels), choices=choices))

    def _could_label(self) -> bool:
        """Whether the file that gave no data has a row for each row of the table in use."""
        tried, used = self._attempt, self._in_use
        if not (tried and tried.table and used and used.data) or tried.file.id == used.file.id:
            return False
        # The first of a list of names passes for its header.
        rows = len(used.data), len(used.data) + len(used.choices.skip_rows)
        return bool(tried.table.columns) and any(
            it - tried.table.row_count in (0, 1) for it in rows
        )

    def _use_as_labels(self) -> None:
        if self._attempt and self._in_use and self._could_label():
            self.uploads.unlist(self._attempt.file.id)
            self._read_with_labels(self._in_use, self._attempt.file)

    def _detach(self, name: str) -> None:
        if shown := self._shown:
            self._read_again(labels=tuple(it for it in shown.labels if it.name != name))

    def _click(self, click: Callable[..., tables.Choices], *values: object) -> None:
        if shown := self._shown:
            self._read_again(choices=click(shown.choices, shown.table, *values))

    def _turn_page(self, first: str) -> None:
        self._preview.turn_to(int(first))
        self._show()

    def _go_back(self) -> None:
        self._attempt, self._reading, self._error = None, False, ""
        self._show()

    def _remove(self) -> None:
        if not (upload := self._shown):
            return
        if upload.file.id == self._bench.upload and not self._store.take("iris"):
            self._bench.open_example("iris")
        self._store.forget(f"{links.OWN} {upload.file.id}")
        for key in self._tab.work.under(""):  # a second file, a map B, other methods' settings
            if upload.file.id in key.split():
                self._tab.work.remove(key)
        self.uploads.remove(upload.file.id)
        self._go_back()
        self._show_panel()
        self._list_uploads()

    def _follow_bench(self, event: Any) -> None:
        """The preview is of the table in use, whose scaling the Lab's own menu changes too."""
        upload, data = self._in_use, self._bench.data
        if upload and upload.data and upload.data.scaling != data.scaling:
            table = upload.table and replace(upload.table, scaling=data.scaling)
            choices = replace(upload.choices, scaling=data.scaling)
            self._usable = replace(upload, choices=choices, table=table, data=data)
            self.uploads.keep(self._usable)
        if not self._reading and event.old[0].run.data is not data:
            self._attempt, self._error = None, ""
        self._show()

    def _read_again(self, **changes: Any) -> None:
        if self._shown:
            self._read(replace(self._shown, **changes))

    def _read(self, upload: UploadedData) -> None:
        is_in_use = upload.file.id == self._bench.upload

        def finish(reading: Result) -> None:
            if self._attempt is not upload:
                return  # the user has moved on
            table, data, _ = reading
            self._attempt, self._reading = replace(upload, table=table, data=data), False
            try:
                if data is not None:
                    self._use(self._attempt, data)
            finally:
                self._show()
                self._list_uploads()

        def fail(why: str) -> None:
            if not upload.table and not is_in_use:
                self.uploads.unlist(upload.file.id)
            if self._attempt is upload:
                self._reading, self._error = False, why
                self._show()
            self._list_uploads()

        if not is_in_use:  # a run's own choices stay until new ones are known to give data
            self.uploads.keep(upload)
        self._attempt, self._reading, self._error = upload, True, ""
        self._show()
        bare = replace(upload, table=None, data=None)
        self._start_reading(bare, finish, fail)

    def _start_reading(
        self,
        upload: UploadedData,
        then: Callable[[Result], None],
        otherwise: Callable[[str], None],
    ) -> None:
        def keep_if_it_fits(reading: Result) -> None:
            try:
                self._tab.memory.check(
                    replace(upload, table=reading.table, data=reading.data).memory
                )
            except Refusal as refusal:
                otherwise(str(refusal))
            else:
                then(reading)

        self._tab.jobs.run(
            read,
            upload,
            then=keep_if_it_fits,
            otherwise=otherwise,
            title=f"Reading {upload.name}",
            replaces=True,
        )

    def _use(self, upload: UploadedData, data: Dataset) -> None:
        bench, old, earlier = self._bench, self._bench.data, self._usable
        same_file = upload.file.id == bench.upload
        # Leaving rows out, or giving a column another role, makes no other table of it.
        same_sheet = earlier is not None and earlier.choices.sheet == upload.choices.sheet
        same_columns = same_sheet and old.features == data.features
        alike = same_file and old.kind == data.kind and (same_columns or len(old) == len(data))
        if alike:
            try:
                data = data.holding_out(old.held_out)
            except Refusal as refusal:
                self._tab.notify(f"No rows are held out now. {refusal}")
        fits = bench.history.map.lattice.size * len(data.features) <= limits.WEIGHTS
        self._usable = upload
        try:
            if alike and np.array_equal(old.inputs, data.inputs, equal_nan=True):
                self._relabel(data)
            elif alike and fits:
                self._restart(data)
            else:
                bench.open_data(links.OWN, data, tables.suggest_settings(data), upload.file.id)
                if label := views.classes_for_codes(bench.backdrops[0]):
                    bench.show(label=label, views=())
        except Exception:
            self._usable = earlier
            raise
        self._attempt = None
        self.uploads.keep(upload)

    def _restart(self, data: Dataset) -> None:
        """The lattice and the factors stay, since they may have been chosen with care."""
        bench = self._bench
        before = Moment(bench.intended_runs, bench.destination)
        bench.restart(data)
        if not bench.earlier and (count := before.edits_missing_from(bench.runs)):
            self._tab.notify(
                "The run begins again on this data, with the settings that it had reached and "
                f"without {counted(count, 'change')} made on the way."
            )

    def _relabel(self, data: Dataset) -> None:
        """Names get the views that show them, unless the user has chosen views."""
        bench = self._bench
        has_usual_views = bench.display.views == views.first_choice(bench.backdrops[0])
        bench.relabel(data)
        if has_usual_views:
            bench.show(views=views.first_choice(bench.backdrops[0]))

    def _show(self) -> None:
        self._tab.memory.held = sum(it.memory for it in (self._usable, self._attempt) if it)
        self.has_preview = bool(self._attempt or (self._in_use and self._in_use.table))
        self.panel.hidden_parts = ["formats"] if self.has_preview and not self._error else []
        if not self._shown or not self.has_preview:
            self._preview.clear()
            return
        self._preview.show(
            self._shown,
            is_reading=self._reading,
            error=self._error,
            earlier=self._in_use if self._attempt else None,
            could_label=self._could_label(),
        )
