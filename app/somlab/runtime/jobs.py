"""One tab's slow jobs, and the waits that the user sees for them."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from somlab.runtime.failures import explain
from somlab.runtime.host import Callback, Host, Ticket

_REPORT_SECONDS = 0.5


@dataclass(eq=False)
class _Job:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    then: Callable[[Any], object]
    otherwise: Callable[[str], object] | None
    lengthy: bool
    title: str
    ticket: Ticket = field(default_factory=Ticket)


class Jobs:
    def __init__(
        self,
        host: Host,
        act: Callable[[Callback], object],
        warn: Callable[[str], object],
        show: Callable[[list[dict[str, Any]]], object],
    ) -> None:
        self._host, self._act, self._warn, self._show = host, act, warn, show
        self._working: dict[Callable[..., Any], _Job] = {}
        self._next: dict[Callable[..., Any], _Job] = {}
        self._shown: list[dict[str, Any]] = []
        self._reporting = False

    @property
    def busy(self) -> bool:
        return bool(self._working)

    def run(
        self,
        job: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], object],
        otherwise: Callable[[str], object] | None = None,
        lengthy: bool = False,
        title: str = "Working",
        replaces: bool = False,
    ) -> None:
        """Have the host run a module-level function, and call `then` with its result.

        A failure goes to `otherwise` as a sentence, or becomes a warning. If it takes a while,
        the user sees `title` with its progress, and can cancel it, which `otherwise` is told too.
        With an empty title nothing is shown. `lengthy` is for jobs that may take minutes.

        A tab runs one call of a function at a time. A newer call takes the place of one that
        still waits and, if it `replaces`, of one that has begun.
        """
        self._next[job] = _Job(job, arguments, then, otherwise, lengthy, title)
        if replaces and job in self._working:
            self._working.pop(job).ticket.cancel()
        self._start(job)

    def cancel(self, title: str) -> None:
        for job in [it for it in self._working.values() if it.title == title]:
            self._working.pop(job.function).ticket.cancel()
            latest = self._next.pop(job.function, job)
            self._report()
            if latest.otherwise:
                latest.otherwise(f"{latest.title} was canceled.")

    def _start(self, function: Callable[..., Any]) -> None:
        if function in self._working or function not in self._next:
            return
        job = self._working[function] = self._next.pop(function)
        job.ticket = self._host.submit(
            function,
            job.arguments,
            lambda future: self._act(partial(self._finish, job, future)),
            job.lengthy,
        )
        if not self._reporting:
            self._reporting = True
            self._host.call_later(self._keep_reporting, _REPORT_SECONDS)

    def _finish(self, job: _Job, future: Future) -> None:
        if self._working.get(job.function) is not job:
            return  # it was canceled
        del self._working[job.function]
        try:
            if error := future.exception():
                (job.otherwise or self._warn)(explain(error))
            else:
                job.then(future.result())
        except Exception as error:
            self._warn(explain(error))
        self._start(job.function)
        if self._shown:
            self._report()

    def _keep_reporting(self) -> None:
        self._report()
        self._reporting = bool(self._working)
        if self._reporting:
            self._host.call_later(self._keep_reporting, _REPORT_SECONDS)

    def _report(self) -> None:
        waits = [
            {"title": job.title, "ahead": job.ticket.ahead, "share": job.ticket.share}
            for job in self._working.values()
            if job.title
        ]
        if waits != self._shown:
            self._shown = waits
            self._show(waits)
