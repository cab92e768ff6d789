"""Keeping the server's open sockets within what macOS and Windows allow a process."""

import contextlib
import socket
import sys
import time
from collections import deque
from collections.abc import Iterable
from functools import cache, partial
from http import HTTPStatus
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPHeaders
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream
from tornado.web import Application, OutputTransform

_WATCHED_BY_WINDOWS = 512  # sockets; past these its `select` fails, and the server with it
_FILES_WANTED = 4096
_OWN_FILES = 40  # the log, the listeners, the workers' pipes
_ROOM_FOR_REQUESTS = 12  # so that a full server can still say so
_IDLE_SECONDS = 10  # until a connection without a request is closed
_ARRIVAL_SECONDS = 60  # that a place is held between a page and its websocket
_PAUSE_SECONDS = 0.02


@cache
def budget() -> int:
    """How many sockets and files the visitors may have open together."""
    allowed = _WATCHED_BY_WINDOWS
    if sys.platform != "win32":
        import resource

        # macOS starts a process with 256 files, and lets it ask for more.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _FILES_WANTED)
        if 0 < soft < most:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        allowed = min(allowed, most)
    return allowed - _OWN_FILES


class Seats:
    """One for each tab: from the request for its page until its websocket closes."""

    def __init__(self) -> None:
        self.connected: set[object] = set()
        self._held_until: deque[float] = deque()

    @property
    def count(self) -> int:
        return budget() - _ROOM_FOR_REQUESTS

    def hold(self) -> bool:
        """Whether there was one left."""
        now = time.monotonic()
        while self._held_until and self._held_until[0] < now:
            self._held_until.popleft()
        if len(self.connected) + len(self._held_until) >= self.count:
            return False
        self._held_until.append(now + _ARRIVAL_SECONDS)
        return True

    def take(self, websocket: object) -> None:
        self.connected.add(websocket)
        if self._held_until:
            self._held_until.popleft()


SEATS = Seats()


class _Closing(OutputTransform):
    """A browser keeps six idle connections, unless it is asked to close them."""

    is_asked = False

    def transform_first_chunk(
        self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
    ) -> tuple[int, HTTPHeaders, bytes]:
        if self.is_asked and status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            headers["Connection"] = "close"
        return status_code, headers, chunk


class SocketLimitedServer(HTTPServer):
    """Accepts a connection only while there is room for it. The system queues the others."""

    def initialize(self, application: Application, **options: Any) -> None:  # type: ignore[override]
        super().initialize(application, idle_connection_timeout=_IDLE_SECONDS, **options)
        application.add_transform(_Closing)
        self._streams: list[IOStream] = []

    def handle_stream(self, stream: IOStream, address: tuple) -> None:
        self._streams.append(stream)
        super().handle_stream(stream, address)

    def add_sockets(self, sockets: Iterable[socket.socket]) -> None:
        for listener in sockets:
            listener.listen(socket.SOMAXCONN)
            self._sockets[listener.fileno()] = listener
            self._handlers[listener.fileno()] = partial(IOLoop.current().remove_handler, listener)
            self._listen(listener)

    def _listen(self, listener: socket.socket) -> None:
        if not self._stopped:
            IOLoop.current().add_handler(listener, self._accept, IOLoop.READ)

    def _accept(self, listener: socket.socket, _: int) -> None:
        self._streams = [stream for stream in self._streams if not stream.closed()]
        requests = len(self._streams) - len(SEATS.connected)
        room = budget() - len(self._streams) - requests  # a request may have a file open too
        _Closing.is_asked = room < budget() * 3 / 4
        if room < 2:
            IOLoop.current().remove_handler(listener)
            IOLoop.current().call_later(_PAUSE_SECONDS, self._listen, listener)
            return
        # Another process may have taken it, or its browser may have given up.
        with contextlib.suppress(BlockingIOError, ConnectionError):
            self._handle_connection(*listener.accept())
