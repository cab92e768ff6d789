"""Seeded random sequences of what users do. SHAKE_SEEDS=200 makes a long run of it."""

import csv
import io
import itertools
import json
import os
import random
import re
from collections import Counter

import numpy as np
import pytest
from panel.widgets import Button, CheckBoxGroup, Select, TextInput

from somcore.methods import METHODS
from somcore.runs import Run, Settings, map_at, saved
from somlab.lab.tasks.panel import TASKS
from somlab.report.entries import FIGURE, Entries
from somlab.room.room import Room
from somlab.shell.session import PAGES
from somlab.ui.widgets import Slider

SEEDS = range(int(os.environ.get("SHAKE_SEEDS", 2)))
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
    if "drag" in tab.widget("screen").handlers:
        actions += [("drag", target[0], "drop", target[2], place)]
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
        step = tab.bench.step
        tab.open_task(chance.choice([*TASKS]))
        if tab.bench.step != step:  # a running map has moved, which has to be noted first
            return
        actions += [("own", "file", "T.csv", chance.choice(FILES)), ("own", "role", "0", "label")]
        actions += [("probe", "find", "1"), ("screen", "draw", [[0.2, 0.3], [0.6, 0.1]])]
        actions += [("score", "hold out", "0.2"), ("score", "type", "1, 2")]
        actions += [("score", "second file", "U.csv", chance.choice(FILES))]
        actions += [
            ("screen", "turn", 10, 5),
            ("run length", "length", "9"),
            ("run length", "anew"),
        ]
        actions += [("handmade", "add"), ("size", "edit", str(len(tab.bench.runs) - 1))]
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
    probed = tab.overlays.probing.probe
    return bench.key, bench.step, runs, maps, bench.data.labels, probed and probed.name


@pytest.mark.parametrize("seed", SEEDS)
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
        if tab.shell.current in ("worksheet", "report", "assignment"):
            assert not tab.timers
            tab.show_page("lab")
        if tab.shell.current == "lab":  # opening the page may have moved a running map
            left[tab.bench.key] = made(tab), tab.bench.running
        uses = [use_a_widget, use_a_widget, use_the_map, use_a_panel]
        chance.choice([use_the_tour] if tab.shell.current == "tour" else uses)(tab, chance)
        tab.tick()
        assert len(tab.timers) <= tab.bench.running
        if tab.shell.current == "lab":
            left[tab.bench.key] = made(tab), tab.bench.running
    tab.tell("screen", "stop")
    for history in tab.bench.histories:
        step = history.run.step_at(tab.bench.step)
        assert np.array_equal(history.map.w, map_at(history.run, step).w)
    assert all(it.endswith((".", "?")) and not it[0].islower() for it in warnings + tab.warnings)

    tab = session(tab.address, tab.storage)
    tab.show_page("lab")
    for key, (expected, was_running) in left.items():
        tab.set("source", key)
        if was_running and tab.bench.step > expected[1]:  # it went on while an upload was read
            tab.tell("screen", "seek", expected[1])
        assert made(tab) == expected


# Pairs of the Lab's features, with every number worked out again from the saved run

PNG = b"\x89PNG\r\n\x1a\n"
DISTANCES = {
    "euclidean": lambda x, w: np.linalg.norm(x - w, axis=-1),
    "manhattan": lambda x, w: np.abs(x - w).sum(axis=-1),
    "cosine": lambda x, w: 1 - (x * w).sum(-1) / np.sqrt((x * x).sum(-1) * (w * w).sum(-1)),
}
RUNS = {"settings", "edits", "steps"}

# Each feature does one thing, and returns the parts of `parts_made` that this may change.


def have_lattices(tab):
    return all(run.settings.method == "som" for run in tab.bench.runs)


def method(tab, chance):
    tab.set("method", chance.choice(["som", *METHODS]))
    tab.tell("screen", "seek", 3)
    return RUNS | {"views"}


def drag(tab, chance):
    if len(tab.bench.data.features) != 2:
        return set()
    pane = chance.randrange(len(tab.bench.runs))
    history, unit = tab.bench.histories[pane], chance.randrange(2)
    before, place = history.map.w.copy(), [chance.random(), chance.random()]
    for part, at in (("move", [0.5, 0.5]), ("drop", place)):
        tab.tell("screen", "drag", pane, part, unit, at)
    assert np.flatnonzero((tab.bench.histories[pane].map.w != before).any(axis=0)) == [unit]
    return {"edits"}


