import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somcore import Map, Parameters
from somcore.catalog import CATALOG
from somcore.data import Dataset
from somcore.runs import SETTINGS, Replay, Run
from somlab import views
from somlab.bench.explaining import formulas
from somlab.bench.explaining.scenes import draw_stage
from somlab.bench.streaming.encoding import Encoder
from somlab.templating import number
from somlab.views.drawing.board import Board
from somlab.views.drawing.marks import Texts
from somlab.views.output import painting
from somlab.views.snapshot import Backdrop, Display, Snapshot


def snapshot(data, som, **display):
    return Snapshot(Backdrop(data, som.lattice, np.arange(len(data)), Display(**display)), som)


def painted(scene):
    return np.asarray(painting.paint([scene], "", 300)).astype(int)


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("view", ["colors", "labels", "classes", "hits", "distance"])
def test_row_0_column_2_is_top_right_in_every_view(view, topology):
    data = Dataset("", np.ones((1, 3)), ("r", "g", "b"), {"name": ("WWW",)}, kind="colors")
    pictures = []
    for special in [(0, 2), (0, 0), (1, 2)]:
        som = Map(Parameters((2, 3), 3, topology=topology))
        som.reset(lambda at, special=special: [1, 1, 1] if at == special else [0.2, 0, 0])
        pictures.append(painted(views.draw(view, snapshot(data, som))))
    ours, left, below = pictures
    ys, xs = np.nonzero((ours != left).any(axis=2) & (ours != below).any(axis=2))
    assert xs.min() > 160
    assert ys.max() < 32 + 150 + 25  # the title, half the picture and a hexagon's tip


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 1, 9, 10, 11, 44, 45, 55, 90, 99]), min_size=14, max_size=14))
def test_all_animals_stay_readable_however_they_crowd(winners):
    run = CATALOG["animals"].run()
    shown = snapshot(run.data, run.new_map())
    shown.winners = np.array(winners)
    (texts,) = [mark for mark in views.draw("labels", shown).marks if isinstance(mark, Texts)]
    assert sorted(texts.words) == sorted(run.data.labels["animal"])
    assert texts.size > 0.3
    half = (
        np.column_stack(
            [[0.58 * texts.size * len(it) for it in texts.words], np.full(14, 0.85 * texts.size)]
        )
        / 2
    )
    assert ((texts.xy - half > -0.501) & (texts.xy + half < 9.501)).all()
    for a, b in itertools.combinations(range(14), 2):
        assert (np.abs(texts.xy[a] - texts.xy[b]) >= half[a] + half[b]).any()


@pytest.mark.parametrize("length", [3, 40, 41, 47, 100, 333, 1001])
def test_a_rings_neighbors_are_drawn_side_by_side_and_large_enough_to_see(length):
    board = Board(Parameters((length,), 1, wrap=True).lattice)
    apart = np.linalg.norm(board.xy[:, None] - board.xy, axis=2)
    assert np.diag(np.roll(apart, 1, axis=0)).max() < 1.8
    assert np.sort(apart, axis=1)[:, 1].min() > 0.8
    assert board.extent < 2.3 * length**0.5


def test_every_city_has_its_name():
    run = CATALOG["cities"].run()
    scene = views.draw("space", snapshot(run.data, run.new_map()))
    assert sorted(scene.marks[-1].words) == sorted(run.data.labels["city"])


def test_a_border_runs_along_the_sides_of_a_hexagon():
    board = Board(Parameters((3, 4), 1, topology="hexagonal").lattice)
    border = board.borders(np.arange(12) == 5, "", 1)
    assert len(border.pairs) == 6
    assert np.linalg.norm(border.xy - (1.5, 3**0.5 / 2), axis=1) == pytest.approx(3**-0.5)


@pytest.mark.parametrize("lattice", SETTINGS["lattice"].choices)
@pytest.mark.parametrize("name", ["color", "cities", "digits", "constant"])
def test_every_offered_view_and_stage_has_finite_marks_to_send_and_paint(name, lattice):
    run = CATALOG.get(name, CATALOG["space"]).run()
    data = run.data
    if name == "constant":
        data = Dataset(
            "", np.array([[5, 1], [5, np.nan], [5, 3.0]]), ("a", "b"), scaling="standard"
        )
    replay = Replay(Run(data, replace(run.settings, lattice=lattice, rows=4, columns=3, length=14)))
    shown, (_, record) = snapshot(data, replay.map, clusters=3), replay.preview()
    offered = list(views.offered(shown.backdrop))
    scenes = [views.draw(view, replace(shown, record=record)) for view in offered]
    scenes += [it for stage in range(4) for it in draw_stage(offered[0], shown, record, stage)]
    for scene in scenes:
        arrays = [it for mark in scene.marks for it in vars(mark).values() if hasattr(it, "dtype")]
        assert arrays
        assert all(np.isfinite(array).all() for array in arrays)
        assert "missing" not in scene.ramp
    assert Encoder().encode([{"scenes": [scene.as_plain_values() for scene in scenes]}])
    assert len(painting.paint(scenes, "", 60).getcolors(10**6)) > 10


def test_only_views_that_suit_the_data_are_offered():
    def offered(name):
        run = CATALOG[name].run()
        return set(views.offered(snapshot(run.data, run.new_map()).backdrop))

    assert offered("space") == {
        "space",
        "cells",
        "u-matrix",
        "hits",
        "classes",
        "planes",
        "profiles",
        "distance",
    }
    assert offered("photo") - offered("color") == {"photo", "original"}
    assert offered("digits") - offered("iris") == {"pictures", "means"}


def test_the_formula_shown_is_the_one_in_force():
    space = CATALOG["space"].settings
    printed = replace(space, learning_law="exponential-fast", learning_floor=0.01)
    assert r"\frac{t}{{2 \cdot 1000}}" in formulas.law(space, "alpha", 100)
    assert formulas.law(printed, "alpha", 100).startswith(r"\max\left(0.01,")
    assert r"\frac{t}{{1000}}" in formulas.law(printed, "alpha", 100)


def test_numbers_read_well():
    values = (0.25, -1234.5, 999.7, -0.0, np.nan)
    assert [number(value) for value in values] == ["0.25", "−1,234", "1,000", "0", "missing"]


@pytest.mark.parametrize("view", ["labels", "nearest"])
def test_in_a_crowd_words_are_renewed_now_and_then_and_always_at_rest(view):
    replay = Replay(CATALOG["iris"].run(1))
    backdrop = snapshot(replay.run.data, replay.map).backdrop

    def words(snapshot):
        return [it.words for it in views.draw(view, snapshot).marks if isinstance(it, Texts)]

    fresh, shown = [], []
    for detail in (1, *[0.25] * 5, 1):
        replay.advance(20)
        fresh.append(words(snapshot(replay.run.data, replay.map)))
        shown.append(words(Snapshot(backdrop, replay.map, detail=detail)))
    assert all(one != other for one, other in itertools.pairwise(fresh))
    assert shown == [fresh[at] for at in (0, 0, 0, 0, 4, 4, 6)]
