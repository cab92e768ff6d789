"""The memory that all tabs' own data may take together."""

import os
from collections.abc import Callable
from weakref import WeakSet

from somcore import Refusal, checks

#: In bytes. The program itself, the tabs' maps and the workers come on top.
BUDGET = 1_000_000 * checks.whole("SOMLAB_MEMORY_MB", int(os.environ.get("SOMLAB_MEMORY_MB", 2500)))
_GROWTH = 4  # a file, its numbers, the scaled numbers and its labels, as a multiple of the file
ALWAYS_ALLOWED = 1_000_000  # less than a tab takes anyway
_tabs: WeakSet["Memory"] = WeakSet()


class Memory:
    """One tab's part of the budget: what it has, and what a file on its way will take."""

    def __init__(self, is_arriving: Callable[[], bool]) -> None:
        self.held = 0
        self.beside = 0  # a second file, which stays when the first is replaced
        self.refusal = ""  # why the last file was turned away, if it was
        self._expected, self._is_arriving = 0, is_arriving
        _tabs.add(self)

    @property
    def taken(self) -> int:
        if not self._is_arriving():
            return self.held + self.beside
        return self.held + self.beside + self._expected

    def expect(self, file_size: int) -> None:
        """Reserve room before a file is sent, or refuse it."""
        self._expected = 0
        self.check(_GROWTH * file_size)
        self._expected = _GROWTH * file_size

    def check(self, size: int) -> None:
        """Refuse data of this size, unless it fits in what is free or what this tab has taken."""
        others = sum(tab.taken for tab in _tabs if tab is not self)
        self.refusal = ""
        if size > max(BUDGET - others, self.held, self._expected, ALWAYS_ALLOWED):
            self.refusal = (
                "The server's memory is too full for this file. There is room again "
                "when others close their tabs."
            )
            raise Refusal(self.refusal)

    def release(self) -> None:
        _tabs.discard(self)
