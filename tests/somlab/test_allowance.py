"""A tab's actions against a clock that the test moves."""

import heapq
import itertools

import pytest

from somlab.runtime.rationing import allowance, pacing
from somlab.runtime.rationing.allowance import Allowance


class Loop:
    """A shared host on which work takes exactly as long as it says."""

    shared = True

    def __init__(self):
        self.now, self.worked, self._due, self._order = 100.0, 0.0, [], itertools.count()

    def work(self, seconds):
        self.now += seconds
        self.worked += seconds

    def call_later(self, callback, seconds=0):
        heapq.heappush(self._due, (self.now + seconds, next(self._order), callback))

    call_in_turn = call_later

    def run(self, seconds):
        end = self.now + seconds
        while self._due and self.now < end:
            due, _, callback = heapq.heappop(self._due)
            self.now = max(self.now, due)
            callback()


@pytest.fixture
def loop(monkeypatch):
    made = Loop()
    monkeypatch.setattr(allowance, "perf_counter", lambda: made.now)
    monkeypatch.setattr(allowance, "PACER", pacing.Pacer())
    monkeypatch.setattr(pacing.Pacer, "share", 0.04)
    return made


@pytest.mark.parametrize("step, picture", [(0.001, 0.004), (0.02, 0.001)])
def test_a_held_key_gets_its_share_of_the_time_pictures_included(loop, step, picture):
    tab = Allowance(loop)

    def take_step():
        loop.work(step)
        loop.call_later(lambda: tab.spend(lambda: loop.work(picture)))

    def repeat():
        tab.spend_paced(take_step, repeat)

    repeat()
    loop.run(100)
    assert 0.01 < loop.worked / 100 < 0.021


def test_ordinary_clicks_never_wait_and_a_flood_waits_in_order(loop):
    tab, done = Allowance(loop), []

    def click(number):
        tab.spend(lambda: (loop.work(0.05), done.append(number)))

    for number in range(15):
        click(number)
    assert len(done) == 15
    for number in range(15, 100):
        click(number)
    assert len(done) < 25
    loop.run(1000)
    assert done == list(range(100))
    assert loop.now - 100 > (100 * 0.05 - 1.1) / 0.04
