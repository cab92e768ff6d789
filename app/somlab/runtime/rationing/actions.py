"""One tab's actions: a click is done at once, and what a moving hand repeats waits for its turn."""

from collections import deque
from time import perf_counter

from somlab.runtime.host import Callback, Host

# Clicks wait for turns too, once they have taken more than this share of these seconds.
_CLICK_SHARE, _CLICK_SECONDS = 0.1, 10


class ActionQueue:
    """Whichever way the actions come in, they are done in that order."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._waiting: deque[Callback] = deque()
        self._is_acting = self._is_in_line = False
        self._earned_at = 0.0  # when the tab will have earned what its clicks have cost

    def do_now(self, action: Callback) -> None:
        if self._is_acting:  # it is a part of the present action
            action()
            return
        self._waiting.append(action)
        while self._waiting and not self._has_clicked_too_much():
            start = perf_counter()
            self._do_first()
            self._earned_at = max(self._earned_at, start) + (perf_counter() - start) / _CLICK_SHARE
        self._get_in_line()

    def do_in_turn(self, action: Callback) -> None:
        self._waiting.append(action)
        self._get_in_line()

    def _has_clicked_too_much(self) -> bool:
        return self._host.shared and self._earned_at - perf_counter() > _CLICK_SECONDS

    def _get_in_line(self) -> None:
        if self._waiting and not self._is_in_line:
            self._is_in_line = True
            self._host.call_in_turn(self._take_turn)

    def _take_turn(self) -> None:
        self._is_in_line = False
        if self._waiting:
            self._do_first()
            self._get_in_line()

    def _do_first(self) -> None:
        self._is_acting = True
        try:
            self._waiting.popleft()()
        finally:
            self._is_acting = False
