"""A student's files in their work: each with its labels file and the choices made for it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace

from somcore import Refusal, tables
from somlab.lab.reading import File, Upload
from somlab.views.lettering import shortened
from somlab.work.work import Work

_MOST_UPLOADS = 20
_PREFIX = "upload "
_UNREAD = "unread file"  # holds on to a file until it is known to be of use


class Uploads:
    """The browser holds the files. The server asks for one when it is to be read."""

    def __init__(self, work: Work) -> None:
        self._work = work

    def titles(self) -> dict[str, str]:
        titles, seen = {}, Counter[str]()
        for file, kept in self._work.under(_PREFIX).items():
            name = shortened(kept["name"], 30)
            seen[name] += 1
            titles[file] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        return titles

    def new_file(self, name: str, content: bytes) -> File:
        file = self._work.keep_file(content)
        self._work.put(_UNREAD, None, files=[file])
        return File(file, name, content)

    def check_room(self) -> None:
        if len(self.titles()) >= _MOST_UPLOADS:
            raise Refusal(
                f"This tab holds {_MOST_UPLOADS} tables. Remove one under Own data first."
            )

    def keep(self, upload: Upload) -> None:
        labels = upload.labels
        kept = {
            "name": upload.name,
            "choices": asdict(upload.choices),
            "labels": labels and {"id": labels.id, "name": labels.name},
            "is_saved_run": upload.is_saved_run,
        }
        files = [upload.file.id, labels.id] if labels else [upload.file.id]
        self._work.put(_PREFIX + upload.file.id, kept, shortened(upload.name, 30), files)
        self._work.remove(_UNREAD)

    def remove(self, file: str) -> None:
        self._work.remove(_PREFIX + file)
        self._work.remove(_UNREAD)

    def unlist(self, file: str) -> None:
        """Take it off the menu. Other choices may yet make it readable."""
        self.remove(file)
        self._work.put(_UNREAD, None, files=[file])

    def fetch(self, file: str, then: Callable[[Upload | None], object]) -> None:
        """`then` gets None if the browser does not send it."""
        kept = self._work.get(_PREFIX + file)

        def with_content(content: bytes | None) -> None:
            if content is None or kept is None:
                then(None)
                return
            choices = tables.Choices(**kept["choices"])
            upload = Upload(File(file, kept["name"], content), choices, None, kept["is_saved_run"])
            if labels := kept["labels"]:
                self._work.fetch_file(labels["id"], lambda it: with_labels(upload, it))
            else:
                then(upload)

        def with_labels(upload: Upload, content: bytes | None) -> None:
            labels = None if content is None else File(**kept["labels"], content=content)
            then(replace(upload, labels=labels))

        self._work.fetch_file(file, with_content)
