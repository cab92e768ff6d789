"""Panel's widgets in this product's style, and a slider that a screen reader can name."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import panel as pn
import param

from somlab.runtime.messaging.menu import Menu
from somlab.runtime.messaging.script import STYLESHEET, Script
from somlab.ui.tab import Tab


def _style(help: str = "", *classes: str) -> dict[str, Any]:
    return {
        "margin": 0,
        "sizing_mode": "stretch_width",
        "stylesheets": [STYLESHEET],
        "css_classes": ["widget", *classes, "has-help"] if help else ["widget", *classes],
        "styles": {"--help": json.dumps(help, ensure_ascii=False)} if help else {},
    }


def button(tab: Tab, label: str, action: Callable[[], object], *classes: str) -> pn.widgets.Button:
    """A button. Its classes may include "primary" or "quiet"."""
    attempt = tab.guarded(action)
    return pn.widgets.Button(label=label, on_click=lambda _: attempt(), **_style("", *classes))


def select(label: str, choices: Mapping[Any, str], help: str = "") -> Menu:
    """A menu. `choices` maps each value to the words shown for it."""
    return Menu(label=label, options=options(choices), **_style(help))


def options(choices: Mapping[Any, str]) -> dict[str, Any]:
    return {words: value for value, words in choices.items()}


def text(label: str, help: str = "") -> pn.widgets.TextInput:
    return pn.widgets.TextInput(label=label, **_style(help))


def checkbox(label: str, help: str = "") -> pn.widgets.CheckBoxGroup:
    """A group of one, since Bokeh does not tie a single checkbox to its label."""
    return pn.widgets.CheckBoxGroup(options={label: True}, **_style(help))


def holder(*objects: Any) -> pn.Column:
    """A slot whose content can be swapped, through its `objects`."""
    return pn.Column(*objects, margin=0, sizing_mode="stretch_width")


def show(widget: Any, **values: Any) -> None:
    """Set these parameters. Most are as they were, and comparing is ten times quicker."""
    if any(getattr(widget, name) != value for name, value in values.items()):
        widget.param.update(**values)


class Slider(Script):
    """A range input that stops at `stops`, and at `value` if that lies elsewhere.

    `value` follows a drag if `live`, and otherwise changes once, on release. One change is
    on its way at a time, and only the newest waits behind it.
    """

    module = "ui/slider.js"
    label = param.String()
    help = param.String()
    value = param.Number()
    stops = param.List()
    unit = param.String()
    live = param.Boolean()
    now = param.String(doc="The name of a frame's readout to show beside the value.")

    def __init__(self, tab: Tab, **params: Any) -> None:
        super().__init__(**params)
        self.line = tab
        self.handlers["move"] = lambda value: self.param.update(value=value)


class Binding:
    """Keeps a widget showing a value, and tells `change` only of changes that the user makes."""

    def __init__(
        self, tab: Tab, widget: Any, read: Callable[[], Any], change: Callable[[Any], object]
    ) -> None:
        self.widget, self._read, self._change = widget, read, tab.guarded(change)
        self._showing = False
        self.refresh()
        widget.param.watch(self._changed, "value")

    def refresh(self, **also: Any) -> None:
        self._showing = True
        try:
            show(self.widget, value=self._read(), **also)
        finally:
            self._showing = False

    def _changed(self, event: param.parameterized.Event) -> None:
        if not self._showing:
            self._change(event.new)
