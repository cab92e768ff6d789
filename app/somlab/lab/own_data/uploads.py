"""A student's files in their work: each with its files of labels and the choices made for it."""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from somcore import Refusal, tables
from somlab.lab.own_data.reading import File, UploadedData
from somlab.views.drawing.lettering import shortened
from somlab.work.work import Work

_MOST_UPLOADS = 20
MOST_LABEL_FILES = 10
PREFIX = "upload "
_FORMAT = 2  # an entry without one was kept by release 0.2
_UNREAD = "unread file"  # a tab's part of this name holds files until they are known to be of use
_MOST_UNREAD = 5  # such parts; a tab that is closed leaves its own behind


class Uploads:
    """The browser holds the files. The server asks for one when it is to be read."""

    def __init__(self, work: Work) -> None:
        self._work, self._unread = work, f"{_UNREAD} {secrets.token_hex(4)}"

    def titles(self) -> dict[str, str]:
        titles, seen = {}, Counter[str]()
        for file, kept in self._work.under(PREFIX).items():
            name = shortened(kept["name"], 30)
            seen[name] += 1
            titles[file] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        return titles

    def new_file(self, name: str, content: bytes) -> File:
        file = self._work.keep_file(content)
        for tab in list(self._work.under(_UNREAD))[:-_MOST_UNREAD]:
            self._work.remove(_UNREAD + tab)
        unread = [*self._work.get(self._unread, [])[-MOST_LABEL_FILES:], file]
        self._work.put(self._unread, unread, files=unread)
        return File(file, name, content)

    def make_room(self) -> None:
        """Files that never gave data give up their places, the oldest first."""
        kept = self._work.under(PREFIX)
        failed = [file for file in kept if not kept[file].get("gave_data", True)]
        for file in failed[: max(len(kept) + 1 - _MOST_UPLOADS, 0)]:
            self._work.remove(PREFIX + file)
        if len(self.titles()) >= _MOST_UPLOADS:
            raise Refusal(
                f"This browser holds {_MOST_UPLOADS} tables. Remove one under Own data first."
            )

    def marked(self, mark: str) -> str | None:
        """The upload that was kept with this mark, and has not been changed since."""
        kept = self._work.under(PREFIX)
        return next((file for file in kept if mark and kept[file].get("mark") == mark), None)

    def keep(self, upload: UploadedData, mark: str = "") -> None:
        labels = upload.labels
        earlier = self._work.get(PREFIX + upload.file.id)
        kept = {
            "format": _FORMAT,
            "gave_data": bool(upload.data or (earlier and earlier.get("gave_data", True))),
            "name": upload.name,
            "choices": asdict(upload.choices),
            "labels": [{"id": file.id, "name": file.name} for file in labels],
            "is_saved_run": upload.is_saved_run,
            "mark": mark,
        }
        files = [file.id for file in (upload.file, *labels)]
        self._work.put(PREFIX + upload.file.id, kept, shortened(upload.name, 30), files)
        self._work.remove(self._unread)

    def remove(self, file: str) -> None:
        self._work.remove(PREFIX + file)
        self._work.remove(self._unread)

    def unlist(self, file: str) -> None:
        """Take it off the menu. Other choices may yet make it readable."""
        self.remove(file)
        self._work.put(self._unread, [file], files=[file])

    def fetch(self, file: str, then: Callable[[UploadedData | None], object]) -> None:
        """`then` gets None if the browser does not send it."""
        kept = self._work.get(PREFIX + file)

        def with_content(content: bytes | None) -> None:
            if content is None or kept is None:
                then(None)
                return
            upload = UploadedData(
                File(file, kept["name"], content),
                _choices(kept),
                is_saved_run=kept["is_saved_run"],
                predates_questions="format" not in kept,
            )
            with_labels(upload, kept["labels"])

        def with_labels(upload: UploadedData, wanted: list[dict[str, str]]) -> None:
            def with_next(content: bytes | None) -> None:
                more = [] if content is None else [File(**wanted[0], content=content)]
                with_labels(replace(upload, labels=(*upload.labels, *more)), wanted[1:])

            if wanted:
                self._work.fetch_file(wanted[0]["id"], with_next)
            else:
                then(upload)

        self._work.fetch_file(file, with_content)


def _choices(kept: dict[str, Any]) -> tables.Choices:
    choices = tables.Choices(**kept["choices"])
    if "format" not in kept and kept["is_saved_run"]:
        # Release 0.2 counted a header above a saved run's rows.
        rows = [row - 1 for row in choices.skip_rows if row > 1]
        return replace(choices, skip_rows=rows, transpose=None)
    return choices
