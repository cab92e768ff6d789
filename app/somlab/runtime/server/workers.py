"""Jobs too slow for the event loop, queued by size so that none waits behind a much larger one."""

import contextlib
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from somcore import Refusal
from somcore.fast import compiled
from somlab.runtime.host import Ticket, load
from somlab.runtime.server.worker import Worker

_SMALL_BYTES = 4**9  # about 260 kB
_LOOK_SECONDS = 0.1
_GRACE_SECONDS = 0.3  # of CPU; a canceled job this short may finish, which saves a new process
OVERDUE_SECONDS = 4  # of CPU; past these a job makes way for those that wait
_DIED = "The server's process for this task stopped, perhaps for lack of memory. Try again."

_Done = Callable[[Future], object]


class Job(Ticket):
    def __init__(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], done: _Done, size: int = 0
    ) -> None:
        self.function, self.arguments, self._done = function, arguments, done
        self.size = size  # smaller jobs go first
        self.canceled = False
        self.queue: _Queue | None = None

    @property
    def ahead(self) -> int:  # type: ignore[override]
        return self.queue.ahead_of(self) if self.queue else 0

    def finish(self, result: Any, error: Exception | None) -> None:
        future: Future = Future()
        if error:
            future.set_exception(error)
        else:
            future.set_result(result)
        if not self.canceled:
            self._done(future)

    def cancel(self) -> None:
        self.canceled = True
        if self.queue:
            self.queue.remove(self)


class _Queue:
    """It has workers of its own, which start when needed and end when idle."""

    def __init__(
        self, width: int, niceness: int, idle_seconds: float | None, overdue: "_Queue | None" = None
    ) -> None:
        self._width, self._niceness, self._idle_seconds = width, niceness, idle_seconds
        self._overdue = overdue
        self._changed = threading.Condition()
        self.waiting: list[Job] = []
        self.workers = self.busy = 0

    def add(self, job: Job) -> None:
        with self._changed:
            job.queue, job.share = self, None
            self.waiting = sorted([*self.waiting, job], key=lambda it: it.size)
            if len(self.waiting) > self.workers - self.busy and self.workers < self._width:
                self.workers += 1
                threading.Thread(target=self._serve, daemon=True).start()
            self._changed.notify()

    def remove(self, job: Job) -> None:
        with self._changed:
            self.waiting = [other for other in self.waiting if other is not job]

    def ahead_of(self, job: Job) -> int:
        with self._changed:
            if job not in self.waiting:
                return 0
            ahead = self.waiting.index(job) + self.busy
            # A job waits for no other if a worker is free for it, and has only yet to wake.
            return ahead if ahead >= self._width else 0

    def _next(self) -> Job | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self.waiting, self._idle_seconds):
                self.workers -= 1
                return None
            self.busy += 1
            return self.waiting.pop(0)

    def _serve(self) -> None:
        worker = None
        while job := self._next():
            try:
                if not (worker and worker.alive):
                    worker = Worker(self._niceness)
                self._run(job, worker)
            except Exception as error:
                if worker:
                    worker.end()
                died = isinstance(error, EOFError | ConnectionError)
                job.finish(None, Refusal(_DIED) if died else error)
            del job  # or an idle thread would hold on to its data
            with self._changed:
                self.busy -= 1
        if worker:
            worker.end()

    def _run(self, job: Job, worker: Worker) -> None:
        worker.begin(job.function, job.arguments)
        while not worker.has_finished(_LOOK_SECONDS):
            job.share = worker.share
            if job.canceled and worker.cpu_seconds > _GRACE_SECONDS:
                worker.end()
                return
            if self._overdue and self.waiting and worker.cpu_seconds > OVERDUE_SECONDS:
                worker.end()
                self._overdue.add(job)  # jobs change nothing, so it can begin again
                return
        job.finish(*worker.outcome())


_OVERDUE = _Queue(width=1, niceness=15, idle_seconds=5)
_LARGE = _Queue(width=2, niceness=10, idle_seconds=20)
_LENGTHY = _Queue(width=2, niceness=10, idle_seconds=60, overdue=_OVERDUE)
_SMALL = _Queue(width=3, niceness=1, idle_seconds=3 * 3600, overdue=_OVERDUE)
REPLAYS = _Queue(width=1, niceness=0, idle_seconds=None)  # its worker keeps Numba loaded
has_compiled = threading.Event()


def submit(
    function: Callable[..., Any], arguments: tuple[Any, ...], done: _Done, lengthy: bool
) -> Job:
    """`done` is called in another thread."""
    job = Job(function, arguments, done, _size(arguments))
    queue = _LENGTHY if lengthy else _LARGE if job.size > _SMALL_BYTES else _SMALL
    queue.add(job)
    return job


def warm_up() -> None:
    """Have workers ready for the first small file and replay: a new one can take seconds."""

    def load_here_too(_: Future) -> None:
        compiled.load()
        has_compiled.set()

    _SMALL.add(Job(load, ("somcore.tables",), lambda _: None))
    # Numba's first compiling would stall every tab for seconds. The worker does it, into the cache.
    REPLAYS.add(Job(compiled.load, (), load_here_too))


class _ByteCounter:
    """A file that only counts, and gives up on what is clearly large."""

    size = 0

    def write(self, piece: Any) -> None:
        self.size += memoryview(piece).nbytes
        if self.size > _SMALL_BYTES:
            raise OverflowError


def _size(arguments: tuple[Any, ...]) -> int:
    """In bytes, rounded up to a power of 4: jobs of much the same size keep their order."""
    counter = _ByteCounter()
    with contextlib.suppress(OverflowError):
        pickle.dump(arguments, counter, protocol=5)
    size = 4096
    while size < counter.size:
        size *= 4
    return size
