"""Long replays go to a worker a piece at a time, and give what one history would have."""

import pickle
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest

from somcore.catalog import CATALOG
from somcore.runs import Run, map_at
from somcore.runs.history import History
from somlab.bench import tuning
from somlab.bench.streaming import replaying


@pytest.fixture
def tab(session, monkeypatch):
    """Its worker is a copy by pickle, which stops after a stretch and answers when it is told."""
    monkeypatch.setattr(replaying, "WORKER_SECONDS", 0)
    made = session("net=color&seed=4")
    made.pieces, made.answers = [], []

    def submit_replay(job, arguments, done):
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(job(*pickle.loads(pickle.dumps(arguments))))))
        made.pieces.append(future)
        made.answers.append(lambda: done(future))

    monkeypatch.setattr(type(made.host), "has_replay_worker", True)
    made.host.submit_replay = submit_replay
    return made


def answer_all(tab):
    tab.settle()
    while tab.answers:
        tab.answers.pop(0)()
        tab.settle()


def test_a_replay_in_pieces_has_the_weights_and_errors_of_one_history(tab):
    tab.bench.seek(3000)
    answer_all(tab)
    whole = History(CATALOG["color"].run(4))
    whole.move(3000)
    assert len(tab.pieces) > 5
    assert np.array_equal(tab.bench.history.map.w, whole.map.w)
    assert np.array_equal(tab.bench.history.errors, whole.errors)
    assert len(tab.bench.history.checkpoints) <= len(whole.checkpoints) + 1
    tab.bench.seek(777)
    tab.settle()
    assert np.array_equal(tab.bench.history.map.w, map_at(whole.run, 777).w)


def test_a_piece_of_a_run_that_was_edited_meanwhile_is_dropped(tab):
    tab.bench.seek(3000)
    tab.settle()
    tab.press("Stop")
    tab.bench.change(learning_factor=0.02)
    tab.bench.seek(3000)
    answer_all(tab)
    assert np.array_equal(tab.bench.history.map.w, map_at(tab.bench.runs[0], 3000).w)


def test_the_tab_replays_by_itself_once_the_worker_has_failed(tab):
    def fail(job, arguments, done):
        future = Future()
        future.set_exception(EOFError())
        tab.answers.append(lambda: done(future))

    tab.host.submit_replay = fail
    tab.bench.seek(3000)
    answer_all(tab)
    assert np.array_equal(tab.bench.history.map.w, map_at(tab.bench.runs[0], 3000).w)


def test_a_drag_that_waits_long_for_the_worker_still_gets_its_picture(tab, monkeypatch):
    tab.bench.seek(5000)
    answer_all(tab)
    monkeypatch.setattr(replaying, "WORKER_SECONDS", 60)
    monkeypatch.setattr(tuning, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(tuning, "_LONGEST_WAIT", 0)
    for value in (3, 4):
        tab.widget("distance_factor").value = value
        tab.settle()
    tab.answers.pop()()
    assert tab.bench.settings.distance_factor == 3
    answer_all(tab)
    assert tab.bench.settings.distance_factor == 4


def test_a_drag_that_waits_in_line_has_only_its_newest_value_replayed(tab, monkeypatch):
    tab.bench.seek(5000)
    answer_all(tab)
    monkeypatch.setattr(replaying, "WORKER_SECONDS", 60)
    line, tab.pieces[:] = [], []
    tab.host.call_in_turn = lambda callback, turn="action": (
        line if turn == "replay" else tab.host.due
    ).append(callback)
    for value in (3, 4, 5):
        tab.widget("distance_factor").value = value
        tab.settle()
    (turn,) = line
    turn()
    answer_all(tab)
    assert len(tab.pieces) == 1
    settings = replace(CATALOG["color"].run(4).settings, distance_factor=5)
    assert np.array_equal(tab.bench.history.map.w, map_at(Run(tab.bench.data, settings), 5000).w)
