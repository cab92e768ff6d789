"""Opening a session for a tab that is connected to a server."""

import panel as pn
from bokeh.core.property.validation import validate
from bokeh.document import Document
from panel.io.state import set_curdoc

from somlab.runtime.server import process
from somlab.runtime.server.host import ServerHost
from somlab.runtime.static import STATIC_URL
from somlab.shell.session import Shell
from somlab.templating import render
from somlab.ui.tab import Tab


def open_session(document: Document) -> None:
    """Fill the document of the tab that is being opened."""
    process.prepare()
    with set_curdoc(document), document.models.freeze(), validate(False):
        # Signatures and browser info only cost time. Panel would take a theme from the link.
        pn.extension(apply_signatures=False, browser_info=False, theme="default")
        arguments = pn.state.session_args.items()
        shell = Shell(
            Tab(ServerHost(document)),
            {key: it[-1].decode(errors="replace") for key, it in arguments},
        )
        shell.panel.server_doc(document, title="SOM Lab", location=False)
    document.config.notifications = None  # Bokeh's would call a lost connection permanent
    document.template = render("shell/document.html", static=STATIC_URL)
    document.on_event("connection_lost", lambda _: shell.disconnect())
