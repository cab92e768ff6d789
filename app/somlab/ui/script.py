"""Panel components whose browser half is an ES module in `static/`."""

import base64
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from bokeh.embed.bundle import extension_dirs
from panel.custom import JSComponent
from panel.models.esm import ESMEvent

from somcore import limits

_STATIC = Path(__file__).parent.parent / "static"
# Bokeh serves this folder as an extension's. Its name follows the content, so no cache is stale.
_NAME = f"somlab-{zlib.crc32(b''.join(map(Path.read_bytes, sorted(_STATIC.iterdir())))):08x}"
extension_dirs[_NAME] = _STATIC

STATIC_URL = f"static/extensions/{_NAME}"
STYLESHEET = f"{STATIC_URL}/base.css"

Message = dict[str, Any]


class Script(JSComponent):
    """A subclass names its `module`. Its messages {"do": name, …} go to `handlers[name]`."""

    module: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls._esm = f'export {{render}} from "somlab/{cls.module}"'  # see document.html

    def __init__(self, **params: Any) -> None:
        stylesheets = [STYLESHEET, *params.pop("stylesheets", ())]
        super().__init__(margin=0, sizing_mode="stretch_width", stylesheets=stylesheets, **params)
        self.handlers: dict[str, Callable[..., object]] = {"piece": self._receive_piece}
        self._pieces = bytearray()
        self._outbox: list[Message] = []

    def send(self, do: str, **values: Any) -> None:
        """Messages arrive in order, which Panel's `_send_msg` does not promise."""
        self.post(do, **values)
        if len(self._outbox) == 1:
            for model in self._shown_models():
                model.document.add_next_tick_callback(self.flush)

    def post(self, do: str, **values: Any) -> None:
        """Put a message in the outbox. One for a component that is not on the page is dropped."""
        if self._shown_models():
            self._outbox.append({"do": do, **values})

    def flush(self) -> None:
        """Send the outbox. Needs the document's lock, which Panel's callbacks do not hold."""
        messages, self._outbox = self._outbox, []
        for model in self._shown_models():
            for message in messages:
                model.document.callbacks.send_event(ESMEvent(model, data=message))

    def _shown_models(self) -> list[Any]:
        return [model for model, _ in self._models.values() if model.document]

    def _handle_msg(self, data: Message) -> None:
        if handler := self.handlers.get(data["do"]):
            handler(*data["args"])

    def _receive_piece(self, do: str, name: str, start: int, total: int, piece: str) -> None:
        """Files come in pieces, since one large message would end the connection."""
        del self._pieces[start:]
        self._pieces += base64.b64decode(piece)
        if len(self._pieces) > limits.SAVED_RUN_BYTES:  # the browser refuses these, with words
            self._pieces.clear()
        elif len(self._pieces) == total:
            content, self._pieces = bytes(self._pieces), bytearray()
            self.handlers[do](name, content)
