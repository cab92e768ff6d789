"""A student's work is one document, which their browser stores. This is the server's copy.

It has three things in it:
- Parts: JSON values by key. A page `put`s each as it changes, and `get`s it `when_open`.
- Files, such as uploads. A part names them by id, and they travel only when asked for.
- A journal of what was typed, drawn or uploaded and has not reached a part yet. The browser writes
  it before it tells the server, so that nothing depends on the server's answer.
"""

import json
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from somcore import Refusal
from somlab.runtime.host import Host
from somlab.runtime.messaging.script import Script
from somlab.runtime.static import STATIC_URL

FORMAT = 1
Guard = Callable[[Callable[..., object]], Callable[..., None]]


class Work(Script):
    module = "work/work.js"
    constants = {"format": FORMAT}  # noqa: RUF012

    def __init__(self, host: Host, guarded: Guard) -> None:
        super().__init__(stylesheets=[f"{STATIC_URL}/work/work.css"])
        self._host, self._guarded = host, guarded
        self.is_open = False  # whether the browser has sent what it has
        self._parts: dict[str, dict[str, Any]] = {}
        self._journal: list[dict[str, Any]] = []
        self._when_open: list[Callable[[], object]] = []
        self._changed: set[str] = set()
        self._confirmed: list[str] = []
        self._just_received = ("", b"")
        self._awaited: dict[str, list[Callable[[bytes | None], object]]] = {}
        self.handlers["open"] = guarded(self._open)
        self.handlers["file"] = self._file_arrived
        self.handlers["no file"] = lambda file: self._file_arrived(file, None)

    def when_open(self, then: Callable[[], object]) -> None:
        """Call `then` once the parts are here, which is at once for all but a tab's first page."""
        if self.is_open:
            self._guarded(then)()
        else:
            self._when_open.append(then)

    def _open(self, _: str, content: bytes) -> None:
        kept = json.loads(content)
        self._parts, self._journal, self.is_open = kept["parts"], kept["journal"], True
        while self._when_open:
            self.when_open(self._when_open.pop(0))

    # Parts

    def get(self, key: str, default: Any = None) -> Any:
        return self._parts[key]["value"] if key in self._parts else default

    def under(self, prefix: str) -> dict[str, Any]:
        """The parts whose keys begin so, oldest first, by the rest of their keys."""
        return {
            key.removeprefix(prefix): self.get(key) for key in self._parts if key.startswith(prefix)
        }

    def parts(self) -> dict[str, dict[str, Any]]:
        """Each part as the arguments that `put` was given."""
        return dict(self._parts)

    def put(self, key: str, value: Any, about: str = "", files: Sequence[str] = ()) -> None:
        """`about` names the part in the offer of earlier work, if it is worth offering.

        A file is kept for as long as a part lists it. Before the work is open nothing is put, for
        it would replace what the student had.
        """
        part = json.loads(json.dumps({"value": value, "about": about, "files": files}))
        if self.is_open and part != self._parts.get(key):
            self._parts[key] = part
            self._store_soon()
            self._changed.add(key)

    def remove(self, key: str) -> None:
        if self._parts.pop(key, None):
            self._store_soon()
            self._changed.add(key)

    def _store_soon(self) -> None:
        if not self._changed and not self._confirmed:
            self._host.call_later(self._store)

    def _store(self) -> None:
        """One message, so that an entry leaves the journal only together with its effect."""
        parts = {key: self._parts.get(key) for key in sorted(self._changed)}
        self.send("store", parts=json.dumps(parts), confirmed=self._confirmed)
        self._changed, self._confirmed = set(), []

    # Files

    def keep_file(self, content: bytes) -> str:
        """Its id, for a part to list. A file that the browser has just sent is not sent back."""
        file, received = self._just_received
        if content is not received:
            file = secrets.token_hex(8)
            self.send("keepFile", id=file, content=content)
        return file

    def fetch_file(self, file: str, then: Callable[[bytes | None], object]) -> None:
        """`then` gets None if the browser no longer has it."""
        if file not in self._awaited:
            self.send("fetchFile", id=file)
        self._awaited.setdefault(file, []).append(self._guarded(then))

    def _file_arrived(self, file: str, content: bytes | None) -> None:
        for then in self._awaited.pop(file, []):
            then(content)

    # The journal

    def follow(self, script: Script) -> None:
        """Take the messages that this component's browser half sends through the journal."""
        script.handlers["journaled"] = self._guarded(partial(self._act, script))
        script.handlers["journaled file"] = self._guarded(
            lambda entry, content: self._act(script, json.loads(entry), content)
        )

    def catch_up(self, script: Script, name: str) -> None:
        """Act on what an earlier visit's component of this name sent, and no server answered."""
        entries = [entry for entry in self._journal if entry["from"] == name]
        self._journal = [entry for entry in self._journal if entry["from"] != name]
        for entry in entries:
            if entry["isFile"]:
                self.fetch_file(entry["id"], partial(self._act, script, entry))
            else:
                self._guarded(self._act)(script, entry)

    def _act(self, script: Script, entry: dict[str, Any], content: bytes | None = None) -> None:
        self._store_soon()
        self._confirmed.append(entry["id"])
        action, arguments = script.handlers[entry["action"]], entry["args"]
        if not entry["isFile"]:
            action(*arguments)
        elif content is None:
            raise Refusal(f"The browser had not finished keeping {arguments[0]}. Choose it again.")
        else:
            self._just_received = (entry["id"], content)
            action(*arguments, content)
            self._just_received = ("", b"")
