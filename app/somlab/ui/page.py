"""What the shell asks of a place in the header."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from panel.viewable import Viewable

from somlab.ui.tab import Tab


class Page(ABC):
    """Built when first opened, and kept while the visitor is elsewhere.

    What the address cannot hold, a page stores with `tab.keep`, and asks back with `tab.recall`
    when it is built. Its `panel` is drawn anew from the Python side each time it is opened.
    """

    panel: Viewable

    @abstractmethod
    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        """`query` is the address's, if the tab was opened on this page, and otherwise empty."""

    def enter(self) -> None:  # noqa: B027
        """The page is shown. The address has been set to `page=…`; a page may add to that."""

    def leave(self) -> None:  # noqa: B027
        """Another page is shown, or the connection is lost: stop any timer."""
