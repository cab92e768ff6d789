"""A Bokeh document in a worker, kept in step with its twin on the page by Bokeh's own patches.

Panel's glue for workers is not used, since it turns None in a list into `undefined`, and its
browser half drops changes that arrive while Python is busy.
"""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentPatchedEvent
from panel.io.state import state

_PAGE = object()  # marks the changes that came from the page


class WorkerDocument(Document):
    """`post(kind, json)` reaches loader.js. Panel's stylesheets lie at `panel_url`."""

    def __init__(self, post: Callable[[str, str], object], panel_url: str) -> None:
        super().__init__()
        self._post = post
        self.template_variables["dist_url"] = panel_url
        state.curdoc = self

    def add_next_tick_callback(self, callback: Callable[[], object]) -> None:
        asyncio.get_event_loop().call_soon(callback)  # Bokeh's own needs a Tornado server

    def show(self) -> None:
        """Send the whole document, and from then on each change."""
        self._post("document", serialize_json(self.to_json(deferred=False)))
        self.on_change(self._send)
        state._loaded[self] = state._connected[self] = True  # or Panel holds changes back
        self.unhold()

    def receive(self, patch: str) -> None:
        self.apply_json_patch(json.loads(patch), setter=_PAGE)

    def _send(self, event: Any) -> None:
        if isinstance(event, DocumentPatchedEvent) and event.setter is not _PAGE:
            serializer = Serializer(references=self.models.synced_references, deferred=False)
            events = serializer.encode([event])
            self.models.flush_synced(lambda model: not serializer.has_ref(model))
            self._post("patch", serialize_json({"events": events}))
