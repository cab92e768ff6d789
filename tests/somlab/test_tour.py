import html
import math
import re

import numpy as np
import pytest

from somcore.runs import map_at
from somlab.tour.choices import Choices

WEIGHTS = [(4, 4), (7, 3), (2, 1), (6, 1), (7, 8), (9, 1), (9, 5), (1, 6), (3, 8)]


def part(tab, slot):
    return tab.page.panel.slots[tab.page.panel.slot_names.index(slot)]


def follow(tab, card):
    [query] = re.findall(rf'href="\?([^"]*)".*<b>{card}</b>', part(tab, "aside").html)
    tab.navigate(html.unescape(query))


def said(tab, slot="finding"):
    text = re.sub(r"<[^>]+>", "", part(tab, slot).html)
    return " ".join(html.unescape(text).split())


def act(tab, action, *arguments):
    tab.send(part(tab, "pager"), action, *arguments)


def scenes(tab):
    return tab.page.console.reporter.draw()


def test_the_keys_turn_through_six_screens_and_the_address_follows(session):
    tab = session("page=tour")
    tab.tell("screen", "back")
    for number in (1, 2, 3, 4, 5, 6, 6):
        assert said(tab, "words").startswith(f"{number} of 6")
        assert f"screen={number}" in tab.address
        tab.tell("screen", "step")
    assert not tab.warnings


def test_the_network_answers_the_input_and_the_pointer(session):
    tab = session("page=tour")
    tab.set("x1", 9)
    tab.set("x2", 2)
    tab.tell("screen", "point", [0, "unit", 7])
    assert "Unit H has the weights (1, 6). Unit F responds most." in scenes(tab)[0].text


def test_a_click_places_the_input_or_guesses_and_the_distances_are_euclidean(session):
    tab = session("page=tour&screen=3")
    tab.tell("screen", "pick", None, [7.8, 10 - 6.1])
    assert "The diamond ◆ is the input, (8, 6)" in said(tab)
    assert "1.41" not in scenes(tab)[0].text
    tab.tell("screen", "pick", None, [7.1, 10 - 8.2])
    assert said(tab).startswith("G wins. It is nearer than your guess, E.")
    shown = [float(it) for it in re.findall(r"[\d.]+", scenes(tab)[0].text)]
    assert shown == [round(math.dist(it, (8, 6)), 2) for it in WEIGHTS]
    tab.set("x1", 5)
    tab.set("x2", 8)
    tab.tell("screen", "pick", [0, "unit", 8], None)
    assert said(tab).startswith("A tie. The first in the list wins, and that is E.")


def test_the_arrows_and_the_arithmetic_follow_alpha_and_sigma(session):
    tab = session("page=tour&screen=4")
    assert said(tab).endswith("= (4.5, 5)")
    tab.set("alpha", 1.0)
    tab.set("sigma", 2.0)
    tab.tell("screen", "point", [0, "unit", 4])
    h = math.exp(-(2**2) / (2 * 2**2))
    assert "E is 2 edges from the winner A, so h ≈ 0.6065" in said(tab)
    assert said(tab).endswith(f"({7 - 2 * h:.4f}, {8 - 2 * h:.4f})")


@pytest.mark.parametrize(("neighbors", "low", "high"), [(True, 0.8, 1.2), (False, 3.5, 6)])
def test_only_with_neighbors_do_neighbors_end_up_alike(neighbors, low, high):
    weights = map_at(Choices("training", neighbors=neighbors).run(), 2000).neurons
    for axis in (0, 1):
        assert low < np.linalg.norm(np.diff(weights, axis=axis), axis=2).mean() < high


def test_new_animals_land_among_their_kind(session):
    tab = session("page=tour&screen=6")
    birds = "dove|hen|duck|goose|owl|eagle"
    for animal, kind in (("penguin", birds), ("camel", "horse|cow"), ("mouse", "cat|dog|fox")):
        act(tab, "animal", animal)
        assert re.search(f"The nearest name is ({kind})", said(tab))


def test_choices_outlive_a_reload_and_the_tour_hands_over_to_a_net(session):
    tab = session("page=tour&screen=4")
    tab.set("sigma", 2.0)
    again = session("page=tour", tab.storage)
    assert (again.page.choices.screen, again.widget("sigma").value) == ("cooperation", 2)
    act(again, "screen", "reading")
    follow(again, "Animals")
    assert (again.shell.current, again.bench.source) == ("learn", "animals")


def test_the_cards_open_what_they_promise_whatever_was_done_before(session):
    tab = session("net=space&distance_factor=0&hide=data,distance_factor")
    tab.navigate("page=tour&screen=6")
    follow(tab, "Color")
    assert (tab.bench.source, tab.page.store.hidden) == ("color", [])
    assert tab.bench.settings.distance_factor > 5
    for _ in range(2):
        tab.navigate("page=tour&screen=6")
        shown = tab.bench.history.map.w.copy(), tab.bench.step
        follow(tab, "Animals")
        assert tab.bench.step == 0
        tab.tell("screen", "seek", shown[1])
        assert np.array_equal(tab.bench.history.map.w, shown[0])
    tab.navigate("page=tour&screen=6")
    follow(tab, "Worksheet")
    assert ("working" in tab.page.panel.hidden_parts, tab.warnings) == (True, [])


def test_back_to_the_training_finds_it_at_its_step(session):
    tab = session("page=tour&screen=6")
    tab.navigate("page=tour&screen=5&step=120")
    assert (tab.page.choices.screen, tab.bench.step) == ("training", 120)


def test_a_tap_near_a_unit_is_a_guess_and_leaves_the_input(session):
    tab = session("page=tour&screen=3")
    tab.tell("screen", "pick", [1, "unit", 4], [7.9, 10 - 8.4])
    assert (tab.page.choices.guess, tab.page.choices.x1) == (4, 5)


def test_a_bad_screen_is_named(session):
    tab = session("page=tour&screen=9")
    assert "“screen” was left out" in tab.warnings[0]
    assert said(tab, "words").startswith("1 of 6")


@pytest.mark.parametrize("page", ["tour", "learn", "experiments", "worksheet"])
def test_a_link_hides_the_header_on_any_page(session, page):
    tab = session(f"page={page}&hide=header")
    assert re.search("<header[^>]* hidden", tab.shell.panel.html)
    assert not tab.warnings
