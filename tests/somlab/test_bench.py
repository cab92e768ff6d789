import asyncio
import importlib.util
import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from somcore.runs import Edit, map_at
from somlab.bench.streaming import player
from somlab.runtime.rationing import pacing


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when the test says so."""
    now = [1e9]
    monkeypatch.setattr(player, "perf_counter", lambda: now[0])
    monkeypatch.setattr(player, "PACER", pacing.Pacer())
    return now


def run_for(tab, clock, turns):
    for _ in range(turns):
        clock[0] += 0.2
        tab.tick()


@pytest.mark.parametrize("speed", [1, 60, 2000])
def test_speed_is_steps_a_second_and_never_changes_the_map(session, clock, speed):
    tab = session(f"net=space&seed=2&speed={speed}")
    tab.press("Start")
    run_for(tab, clock, 9)
    tab.press("Stop")
    assert tab.bench.step == pytest.approx(2 * speed, abs=1)
    assert not tab.timers
    assert np.array_equal(tab.bench.history.map.w, map_at(tab.bench.runs[0], tab.bench.step).w)


def test_hits_beside_a_running_map_are_counted_once_a_message_and_exactly_at_rest(session):
    tab = session("page=lab&net=iris&seed=1&speed=500")
    reporter = tab.page.console.reporter
    first = reporter.frame()
    tab.bench.advance(100)
    running, at_rest = reporter.frame(first), reporter.frame()
    assert running["scenes"][1] is first["scenes"][1]
    assert (running["scenes"][0]["units"]["x"] == at_rest["scenes"][0]["units"]["x"]).all()
    assert at_rest["scenes"][1]["text"] != first["scenes"][1]["text"]


def test_a_tab_that_stops_answering_gets_nothing_more_and_has_no_timer(session, clock):
    tab = session()
    tab.acknowledging, before = False, len(tab.frames)
    tab.press("Start")
    run_for(tab, clock, 20)
    assert (len(tab.frames) - before, tab.timers) == (2, [])
    tab.acknowledging = True
    tab.tell("screen", "played", tab.frames[-1]["number"])
    assert len(tab.timers) == 1


def test_a_lost_connection_stops_the_timer(session):
    tab = session()
    tab.press("Start")
    tab.shell.disconnect()
    assert not tab.timers


def test_an_error_in_a_frame_stops_that_run_with_a_message(session, clock):
    tab = session("page=lab&net=space&neighborhood=mexican-hat&learning_factor=1&speed=5000"
                  "&learning_law=constant&distance_law=constant")  # fmt: skip
    tab.press("Start")
    run_for(tab, clock, 10)
    assert "diverge" in tab.warnings[0]
    assert (tab.bench.running, tab.timers) == (False, [])
    assert np.isfinite(tab.bench.history.map.w).all()


def test_a_run_ends_at_its_limit(session, clock, monkeypatch):
    monkeypatch.setattr("somcore.helpers.limits.STEPS", 30)
    tab = session()
    tab.press("Start")
    run_for(tab, clock, 5)
    assert (tab.bench.step, tab.bench.running) == (30, False)
    tab.press("Step")
    assert tab.warnings == ["31 steps is past the limit of 30."]


def test_reset_draws_a_new_seed_unless_it_is_kept(session, monkeypatch):
    seeds = itertools.count(100)
    monkeypatch.setattr("secrets.randbelow", lambda _: next(seeds))
    tab = session("seed=5&step=3")
    tab.press("Reset")
    seed = tab.bench.settings.seed
    assert (seed != 5, tab.widget("seed").value, tab.bench.step) == (True, str(seed), 0)
    tab.set("keep_seed", [True])
    tab.press("Reset")
    assert tab.bench.settings.seed == seed


def test_sliders_edit_run_again_restarts_and_defaults_restore(session):
    tab = session("net=space&seed=5&step=100")
    tab.set("distance_factor", 3)
    tab.set("distance_factor", 2)
    assert tab.bench.runs[0].edits == (Edit(100, "distance_factor", 2),)
    tab.tell("screen", "seek", 99)
    assert tab.widget("distance_factor").value == 5
    tab.press("Step")
    assert tab.widget("distance_factor").value == 2
    tab.press("Run again")
    (run,) = tab.bench.runs
    assert (run.settings.seed, run.settings.distance_factor, run.edits) == (5, 2, ())
    tab.press("Defaults")
    assert (tab.widget("distance_factor").value, tab.bench.settings.seed) == (5, 5)


def test_a_bad_setting_is_named_and_nothing_is_lost(session):
    tab = session("page=lab&step=20")
    before = (tab.widget("size").html, tab.widget("seed").value, 20)
    for slot, text, words in [("rows", "5000", "45,000 units"), ("seed", "x", "Seed must be")]:
        tab.set(slot, text)
        assert words in tab.warnings[-1]
        assert (tab.widget("size").html, tab.widget("seed").value, tab.bench.step) == before


def test_compared_maps_share_start_and_inputs_and_differ_only_as_told(session):
    tab = session("page=lab&net=space")
    tab.set("compare", [True])
    tab.set("learning_factor", 0.5)
    tab.press("Step")
    (first_row, first), (second_row, second) = tab.bench.marked
    assert first_row == second_row
    assert np.array_equal(first.before, second.before)
    assert second.after - second.before == pytest.approx(2 * (first.after - first.before))
    captions = tab.page.console.reporter.summary()["captions"]
    assert captions == ["Learning factor 0.25", "Learning factor 0.5"]


def test_the_verdict_waits_until_the_map_has_cooled(session):
    def status(query):
        return session(f"net=space&seed=1&{query}").page.console.reporter.summary()["status"]

    assert status("distance_factor=1&step=3000") == ""
    assert status("distance_factor=1&step=5000").startswith("The map is twisted")
    assert status("step=5000") == ""
    assert status("step=7000").startswith("Learning has effectively ended")


def test_saved_runs_are_taken_away_and_opened_again(session):
    tab = session("page=lab&net=space&seed=3&compare=1&b.distance_factor=1&step=60")
    tab.tell("exports", "save")
    (run,) = tab.downloads.values()
    other = session()  # Learn hands a comparison over to the Lab
    other.tell("exports", "open", "x.somrun", run)
    other.show_page()
    assert (other.shell.current, other.bench.source, other.bench.step) == ("lab", "space", 60)
    for ours, theirs in zip(tab.bench.histories, other.bench.histories, strict=True):
        assert np.array_equal(ours.map.w, theirs.map.w)


@pytest.fixture
def server():
    """A copy of the server's module, since its locks belong to the first loop that uses them."""
    spec = importlib.util.find_spec("somlab.runtime.server.host")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


