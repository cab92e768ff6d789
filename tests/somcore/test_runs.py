import io
import json
import runpy
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somcore import Exponential, Map, Parameters
from somcore.catalog import CATALOG
from somcore.data import Dataset
from somcore.runs import SETTINGS, Edit, Replay, Run, Settings, map_at, saved
from somcore.runs.history import History
from somcore.runs.script import script

SPACE = CATALOG["space"].run(7)
EDITED = replace(
    SPACE,
    edits=(
        Edit(40, "distance_factor", 2.0),
        Edit(90, "input", 3),
        Edit(91, "input", 99),
        Edit(91, "neighborhood", "bubble"),
        Edit(150, "learning_law", "linear"),
    ),
)


def varied(name="space", **changes):
    run = CATALOG[name].run(3)
    return Run(run.data, replace(run.settings, **changes))


def test_an_edit_acts_from_the_next_step_as_if_the_schedule_had_a_jump():
    def radius(t):
        return (5 if t <= 40 else 2) * np.exp(-t / 1000)

    plain = Map(Parameters((10, 10), 2, Exponential(0.25, 2000), radius, seed=7))
    plain.train(SPACE.data.inputs, 80)
    assert map_at(EDITED, 80).neurons == pytest.approx(plain.neurons, abs=1e-12)
    assert np.array_equal(map_at(EDITED, 40).neurons, map_at(SPACE, 40).neurons)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 700), min_size=1, max_size=8))
def test_any_path_through_time_finds_exactly_the_weights_that_were_there(goals):
    past = History(EDITED)
    for goal in goals:
        while not past.move(goal, deadline=0):  # always out of time: the smallest pieces
            pass
        assert np.array_equal(past.map.neurons, map_at(EDITED, goal).neurons)


def test_the_error_curve_does_not_depend_on_the_pauses():
    at_once, in_pieces = History(EDITED), History(EDITED)
    at_once.move(600)
    for goal in (7, 130, 55, 599, 0, 600):
        in_pieces.move(goal)
    assert len(at_once.errors) > 5
    assert np.array_equal(at_once.errors, in_pieces.errors)


def test_a_borrowed_trail_leads_where_a_replay_would():
    run = CATALOG["space"].run(3)
    teacher, student, alone = History(run), History(run), History(run)
    teacher.move(2000)
    teacher.move(1234)
    student.borrow(teacher.trail())
    for step in (1234, 700, 1900):
        student.move(step)
        alone.move(step)
        assert np.array_equal(student.map.w, alone.map.w)
        assert np.array_equal(student.errors, alone.errors)


def test_a_change_in_the_past_branches_from_there():
    past = History(EDITED)
    past.move(600)
    past.move(60)
    past.branch(past.run.edited(60, "learning_factor", 0.9))
    assert past.run.edits == (EDITED.edits[0], Edit(60, "learning_factor", 0.9))
    assert past.furthest == past.errors[-1, 0] == 60
    past.move(600)
    assert np.array_equal(past.map.neurons, map_at(past.run, 600).neurons)


def test_history_stays_within_its_room_and_dense_at_the_start(monkeypatch):
    run = varied(rows=3, columns=3)
    monkeypatch.setattr("somcore.runs.checkpoints.CHECKPOINT_BYTES", 100 * 9 * 2 * 8)
    past = History(run)
    past.move(200_000)
    steps = np.array(list(past.checkpoints))
    assert len(steps) == 100
    assert np.diff(steps[steps <= 10_000]).max() <= 640
    assert len(past.errors) < 600


def test_the_preview_is_the_step_that_is_then_taken():
    replay = Replay(EDITED)
    replay.advance(90)
    before = replay.map.w.copy()
    row, record = replay.preview()
    assert (row, record.t, record.input.tolist()) == (3, 91, [0.05, 0.35])
    assert np.array_equal(replay.map.w, before)
    replay.advance(1)
    assert np.array_equal(replay.map.w.T, record.after)


@pytest.mark.parametrize(
    ("law", "expected"),
    [
        ("exponential", 0.25 / np.e**0.5),
        ("exponential-fast", 0.25 / np.e),
        ("constant", 0.25),
        ("linear", 0.2),
        ("inverse-time", 0.125),
        ("per-epoch", 0.25 * 0.9**9),
    ],
)
def test_each_law_after_one_time_constant(law, expected):
    assert varied(learning_law=law).new_map().parameters.alpha(1000) == pytest.approx(expected)


def test_every_choice_of_every_setting_trains():
    for name, setting in SETTINGS.items():
        for choice in setting.choices or ():
            run = varied("iris", **{name: choice})
            assert not np.array_equal(map_at(run, 3).neurons, run.new_map().neurons), choice


@pytest.mark.parametrize(
    ("changes", "step", "words"),
    [
        ({"rows": 101, "columns": 100}, 0, "10,100 units is past the limit of 10,000"),
        ({"rows": 70, "columns": 70}, 0, "313,600 weights"),
        ({"rows": 50, "columns": 50}, 31_251, "31,251 steps is past the limit of 31,250"),
        ({"rows": 20, "columns": 20, "rule": "batch"}, 0, "in a batch"),
    ],
)
def test_a_run_past_a_limit_is_refused_by_name(changes, step, words):
    with pytest.raises(ValueError, match=words):
        varied("digits", **changes).check_limits(step)


