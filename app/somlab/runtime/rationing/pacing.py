"""How long the turn of a running map may take, and how many frames it can afford."""

import math
import statistics
from collections import deque
from weakref import WeakSet

FRAME_SECONDS = 1 / 20
_LONGEST_TURN = 0.04  # seconds that one tab may hold the loop
_MOST_TIME = 0.8  # the share of the loop's time for running maps; the rest carries their messages
_LEAST_TIME = 0.25  # the share that they keep, however many other tabs wait for a turn
_SENDING = 3  # handing a message over takes about as long as this many frames
_LARGE_CROWD = 120  # past this, messages of 24 frames would alone take much of the time
_FULL_DETAIL = 13  # the most running maps that a photo can be repainted for, pixel by pixel
_LEEWAY = 1.5  # a turn that overruns by less than this factor is not made up for


class Pacer:
    """Divides the event loop's time among the tabs whose maps are running."""

    def __init__(self) -> None:
        self.running: WeakSet[FrameBudget] = WeakSet()
        self.waiting = 0  # how many turns of other kinds are in line

    @property
    def frames_per_message(self) -> int:
        """A message costs as much as several frames, so a crowd gets fewer and longer ones."""
        crowd = len(self.running)
        if crowd > _LARGE_CROWD:
            return 6 * math.ceil(crowd / 30)
        return min(max(2 * math.ceil(crowd / 6), 4), 24)

    @property
    def period(self) -> float:
        """The seconds from one of a tab's messages to its next."""
        return self.frames_per_message * FRAME_SECONDS

    @property
    def detail(self) -> float:
        """For costly pictures of a running map. It halves as the crowd doubles."""
        return 0.5 ** (max(len(self.running) - 1, 0) // _FULL_DETAIL).bit_length()

    def share(self) -> float:
        """The seconds a tab may work each second. What light tabs leave goes to the heavy ones."""
        needs = sorted(tab.need for tab in self.running) or [0]
        left = max(_MOST_TIME * len(needs) / (len(needs) + self.waiting), _LEAST_TIME)
        for served, need in enumerate(needs[:-1]):
            if need > (even := left / (len(needs) - served)):
                return even
            left -= need
        return left


class FrameBudget:
    """One running tab's costs. Each is a median, since one odd turn is the system's doing."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._pictures, self._trainings = deque([0.0003] * 3, 3), deque([0.0] * 3, 3)
        self._rests_until = 0.0
        self.need = math.inf  # the seconds of work each second that all its frames would take

    def seconds(self, now: float) -> float:
        """For the coming turn. A tab whose single frames overrun its share sits some turns out."""
        if now < self._rests_until:
            return 0
        return min(self._pacer.share() * self._pacer.period, _LONGEST_TURN)

    def frames(self, seconds: float) -> int:
        """How many fit in that time. Training has first call on up to half of it."""
        training = min(statistics.median(self._trainings), seconds / 2)
        count = (seconds - training) / max(statistics.median(self._pictures), 1e-6)
        return min(max(round(count) - _SENDING, 1), self._pacer.frames_per_message)

    def note_message(self, frames: int, start: float, end: float, training: float) -> None:
        pacer = self._pacer
        self._pictures.append((end - start - training) / (frames + _SENDING))
        self._trainings.append(training)
        picture, training = map(statistics.median, (self._pictures, self._trainings))
        self.need = (training + picture * (pacer.frames_per_message + _SENDING)) / pacer.period
        cost = training + picture * (frames + _SENDING)
        self._rests_until = start + cost / pacer.share() / _LEEWAY


PACER = Pacer()
