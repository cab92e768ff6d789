"""Panel components whose browser half is an ES module. They lean on Panel's private API."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from bokeh.document import Document
from panel.io.state import set_curdoc
from panel.models.esm import ESMEvent

from somlab.runtime.messaging.component import Component
from somlab.runtime.static import STATIC_URL

if TYPE_CHECKING:
    from somlab.runtime.messaging.line import Line

STYLESHEET = f"{STATIC_URL}/ui/base.css"

Message = dict[str, Any]


class Script(Component):
    """A subclass names its `module`. Its messages {"do": name, …} go to `handlers[name]`."""

    module: ClassVar[str]  # its path in the package
    #: Values that the module reads from `model.esm_constants`.
    constants: ClassVar[dict[str, Any]] = {}
    #: Messages that change no widget. They skip Panel's queue, which costs several times as much.
    frequent: ClassVar[tuple[str, ...]] = ()
    #: Its tab. Set this if the module uses `sendFile`, `ask` or `paced`.
    line: "Line"

    def __init_subclass__(cls) -> None:
        cls._esm = f'export {{render}} from "somlab/{cls.module}"'  # see document.html
        cls._constants = cls.constants

    def __init__(self, **params: Any) -> None:
        stylesheets = [STYLESHEET, *params.pop("stylesheets", ())]
        super().__init__(stylesheets=stylesheets, **params)
        self.handlers: dict[str, Callable[..., object]] = {}
        self.heard = 0  # the number of the last message that the module has sent with `send`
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

    def _get_model(self, *place: Any, **options: Any) -> Any:
        model = super()._get_model(*place, **options)
        if hasattr(self, "line"):
            self.line.scripts[model.data.id] = self
        return model

    def _shown_models(self) -> list[Any]:
        return [model for model, _ in self._models.values() if model.document]

    def _server_event(self, doc: Document, event: Any) -> None:
        if "question" in event.data or event.data["do"] in self.frequent:  # it only gets in line
            with set_curdoc(doc):
                self._handle_msg(event.data)
        else:
            super()._server_event(doc, event)

    def _handle_msg(self, data: Message) -> None:
        self.heard = data.get("number", self.heard)
        if handler := self.handlers.get(data["do"]):
            if "question" in data:
                self.line.answer(data["question"], partial(handler, *data["args"]))
            else:
                handler(*data["args"])
