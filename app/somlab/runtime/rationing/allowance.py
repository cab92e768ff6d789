"""One tab's share of the event loop. All that is done there on its behalf goes through here."""

from collections import deque
from time import perf_counter

from somlab.runtime.host import Callback, Host
from somlab.runtime.rationing.pacing import PACER, Account

_RESERVE_SECONDS = 1.0  # of work that a tab's clicks may run ahead of its share
_LONGEST_WAIT = 2.0  # seconds for a click or a frame, however costly the last action was
_LONGEST_PAUSE = 6.0  # seconds between two repeats
_LARGEST_SHARE = 0.15  # an action cannot be cut short as a run's turn can, so it gets less
_ALL_SHARES = 0.4  # of all tabs that wait, together
_MESSAGES_SECONDS = 0.002  # what a question and its answer cost before and after we see them


class Allowance:
    """A run's frames are paid from `account`, single actions through `spend`, and actions that
    repeat, as under a held key, through `spend_paced`.
    """

    def __init__(self, host: Host) -> None:
        self.account = Account(PACER)
        self._host = host
        self._queue: deque[Callback] = deque()
        self._debt = self._updated = 0.0
        self._acting = False
        self._unanswered, self._since_question = 0, 0.0

    @property
    def _share(self) -> float:
        """Half of a running map's, which would stutter where a held key only slows down."""
        return min(PACER.share / 2, _LARGEST_SHARE, _ALL_SHARES / (len(PACER.waiting) + 1))

    def spend(self, action: Callback) -> None:
        """Do it now or, if the tab has used up its reserve, in order once that has grown back."""
        if self._acting or not self._host.shared:
            action()
        elif self._queue:
            self._queue.append(action)
        elif wait := self._seconds_until_allowed():
            self._queue.append(action)
            self._after(wait, self._work_off)
        else:
            self._do(action)

    def spend_paced(self, action: Callback, ask_for_more: Callback) -> None:
        """Do it, and call `ask_for_more` once the tab has earned its cost, redrawing and all."""

        def answer() -> None:
            self._unanswered -= 1
            ask_for_more()

        def act() -> None:
            start = perf_counter()
            action()
            own = perf_counter() - start + _MESSAGES_SECONDS
            self.account.debit(own, _LONGEST_WAIT, perf_counter())
            cost, self._since_question = self._since_question + own, 0.0
            self._unanswered += 1
            self._after(cost / self._share, answer)

        if self._host.shared:
            self.spend(act)
        else:
            action()
            self._host.call_in_turn(ask_for_more)

    def close(self) -> None:
        PACER.waiting.discard(self.account)

    def _do(self, action: Callback) -> None:
        start, follows_question, self._acting = perf_counter(), self._unanswered > 0, True
        try:
            action()
        finally:
            self._acting, cost = False, perf_counter() - start
            self._debt += cost
            if follows_question:
                self._since_question += cost

    def _seconds_until_allowed(self) -> float:
        now, rate = perf_counter(), 2 * self._share  # twice, so that a held key leaves room
        debt = min(self._debt, _RESERVE_SECONDS + rate * _LONGEST_WAIT)
        self._debt, self._updated = max(debt - rate * (now - self._updated), 0), now
        return max(self._debt - _RESERVE_SECONDS, 0) / rate

    def _work_off(self) -> None:
        try:
            self._seconds_until_allowed()
            self._do(self._queue[0])
        finally:
            self._queue.popleft()
            if self._queue:
                self._after(self._seconds_until_allowed(), self._work_off)

    def _after(self, seconds: float, callback: Callback) -> None:
        def take_turn() -> None:
            PACER.waiting.discard(self.account)
            callback()

        PACER.waiting.add(self.account)
        self._host.call_later(
            lambda: self._host.call_in_turn(take_turn), min(seconds, _LONGEST_PAUSE)
        )
