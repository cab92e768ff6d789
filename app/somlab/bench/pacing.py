"""Sharing one event loop fairly among all the tabs that are running."""

import asyncio
import math
import statistics
import time
from collections import deque
from weakref import WeakSet

FRAME_SECONDS = 1 / 20
_LONGEST_TURN = 0.03  # seconds that one tab may hold the loop
_BUSIEST = 0.93  # share of the loop's time; without slack, turns would come late
_MOST_WORK, _LEAST_WORK = 0.8, 0.2  # the part of that time that goes into runs and pictures
_ROUNDS_BETWEEN_TURNS = 32


class Pacer:
    """Gives every working tab the same allowance of time, and raises it while there is slack."""

    def __init__(self) -> None:
        self.working: WeakSet[Account] = WeakSet()
        self._queue = asyncio.Lock()
        self._share = _MOST_WORK
        self._since = self._cpu_since = self._spent = self._largest_turn = 0.0

    @property
    def frames_per_message(self) -> int:
        """A message costs as much as ten frames, so a crowd gets fewer and longer ones."""
        return min(max(2 * math.ceil(len(self.working) / 6), 4), 24)

    @property
    def period(self) -> float:
        """The seconds from one of a tab's messages to its next."""
        return self.frames_per_message * FRAME_SECONDS

    @property
    def share(self) -> float:
        """The seconds of work that a tab may do each second."""
        return max(self._share, _LEAST_WORK / max(len(self.working), 1))

    async def wait_for_turn(self) -> None:
        """Long work goes one piece at a time, first come, first served.

        Answering a click takes dozens of rounds of the event loop. If each round ran every timer
        that is due, Stop would wait for the whole class.
        """
        async with self._queue:
            for _ in range(_ROUNDS_BETWEEN_TURNS):
                await asyncio.sleep(0)

    def spend(self, seconds: float, charged: float, now: float) -> None:
        self._spent += seconds
        self._largest_turn = max(self._largest_turn, charged)
        if (elapsed := now - self._since) < 0.5:
            return
        cpu = time.thread_time()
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


class Account:
    """One tab's credit of working time. A turn that overruns is repaid by sitting out."""

    def __init__(self, pacer: Pacer) -> None:
        self.pacer = pacer
        self._credit = self._updated = 0.0
        self._turns = TypicalCost(0.0, 3)

    def available(self, now: float) -> float:
        share = self.pacer.share
        earned = self._credit + share * (now - self._updated)
        self._credit, self._updated = min(earned, share * self.pacer.period, _LONGEST_TURN), now
        return self._credit

    def charge(self, start: float, now: float) -> None:
        self._turns.note(now - start)
        cost = min(now - start, self._turns.seconds)
        self._credit -= cost
        self.pacer.spend(now - start, cost, now)


PACER = Pacer()