def compare(tab, chance):
    if len(tab.bench.runs) == 1:
        tab.set("compare", [True])
        return RUNS | (set() if have_lattices(tab) else {"views"})
    if chance.random() < 0.5:
        tab.tell("size", "edit", str(1 - tab.bench.active))
        return set()
    lacks_a_lattice = not have_lattices(tab)
    active, differ = tab.bench.active, tab.bench.runs[0] != tab.bench.runs[1]
    tab.set("compare", [])
    if not differ or chance.random() < 0.3:
        return RUNS | ({"views"} if lacks_a_lattice else set())
    tab.set("compare", [True])
    tab.tell("size", "edit", str(active))
    return set()


def hold_out(tab, chance):
    tab.tell("score", "hold out", chance.choice(["0", "0.2", "0.5"]))
    return {"held out"}


def edit(tab, chance):
    tab.tell("tuning", "reach", chance.choice(["start", "next", "next"]))
    tab.set(*chance.choice([("learning_factor", 0.5), ("distance_factor", chance.choice([1, 2]))]))
    return {"settings", "edits"}


def metric(tab, chance):
    tab.set("metric", chance.choice(list(DISTANCES)))
    return {"settings", "edits"}


def rule(tab, chance):
    if tab.bench.settings.method != "som":
        return set()
    tab.set("rule", "batch" if tab.bench.settings.rule == "online" else "online")
    return RUNS


def view(tab, chance):
    tab.set("first", chance.choice(["u-matrix"] * 2 * have_lattices(tab) + ["space", "hits"]))
    return {"views"}


def grid(tab, chance):
    other = ("distance_factor", "1, 2") if tab.bench.settings.method == "som" else ("units", "3, 5")
    name, values = chance.choice([("metric", "euclidean, cosine"), other])
    tab.tell("grid form", "setting", name)
    for field in (("values", values), ("steps", "7")):
        tab.tell("grid form", "field", *field)
    tab.tell("grid form", "make")
    check_grid(tab, name, values.split(", "))
    return {"grid"}


def is_batch(run):
    settings = run.settings
    return settings.method == "k-means" or (settings.method, settings.rule) == ("som", "batch")


def length(tab, chance):
    count, unit = chance.choice([("5", "steps"), ("30", "steps"), ("1", "epochs")])
    tab.tell("run length", "length", f"{count} {unit}")
    tab.tell("run length", how := chance.choice(["go", "anew"]))
    epochs = [1 if is_batch(run) else len(run.data.training) for run in tab.bench.runs]
    per_count = [epoch if unit == "epochs" else 1 for epoch in epochs]
    assert tab.bench.steps == [int(count) * steps for steps in per_count]
    return RUNS if how == "anew" else {"steps"}


def reset(tab, chance):
    tab.press("Reset")
    tab.tell("screen", "seek", 12)
    return RUNS


def probe(tab, chance):
    tab.tell("probe", "find", str(chance.randrange(1, 100)))
    return {"probe", "views"}


def look_elsewhere(tab, chance):
    source = tab.bench.source
    tab.set("source", "square")
    tab.set("source", source)
    return set()


FEATURES = [compare, hold_out, edit, metric, rule, view, grid, length, reset, probe, look_elsewhere]
FEATURES += [method, drag]


def in_own_units(edit, data):
    if edit.name != "drag":
        return edit
    return edit.step, edit.value.unit, data.scale.undo(edit.value.to).round(9).tolist()


def parts_made(tab):
    bench, probe = tab.bench, tab.overlays.probing.probe
    return {
        "settings": [run.settings for run in bench.runs],
        "edits": [[in_own_units(edit, run.data) for edit in run.edits] for run in bench.runs],
        "steps": bench.steps,
        "held out": bench.data.held_out,
        "views": bench.display.views,
        "probe": probe and bench.data.scale.undo(probe.vector).round(9).tolist(),
        "grid": numbers_in(tab, "grid.csv") if bench.display.grid else None,
    }


def download(tab, *action):
    tab.tell(*action)
    return tab.downloads.popitem()[1]


def numbers_in(tab, file):
    content = download(tab, "downloads", "file", file)
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    return [[float(cell) for cell in row[header.index("step") :]] for row in rows]


