"""The request for a page: visitors come in one at a time, while there is a seat."""

import random
from http import HTTPStatus
from typing import Any

from bokeh.embed.bundle import Bundle
from panel.io.resources import bundle_resources
from panel.io.server import DocHandler

from somlab.runtime.server.host import wait_for_turn
from somlab.runtime.server.sockets import SEATS
from somlab.templating import render

_bundles: dict[str, Bundle] = {}


def bundle_once(roots: Any, resources: Any) -> Bundle:
    """Every page needs the same scripts and styles, which Panel would search for each time."""
    if resources.root_url not in _bundles:
        _bundles[resources.root_url] = bundle_resources(roots, resources)
    return _bundles[resources.root_url]


class PageHandler(DocHandler):
    async def get(self, *arguments: Any, **options: Any) -> None:
        if not SEATS.hold():
            seconds = random.randint(5, 10)
            self.set_status(HTTPStatus.SERVICE_UNAVAILABLE)
            self.set_header("Retry-After", seconds)
            self.write(render("runtime/server/full.html", seats=SEATS.count, seconds=seconds))
            return
        # Building a page holds the event loop. When a class joins, running maps move in between.
        await wait_for_turn("page")
        await super().get(*arguments, **options)  # type: ignore[misc]
