"""A tab's actions and frames, against a clock that the test moves."""

import numpy as np
import pytest

from somlab.runtime.rationing import actions
from somlab.runtime.rationing.actions import ActionQueue
from somlab.runtime.rationing.pacing import FrameBudget, Pacer


class Loop:
    """A shared host on which work takes exactly as long as it says."""

    shared = True

    def __init__(self):
        self.now, self.line, self.done = 100.0, [], []

    def call_in_turn(self, callback):
        self.line.append(callback)

    def action(self, name, seconds=0.0):
        def work():
            self.now += seconds
            self.done.append(name)

        return work

    def run(self):
        while self.line:
            self.line.pop(0)()


@pytest.fixture
def loop(monkeypatch):
    made = Loop()
    monkeypatch.setattr(actions, "perf_counter", lambda: made.now)
    return made


def test_a_moving_hand_waits_for_its_turn_and_a_click_never_overtakes_it(loop):
    tab = ActionQueue(loop)
    tab.do_in_turn(loop.action("move"))
    assert not loop.done
    tab.do_now(loop.action("click"))
    assert loop.done == ["move", "click"]
    loop.run()
    assert loop.done == ["move", "click"]


def test_ordinary_clicks_never_wait_and_a_flood_waits_in_order_with_one_place_in_line(loop):
    tab, other = ActionQueue(loop), ActionQueue(loop)
    for number in range(15):
        tab.do_now(loop.action(number, 0.05))
    assert len(loop.done) == 15
    for number in range(15, 100):
        tab.do_now(loop.action(number, 0.05))
    assert len(loop.done) < 25
    other.do_in_turn(loop.action("other"))
    loop.run()
    assert loop.done.index("other") < 26
    assert [it for it in loop.done if it != "other"] == list(range(100))


def running(pacer, *frame_seconds):
    budgets = [FrameBudget(pacer) for _ in frame_seconds]
    pacer.running |= budgets
    for budget, seconds in [*zip(budgets, frame_seconds, strict=True)] * 3:
        budget.note_message(10, 0, 13 * seconds, 0)
    return budgets


def test_light_tabs_get_all_their_frames_and_heavy_ones_what_is_left():
    pacer = Pacer()
    costs = [0.0001] * 50 + [0.002] * 50
    tabs = running(pacer, *costs)
    frames = np.array([it.frames(it.seconds(100)) for it in tabs])
    assert set(frames[:50]) == {24}
    assert set(frames[50:]) == {5}
    assert 0.7 < (frames + 3) @ costs / pacer.period < 0.85


def test_running_maps_make_room_for_others_but_a_few_keep_all_their_frames():
    crowded, quiet = Pacer(), Pacer()
    many, few = running(crowded, *[0.0004] * 100), running(quiet, *[0.0004] * 3)
    before = many[0].frames(many[0].seconds(100))
    crowded.waiting = quiet.waiting = 100
    assert many[0].frames(many[0].seconds(100)) < before / 2
    assert few[0].frames(few[0].seconds(100)) == quiet.frames_per_message


def test_a_greedy_tab_sits_out_until_it_has_repaid_its_time():
    pacer, turns = Pacer(), 0
    greedy, *_others = running(pacer, *[0.025] * 8)
    for now in np.arange(100, 110, 0.01):
        if greedy.seconds(now):
            greedy.note_message(1, now, now + 0.1, 0)
            turns += 1
    assert 10 <= turns <= 16  # of 0.1 s each, in 10 s that eight tabs share