class Worked:
    """One map's numbers, in plain NumPy. `alike` are all the runs that it is shown with."""

    def __init__(self, run, step, alike):
        data, som = run.data, map_at(run, step)
        training = data.values[data.training]
        self.rows = (data.values - training.mean(axis=0)) / training.std(axis=0)
        self.data, self.step, self.w = data, step, som.w.T
        metrics = {run.settings.metric for run in alike}
        metrics |= {edit.value for run in alike for edit in run.edits if edit.name == "metric"}
        own = DISTANCES[run.settings_at(step).metric]
        self.distances = own(self.rows[:, None], self.w)
        common = own if len(metrics) == 1 else DISTANCES["euclidean"]
        self.quantization = common(self.rows[data.training, None], self.w).min(axis=1).mean()
        self.seats = np.column_stack(np.divmod(np.arange(len(self.w)), run.settings.columns))
        best, second = np.argsort(self.distances[data.training], kind="stable")[:, :2].T
        self.topographic = np.mean(np.abs(self.seats[best] - self.seats[second]).max(axis=1) > 1)
        # Rounding decides between units that are equally near a row.
        self.has_ties = np.diff(np.sort(self.distances)[:, :3]).min() < 1e-12
        self.errors = [step, self.quantization, self.topographic]
        if run.settings.method != "som":
            self.topographic, self.errors = None, self.errors[:2]
        self.classes = som.parameters.classes
        self.is_unfinished = step < 5 * run.settings.time_constant
        if run.settings.method == "k-means":
            rows, won = self.rows[data.training], best
            means = [rows[won == unit].mean(axis=0) for unit in np.unique(won)]
            self.is_unfinished = not np.allclose(means, self.w[np.unique(won)], atol=1e-9)

    def u_matrix(self, metric):
        are_neighbors = np.abs(self.seats[:, None] - self.seats).sum(axis=2) == 1
        gaps = DISTANCES[metric](self.w[:, None], self.w)
        return (gaps * are_neighbors).sum(axis=1) / are_neighbors.sum(axis=1)

    def accuracy(self):
        (labels,), data = self.data.labels.values(), self.data
        votes = {}
        for row in data.training:
            votes.setdefault(self.distances[row].argmin(), Counter())[labels[row]] += 1
        units = sorted(votes)
        names = [max(sorted(votes[unit]), key=votes[unit].get) for unit in units]
        if self.classes:
            units, names = list(range(len(self.w))), self.classes
        rows = data.testing if data.held_out else data.training
        return np.mean([names[self.distances[row, units].argmin()] == labels[row] for row in rows])


def numbers(texts):
    """A dash stands for an error that the map does not have."""
    texts = [text for text in texts if text != "–"]
    return [float(text.rstrip("%")) / (100 if text.endswith("%") else 1) for text in texts]


def check_numbers(tab):
    """The readouts, the chart, the heat map, the score, the CSV file and the report's figure."""
    opened = saved.unpack(download(tab, "exports", "save"))
    pairs = list(zip(opened.runs, opened.steps, strict=True))
    maps = [Worked(run, step, opened.runs) for run, step in pairs]
    slack = 0.05 if any(it.has_ties for it in maps) else 0
    quantization = pytest.approx([it.quantization for it in maps], rel=0.006)
    shares = [it.topographic for it in maps if it.topographic is not None]
    topographic = pytest.approx(shares, abs=0.0051 + slack)
    reporter = tab.page.console.reporter
    summary = reporter.summary()
    assert numbers(summary["readouts"]["quantization"].split(" / ")) == quantization
    assert numbers(summary["readouts"]["topographic"].split(" / ")) == topographic
    for curve, worked in zip(summary["errors"], maps, strict=True):
        assert curve[-1, : len(worked.errors)] == pytest.approx(worked.errors, abs=slack + 1e-9)
    points = numbers_in(tab, "errors.csv")
    shown = summary["errors"][tab.bench.active][:, : len(maps[tab.bench.active].errors)]
    assert np.array(points) == pytest.approx(shown, rel=1e-5)

    if opened.display["views"].startswith("u-matrix"):
        metrics = {run.settings_at(step).metric for run, step in pairs}
        metric = metrics.pop() if len(metrics) == 1 else "euclidean"
        highest = max(it.u_matrix(metric).max() for it in maps)
        for scene in reporter.draw()[: len(maps)]:
            assert float(scene.ramp[1].replace("−", "-")) == pytest.approx(highest, rel=0.006)

    scores = re.findall(r"Accuracy ([\d.]+%)(.*?)</p>", tab.widget("score").html, re.DOTALL)
    accuracy = pytest.approx([it.accuracy() for it in maps if opened.step], abs=0.00051)
    assert numbers(score for score, _ in scores) == accuracy
    for (_, words), worked in zip(scores, maps, strict=False):
        assert f"at step {worked.step:,}" in words
        assert ("unfinished" in words) == worked.is_unfinished

    figure = dict(add_figure(tab)["rows"])
    assert numbers(figure["Quantization error"]) == quantization
    assert numbers(figure.get("Topographic error", [])) == topographic
    assert numbers(next((figure[it] for it in figure if it.startswith("Accuracy")), [])) == accuracy


