import numpy as np
import pytest

from somcore.runs import Edit
from somlab.bench.sharing import links

TABLE = b"name,a,b,c\nx,1,2,3\ny,4,,6\nz,7,8,10\n"


def weights(tab):
    return np.array([history.map.w for history in tab.bench.histories])


def test_a_link_of_version_1_keeps_its_meaning(session):
    tab = session(
        "page=lab&v=1&net=wine&seed=4&learning_factor=0.5&edits=20:distance_factor:2,25:input:7"
        "&compare=1&b.metric=manhattan&views=hits&clusters=3&speed=10&hide=seed,speed&step=30"
    )
    first, second = tab.bench.runs
    assert not tab.warnings
    assert (first.settings.shape, first.settings.lattice) == ((10, 9), "hexagons")
    assert first.edits == (Edit(20, "distance_factor", 2), Edit(25, "input", 7))
    assert (second.settings.learning_factor, second.settings.metric) == (0.5, "manhattan")
    assert {"seed", "speed"} <= set(tab.page.panel.hidden_parts)
    assert weights(tab).sum(axis=(1, 2)) == pytest.approx([50.7897748, -95.8578755])  # as released


@pytest.mark.parametrize("source", ["random-colors", "picked", "penguins"])
def test_what_was_done_by_hand_opens_the_same_elsewhere(session, source):
    tab = session("page=lab")
    tab.set("source", source)
    tab.set("lattice", "graph")
    tab.set("edges", "a&b-c, c-d=%")
    tab.set("compare", [True])
    tab.tell("screen", "seek", 15)
    tab.set("neighborhood", "table")
    tab.set("table", "1; 0,25")
    tab.set("learning_factor", 0.1 + 0.2)
    tab.tell("screen", "seek", 40)
    other = session(tab.address)
    assert not tab.warnings + other.warnings
    assert np.array_equal(weights(other), weights(tab))
    assert other.address == tab.address


@pytest.mark.parametrize(
    "bad",
    [
        *("learning_factor=2", "learning_factor=nan", "seed=-1", "step=1000001", "step=x"),
        *("rows=9999", "metric=<b>", "views=pictures", "hide=all", "speed=0", "colour=red"),
        *("edits=5:seed:1", "edits=oops", "edits=3:input:100", "v=3", "scaling=x", "edges=a--"),
    ],
)
def test_a_bad_key_is_named_and_the_others_apply(session, bad):
    tab = session(f"{bad}&net=space&time_constant=77")
    (warning,) = tab.warnings
    assert warning.startswith(f"The link's “{bad.split('=')[0]}")
    assert (tab.bench.source, tab.bench.settings.time_constant) == ("space", 77)


def test_own_data_survives_a_reload_but_stays_in_its_browser(session):
    tab = session("page=lab")
    tab.tell("own", "file", "mine.csv", TABLE)
    tab.tell("screen", "seek", 25)
    assert "cannot hold your own data" in tab.widget("exports").html
    link = tab.address
    assert np.array_equal(weights(session(link, tab.storage)), weights(tab))
    stranger = session(link)
    assert "only its author's browser holds" in stranger.warnings[0]
    assert stranger.bench.source == "iris"


def test_a_page_that_was_left_comes_back_after_a_reload_too(session):
    tab = session("page=lab")
    tab.tell("own", "file", "mine.csv", TABLE)
    tab.tell("screen", "seek", 25)
    expected = weights(tab)
    tab.show_page("learn")
    reloaded = session(tab.address, tab.storage)
    reloaded.show_page("lab")
    assert np.array_equal(weights(reloaded), expected)


def test_too_many_edits_for_a_link_are_said_and_kept_in_the_tab(session, monkeypatch):
    monkeypatch.setattr(links, "LONGEST", 150)
    tab = session("net=space")
    for step in range(1, 8):
        tab.press("Step")
        tab.set("distance_factor", step)
    assert "too many edits" in tab.widget("exports").html
    link = tab.address
    assert session(link, tab.storage).bench.runs[0].edits == tab.bench.runs[0].edits
    assert "Ask for the saved run" in session(link).warnings[0]


def test_an_emptied_setting_stays_empty_after_other_data(session):
    tab = session("page=lab")
    tab.set("table", "")
    tab.set("source", "wine")
    tab.set("source", "iris")
    assert tab.bench.settings.table == ""


def test_a_distance_factor_of_0_means_0_but_older_links_keep_their_floor(session):
    old = session("page=lab&v=1&net=iris&seed=4&distance_factor=0")
    assert old.bench.history.map.parameters.sigma(1) == 1
    old.bench.change(distance_factor=0.0)
    new = session(links.write("lab", old.bench))
    assert [it.bench.history.map.parameters.sigma(1) for it in (old, new)] == [0, 0]


@pytest.mark.parametrize(
    "query",
    [
        "net=clusters&method=k-means&edits=3:drag:1_0.5_0.25",
        "net=moons&method=lvq&units=4&learning_factor=0.25&compare=1&b.method=som",
        "net=iris&compare=1&b.method=neural-gas&b.distance_floor=1",
        "net=color&method=winner-only&conscience=10&compare=1&b.method=k-means",
    ],
)
def test_a_link_carries_its_method(session, query):
    tab = session(f"page=lab&seed=1&step=40&{query}")
    again = session(links.write("lab", tab.bench) + "&step=40")
    assert not tab.warnings and not again.warnings
    for ours, theirs in zip(tab.bench.histories, again.bench.histories, strict=True):
        assert (ours.run.settings, ours.run.edits) == (theirs.run.settings, theirs.run.edits)
        assert np.array_equal(ours.map.w, theirs.map.w)


def test_lvq_without_labels_is_left_out_in_plain_words(session):
    tab = session("page=lab&net=square&method=lvq")
    assert tab.bench.settings.method == "som"
    assert "has no labels" in tab.warnings[0]


def test_a_better_default_leaves_old_links_as_they_were(session):
    tab = session("page=lab&net=clusters&seed=1")
    assert tab.bench.settings.distance_factor == 5
    tab.bench.open_example("clusters")
    assert session(links.write("lab", tab.bench)).bench.settings.distance_factor == 8
