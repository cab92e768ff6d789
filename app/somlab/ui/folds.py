"""Folds whose widgets are made only when asked for, since each one slows a class that joins."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup
from panel.viewable import Viewable

from somlab.ui.html import Actions, Html, slot_names
from somlab.ui.tab import Tab

_FOLD = Markup(
    '<details class="fold" data-do="unfold" data-value="{0}">'
    '<summary>{0}</summary><div data-slot="{0}"></div></details>'
)


class Folds:
    """In a template: `{% call folds.add("Title") %}…{% endcall %}`. Its page takes `unfold`."""

    def __init__(
        self, tab: Tab, widget: Callable[[str], Viewable], actions: Actions, **params: Any
    ) -> None:
        """`widget` gives what belongs in the named slot."""
        self._tab, self._widget, self._actions, self._params = tab, widget, actions, params
        #: By title, which is also the name of their slot in the page.
        self.insides: dict[str, Html] = {}

    def add(self, title: str, caller: Callable[[], str]) -> Markup:
        inside = Html(self._tab, str(caller()), actions=self._actions, **self._params)
        inside.slot_names = slot_names(inside.html)
        self.insides[title] = inside
        return _FOLD.format(title)

    def unfold(self, title: str, _is_open: bool = True) -> None:
        inside = self.insides[title]
        if not inside.slots:
            inside.slots = [self._widget(name) for name in inside.slot_names]

    def hide(self, parts: list[str]) -> None:
        for inside in self.insides.values():
            inside.hidden_parts = parts
