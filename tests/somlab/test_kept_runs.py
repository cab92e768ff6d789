"""Tabs share one work. A link or another tab never costs the student a run."""

import re
from html import unescape

import pytest

from somcore.catalog import CATALOG
from somcore.runs import saved
from somlab.course import folder


def shown(tab):
    return tab.bench.source, tab.bench.settings.seed, tab.bench.step


def earlier_runs(session, storage):
    html = session("page=report", storage).page.panel.html
    return [unescape(it) for it in re.findall(r'href="\?(.*?)"', html)]


def test_opening_a_link_replaces_no_run_and_working_on_it_keeps_the_other(session):
    tab = session("page=lab&net=iris&seed=1")
    tab.tell("screen", "seek", 70)
    other = session("page=lab&net=iris&seed=2&step=10", tab.storage)
    assert shown(session("page=lab", tab.storage)) == ("iris", 1, 70)
    other.set("source", "wine")
    other.set("source", "iris")
    assert shown(other) == ("iris", 2, 10)

    other.press("Step")
    assert shown(session("page=lab", tab.storage)) == ("iris", 2, 11)
    (address,) = earlier_runs(session, tab.storage)
    assert shown(session(address, tab.storage)) == ("iris", 1, 70)


def test_two_tabs_that_take_turns_on_one_data_set_keep_one_run_each(session):
    first = session("page=lab&net=iris&seed=1")
    second = session("page=lab&net=iris&seed=2", first.storage)
    for factor in (0.3, 0.4, 0.5):
        for tab in (first, second):
            tab.wake()
            tab.press("Step")
            tab.set("learning_factor", factor)
    assert earlier_runs(session, first.storage) == [first.address]


def test_back_shows_the_run_of_its_address_and_takes_no_steps_back(session):
    tab = session("page=lab&net=iris&seed=1&step=5")
    address = tab.address
    tab.navigate("page=learn")
    tab.navigate("page=lab")
    tab.press("Step")
    tab.navigate(address)
    assert shown(tab) == ("iris", 1, 6)
    tab.set("source", "wine")
    tab.navigate(address)
    assert shown(tab) == ("iris", 1, 5)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a saved run in the course as `net`, or with no seed takes it out."""
    monkeypatch.setenv("SOMLAB_COURSE", str(tmp_path))

    def publish(seed=None):
        file = tmp_path / "net.somrun"
        file.unlink(missing_ok=True)
        if seed:
            file.write_bytes(saved.pack(saved.SavedRun((CATALOG["wine"].run(seed),), 40, {})))
        CATALOG.pop("course:net", None)
        folder.current.cache_clear()

    yield publish
    publish()


@pytest.mark.parametrize("way", ["its link", "a reload", "the header", "the menu"])
def test_a_run_that_the_teacher_replaced_is_called_changed(session, publish, way):
    publish(seed=1)
    tab = session("page=lab&net=course:net")
    tab.press("Step")
    query = {"its link": "page=lab&net=course:net", "a reload": tab.address}.get(way, "page=lab")
    if way == "the menu":
        tab.set("source", "iris")
    publish(seed=2)
    again = session(query, tab.storage)
    again.set("source", "course:net")
    assert shown(again) == ("course:net", 2, 40)
    assert ["has changed" in it for it in again.warnings] == [True]


@pytest.mark.parametrize("is_reload", [True, False])
def test_a_run_that_the_teacher_removed_lends_its_step_to_no_other(session, publish, is_reload):
    publish(seed=1)
    tab = session("page=lab&net=course:net")
    publish()
    again = session(tab.address if is_reload else "page=lab", tab.storage)
    assert (again.bench.source, again.bench.step) == ("iris", 0)
    assert "does not have “net”" in again.warnings[0]


def test_an_upload_is_on_the_menu_of_every_tab(session, table):
    first = session("page=lab&net=iris")
    second = session("page=lab&net=wine", first.storage)
    second.tell("own", "file", "t.csv", table(3))
    first.wake()
    for tab in (first, session("page=lab&net=iris", first.storage)):
        assert "Yours: t.csv" in tab.widget("source").options


def test_a_run_that_was_reloaded_while_running_is_kept_at_that_step(session):
    tab = session("page=lab&net=iris&seed=1&speed=5000")
    tab.press("Start")
    while tab.bench.step < 50:
        tab.tick()
    step, tab = tab.bench.step, session(tab.address, tab.storage)
    tab.set("source", "wine")
    tab = session(tab.address, tab.storage)
    tab.set("source", "iris")
    assert tab.bench.step == step


@pytest.mark.parametrize("is_chosen", [False, True])
def test_a_link_that_hides_the_seed_keeps_it_for_that_link_alone(session, is_chosen):
    tab = session("net=space")
    tab.set("keep_seed", [True] if is_chosen else [])
    tab.navigate("net=space&seed=1&hide=seed")
    tab.press("Reset")
    assert tab.bench.settings.seed == 1
    assert session("net=animals", tab.storage).bench.keep_seed == is_chosen
    tab.navigate("net=color")
    assert tab.bench.keep_seed == is_chosen
