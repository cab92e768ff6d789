"""Opening the session of a tab on the static site. runtime/browser/page_worker.js calls this."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from somlab.runtime.browser.document import WorkerDocument
from somlab.runtime.browser.host import BrowserHost
from somlab.shell.session import Shell
from somlab.ui.tab import Tab


def open_session(
    query: str, panel_url: str, post: Callable[[str, str], object], start_worker: Callable[..., Any]
) -> Callable[[str], None]:
    """Returns the function that takes the page's changes."""
    document, host = WorkerDocument(post, panel_url), BrowserHost(start_worker)
    with document.models.freeze():
        shell = Shell(Tab(host), dict(parse_qsl(query, keep_blank_values=True)))
        shell.panel.server_doc(document, title="SOM Lab", location=False)
    document.show()
    return document.receive
