"""What SOM Lab adds to a Bokeh server, or replaces in it."""

from functools import cache

import bokeh.server.server
import panel.io.server
from bokeh.server.urls import per_app_patterns, toplevel_patterns
from tornado.web import RedirectHandler, StaticFileHandler

from somlab.runtime.server.heartbeat import WatchedSocket
from somlab.runtime.server.page_handler import PageHandler, bundle_once
from somlab.runtime.server.sockets import SocketLimitedServer
from somlab.runtime.static import KINDS, PACKAGE, STATIC_URL

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _StaticFiles(StaticFileHandler):
    def get_cache_time(self, *_: object) -> int:
        return self.CACHE_MAX_AGE

    def get_content_type(self) -> str:  # Windows' registry may call a script plain text
        return _TYPES["." + self.path.rpartition(".")[2]]


class _WithoutSlash(RedirectHandler):
    """The page names its files relative to /app, so /app/ would find none of them."""

    def initialize(self, **_: object) -> None:  # type: ignore[override]
        super().initialize("../app", permanent=False)


@cache
def add() -> None:
    """Call this before the server is made. `panel serve` has no public way to do any of it."""
    files = rf"/{STATIC_URL}/([\w/-]+\.(?:{'|'.join(KINDS)}))"
    toplevel_patterns[:0] = [
        (files, _StaticFiles, {"path": str(PACKAGE)}),
        ("/", RedirectHandler, {"url": "app", "permanent": False}),  # Bokeh's drops the query
    ]
    ours = {"/?": PageHandler, "/ws": WatchedSocket}
    per_app_patterns[:] = [
        ("/", _WithoutSlash),
        *((path, ours.get(path, handler)) for path, handler in per_app_patterns),
    ]
    bokeh.server.server.HTTPServer = SocketLimitedServer
    panel.io.server.bundle_resources = bundle_once  # type: ignore[assignment]
