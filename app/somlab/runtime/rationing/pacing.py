"""Sharing one event loop fairly among all the tabs that are running."""

import math
import statistics
import time
from collections import deque
from weakref import WeakSet

FRAME_SECONDS = 1 / 20
_LONGEST_TURN = 0.04  # seconds that one tab may hold the loop
_BUSIEST = 0.93  # share of the loop's time; without slack, turns would come late
_MOST_WORK, _LEAST_WORK = 0.8, 0.2  # the part of that time that goes into runs and pictures
_SENDING = 3  # handing a message over takes about as long as this many frames
_LARGE_CROWD = 120  # past this, messages of 24 frames would alone take much of the time
_LEEWAY = 1.5  # tabs whose costs lie within this factor of the class's are treated alike


class Pacer:
    """Gives every working tab the same allowance of time, and raises it while there is slack."""

    def __init__(self) -> None:
        self.working: WeakSet[Account] = WeakSet()
        self.waiting: WeakSet[Account] = WeakSet()  # tabs whose next action waits for its turn
        self.picture, self.training = TypicalCost(0.0005, 31), TypicalCost(0.0, 31)
        self.cpu_clock = lambda: time.thread_time()
        self._share = _MOST_WORK
        self._since = self._cpu_since = self._spent = self._largest_turn = 0.0

    @property
    def crowd(self) -> int:
        return len(self.working) + len(self.waiting)

    @property
    def frames_per_message(self) -> int:
        """A message costs as much as ten frames, so a crowd gets fewer and longer ones."""
        if self.crowd > _LARGE_CROWD:
            return 6 * math.ceil(self.crowd / 30)
        return min(max(2 * math.ceil(self.crowd / 6), 4), 24)

    @property
    def period(self) -> float:
        """The seconds from one of a tab's messages to its next."""
        return self.frames_per_message * FRAME_SECONDS

    @property
    def share(self) -> float:
        """The seconds of work that a tab may do each second."""
        return max(self._share, _LEAST_WORK / max(len(self.working), 1))

    @property
    def allowance(self) -> float:
        """The seconds that one turn should take."""
        return min(self.share * self.period, _LONGEST_TURN)

    def spend(self, seconds: float, charged: float, now: float) -> None:
        self._spent += seconds
        self._largest_turn = max(self._largest_turn, charged)
        if (elapsed := now - self._since) < 0.5:
            return
        cpu = self.cpu_clock()
        busy, working = (cpu - self._cpu_since) / elapsed, self._spent / elapsed
        slack = min(_BUSIEST / max(busy, 0.01), _MOST_WORK / max(working, 0.01))
        # Cut from what the greediest tab uses, not from an allowance that none of them reaches.
        used = min(self.share, self._largest_turn / self.period) if slack < 1 else self.share
        self._share = min(used * min(max(slack, 0.5), 1.5), _MOST_WORK)
        self._since, self._cpu_since, self._spent, self._largest_turn = now, cpu, 0.0, 0.0


class TypicalCost:
    """A running median: one odd long turn is the garbage collector's or the system's doing."""

    def __init__(self, guess: float, memory: int) -> None:
        self._latest = deque([guess] * memory, memory)

    def note(self, seconds: float) -> None:
        self._latest.append(seconds)

    @property
    def seconds(self) -> float:
        return statistics.median(self._latest)

    def evened_out(self, others: "TypicalCost") -> float:
        return min(max(others.seconds, self.seconds / _LEEWAY), self.seconds * _LEEWAY)


class Account:
    """One tab's credit of working time. A turn that overruns is repaid by sitting out."""

    def __init__(self, pacer: Pacer) -> None:
        self.pacer = pacer
        self._credit = self._updated = 0.0
        self._turns = TypicalCost(0.0, 3)
        self._picture, self._training = TypicalCost(0.0005, 3), TypicalCost(0.0, 3)

    def affordable_frames(self) -> int:
        """For the coming message. Training has first call on up to half of the turn."""
        pacer = self.pacer
        training = min(self._training.evened_out(pacer.training), pacer.allowance / 2)
        count = (pacer.allowance - training) / max(self._picture.evened_out(pacer.picture), 1e-6)
        return min(max(round(count) - _SENDING, 1), pacer.frames_per_message)

    def note_message(self, frames: int, seconds: float, training: float) -> None:
        for cost in (self._picture, self.pacer.picture):
            cost.note((seconds - training) / (frames + _SENDING))
        for cost in (self._training, self.pacer.training):
            cost.note(training)

    def available(self, now: float) -> float:
        earned = self._credit + self.pacer.share * (now - self._updated)
        self._credit, self._updated = min(earned, self.pacer.allowance), now
        return self._credit

    def charge(self, start: float, now: float) -> None:
        self._turns.note(now - start)
        cost = min(now - start, self._turns.seconds)
        self._credit -= cost / _LEEWAY
        self.pacer.spend(now - start, cost, now)

    def debit(self, seconds: float, longest_wait: float, now: float) -> None:
        """For work other than a run's turns."""
        floor = min(self.available(now), -self.pacer.share * longest_wait)
        self._credit = max(self._credit - seconds, floor)
        self.pacer.spend(seconds, seconds, now)


PACER = Pacer()
