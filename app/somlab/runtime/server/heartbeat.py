"""A tab's websocket, on which each side notices within 15 s that the other has gone silent."""

import asyncio
import contextlib
import json
from typing import Any

from bokeh.protocol.message import Message
from bokeh.protocol.messages.patch_doc import patch_doc
from panel.io.server import WSHandler
from tornado.ioloop import PeriodicCallback
from tornado.iostream import IOStream
from tornado.websocket import WebSocketClosedError

from somlab.runtime.server import process
from somlab.runtime.server.sockets import SEATS

_BEAT_SECONDS = 2
_PATIENCE_SECONDS = 10
_GATHERING_SECONDS = 0.001
_SLOWEST_LINK = 25_000  # bytes a second


class WatchedSocket(WSHandler):
    """The browser answers pings by itself, even for a hidden tab. Scripts cannot see those, so
    connection.js gets a beat of its own, which says how long to wait for the next. While frames
    flow, they and their acknowledgements do both jobs.
    """

    def open(self, *arguments: Any, **options: Any) -> None:
        SEATS.take(self)
        _gather_writes(self.ws_connection.stream)
        self._long_messages = 0
        self._sent_frames = self._heard = False  # since the last check
        # Counted down by beats and not by the clock: a pause of the server's is no tab's fault.
        self._patience: float = _PATIENCE_SECONDS
        self._timer = PeriodicCallback(self._check, 1000 * _BEAT_SECONDS)
        self._timer.start()
        super().open(*arguments, **options)

    def on_close(self) -> None:
        if self in SEATS.connected:
            SEATS.connected.remove(self)
            self._timer.stop()
        if self.connection:
            self.connection.session.request_expiration()  # a page never comes back to its session
            process.note_closed_tab(self.application)
        super().on_close()

    @property
    def _ping_data(self) -> bytes:
        return b"after %d" % self._long_messages

    def on_pong(self, data: bytes) -> None:
        if data == self._ping_data:  # an earlier one may come while a long message is on its way
            self._patience = _PATIENCE_SECONDS

    async def on_message(self, fragment: str | bytes) -> None:
        self._heard = True
        await super().on_message(fragment)

    async def send_message(self, message: Message) -> None:
        self._sent_frames |= bool(message.buffers)
        size = len(message.content_json) + sum(len(buffer.data) for buffer in message.buffers)
        if size > _SLOWEST_LINK * _PATIENCE_SECONDS:  # beats and pings will wait behind it
            self._patience = _PATIENCE_SECONDS + size / _SLOWEST_LINK
            self._write(_beat(self._patience))
            self._long_messages += 1
        self._write(message)

    def _write(self, message: Message) -> None:
        """As `Message.send`, which would wait for each part to leave before it writes the next."""
        parts: list[str | bytes] = [
            message.header_json,
            message.metadata_json,
            message.content_json,
        ]
        for buffer in message.buffers:
            parts += [json.dumps(buffer.ref), buffer.to_bytes()]
        if self.ws_connection and not self.ws_connection.is_closing():
            for part in parts:
                self.ws_connection.write_message(part, binary=isinstance(part, bytes))

    def _check(self) -> None:
        flowing = self._sent_frames and self._heard
        self._sent_frames = self._heard = False
        if flowing:
            self._patience = max(self._patience, _PATIENCE_SECONDS)
            return
        self._patience -= _BEAT_SECONDS
        if self._patience < 0:
            self.ws_connection.stream.close()  # a polite close would wait for an answer
        elif self.connection:
            with contextlib.suppress(WebSocketClosedError):
                self.ping(self._ping_data)
            self._write(_beat(_PATIENCE_SECONDS))


def _gather_writes(stream: IOStream) -> None:
    """All that one turn writes leaves together: several messages, of three parts or more each."""
    loop, write, pieces = asyncio.get_running_loop(), stream.write, list[bytes]()
    taken: asyncio.Future[None] = loop.create_future()
    taken.set_result(None)

    def flush() -> None:
        if not stream.closed():
            write(b"".join(pieces))
        pieces.clear()

    def gather(piece: bytes) -> asyncio.Future[None]:
        if not pieces:
            loop.call_later(_GATHERING_SECONDS, flush)
        pieces.append(piece)
        return taken

    stream.write = gather  # type: ignore[assignment]


def _beat(patience: float) -> Message:
    event = {"kind": "MessageSent", "msg_type": "heartbeat", "msg_data": patience}
    return patch_doc(patch_doc.create_header(), {}, {"events": [event]})
