"""One tab's slow jobs."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from somlab.runtime.failures import explain
from somlab.runtime.host import Host

_Job = tuple[tuple[Any, ...], Callable[[Any], object], Callable[[str], object]]


class Jobs:
    def __init__(self, host: Host, warn: Callable[[str], object]) -> None:
        self._host, self._warn = host, warn
        self._waiting: dict[bool, dict[Callable[..., Any], _Job]] = {False: {}, True: {}}
        self._working: set[bool] = set()

    def run(
        self,
        job: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], object],
        otherwise: Callable[[str], object] | None = None,
        lengthy: bool = False,
    ) -> None:
        """Have the host run a module-level function, and call `then` with its result.

        A failure goes to `otherwise` as a sentence, or becomes a warning. A tab runs one ordinary
        and one `lengthy` job at a time; a newer call of a function replaces one that still waits.
        """
        self._waiting[lengthy][job] = (arguments, then, otherwise or self._warn)
        self._start(lengthy)

    def _start(self, lengthy: bool) -> None:
        waiting = self._waiting[lengthy]
        if lengthy in self._working or not waiting:
            return
        job = next(iter(waiting))
        arguments, then, otherwise = waiting.pop(job)

        def finish(future: Future) -> None:
            self._working.remove(lengthy)
            try:
                if error := future.exception():
                    otherwise(explain(error))
                else:
                    then(future.result())
            except Exception as error:
                self._warn(explain(error))
            self._start(lengthy)

        self._working.add(lengthy)
        self._host.submit(job, arguments, finish, lengthy)
