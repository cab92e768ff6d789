"""A Panel component that is quick to put on a page. It leans on Panel's private API.

Building a page holds the event loop, and a class opens thirty at once. Panel's own way goes through
some forty parameters of each component, and gives each four stylesheets that ours do not use.
"""

from functools import cache
from typing import Any, ClassVar

from bokeh.document import Document
from bokeh.models import ImportedStyleSheet
from panel.custom import Children, JSComponent
from panel.io.state import state


class Component(JSComponent):
    """Of Panel's own parameters it follows `css_classes`, and reads `min_height` and
    `stylesheets` as it is put on the page.
    """

    _data_model: ClassVar[Any]  # Panel's metaclass makes it

    @classmethod
    @cache
    def _own_parameters(cls) -> tuple[list[str], list[str]]:
        """The names of those that hold values, and of those that hold components."""
        own = [name for name in cls.param if name not in JSComponent.param]
        children = [name for name in own if isinstance(cls.param[name], Children)]
        return [name for name in own if name not in children], children

    def _get_properties(self, doc: Document) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self._own_parameters()[0]}
        return {
            "class_name": type(self).__name__,
            "esm": self._esm,
            "data": self._data_model(esm_constants=self._constants, **values),
            "sizing_mode": "stretch_width",
            "margin": 0,
            "min_width": 0,
            "min_height": self.min_height,
            "css_classes": self.css_classes,
            "stylesheets": [_imported(url, doc) for url in self.stylesheets],
        }

    def _get_children(self, _: object, *place: Any) -> tuple[dict[str, Any], list[Any]]:
        children, reused = {}, []
        for name in self._own_parameters()[1]:
            children[name], old = self._get_child_model(getattr(self, name), *place)
            reused += old
        return children, reused

    @property
    def _synced_params(self) -> list[str]:
        values, children = self._own_parameters()
        return [*values, *children, "css_classes"]

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        return ()  # the browser changes no parameter, and sends messages instead

    @classmethod
    def _patch_datamodel_ref(cls, *_: object) -> None:
        """It serves parameters that hold other `Parameterized` objects, which we have none of."""

    def _preprocess(self, *_: object, **__: object) -> None:
        """It serves HoloViews, ECharts and JavaScript links, by searching the whole page."""


def _imported(url: str, document: Document) -> ImportedStyleSheet:
    """One model for each stylesheet of a page, shared with Panel's widgets."""
    sheets = state._stylesheets.setdefault(document, {})
    if url not in sheets:
        sheets[url] = ImportedStyleSheet(url=url)
    return sheets[url]
