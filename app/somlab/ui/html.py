"""Our own HTML, with Panel components in its slots and its events sent to Python."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import param
from panel.custom import Children
from panel.viewable import Viewable

from somlab.runtime.messaging.script import Script
from somlab.ui.tab import Tab

Actions = dict[str, Callable[..., object]]


def slot_names(html: str) -> list[str]:
    return re.findall(r'data-slot="([^"]+)"', html)


class Html(Script):
    """Shows `html`, which must come from `templating.render` so that users' text is escaped.

    - `<div data-slot="x">` holds `slots["x"]`. Only HTML without slots may be replaced later;
      the focus and open `<details id=…>` survive that, unless an `[autofocus]` takes the focus.
      So does whatever was typed too late for the new HTML to know of it.
    - `<button data-do="x" data-value="v">` calls `actions["x"]("v")`; without data-value, `()`.
      With `data-once`, a double click counts as one.
    - `<input|select|textarea data-do="x">` calls it with the new value (a checkbox: a bool),
      after the data-value if there is one. It does so on commit; with `data-live`, as one types.
    - `<input type="file" data-do="x">` calls it with the file's name and bytes, and so does
      `<button data-do="x" data-send="id">` with the text of that box, however long. With
      `data-pixels="n"`, a photo arrives as a PPM file of at most n pixels; with `data-keeps-jpeg`,
      a JPEG arrives as a JPEG of that size.
    - `<a href="?page=…" data-go>` goes to that address without loading the page anew.
    - `<details data-do="x">` calls it with True or False on opening or closing.
    - `[data-readout="x"]` shows that value of the current frame, and `[data-input="3"]` is marked
      while row 3 is its input. `<button data-copy-link>` copies the address, or its query
      onto the site that the attribute names; with `data-at-step-zero`, less the step; with
      `data-as-frame`, as an iframe that shows it on a slide.
    - `<button data-confirm="question">` asks first. `<textarea id=… data-keep>` keeps its text.
    - `<img data-file=id>` shows a PNG that the work keeps.
    - With a `journal` name, what is typed or uploaded is kept before it is sent; see `Work`.
    - `[data-part="x"]` is hidden while "x" is in `hidden_parts`.
    """

    module = "ui/html.js"
    edition = param.List(doc="The HTML, and what had been `heard` when it was written.")
    journal = param.String()
    hidden_parts = param.List()
    slot_names = param.List()
    slots = Children()

    def __init__(
        self,
        tab: Tab,
        html: str = "",
        slots: Mapping[str, Viewable] | None = None,
        actions: Mapping[str, Callable[..., object]] | None = None,
        **params: Any,
    ) -> None:
        slots = {name: slots[name] for name in slot_names(html) if name in slots} if slots else {}
        super().__init__(
            edition=[html, 0], slot_names=list(slots), slots=list(slots.values()), **params
        )
        self.line = tab
        self.handlers |= {name: tab.guarded(action) for name, action in (actions or {}).items()}
        if self.journal:
            tab.work.follow(self)

    @property
    def html(self) -> str:
        return self.edition[0]

    @html.setter
    def html(self, html: str) -> None:
        if html != self.html:
            self.redraw(html)

    def redraw(self, html: str) -> None:
        """Show `html` even if it was sent before, for the visitor may have typed over it since."""
        self.edition = [html, self.heard]
