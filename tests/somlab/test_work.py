"""Nothing that a student made is lost. A new session on the same storage is a reload."""

from pathlib import Path

import numpy as np
import pytest

from somlab.bench.sharing import links

STROKE = [[0.2, 0.2], [0.4, 0.4], [0.6, 0.6]]


def choose_data(tab, words):
    tab.set("source", tab.widget("source").options[words])


def preview(tab):
    return tab.widget("own").slots[-1].html


def state(tab):
    return tab.bench.step, [history.map.w.tolist() for history in tab.bench.histories]


def test_every_data_set_keeps_its_run_through_other_data_and_a_reload(session, table):
    tab, made = session("page=lab"), {}

    def train(words, step):
        tab.tell("screen", "seek", step)
        tab.set("learning_factor", 0.5)
        tab.tell("screen", "seek", step + 10)
        made[words] = state(tab)

    for name, columns in (("a.csv", 4), ("b.csv", 6)):
        tab.tell("own", "file", name, table(columns))
        train(f"Yours: {name}", 100 * columns)
    choose_data(tab, "Points that you draw")
    tab.tell("screen", "draw", STROKE)
    train("Points that you draw", 30)
    choose_data(tab, "Colors that you pick")
    tab.tell("handmade", "add")
    train("Colors that you pick", 40)
    choose_data(tab, "Wine")
    train("Wine", 50)
    choose_data(tab, "Iris")
    for visit in (tab, None):
        visit = visit or session(tab.address, tab.storage)
        for words, expected in made.items():
            choose_data(visit, words)
            assert state(visit) == expected
        assert not visit.warnings


def test_the_probe_comes_back(session):
    tab = session("page=lab&net=animals&step=5")
    tab.tell("probe", "tick", "3", True)
    again = session(tab.address, tab.storage)
    choose_data(again, "Iris")
    choose_data(again, "14 animals")
    assert np.flatnonzero(again.overlays.probing.probe.vector).tolist() == [3]


def test_an_address_opens_the_table_that_it_was_made_with(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(4))
    old, values = tab.address, tab.bench.data.values
    tab.tell("own", "file", "t.csv", table(4, last=1))
    assert "Yours: t.csv (2)" in tab.widget("source").options
    assert np.array_equal(session(old, tab.storage).bench.data.values, values)


def test_anothers_link_costs_no_kept_run(session):
    tab = session("page=lab&net=iris&step=70")
    again = session("page=lab&net=own&data=12345678", tab.storage)
    assert again.warnings == [links.ANOTHERS_DATA]
    assert state(again) == state(tab)


def test_a_change_that_leaves_the_features_alone_leaves_the_map_alone(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(5))
    tab.tell("own", "role", "0", "label")
    tab.tell("screen", "seek", 300)
    trained = state(tab)
    for change in [
        ("labels", "n.txt", b"red\nblue\n" * 20),
        ("role", "0", "ignore"),
        ("no labels", "n.txt"),
    ]:
        before = [*tab.bench.data.labels]
        tab.tell("own", *change)
        assert [*tab.bench.data.labels] != before
        assert state(tab) == trained


def test_choices_that_give_no_data_or_a_table_without_numbers_lose_nothing(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(2))
    tab.tell("own", "role", "0", "label")
    tab.tell("screen", "seek", 20)
    tab.tell("own", "role", "1", "ignore")
    tab.tell("own", "file", "words.csv", b"a\nx\nx\n")
    tab.tell("own", "back")
    assert "t.csv" in preview(tab) and "1 feature," in preview(tab)
    again = session(tab.address, tab.storage)
    assert (state(again), again.warnings) == (state(tab), [])


def test_the_preview_is_of_the_table_in_use_and_a_removed_one_leaves_no_file(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(4))
    choose_data(tab, "Wine")
    tab.tell("own", "role", "0", "label")
    assert (preview(tab), tab.bench.source) == ("", "wine")
    choose_data(tab, "Yours: t.csv")
    tab.tell("own", "remove")
    assert (tab.storage.files, tab.bench.source) == ({}, "iris")
    assert not [key for key in tab.storage.parts if "own" in key or "upload" in key]


def test_an_opened_run_outlives_a_reload_and_its_columns_can_change_roles(session):
    tab = session("page=lab")
    content = (Path(__file__).parents[1] / "released" / "comparison.somrun").read_bytes()
    tab.tell("exports", "open", "trees.somrun", content)
    again = session(tab.address, tab.storage)
    assert state(again) == state(tab)
    again.open_task("data")
    assert state(again) == state(tab)
    again.tell("own", "role", "3", "label")
    assert again.bench.data.features == ("height", "girth")


