"""A second file, whose rows are placed on the map and never learned. Each data set keeps one."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from somcore import Refusal, tables
from somcore.data import Dataset
from somcore.tables.new_rows import alike
from somcore.tables.remarks import spans
from somlab.bench.state import Bench
from somlab.course import folder
from somlab.lab.own_data import reading
from somlab.lab.own_data.preview_clicks import with_field, with_reading
from somlab.ui.html import Actions
from somlab.ui.tab import Tab

_PREFIX = "second file "
_COPIES = 3  # of its numbers: as read, as a data set scales them, and as they are placed


class SecondFile:
    def __init__(
        self,
        tab: Tab,
        bench: Bench,
        first_choices: Callable[[], tables.Choices],
        changed: Callable[[], object],
    ) -> None:
        """`first_choices` gives those with which the map's own table was read."""
        self._tab, self._bench = tab, bench
        self._first_choices, self._changed = first_choices, changed
        self.table: tables.Table | None = None
        self.error = ""
        self._wanted: object = None  # the file and the features that are being matched, or were
        self.rows: Dataset | None = None
        bench.param.watch(self.follow, "histories")

    @property
    def actions(self) -> Actions:
        """Those of the controls in second_file.html."""
        return {
            "second file": self.open,
            "second labels": self.attach,
            "no second labels": self.detach,
            "reading": self.answer,
            "second choice": self.choose,
            "no second file": self.remove,
        }

    @property
    def kept(self) -> dict[str, Any] | None:
        return self._tab.work.get(_PREFIX + self._bench.key)

    @property
    def choices(self) -> tables.Choices:
        return tables.Choices(**self.kept["choices"]) if self.kept else tables.Choices()

    @property
    def skipped_rows(self) -> str:
        return ", ".join(spans(self.choices.skip_rows))

    def open(self, name: str, content: bytes, is_saved_run: bool = False) -> None:
        file, choices = self._tab.work.keep_file(content), asdict(alike(self._first_choices()))
        self._keep({"file": file, "name": name, "choices": choices, "is_saved_run": is_saved_run})
        self.follow(content=content)

    def attach(self, name: str, content: bytes) -> None:
        """A file with a label for each row. It takes the place of an earlier one."""
        if kept := self.kept:
            labels = {"file": self._tab.work.keep_file(content), "name": name}
            self._keep(kept | {"labels": labels, "choices": kept["choices"] | {"labels_by": None}})
            self.follow()

    def detach(self) -> None:
        if kept := self.kept:
            self._keep(kept | {"labels": None})
            self.follow()

    def answer(self, key: str) -> None:
        self._read_with(with_reading(self.choices, self.table, key))

    def choose(self, name: str, entry: str) -> None:
        self._read_with(with_field(self.choices, self.table, name, entry))

    def _read_with(self, choices: tables.Choices) -> None:
        if kept := self.kept:
            self._keep(kept | {"choices": asdict(choices)})
            self.follow()

    def remove(self) -> None:
        self._tab.work.remove(_PREFIX + self._bench.key)
        self.follow()

    def _keep(self, kept: dict[str, Any]) -> None:
        files = [it["file"] for it in (kept, kept.get("labels")) if it]
        self._tab.work.put(_PREFIX + self._bench.key, kept, files=files)

    def follow(self, *_: object, content: bytes | None = None) -> None:
        kept, data = self.kept, self._bench.data
        of_course = folder.current().runs.get(self._bench.source)
        given = of_course.new_rows if of_course and not kept else None
        rules = data.layout and (data.layout.missing_codes, data.layout.conventions)
        wanted = (kept, data.features, tuple(data.labels), rules, given and self._bench.source)
        if wanted == self._wanted:
            return
        self._wanted = wanted

        def show(table: tables.Table | None, rows: Dataset | None, error: str = "") -> None:
            if self._wanted is not wanted:
                return
            memory, size = self._tab.memory, _COPIES * rows.values.nbytes if rows else 0
            try:
                memory.check(memory.held + size)
            except Refusal as refusal:
                rows, size, error = None, 0, str(refusal)
            self.table, self.rows, self.error, memory.beside = table, rows, error, size
            self._changed()

        def fetch_labels(content: bytes | None) -> None:
            if content is not None and kept and (labels := kept.get("labels")):
                self._tab.work.fetch_file(labels["file"], partial(read, content))
            else:
                read(content)

        def read(content: bytes | None, labels: bytes | None = b"") -> None:
            if content is None or labels is None or kept is None:
                show(None, None, self._tab.memory.refusal or "The browser did not send this file.")
                return
            file, attached = reading.File(kept["file"], kept["name"], content), kept.get("labels")
            upload = reading.UploadedData(
                file,
                tables.Choices(**kept["choices"]),
                (reading.File(attached["file"], attached["name"], labels),) if attached else (),
                kept["is_saved_run"],
            )
            self._tab.jobs.run(
                reading.read,
                *(upload, data),
                then=lambda result: show(result.table, result.data),
                otherwise=lambda why: show(None, None, why),
                title=f"Reading {kept['name']}",
            )

        show(None, given)
        if content is not None:
            read(content)
        elif kept:
            self._tab.work.fetch_file(kept["file"], fetch_labels)
