"""A student's work belongs to their browser, and all its tabs share it. This is one tab's copy.

It has three things in it:
- Parts: JSON values by key. A page `put`s each as it changes, and `get`s it `when_open`. Each is
  stored by itself, so a tab never writes over a part that it has not changed.
- Files, such as uploads. A part names them by id, and they travel only when asked for.
- A journal of what was typed, drawn or uploaded and has not reached a part yet. The browser writes
  it before it tells the server, so that nothing depends on the server's answer.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import param

from somcore import Refusal
from somlab.runtime.messaging.line import Line
from somlab.runtime.messaging.script import Script

Actions = Mapping[str, Callable[..., object]]


class Work(Script):
    module = "work/work.js"
    shared = param.Boolean(doc="As the host's.")

    def __init__(self, line: Line) -> None:
        super().__init__(shared=line.host.shared)
        self.line, self._host, self._guarded = line, line.host, line.guarded
        self.is_open = False  # whether the browser has sent what it has
        #: What release 0.2 kept and is yet to be merged. The shell takes it as the work opens.
        self.old_documents: list[dict[str, Any]] = []
        self._parts: dict[str, dict[str, Any]] = {}
        self._journal: list[dict[str, Any]] = []
        self._when_open: list[Callable[[], object]] = []
        self._watchers: list[tuple[str, Callable[[], object]]] = []
        #: For each part that waits to be stored, its changed fields, or None for all of it.
        self._changed: dict[str, list[str] | None] = {}
        self._confirmed: list[str] = []
        self._stores = 0  # how many "store" messages have been sent
        self._last_stored: dict[str, int] = {}  # for each part, the last that held it
        self._when_stored: dict[int, list[Callable[[], object]]] = {}  # by the message's number
        self._just_received = ("", b"")
        self._awaited: dict[str, list[Callable[[bytes | None], object]]] = {}
        self.handlers["open"] = line.guarded(self._open)
        self.handlers["changed"] = line.guarded(self._take_changes)
        self.handlers["stored"] = self._stored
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
        self.old_documents = kept.get("documents", [])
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
        """`about` names what the student has made, for when they ask to clear their work.

        A file is kept for as long as a part lists it. Before the work is open nothing is put, for
        it would replace what the student had.
        """
        part = json.loads(json.dumps({"value": value, "about": about, "files": files}))
        if self.is_open and part != self._parts.get(key):
            self._parts[key] = part
            self._store_soon()
            self._changed[key] = None

    def update(
        self, key: str, fields: Mapping[str, Any], about: str = "", files: Sequence[str] = ()
    ) -> None:
        """Change some fields of a part. Another tab may change others at the same moment."""
        before, waiting = self.get(key, {}), self._changed.get(key, [])
        self.put(key, before | fields, about, files)
        if key in self._changed and waiting is not None:
            after = self.get(key)
            changed = [it for it in fields if it not in before or before[it] != after[it]]
            self._changed[key] = [*waiting, *changed]

    def remove(self, key: str) -> None:
        if self._parts.pop(key, None):
            self._store_soon()
            self._changed[key] = None

    def when_stored(self, then: Callable[[], object]) -> None:
        """Call `then` once the browser has written what was just put. Leaving is then safe."""
        self._when_stored.setdefault(self._stores + 1, []).append(self._guarded(then))

    def _stored(self, number: int) -> None:
        for then in self._when_stored.pop(number, []):
            then()

    def _store_soon(self) -> None:
        if not self._changed and not self._confirmed:
            self._host.call_later(self._store)

    def _store(self) -> None:
        """One message, so that an entry leaves the journal only together with its effect."""
        self._stores += 1
        self._last_stored |= dict.fromkeys(self._changed, self._stores)
        changes = {
            key: {"part": self._parts.get(key), "fields": fields}
            for key, fields in self._changed.items()
        }
        self.send(
            "store",
            changes=json.dumps(changes),
            confirmed=self._confirmed,
            number=self._stores,
            awaited=self._stores in self._when_stored,
        )
        self._changed, self._confirmed = {}, []

    # Other tabs

    def watch(self, prefix: str, changed: Callable[[], object]) -> None:
        """Call `changed` when parts whose keys begin so were changed from outside this tab."""
        self._watchers.append((prefix, self._guarded(changed)))

    def tell_watchers(self, keys: Iterable[str]) -> None:
        keys = list(keys)
        for prefix, changed in list(self._watchers):
            if any(key.startswith(prefix) for key in keys):
                changed()

    def _take_changes(self, _: str, content: bytes) -> None:
        """A part that this tab has changed since stays. The browser then tells the outcome."""
        news = json.loads(content)
        self._journal = [it for it in self._journal if it["id"] not in news["confirmed"]]
        taken = {
            key: part
            for key, part in news["parts"].items()
            if key not in self._changed
            and self._last_stored.get(key, 0) <= news["heard"]
            and part != self._parts.get(key)
        }
        self._parts = {key: part for key, part in (self._parts | taken).items() if part}
        self.tell_watchers(taken)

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

    def fetch_files(self, files: Iterable[str], then: Callable[[dict[str, bytes]], object]) -> None:
        """`then` gets those that the browser still has, by id."""
        awaited, found = set(files), {}

        def collect(file: str, content: bytes | None) -> None:
            awaited.remove(file)
            if content:
                found[file] = content
            if not awaited:
                then(found)

        if not awaited:
            then(found)
        for file in sorted(awaited):
            self.fetch_file(file, partial(collect, file))

    def _file_arrived(self, file: str, content: bytes | None) -> None:
        for then in self._awaited.pop(file, []):
            then(content)

    # The journal

    def follow(self, script: Script) -> None:
        """Take the messages that this component's browser half sends through the journal."""
        script.handlers["journaled"] = self._guarded(partial(self._act, script.handlers))
        script.handlers["journaled file"] = self._guarded(
            lambda entry, content: self._act(script.handlers, json.loads(entry), content)
        )

    def catch_up(self, script: Script, name: str) -> None:
        self.replay(name, script.handlers)

    def replay(self, name: str, actions: Actions) -> None:
        """Act on what a component of this name sent in any tab, and no server answered.

        A name such as "practice:QUESTION" keeps what was typed for one question from another.
        Release 0.2 had only the part before the colon.
        """
        names = (name, name.partition(":")[0])
        entries = [entry for entry in self._journal if entry["from"] in names]
        self._journal = [entry for entry in self._journal if entry["from"] not in names]
        for entry in entries:
            if entry["isFile"]:
                self.fetch_file(entry["id"], partial(self._act, actions, entry))
            else:
                self._guarded(self._act)(actions, entry)

    def _act(self, actions: Actions, entry: dict[str, Any], content: bytes | None = None) -> None:
        self._store_soon()
        self._confirmed.append(entry["id"])
        action, arguments = actions[entry["action"]], entry["args"]
        if not entry["isFile"]:
            action(*arguments)
        elif content is None:
            raise Refusal(f"The browser had not finished keeping {arguments[0]}. Choose it again.")
        else:
            self._just_received = (entry["id"], content)
            action(*arguments, content)
            self._just_received = ("", b"")