AWKWARD = Dataset(
    'a """ title\n',
    np.array([[1, np.nan], [2, 5], [0.1, 7e9]]),
    ("=x", "ü"),
    {"name": ("<b>", "", "Ω")},
    "standard",
)
LARGE = Dataset("large", np.random.default_rng(0).random((1100, 2)), ("a", "b"))


@pytest.mark.parametrize(
    ("run", "step", "example"),
    [
        (EDITED, 200, "space"),
        (EDITED, 91, "space"),
        (CATALOG["random-colors"].run(5), 30, "random-colors"),
        (varied("wine", rule="batch", start="pca", time_constant=3), 6, "wine"),
        (varied(lattice="graph", edges="a'-\"b, ü-a'", neighborhood="table"), 20, "space"),
        (Run(AWKWARD, Settings(start="samples", temperature=0.5, order="shuffled")), 20, None),
        (Run(LARGE, Settings(lattice="ring", distance_law="per-epoch")), 20, None),
    ],
)
def test_the_script_rebuilds_the_same_weights(run, step, example, tmp_path):
    (tmp_path / "rebuild.py").write_text(script(run, step, example), "utf-8")
    rebuilt = runpy.run_path(str(tmp_path / "rebuild.py"))["som"]
    assert rebuilt.step == step
    assert np.array_equal(rebuilt.neurons, map_at(run, step).neurons)


def test_a_saved_run_comes_back_whole():
    run = Run(AWKWARD, Settings(seed=4), (Edit(3, "metric", "manhattan"),))
    opened = saved.unpack(saved.pack(saved.SavedRun((run, run), 12, {"views": "hits"})))
    data = opened.runs[1].data
    assert (opened.step, opened.display, opened.runs[1].edits) == (12, {"views": "hits"}, run.edits)
    assert (data.title, data.features, data.labels) == (AWKWARD.title, ("=x", "ü"), AWKWARD.labels)
    assert np.array_equal(map_at(opened.runs[1], 12).neurons, map_at(run, 12).neurons)


def test_a_run_saved_in_format_1_still_gives_its_weights():
    folder = Path(__file__).parent
    opened = saved.unpack((folder / "format_1.somrun").read_bytes())
    weights = map_at(opened.runs[0], opened.step).neurons
    assert weights == pytest.approx(np.loadtxt(folder / "format_1_weights.txt").reshape(3, 4, 4))


def repacked(values=None, **changes):
    with zipfile.ZipFile(io.BytesIO(saved.pack(saved.SavedRun((SPACE,), 1)))) as original:
        description, array = json.loads(original.read("run.json")), original.read("values.npy")
    if values is not None:
        np.save(buffer := io.BytesIO(), values, allow_pickle=True)
        array = buffer.getvalue()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("run.json", json.dumps(description | changes))
        archive.writestr("values.npy", array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a saved run"),
        (repacked()[:-30], "cut short"),
        (repacked(format=4), "format 4"),
        (repacked(step=-1), "The step must be"),
        (repacked(data=None), "damaged"),
        (repacked(runs=[{"settings": {"metric": "x"}, "edits": []}]), "Unknown metric"),
        (repacked(np.array([{"a": 1}])), "allow_pickle=False"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_saved_run_is_refused_with_its_cause(content, words):
    with pytest.raises(ValueError, match=words):
        saved.unpack(content)


def sigmas(run, *steps):
    return [run.settings_at(t - 1).parameters(run.data).sigma(t) for t in steps]


def test_a_floor_never_lifts_sigma_above_the_distance_factor():
    run = varied("iris", distance_factor=0).edited(9, "distance_factor", 0.5)
    run = run.edited(20, "distance_factor", 5)
    assert sigmas(run, 1, 10, 9000) == [0, 0.5, 1]
    (opened,) = saved.unpack(saved.pack(saved.SavedRun((run,), 0))).runs
    assert sigmas(opened, 1, 10, 9000) == [0, 0.5, 1]


def test_in_format_1_the_floor_holds_under_any_factor():
    edits = [[9, "distance_floor", 2], [20, "distance_floor", 0], [30, "distance_floor", 1]]
    packed = zipfile.ZipFile(io.BytesIO(saved.pack(saved.SavedRun((varied("iris"),), 0))))
    description = json.loads(packed.read("run.json"))
    description["format"] = 1
    description["runs"][0]["settings"]["distance_factor"] = 0
    description["runs"][0]["edits"] = edits
    with zipfile.ZipFile(old := io.BytesIO(), "w") as archive:
        archive.writestr("run.json", json.dumps(description))
        archive.writestr("values.npy", packed.read("values.npy"))
    assert sigmas(saved.unpack(old.getvalue()).runs[0], 1, 10, 21, 31) == [1, 2, 0, 1]
