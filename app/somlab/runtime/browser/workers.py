"""Slow jobs, in web workers. Only this tab's own Pythons write what is unpickled here."""

import asyncio
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import js
from pyodide.ffi import create_proxy, to_js

from somcore import Refusal
from somlab.runtime import progress
from somlab.runtime.host import Ticket

_GRACE_SECONDS = 2  # a canceled job this short may finish, which saves starting Python again
_DIED = "This device could not finish that, perhaps for lack of memory. Reload, and try again."


@dataclass(eq=False)
class Job(Ticket):
    worker: "Worker"
    call: bytes
    future: Future = field(default_factory=Future)
    begun: bool = False

    @property
    def ahead(self) -> int:  # type: ignore[override]
        return self.worker.jobs.index(self) if self in self.worker.jobs else 0

    def cancel(self) -> None:
        self.future.cancel()
        self.worker.drop(self)


class Worker:
    """Runs the first of its `jobs`. `start` is `startJobWorker` in page_worker.js."""

    def __init__(self, start: Callable[..., Any]) -> None:
        self.jobs: list[Job] = []
        self._start, self._listener = start, create_proxy(self._hear)
        self._thread: Any = None

    def submit(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Job:
        job = Job(self, pickle.dumps((function, arguments)))
        self.jobs.append(job)
        if len(self.jobs) == 1:
            self._send_first()
        return job

    def drop(self, job: Job) -> None:
        if job in self.jobs[1:]:
            self.jobs.remove(job)
        elif job.begun:
            asyncio.get_event_loop().call_later(_GRACE_SECONDS, self._cut_short, job)

    def stop(self) -> None:
        if self._thread is not None:
            self._thread.terminate()
            self._thread = None

    def _cut_short(self, job: Job) -> None:
        if job in self.jobs:
            self.stop()
            self._finish("result", None)

    def _send_first(self) -> None:
        if self._thread is None:
            self._thread = self._start(self._listener)
        self._thread.postMessage(to_js(self.jobs[0].call))

    def _hear(self, message: Any) -> None:
        if message is None:
            self.stop()
            self._finish("failure", Refusal(_DIED))
            return
        job, (kind, value) = self.jobs[0], pickle.loads(message.to_bytes())
        if kind == "share":
            job.share = value
        elif kind == "begun":
            job.begun = True
            if job.future.cancelled():
                self.drop(job)
        else:
            self._finish(kind, value)

    def _finish(self, kind: str, value: Any) -> None:
        future = self.jobs.pop(0).future
        if self.jobs:
            self._send_first()
        if future.cancelled():
            return
        if kind == "result":
            future.set_result(value)
        else:
            future.set_exception(value)


def work(message: Any) -> None:
    """The other end, in job_worker.js."""
    progress.listeners[:] = [partial(_tell, "share")]
    try:
        function, arguments = pickle.loads(message.to_bytes())
        _tell("begun", None)
        _tell("result", function(*arguments))
    except Exception as error:
        _tell("failure", error)


def _tell(kind: str, value: Any) -> None:
    js.postMessage(to_js(pickle.dumps((kind, value))))
