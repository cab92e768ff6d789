"""All that a tab needs of the place where its Python runs. `server/host.py` is one such place."""

import importlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Literal

Callback = Callable[[], object]
#: What a turn is for. Running maps' frames go first, and the other kinds alternate.
#: A replay's turn comes when the worker for replays has room.
Turn = Literal["frames", "start", "action", "page", "replay"]


def load(module: str) -> None:
    """A job that spares a worker's next one its imports."""
    importlib.import_module(module)


class Ticket:
    """A job that a host has taken on. This plain one tells nothing, and runs to its end."""

    ahead = 0  # how many jobs will begin before it
    share: float | None = None  # how much of it is done, if it says so through progress.py

    def cancel(self) -> None:
        """Nobody waits for it any longer."""


class Host(ABC):
    """Each tab has its own. Callbacks run one at a time, and may change the page."""

    #: Whether it serves other tabs too, across a network. Only then is anything rationed.
    shared = False

    def compress(self, content: bytes, level: int) -> bytes:
        """In zlib's format."""
        return zlib.compress(content, level)

    def warm_up(self, module: str) -> None:  # noqa: B027
        """A job from this module is likely soon. A server's workers are ready anyway."""

    @property
    def has_replay_worker(self) -> bool:
        """Without one, a tab does its replays itself."""
        return False

    def submit_replay(
        self, job: Callable[..., Any], arguments: tuple[Any, ...], done: Callable[[Future], object]
    ) -> None:
        """As `submit`, for a brief job in a replay's turn."""
        self.submit(job, arguments, done, lengthy=False)

    @abstractmethod
    def call_later(self, callback: Callback, seconds: float = 0) -> None: ...

    @abstractmethod
    def call_in_turn(self, callback: Callback, turn: Turn = "action") -> None:
        """For long work: after every click that waits, and after earlier turns of its kind."""

    @abstractmethod
    def repeat(self, callback: Callback, seconds: float) -> Callback:
        """Give it a turn for frames at this interval, until the returned function is called."""

    @abstractmethod
    def submit(
        self,
        job: Callable[..., Any],
        arguments: tuple[Any, ...],
        done: Callable[[Future], object],
        lengthy: bool,
    ) -> Ticket:
        """Run a module-level function where it holds up no tab. Later, `done` gets its outcome."""

    @abstractmethod
    def close(self) -> None:
        """The tab is gone: end its jobs."""
