import itertools
from dataclasses import replace

import numpy as np
import pytest

from somcore.catalog import CATALOG
from somcore.runs import Edit, map_at
from somlab.bench import tuning
from somlab.bench.streaming import replaying


def begun_with(net, step, **settings):
    run = CATALOG[net].run(1)
    return map_at(replace(run, settings=replace(run.settings, **settings)), step).w


def one_turn(tab):
    due, tab.host.due = tab.host.due + tab.timers, []
    for callback in due:
        callback()


def weights(tab, at=0):
    return tab.bench.histories[at].map.w


@pytest.mark.parametrize("net", ["color", "space", "animals"])
def test_on_a_cooled_map_a_drag_shows_the_run_that_began_with_that_value(session, net):
    tab = session(f"net={net}&seed=1&step=7000")
    assert tab.widget("distance_factor").live
    pictures = len(tab.frames)
    tab.set("distance_factor", 1)
    assert np.array_equal(weights(tab), begun_with(net, 7000, distance_factor=1))
    assert len(tab.frames) == pictures + 1  # none of the steps on the way
    assert "distance_factor=1&" in tab.address
    assert (tab.bench.step, tab.bench.runs[0].edits, tab.timers) == (7000, (), [])


def test_a_warm_map_is_edited_from_the_next_step_unless_the_user_chooses(session):
    tab = session("net=space&seed=1&step=300")
    assert not tab.widget("distance_factor").live
    tab.tell("tuning", "reach", "start")
    tab.set("learning_factor", 0.5)
    assert np.array_equal(weights(tab), begun_with("space", 300, learning_factor=0.5))
    assert session("net=space", tab.storage).page.tuner.from_start
    tab.tell("tuning", "reach", "next")
    tab.tell("screen", "seek", 7000)
    tab.set("distance_factor", 2)
    assert tab.bench.runs[0].edits == (Edit(7000, "distance_factor", 2),)
    assert "has cooled" in tab.widget("tuning").html


def test_dragging_back_restores_the_run_with_its_edits(session):
    edits = "100:learning_factor:0.5,400:distance_factor:2"
    tab = session(f"net=space&seed=1&edits={edits}&step=5000")
    run, before = tab.bench.runs[0], weights(tab)
    tab.set("distance_factor", 3)
    assert tab.bench.runs[0].edits == (Edit(100, "learning_factor", 0.5),)
    tab.set("time_constant", 10_000)  # the map is warm again, and the sliders keep their meaning
    tab.set("distance_factor", 2)
    assert tab.bench.runs[0].edits == run.edits
    tab.set("time_constant", 1000)
    assert tab.bench.runs == [run]
    assert np.array_equal(weights(tab), before)
    tab.press("Run again")
    assert not tab.page.tuner.from_start


def test_a_fast_drag_ends_on_its_last_value_and_defaults_answer_too(session):
    tab = session("net=space&seed=1&step=5000")
    for value in (4, 3, 2, 1):
        tab.widget("distance_factor").value = value
        one_turn(tab)
        assert tab.widget("distance_factor").value == value
    tab.settle()
    assert np.array_equal(weights(tab), begun_with("space", 5000, distance_factor=1))
    tab.press("Defaults")
    assert np.array_equal(weights(tab), begun_with("space", 5000))


def test_a_replay_waits_for_its_turn_and_a_slow_one_can_be_canceled(session, monkeypatch):
    tab = session("net=space&seed=1&step=5000")
    before = weights(tab)
    monkeypatch.setattr(tuning, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(replaying, "TURN_SECONDS", 0)
    tab.widget("distance_factor").value = 1
    assert tab.page.tuner.percent is None
    one_turn(tab)
    assert "Replaying, 0%" in tab.widget("tuning").html
    tab.tell("tuning", "cancel")
    assert weights(tab) is before
    assert (tab.widget("distance_factor").value, tab.timers) == (5, [])


def test_a_drag_in_a_crowded_class_still_gets_pictures(session, monkeypatch):
    tab = session("net=space&seed=1&step=5000")
    monkeypatch.setattr(tuning, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(tuning, "perf_counter", itertools.count(step=1e-4).__next__)
    monkeypatch.setattr(replaying, "TURN_SECONDS", 0)  # 100 steps a turn
    for value in (1, 2) * 30:
        tab.widget("distance_factor").value = value
        one_turn(tab)
    assert np.array_equal(weights(tab), begun_with("space", 5000, distance_factor=1))


def test_of_two_maps_only_the_active_one_is_replayed(session):
    tab = session("page=lab&net=space&seed=1&compare=1&step=5000")
    tab.bench.activate(1)
    tab.set("distance_factor", 1)
    assert np.array_equal(weights(tab, 0), begun_with("space", 5000))
    assert np.array_equal(weights(tab, 1), begun_with("space", 5000, distance_factor=1))


def test_a_fast_run_shows_the_input_of_its_latest_step(session):
    tab = session("net=animals&seed=1&speed=2000&step=40")
    row, _ = tab.bench.history.replay.preview()
    tab.bench.start()
    tab.bench.advance(41)
    frame = tab.page.console.reporter.frame()
    assert frame["readouts"]["input"] == str(row)
    assert frame["event"] == f"Input: {tab.bench.data.labels['animal'][row]}."


@pytest.mark.parametrize("net", ["color", "space", "animals"])
def test_an_explained_step_shows_the_lattice_beside_input_space(session, net):
    tab = session(f"net={net}&seed=1&step=30")
    tab.press("Explain this step")
    for stage in range(4) if net == "space" else (1, 2):
        tab.tell("explanation", "stage", stage)
        scenes = tab.page.console.reporter.frame()["scenes"]
        assert sorted(scene["inputs"] is None for scene in scenes) == [False, True]
