"""Folds whose widgets are made only when asked for, since each one slows a class that joins."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup
from panel.viewable import Viewable

from somlab.ui.html import Actions, Html, slot_names
from somlab.ui.tab import Tab

_FOLD = Markup(
    '<details class="fold" data-do="unfold" data-value="{0}">'
    '<summary>{1}</summary><div data-slot="{0}"></div></details>'
)


class Folds:
    """In a template: `{% call folds.add("name", "Title") %}…{% endcall %}`.

    Its page takes the action `unfold`.
    """

    def __init__(
        self, tab: Tab, widget: Callable[[str], Viewable], actions: Actions, **params: Any
    ) -> None:
        """`widget` gives what belongs in the named slot."""
        self._tab, self._widget, self._actions, self._params = tab, widget, actions, params
        #: By name, which is also that of their slot in the page.
        self.insides: dict[str, Html] = {}

    def add(self, name: str, title: str, caller: Callable[[], str]) -> Markup:
        inside = Html(self._tab, str(caller()), actions=self._actions, **self._params)
        inside.slot_names = slot_names(inside.html)
        self.insides[name] = inside
        return _FOLD.format(name, title)

    def unfold(self, name: str, _is_open: bool = True) -> None:
        inside = self.insides[name]
        if not inside.slots:
            inside.slots = [self._widget(slot) for slot in inside.slot_names]

    def hide(self, parts: list[str]) -> None:
        for inside in self.insides.values():
            inside.hidden_parts = parts
