"""What the page says about a map is true, and its advice can be followed."""

import re

import numpy as np
import pytest

from somcore.catalog import CATALOG
from somcore.data import Dataset, examples
from somcore.measures.diagnosis import diagnose
from somcore.runs import SETTINGS, Run, map_at
from somcore.tables import suggest_settings
from somlab import views
from somlab.bench.explaining import scenes
from somlab.lab.finding import matching_rows


def status(tab):
    return tab.page.console.reporter.summary()["status"]


@pytest.mark.parametrize("name", [it for it in CATALOG if it != "photo"])  # a palette has no order
def test_each_data_set_organizes_on_each_lattice(session, name):
    tab = session("page=lab")
    for seed, lattice in enumerate(SETTINGS["lattice"].choices):
        tab.bench.open_run(name, CATALOG[name].run(seed))
        tab.set("lattice", lattice)
        (run,) = tab.bench.runs
        som = map_at(run, run.settings.duration)
        assert diagnose(som, run.data.inputs) is None, lattice
        weights, ends = som.w.T, som.lattice.edges
        neighbors = np.linalg.norm(weights[ends[:, 0]] - weights[ends[:, 1]], axis=1).mean()
        shuffled = np.random.default_rng(0).integers(len(weights), size=(2, 2000))
        others = shuffled[:, shuffled[0] != shuffled[1]]
        assert neighbors < np.linalg.norm(weights[others[0]] - weights[others[1]], axis=1).mean()


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        ("net=color&distance_factor=0", "has no order"),
        ("net=space&distance_factor=1", "is twisted"),
        ("net=animals&time_constant=20", "froze"),
        ("net=space&learning_factor=0", "froze"),
        ("page=lab&net=space&neighborhood=table", "is twisted"),
        ("page=lab&net=iris&distance_floor=5", "dead units"),
        ("page=lab&net=space&metric=dot", "dead units"),
        ("page=lab&neighborhood=mexican-hat&time_constant=700", "flying apart"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_following_the_advice_cures_the_fault(session, query, fault, seed):
    tab = session(f"{query}&seed={seed}&step={600 if 'hat' in query else 5000}")
    assert fault in status(tab)
    for change in re.search("Try (.*), then Run again", status(tab))[1].split(" and "):
        name, setting = next(it for it in SETTINGS.items() if change.startswith(f"{it[1].label} "))
        words = change.removeprefix(f"{setting.label} ").replace(",", "").strip("“”")
        value = words.lower() if setting.choices else setting.parse(words)
        assert tab.widget(name)
        assert value != getattr(tab.bench.settings, name)
        tab.bench.change(**{name: value})
    assert "Try" not in status(tab)
    tab.bench.restart()
    tab.tell("screen", "seek", tab.bench.settings.duration)
    assert "The map" not in status(tab)


@pytest.mark.parametrize(
    "query",
    [
        "net=space&distance_factor=1&hide=distance_factor",
        "net=space&neighborhood=table",
        "page=lab&net=space&neighborhood=table&hide=more",
    ],
)
def test_no_advice_names_a_control_that_is_not_there(session, query):
    assert status(session(f"{query}&seed=1&step=5000")).endswith("found their order separately.")


@pytest.mark.parametrize("side", [1, 2])
def test_a_tiny_map_draws_no_complaint(side):
    for name in ("color", "space", "iris"):
        for seed in range(4):
            data = CATALOG[name].load(seed)
            settings = suggest_settings(data, "grid", rows=side, columns=side, seed=seed)
            assert diagnose(map_at(Run(data, settings), 5000), data.inputs) is None


def test_a_ring_chosen_before_drawing_suits_what_is_drawn_later():
    settings = suggest_settings(examples.points("Drawing", [(0.5, 0.5)]), "ring")
    data = CATALOG["ring"].load(0)
    assert settings.length >= 50
    assert diagnose(map_at(Run(data, settings), settings.duration), data.inputs) is None


def test_the_question_does_not_name_the_input_on_the_map(session):
    tab = session("page=lab&net=animals&seed=1&step=5000")
    bench = tab.bench
    for step in range(5000, 5005):
        tab.tell("screen", "seek", step)
        row, record = bench.history.replay.preview()
        for view in views.offered(*bench.backdrops).keys() - {"space"}:
            (scene,) = scenes.draw_stage(view, bench.snapshots()[0], record, scenes.INPUT)
            if scene.inputs is None:  # in input space, a name stands at its input
                words = [word for mark in scene.marks for word in getattr(mark, "words", ())]
                assert bench.data.row_name(row) not in " ".join([*words, scene.text]).split()


@pytest.mark.parametrize(
    ("labels", "text", "rows"),
    [
        ("7|8|9|10|3", "3", [2, 4]),
        ("1007|1008", "1008", [1]),
        ("Ukraine|United Kingdom|Tuktu", "UK", [1, 0, 2]),
        ("Chad|Côte d’Ivoire", "cote d'iv", [1]),
        ("Nigeria|Niger|Niger", " NIGER", [1, 0]),
        ("a|b", "row 2", [1]),
    ],
)
def test_find_lists_the_best_match_first(labels, text, rows):
    names = tuple(labels.split("|"))
    assert matching_rows(Dataset("t", np.ones((len(names), 1)), ("x",), {"n": names}), text) == rows


def test_find_offers_other_matches_and_gives_the_second_view_back(session):
    tab = session("page=lab&net=animals&views=labels,hits")
    tab.tell("probe", "find", "h")
    first = tab.overlays.probing.probe.name
    tab.tell("probe", "match", "1")
    assert {first, tab.overlays.probing.probe.name} <= {"hen", "hawk", "horse"}
    assert tab.overlays.probing.probe.name != first
    assert tab.bench.display.views == ("labels", "distance")
    tab.tell("probe", "clear")
    assert tab.bench.display.views == ("labels", "hits")


def test_the_second_view_comes_back_after_a_reload_and_a_look_at_other_data(session):
    tab = session("page=lab&net=animals&views=labels,hits")
    tab.tell("probe", "find", "hen")
    tab.set("source", "iris")
    tab.tell("probe", "find", "3")
    tab.set("source", "animals")
    tab = session(tab.address, tab.storage)
    assert (tab.overlays.probing.probe.name, tab.bench.display.views) == (
        "hen",
        ("labels", "distance"),
    )
    tab.tell("probe", "clear")
    assert tab.bench.display.views == ("labels", "hits")


@pytest.mark.parametrize(("step", "words"), [(320, "is in order. A longer run"), (5000, "froze")])
def test_a_short_run_that_ends_as_planned_has_not_frozen(session, step, words):
    chain = "lattice=chain&length=100&distance_factor=50&distance_floor=1&time_constant=64"
    assert words in status(session(f"page=lab&net=animals&seed=1&{chain}&step={step}"))