def add_figure(tab):
    """Add to my report, with a picture in place of the browser's, and take it out again."""
    tab.widget("exports").handlers["report"]()
    (asked,) = (values["number"] for _, do, values in tab.messages if do == "figure")
    tab.tell("screen", "figure", asked, PNG)
    entries = Entries(tab.tab.work)
    ((key, figure),) = entries.all(FIGURE).items()
    entries.remove(f"{FIGURE} {key}")
    tab.settle()
    return figure


def check_grid(tab, name, values):
    opened = saved.unpack(download(tab, "exports", "save"))
    run, step = opened.runs[tab.bench.active], opened.steps[tab.bench.active]
    now = vars(run.settings_at(step))
    kind = type(now[name])
    placed = tuple(it for it in run.edits if (it.step, it.name) == (0, "drag") and name != "seed")
    runs = [Run(run.data, Settings(**now | {name: kind(value)}), placed) for value in values]
    expected = [Worked(each, 7, runs).errors for each in runs]
    assert np.array(numbers_in(tab, "grid.csv")) == pytest.approx(np.array(expected))


def reload(session, tab):
    reloaded = session(tab.address, tab.storage)
    reloaded.open_task("score")
    return reloaded


def bring(session, tab, chance, secret):
    """A teacher brings the student along, who tries something there and comes back."""
    stored = json.dumps(tab.storage.parts)
    teacher = session(chance.choice([tab.address, "page=lab&net=iris&step=9", "net=space&step=9"]))
    for message in (("teacher", secret), ("bring",)):
        teacher.send(teacher.shell.room.panel, *message)
    teacher.shell.disconnect()
    tab.show_page()
    assert made(tab) == made(teacher)
    tab.press(chance.choice(["Reset", "Step"]))
    tab.send(tab.shell.room.panel, "back")
    tab.show_page()
    assert json.dumps(tab.storage.parts) == stored


@pytest.mark.parametrize("seed", SEEDS)
def test_where_features_meet_every_number_is_right_and_nothing_else_changes(
    session, seed, monkeypatch
):
    """Each seed walks through another part of all the ordered pairs."""
    chance = random.Random(seed)
    monkeypatch.setattr("secrets.randbelow", chance.randrange)
    monkeypatch.setattr("somlab.shell.session.ROOM", room := Room())
    secret = room.open().removeprefix("#teacher=")
    every_pair = list(itertools.permutations([*FEATURES, reload, bring], 2))
    random.Random(seed // 6).shuffle(every_pair)
    net = chance.choice(["iris", "wine"]) if seed % 2 else "moons&scaling=standard"
    query = f"page=lab&net={net}&seed={seed}&lattice=grid&rows=3&columns=4&step=20&views=u-matrix"
    tab = reload(session, session(query + chance.choice(["", "&compare=1"])))
    before = parts_made(tab)
    for feature in itertools.chain(*every_pair[seed % 6 :: 6]):
        if feature is reload:
            tab, may_change = reload(session, tab), set()
        elif feature is bring:
            bring(session, tab, chance, secret)
            may_change = set()
        else:
            may_change = feature(tab, chance)
        now = parts_made(tab)
        assert tab.warnings == [], feature
        assert {part for part in now if now[part] != before[part]} <= may_change, feature
        was, left = (sum(map(len, it["edits"])) for it in (before, now))
        if left < was and feature is not compare:
            assert "Undo" in tab.widget("tuning").html, feature
        check_numbers(tab)
        before = now
