"""All that a tab needs of the place where its Python runs. `server.py` is one such place."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

Callback = Callable[[], object]


class Host(ABC):
    """Each tab has its own. Callbacks run one at a time, and may change the page."""

    @abstractmethod
    def call_later(self, callback: Callback, seconds: float = 0) -> None: ...

    @abstractmethod
    def call_in_turn(self, callback: Callback) -> None:
        """For long work: after every click that waits, and after other tabs' earlier turns."""

    @abstractmethod
    def repeat(self, callback: Callback, seconds: float) -> Callback:
        """Call in turn at this interval, until the returned function is called."""

    @abstractmethod
    def submit(
        self,
        job: Callable[..., Any],
        arguments: tuple[Any, ...],
        done: Callable[[Future], object],
        lengthy: bool,
    ) -> None:
        """Run a module-level function where it holds up no tab, and hand `done` its outcome."""

    @abstractmethod
    def close(self) -> None:
        """The tab is gone: drop its jobs."""
