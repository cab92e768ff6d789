"""The one component that is on a tab's page all the time. Uploads, answers and waits go by it."""

from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

import param

from somlab.runtime.failures import explain
from somlab.runtime.host import Callback, Host
from somlab.runtime.jobs import Jobs
from somlab.runtime.messaging.script import Script
from somlab.runtime.messaging.uploads import Upload
from somlab.runtime.rationing.actions import ActionQueue
from somlab.runtime.rationing.memory import Memory


class Line(Script):
    """A subclass's module calls `watchConnection`."""

    module = "runtime/messaging/line.js"
    shared = param.Boolean(doc="As the host's.")

    def __init__(self, host: Host, warn: Callable[[str], object]) -> None:
        super().__init__(shared=host.shared)
        self.line, self.host, self._warn = self, host, warn
        #: By the id of each model that they have had, for a file may outlast its page.
        self.scripts: WeakValueDictionary[str, Script] = WeakValueDictionary()
        self._actions = ActionQueue(host)
        self.jobs = Jobs(host, self._actions.do_now, warn, lambda it: self.send("waits", waits=it))
        self._upload: Upload | None = None
        self.memory = Memory(is_arriving=lambda: bool(self._upload) or self.jobs.busy)
        self.handlers |= {
            "piece": self._receive_first_piece,
            "more": self._add_piece,
            "cancel upload": self._drop_upload,
            "cancel job": self.guarded(self.jobs.cancel),
        }

    def guarded(self, action: Callable[..., object]) -> Callable[..., None]:
        """`action`, in order with the tab's others, and with a failure told to the user."""
        return lambda *arguments: self._actions.do_now(partial(self._attempt, action, *arguments))

    def answer(self, question: int, action: Callback) -> None:
        """The browser waits for the answer before it asks the like again."""
        self._actions.do_in_turn(
            lambda: self.send("answer", question=question, done=self._attempt(action))
        )

    def _attempt(self, action: Callable[..., object], *arguments: object) -> bool:
        try:
            action(*arguments)
        except Exception as error:
            self._warn(explain(error))
            return False
        return True

    def _receive_first_piece(self, model: str, do: str, name: str, size: int, piece: str) -> None:
        self.begin_upload(size, piece, partial(self.scripts[model].handlers[do], name))

    def begin_upload(self, size: int, piece: str, deliver: Callable[[bytes], object]) -> None:
        self._drop_upload()
        self.memory.expect(size)
        self._upload = Upload(size, deliver)
        self._add_piece(piece)

    def _add_piece(self, piece: str) -> None:
        upload, self._upload = self._upload, None
        if upload:
            upload.add(piece)
            if upload.complete:
                self.host.call_later(self.guarded(upload.deliver))
            else:
                self._upload = upload

    def close(self) -> None:
        self.host.close()
        self.memory.release()
        self._drop_upload()

    def _drop_upload(self) -> None:
        self._upload = None
