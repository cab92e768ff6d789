"""What the shell asks of a place in the header."""

from collections.abc import Callable, Mapping
from typing import Any

from panel.viewable import Viewable


class Page:
    """Built when first opened, from the address's query, and kept while the visitor is elsewhere.

    What a student makes on it, a page puts into `tab.work`. Its `panel` is drawn anew from the
    Python side each time it is opened.
    """

    panel: Viewable
    #: Whether students write on it, and so are told first if their browser may not keep that.
    has_writing = True

    def enter(self) -> None:
        """The page is shown. The address has been set to `page=…`; a page may add to that."""

    def navigate(self, query: Mapping[str, str]) -> None:
        """A link, Back or Forward has led to this address, which says more than the page's name."""

    def leave(self) -> None:
        """Another page is shown, or the connection is lost: stop any timer."""

    # For a teacher who brings the class along

    def pause(self) -> None:
        """Stop what moves, and bring the work up to date."""

    def tell_place(self, then: Callable[[Any], object]) -> None:
        """Give `then` what another tab's `go_to` needs. All tabs share it, so it never changes."""
        then(None)

    def go_to(self, place: Any) -> None:
        """Show what another tab's `tell_place` gave."""
