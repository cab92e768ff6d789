"""Seeded random sequences of what users do. SHAKE_SEEDS=200 makes a long run of it."""

import os
import random

import numpy as np
import pytest
from panel.widgets import Button, CheckBoxGroup, Select, TextInput

from somcore.runs import map_at
from somlab.shell.session import PAGES
from somlab.ui.widgets import Slider

FILES = [
    b"a,b,c,kind\n1,2,3,x\n4,,6,y\n7,8,9,x\n",
    b"v\n1\n5\n",
    b"5,5\n5,5\n",
    b"\0\1",
    b"x;y\n1;2\n",
]
TEXTS = ["1", "2", "3", "7", "0", "0.5", "", "x", "A-B, C-D"]


def use_a_widget(tab, chance):
    slots = tab.slots
    slot = chance.choice(sorted(slots))
    match widget := slots[slot]:
        case Button():
            widget.clicks += 1
            widget.clicks += chance.random() < 0.3  # a double click
        case Select():
            widget.value = chance.choice([it for it in widget.values if it != "sweep"])
        case Slider():
            widget.value = chance.choice(widget.stops)
        case CheckBoxGroup():
            widget.value = [] if widget.value else [True]
        case TextInput():
            widget.value = chance.choice(TEXTS)


def use_the_map(tab, chance):
    target = [chance.randrange(2), chance.choice(["unit", "input"]), chance.randrange(12)]
    place = [chance.random(), chance.random()]
    actions = [("seek", chance.randrange(40)), ("toggle",), ("step",), ("back",)]
    actions += [("point", target), ("pick", target, None), ("pick", None, place)]
    tab.tell("screen", *chance.choice(actions))


def use_a_panel(tab, chance):
    if tab.shell.current == "experiments":
        return
    actions = [("explanation", "stage", str(chance.randrange(4))), ("exports", "script")]
    if tab.overlays.walkthrough.stage is not None:
        actions += [("explanation", "take"), ("explanation", "input", "2")]
    elif tab.shell.current == "learn":
        actions += [("nets", "data", chance.choice(tab.page.sources))]
    else:
        tab.send(tab.page.panel, "scoring", chance.random() < 0.8)
        actions += [("own", "file", "T.csv", chance.choice(FILES)), ("own", "role", "0", "label")]
        actions += [("probe", "find", "1"), ("screen", "draw", [[0.2, 0.3], [0.6, 0.1]])]
        actions += [("score", "hold out", "0.2"), ("score", "type", "1, 2")]
        actions += [("score", "second file", "U.csv", chance.choice(FILES))]
        actions += [("screen", "turn", 10, 5), ("run length", "count", "9"), ("run length", "anew")]
        actions += [("handmade", "add"), ("about", "edit", str(len(tab.bench.runs) - 1))]
    actions += [("tuning", "reach", chance.choice(["start", "next"]))]
    if chance.random() < 0.3:
        tab.press("Explain this step")
    tab.tell(*chance.choice(actions))


def use_the_tour(tab, chance):
    slider = tab.widget(chance.choice(["x1", "x2", "alpha", "sigma"]))
    slider.value = chance.choice(slider.stops)
    unit, place = [0, "unit", chance.randrange(70)], [chance.uniform(-1, 11) for _ in "xy"]
    actions = [("step",), ("back",), ("toggle",), ("point", unit), ("pick", unit, None)]
    tab.tell("screen", *chance.choice([*actions, ("pick", None, place)]))


def made(tab):
    bench = tab.bench
    maps = [history.map.w.tobytes() for history in bench.histories]
    runs = [(run.settings, run.edits) for run in bench.runs]
    probe = tab.overlays.probing.probe
    return bench.key, bench.step, runs, maps, bench.data.labels, probe and probe.name


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHAKE_SEEDS", 4))))
def test_nothing_raises_or_is_lost_one_timer_at_most_and_the_map_is_the_run(
    session, seed, monkeypatch
):
    chance = random.Random(seed)
    monkeypatch.setattr("secrets.randbelow", chance.randrange)
    tab, warnings = session("page=lab"), []
    left = {}  # each data set's maps, as the Lab last showed them
    for _ in range(150):
        if chance.random() < 0.06:  # a reload, or a restart of the server
            shown, page = made(tab), tab.shell.current
            warnings += tab.warnings
            tab = session(tab.address, tab.storage)
            assert (tab.shell.current, made(tab), tab.warnings) == (page, shown, [])
        if chance.random() < 0.05:
            tab.show_page(chance.choice([*PAGES, "lab", "lab"]))
        if tab.shell.current in ("worksheet", "report"):
            assert not tab.timers
            tab.show_page("lab")
        if tab.shell.current == "lab":  # opening the page may have moved a running map
            left[tab.bench.key] = made(tab)
        uses = [use_a_widget, use_a_widget, use_the_map, use_a_panel]
        chance.choice([use_the_tour] if tab.shell.current == "tour" else uses)(tab, chance)
        tab.tick()
        assert len(tab.timers) <= tab.bench.running
        if tab.shell.current == "lab":
            left[tab.bench.key] = made(tab)
    tab.tell("screen", "stop")
    for history in tab.bench.histories:
        assert np.array_equal(history.map.w, map_at(history.run, tab.bench.step).w)
    assert all(it.endswith((".", "?")) and not it[0].islower() for it in warnings + tab.warnings)

    tab = session(tab.address, tab.storage)
    tab.show_page("lab")
    for key, expected in left.items():
        tab.set("source", key)
        assert made(tab) == expected