def test_what_a_hung_server_never_saw_is_taken_up_once(session, table):
    tab = session("page=lab")
    choose_data(tab, "Points that you draw")
    tab.send(tab.widget("screen"), "draw", STROKE, hung=True)
    tab.send(tab.widget("own"), "file", "t.csv", table(4), hung=True)
    again = session(session(tab.address, tab.storage).address, tab.storage)
    assert (len(again.bench.data), tab.storage.journal) == (40, [])
    choose_data(again, "Points that you draw")
    assert len(again.bench.data) == 3


def test_a_drawing_starts_empty_can_be_undone_and_goes_on_after_saving(session):
    tab = session("page=lab")
    choose_data(tab, "Points that you draw")
    tab.press("Step")
    assert not len(tab.page.console.reporter.frame()["scenes"][0]["inputs"])
    assert tab.warnings == ["Draw some points first: drag across the Input space view."]
    tab.tell("screen", "draw", STROKE)
    tab.tell("screen", "seek", 80)
    trained = state(tab)
    assert not tab.overlays.pencil.draws
    tab.tell("handmade", "clear")
    tab.tell("handmade", "undo")
    assert state(tab) == trained
    tab.tell("exports", "save")
    other = session("page=lab")
    other.tell("exports", "open", *tab.downloads.popitem())
    other.tell("screen", "draw", [[0.9, 0.9]])
    assert (other.bench.source, len(other.bench.data)) == ("drawn", 4)


@pytest.mark.parametrize(
    ("name", "there", "back"), [("rule", "batch", "online"), ("lattice", "chain", "grid")]
)
def test_settings_that_the_app_picks_are_named_and_going_back_restores_the_users(
    session, name, there, back
):
    tab = session("page=lab&net=color&time_constant=3000&speed=200")
    theirs = tab.bench.settings
    tab.set(name, there)
    assert "Time constant" in tab.notices[-1]
    tab.set(name, back)
    assert (tab.bench.settings, tab.bench.speed) == (theirs, 200)
    tab.set(name, there)
    again = session(tab.address, tab.storage)
    again.set(name, back)
    assert again.bench.settings == theirs


def test_a_hidden_setting_holds_for_other_data(session):
    tab = session("net=space&distance_factor=1&hide=distance_factor,time_constant")
    for source in ("random-points", "color", "space"):
        tab.tell("nets", "data", source)
        assert (tab.bench.source, tab.bench.settings.distance_factor) == (source, 1)


def test_an_experiments_prediction_and_result_come_back(session):
    tab = session("page=experiments")
    tab.send(tab.widget("question"), "predict", "1")
    tab.tell("screen", "seek", 5000)
    outcome = tab.widget("outcome").html
    tab.set("experiment", "chain")
    again = session(tab.address, tab.storage)
    again.set("experiment", "twist")
    assert "You expected" in outcome
    assert again.widget("outcome").html == outcome.replace("tabindex=-1 autofocus", "")


@pytest.mark.parametrize("elsewhere", [False, True])
def test_undo_brings_back_the_drawing_that_a_saved_one_replaced(session, elsewhere):
    tab = session("page=lab")
    tab.set("source", "drawn")
    tab.tell("screen", "draw", [[0.2, 0.2], [0.4, 0.4]])
    tab.tell("exports", "save")
    (file,) = tab.downloads.values()
    tab.tell("screen", "draw", [[0.7, 0.7]])
    tab.tell("screen", "seek", 20)
    if elsewhere:
        tab.set("source", "wine")
    tab.tell("exports", "open", "drawing.somrun", file)
    assert len(tab.bench.data) == 2
    tab.tell("handmade", "undo")
    assert (len(tab.bench.data), tab.bench.step) == (3, 20)


def test_the_sliders_are_still_those_of_map_b_after_a_reload(session):
    tab = session("page=lab&net=iris&seed=1&compare=1&step=20")
    tab.tell("size", "edit", "1")
    assert session(tab.address, tab.storage).bench.active == 1


def test_a_trained_drawing_that_is_opened_takes_no_points_from_clicks(session):
    tab = session("page=lab")
    tab.set("source", "drawn")
    tab.tell("screen", "draw", [[0.2, 0.2], [0.4, 0.4]])
    tab.tell("screen", "seek", 20)
    tab.tell("exports", "save")
    tab.tell("handmade", "clear")
    tab.tell("exports", "open", "drawing.somrun", *tab.downloads.values())
    assert (tab.bench.step, tab.overlays.pencil.draws) == (20, False)