class SecretiveLoop:
    """What a loop other than asyncio's own shows of itself: no `_ready`."""


@pytest.mark.parametrize(("tells_if_idle", "latest"), [(True, 0), (False, 2)])
def test_a_click_is_answered_before_the_turns_of_a_waiting_class(
    server, monkeypatch, tells_if_idle, latest
):
    done = []
    if not tells_if_idle:
        monkeypatch.setattr(asyncio, "get_running_loop", SecretiveLoop)

    async def turn(tab):
        await server.wait_for_turn("frames")
        done.append(tab)

    async def click():
        for _ in range(40):
            await asyncio.sleep(0)
        done.append("click")

    async def lesson():
        await asyncio.gather(*map(turn, range(50)), click())

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        thread.submit(asyncio.run, lesson()).result()
    assert done.index("click") <= latest
    assert [it for it in done if it != "click"] == list(range(50))


def test_frames_wait_for_no_class_that_drags_or_arrives(server):
    done = []

    async def turn(kind):
        await server.wait_for_turn(kind)
        done.append(kind)

    async def lesson():
        await asyncio.gather(*map(turn, ["page"] * 50 + ["action"] * 50 + ["frames"]))

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, lesson()).result()
    assert done[:5] == ["frames", "page", "action", "page", "action"]


def test_k_means_plays_its_last_frames_before_it_stops(session, clock):
    tab = session("page=lab&net=clusters&method=k-means&seed=1&speed=20")
    tab.press("Start")
    assert (tab.bench.history.has_converged, tab.bench.running) == (True, True)
    assert tab.frames[-1]["gap"] == 50
    step = tab.bench.step
    run_for(tab, clock, 1)
    assert (tab.bench.step, tab.bench.running) == (step, False)


def test_stop_is_shown_while_the_run_still_waits_for_its_first_turn(session):
    tab, in_line = session("net=space"), []
    tab.host.call_in_turn = lambda callback, turn: in_line.append(callback)
    tab.press("Start")
    shown = len(tab.frames)
    tab.press("Stop")
    assert (len(in_line), len(tab.frames)) == (1, shown + 1)
