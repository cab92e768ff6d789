"""A page's map on a slide: only the map, its step and the transport, filling the window."""

from somlab.bench.console import SCREEN_STYLESHEET, Console
from somlab.runtime.messaging.script import STYLESHEET
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Html
from somlab.ui.tab import Tab

_STYLESHEET = f"{STATIC_URL}/shell/slide.css"
PAGES = ("learn", "lab", "experiments")


def panel(tab: Tab, console: Console) -> Html:
    # Without the page's own way of laying its maps out.
    console.channel.stylesheets = [STYLESHEET, SCREEN_STYLESHEET, _STYLESHEET]
    return Html(tab, render("shell/slide.html"), console.controls.slots, stylesheets=[_STYLESHEET])
