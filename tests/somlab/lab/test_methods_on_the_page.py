"""The methods and dragged units in the Lab."""

import re

import numpy as np
import pytest
from sklearn.cluster import KMeans

from somcore.catalog import CATALOG
from somcore.methods import METHODS
from somcore.runs import map_at, saved
from somcore.runs.edits import Drag
from somlab import views
from somlab.bench.streaming.encoding import Encoder
from somlab.room.room import Room
from somlab.views.drawing.marks import Lines, Polygons
from somlab.views.output import figure, painting

OTHERS = [name for name in METHODS if name != "som"]
LABELED = b"a,b,kind,size\n" + b"".join(
    f"{row % 7},{row % 5},{'xy'[row % 7 > 3]},{'SML'[row % 5 // 2]}\n".encode() for row in range(35)
)


def summary(tab):
    return tab.page.console.reporter.summary()


def scenes(tab):
    return tab.page.console.reporter.draw()


def drag(tab, unit, place, pane=0):
    tab.tell("screen", "drag", pane, "move", unit, [0.5, 0.5])
    tab.tell("screen", "drag", pane, "drop", unit, place)


def run_until_it_stops(tab):
    tab.set("speed", 5000)
    tab.press("Start")
    for _ in range(2000):
        tab.tick()
    assert not tab.bench.running


@pytest.mark.parametrize("method", OTHERS)
@pytest.mark.parametrize("net", ["moons", "iris", "color", "all-animals"])
def test_every_view_and_stage_is_drawn_and_speaks_of_no_lattice(session, net, method):
    tab = session(f"page=lab&net={net}&seed=1&clusters=2")
    tab.set("method", method)
    if method == "lvq" and net in ("color", "all-animals"):
        (refusal,) = tab.warnings
        assert "LVQ learns from rows that are labeled" in refusal
        assert tab.widget("method").value == "som"
        return
    tab.press("Step")
    (snapshot,) = tab.overlays.snapshots()
    drawn = [views.draw(view, snapshot) for view in views.offered(snapshot.backdrop)]
    said = [summary(tab)["status"], tab.page.console.reporter.frame()["event"]]
    tab.press("Explain this step")
    for stage in range(len(METHODS[method].stages)):
        tab.tell("explanation", "stage", str(stage))
        said.append(tab.words("explanation"))
        said += [it["title"] + it["caption"] for it in tab.page.console.reporter.frame()["scenes"]]
    said += [scene.title + scene.caption for scene in drawn]
    assert not re.search("lattice|neighbor|u-matrix|nan", " ".join(said).lower())
    assert {"lattice", "topographic", "rows", "neighborhood"} <= set(tab.page.panel.hidden_parts)
    assert Encoder().encode([{"scenes": [scene.as_plain_values() for scene in drawn]}])
    assert tab.warnings == []


def inside(corners, point):
    sides, to_point = np.roll(corners, -1, axis=0) - corners, point - corners
    turns = sides[:, 0] * to_point[:, 1] - sides[:, 1] * to_point[:, 0]
    return (turns >= -1e-6).all() or (turns <= 1e-6).all()


def test_lvqs_cells_have_the_color_of_the_class_that_the_score_gives(session):
    tab = session("page=lab&net=moons&method=lvq&seed=2&step=500")
    scene, (snapshot,) = scenes(tab)[0], tab.bench.snapshots()
    cells, border = scene.marks[0].outlined()
    assert (type(cells), type(border)) == (Polygons, Lines)
    polygons, fills = cells.outlines, {"upper": set(), "lower": set()}
    for place in np.random.default_rng(0).random((100, 2)):
        distances = np.linalg.norm(scene.units - place, axis=1)
        if np.diff(np.sort(distances)[:2]) > 0.005:
            (cell,) = (at for at, corners in enumerate(polygons) if inside(corners, place))
            fills[snapshot.som.parameters.classes[distances.argmin()]].add(tuple(cells.fill[cell]))
    (upper,), (lower,) = fills.values()
    assert upper != lower
    assert upper in {it for _, it in painting.paint([scene], "", 200).getcolors(10**6)}
    assert len(figure.filled(scene, 200).renderers[0].data_source.data["xs"]) == 8


def test_k_means_stops_by_itself_where_lloyds_algorithm_does(session):
    tab = session("page=lab&net=clusters&method=k-means&seed=1")
    assert tab.bench.speed == 2
    for unit, place in enumerate([(0.1, 0.1), (0.3, 0.1), (0.1, 0.3), (0.3, 0.3)]):
        drag(tab, unit, place)
    start = tab.bench.history.map.w.T
    lloyd = KMeans(4, init=start, n_init=1, tol=0).fit(tab.bench.data.inputs)
    assert "converged" not in summary(tab)["status"]
    run_until_it_stops(tab)
    assert tab.bench.step == lloyd.n_iter_ - 1  # its last round only finds that nothing changes
    assert np.allclose(tab.bench.history.map.w.T, lloyd.cluster_centers_)
    assert "k-means has converged" in summary(tab)["status"]

    tab.press("Run again")
    tab.tell("screen", "seek", 0)
    assert np.array_equal(tab.bench.history.map.w.T, start)
    tab.tell("advice", "finish")
    assert tab.bench.step == lloyd.n_iter_ - 1
    assert "Train to the end" not in tab.widget("advice").html
    tab.press("Reset")
    assert (tab.bench.runs[0].edits, "Undo" in tab.widget("tuning").html) == ((), True)
    assert "tuning" not in tab.page.panel.hidden_parts


def test_k_means_explains_its_mean_with_the_rows_that_a_unit_wins(session):
    tab = session("page=lab&net=clusters&method=k-means&seed=1")
    rows, w = tab.bench.data.inputs, tab.bench.history.map.w.T
    won = rows[np.linalg.norm(rows[:, None] - w, axis=2).argmin(axis=1) == 2]
    tab.press("Explain this step")
    tab.tell("screen", "pick", [0, "unit", 2], None)
    tab.tell("explanation", "stage", "1")
    text = tab.words("explanation")
    assert f"Unit 2, with {len(won)} inputs" in text
    found = re.findall(rf"([\d.]+) / {len(won)} ([\d.]+)", text)
    expected = np.column_stack([won.sum(axis=0), won.mean(axis=0)])
    assert np.array(found, float) == pytest.approx(expected, abs=1e-4)


def test_lvq_explains_a_push_and_the_gas_a_rank(session):
    tab = session("page=lab&net=moons&method=lvq&units=2&seed=1")
    tab.press("Explain this step")
    _, record = tab.bench.history.preview()
    wrong = 1 - tab.bench.history.map.parameters.classes.index(record.label)
    drag(tab, wrong, tab.bench.backdrops[0].projection.place(record.input[None])[0].tolist())
    tab.tell("explanation", "stage", "2")
    assert "pushed away. h = −1" in tab.words("explanation")

    tab = session("page=lab&net=moons&method=neural-gas&distance_factor=2&distance_law=constant")
    tab.press("Explain this step")
    _, record = tab.bench.history.preview()
    tab.tell("screen", "pick", [0, "unit", int(record.distances.argsort()[2])], None)
    tab.tell("explanation", "stage", "2")
    assert "k = 2, so h is exp(−2 / 2). h ≈ 0.3679" in tab.words("explanation")


def test_changing_the_method_and_back_loses_no_choice_even_over_a_reload(session):
    tab = session("page=lab&net=clusters&seed=1&lattice=ring&length=9&learning_factor=0.4")
    som, shown = tab.bench.settings, tab.bench.display.views
    tab.set("method", "k-means")
    tab.tell("size", "set", "units", "5")
    drag(tab, 4, [0.2, 0.2])
    k_means = tab.bench.runs[0]
    tab.set("method", "som")
    assert (tab.bench.settings, tab.bench.display.views) == (som, shown)
    tab = session(tab.address, tab.storage)
    tab.set("method", "k-means")
    assert (tab.bench.settings, tab.bench.runs[0].edits) == (k_means.settings, k_means.edits)
    tab.press("Defaults")
    assert tab.bench.settings == CATALOG["clusters"].run(1, "k-means").settings


def test_the_method_stays_for_new_data_that_suits_it(session):
    tab = session("page=lab&net=moons&method=lvq")
    tab.set("source", "wine")
    assert (tab.bench.settings.method, tab.bench.settings.units) == ("lvq", 12)
    tab.set("source", "square")
    tab.set("method", "k-means")
    tab.set("source", "drawn")
    tab.tell("screen", "draw", [[0.1, 0.1], [0.9, 0.9]])
    run_until_it_stops(tab)
    assert (tab.bench.settings.method, tab.bench.settings.units, tab.warnings) == ("k-means", 4, [])


def test_lvq_learns_the_chosen_column_of_own_data_and_shows_it(session):
    tab = session("page=lab&net=moons&method=lvq")
    tab.tell("own", "file", "T.csv", LABELED)
    tab.tell("own", "role", "3", "label")
    tab.set("class_column", "size")
    tab.tell("screen", "seek", 200)
    assert set(tab.bench.history.map.parameters.classes) == {"S", "M", "L"}
    assert [label for _, label in scenes(tab)[0].legend] == ["L", "M", "S"]
    tab.set("class_column", "kind")
    tab.tell("screen", "seek", 200)
    tab.set("method", "som")
    tab.set("method", "lvq")
    assert (set(tab.bench.history.map.parameters.classes), tab.warnings) == ({"x", "y"}, [])


@pytest.mark.parametrize("first", METHODS)
def test_any_two_methods_compare_with_as_many_units_and_travel_in_a_link(session, first):
    size = "rows=2&columns=3" if first == "som" else "units=6"
    for second in METHODS.keys() - {first}:
        tab = session(f"page=lab&net=moons&seed=1&method={first}&{size}&task=compare")
        tab.tell("comparison", "try", second)
        assert [it.map.lattice.size for it in tab.bench.histories] == [6, 6]
        assert "unfinished" not in summary(tab)["status"]
        drag(tab, 5, [0.3, 0.9], pane=1)
        other = session(tab.address)
        for ours, theirs in zip(tab.bench.histories, other.bench.histories, strict=True):
            assert np.array_equal(ours.map.w, theirs.map.w)
        assert tab.warnings == other.warnings == []


def test_a_comparison_says_that_a_step_of_k_means_is_an_epoch(session):
    tab = session("page=lab&net=moons&seed=1&compare=1&b.method=k-means&b.units=9&step=1")
    assert "A step shows map B all 400 inputs, and map A only one." in summary(tab)["status"]


def test_dead_units_are_told_with_the_methods_own_cure(session):
    tab = session(
        "page=lab&net=clusters&seed=1&method=winner-only&units=200&start=random&step=5000"
    )
    assert "dead units, which win no input. Try Conscience 10" in summary(tab)["status"]


def test_one_drag_is_one_edit_and_a_run_waits_for_it(session):
    tab = session("page=lab&net=square&seed=1&step=40")
    tab.press("Start")
    for place in ([0.2, 0.2], [0.4, 0.3]):
        tab.tell("screen", "drag", 0, "move", 7, place)
        step = tab.bench.step
        tab.tick()
        assert (tab.bench.step, tab.bench.runs[0].edits) == (step, ())
        assert scenes(tab)[0].units[7] == pytest.approx(place, abs=0.002)
    tab.tell("screen", "drag", 0, "drop", 7, [0.9, 0.1])
    assert tab.bench.running
    assert [edit.step for edit in tab.bench.runs[0].edits] == [step]

    tab.tell("screen", "seek", step + 50)
    tab.tell("exports", "save")
    (run,) = saved.unpack(tab.downloads.popitem()[1]).runs
    tab.tell("exports", "script")
    exec(tab.downloads.popitem()[1], script := {})
    for som in (session(tab.address).bench.history.map, map_at(run, step + 50), script["som"]):
        assert np.array_equal(som.w, tab.bench.history.map.w)
    tab.tell("screen", "seek", step)
    assert scenes(tab)[0].units[7] == pytest.approx([0.9, 0.1], abs=0.002)
    tab.tell("screen", "seek", step - 1)
    assert scenes(tab)[0].units[7] != pytest.approx([0.9, 0.1], abs=0.002)


def test_a_canceled_or_stale_drag_changes_nothing(session):
    tab = session("page=lab&net=square&seed=1")
    before = scenes(tab)[0].units
    tab.tell("screen", "drag", 0, "move", 7, [0.2, 0.2])
    tab.tell("screen", "drag", 0, "cancel", 7, [0.2, 0.2])
    drag(tab, 100, [0.2, 0.2])
    assert np.array_equal(scenes(tab)[0].units, before)
    tab.set("source", "iris")
    drag(tab, 1, [0.2, 0.2])
    assert (tab.bench.runs[0].edits, tab.warnings, scenes(tab)[0].drags) == ((), [], False)


@pytest.mark.parametrize("method", ["lvq", "neural-gas"])
def test_the_room_guesses_any_methods_winner_and_cannot_drag_meanwhile(
    session, monkeypatch, method
):
    monkeypatch.setattr("somlab.shell.session.ROOM", room := Room())
    secret, student = room.open().removeprefix("#teacher="), session("page=lab")
    teacher = session(f"page=lab&net=moons&method={method}&step=9")
    drag(teacher, 0, [0.1, 0.1])
    for message in (("teacher", secret), ("ask",)):
        teacher.send(teacher.shell.room.panel, *message)
    student.show_page()
    drag(student, 1, [0.9, 0.9])
    assert np.array_equal(student.bench.history.map.w, teacher.bench.history.map.w)
    student.tell("screen", "pick", [0, "unit", 3], None)
    assert room.poll.tally(teacher.bench.settings.units)[3] == 1


def test_lvq_learns_anew_when_its_labels_change_and_refuses_to_lose_them(session):
    tab = session("page=lab&net=moons&method=lvq")
    tab.tell("own", "file", "T.csv", LABELED + b"3,,,S\n,2,y,\n")
    tab.tell("size", "set", "units", "6")
    tab.tell("screen", "seek", 200)
    tab.tell("own", "role", "2", "ignore")
    history = tab.bench.history
    assert (history.step, set(history.map.parameters.classes)) == (200, {"S", "M", "L"})
    assert np.array_equal(history.map.w, map_at(history.run, 200).w)
    tab.tell("own", "role", "3", "ignore")
    assert "LVQ learns from rows" in " ".join([*tab.warnings, tab.widget("own").html])
    assert tab.bench.history is history


@pytest.mark.parametrize("method", OTHERS)
def test_a_row_with_missing_cells_is_explained(session, method):
    tab = session(f"page=lab&net=moons&method={method}")
    tab.tell("own", "file", "T.csv", LABELED.replace(b"0,0,x,S", b"0,,,S"))
    tab.press("Explain this step")
    if tab.bench.has_one_input:
        tab.tell("explanation", "input", "2")
    for stage in range(len(METHODS[method].stages)):
        tab.tell("explanation", "stage", str(stage))
        assert "nan" not in tab.words("explanation").lower()
    tab.tell("explanation", "take")
    assert (tab.bench.settings.method, tab.bench.step, tab.warnings) == (method, 1, [])


def test_an_empty_drawing_is_not_judged_and_its_comparison_can_be_ended(session):
    tab = session("page=lab&net=iris&compare=1&b.method=k-means&task=compare")
    tab.set("source", "drawn")
    assert summary(tab)["status"] == ""
    assert "Compare" in tab.words("task names")
    tab.set("compare", [])
    assert len(tab.bench.runs) == 1


@pytest.mark.parametrize(("data", "is_gray"), [("clusters", True), ("ring", False)])
def test_cells_have_no_color_that_could_be_taken_for_a_class(session, data, is_gray):
    cells = scenes(session(f"page=lab&net={data}&method=k-means&views=cells"))[0].marks[0]
    assert (np.ptp(cells.fill, axis=1).max() < 16) == is_gray
    assert len(np.unique(cells.fill, axis=0)) > 3


def test_a_placed_unit_keeps_its_place_when_a_row_is_left_out(session):
    tab = session("page=lab")
    rows = "".join(f"{at % 7}.5,{at * at % 11}.25\n" for at in range(30))
    tab.tell("own", "file", "t.csv", f"a,b\n{rows}40.5,3.25\n".encode())
    tab.set("method", "k-means")
    bench = tab.bench
    bench.drag(0, Drag(1, tuple(bench.data.scale.apply([2, 9]))))
    bench.step_once()
    bench.drag(0, Drag(0, (0, 0)))
    tab.tell("own", "choose", "skip_rows", "32")
    assert (len(bench.data), bench.step) == (30, 0)
    assert bench.data.scale.undo(bench.history.map.w[:, 1]) == pytest.approx([2, 9])
    assert "without 1 change" in tab.notices[-1]
    tab.tell("score", "hold out", "0.2")
    assert len(bench.data.testing) == 6
    assert bench.data.scale.undo(bench.history.map.w[:, 1]) == pytest.approx([2, 9])


@pytest.mark.parametrize(
    ("slot", "away", "back"), [("compare", [], [True]), ("method", "som", "k-means")]
)
def test_a_unit_that_is_set_aside_comes_back_to_its_place_on_another_scale(
    session, slot, away, back
):
    tab = session("page=lab&net=cities&seed=1&compare=1&b.method=k-means")
    tab.tell("size", "edit", "1")
    bench = tab.bench
    place = bench.data.values[0].tolist()
    bench.drag(1, Drag(0, tuple(bench.data.inputs[0])))
    tab.set(slot, away)
    tab.tell("score", "hold out", "0.5")
    assert bench.data.scale.apply(place).tolist() != CATALOG["cities"].load(1).inputs[0].tolist()
    tab.set(slot, back)
    assert bench.data.scale.undo(bench.histories[1].map.w[:, 0]) == pytest.approx(place)


@pytest.mark.parametrize("asked", ["", "&grid=metric:euclidean:20"])
def test_a_grid_starts_from_the_placed_units(session, asked):
    placed = "edits=0:drag:2_0.726_0.65,0:drag:0_0.779_0.867"
    tab = session(f"page=lab&net=clusters&seed=1&method=k-means&{placed}&step=20{asked}")
    if not asked:
        for name, entry in (("setting", "metric"), ("values", "euclidean"), ("steps", "20")):
            tab.tell("grid form", "field", name, entry)
        tab.tell("grid form", "make")
    run = tab.bench.history.run
    fitted = KMeans(4, init=map_at(run, 0).w.T, n_init=1, tol=0).fit(run.data.inputs)
    error = fitted.transform(run.data.inputs).min(axis=1).mean()
    assert f"{error:.3g}" in tab.words("grid errors")


def test_each_of_k_means_units_stays_a_cluster_as_their_number_changes(session):
    tab = session("page=lab&net=iris&method=k-means&seed=1&clusters=3")
    for units, clusters in ((5, 5), (20, 12), (1, 1), (4, 4)):
        tab.set("units", str(units))
        assert tab.bench.display.clusters == clusters
    tab.set("method", "neural-gas")
    assert tab.bench.display.clusters == 4
    tab.bench.show(clusters=2)
    tab.set("units", "6")
    assert tab.bench.display.clusters == 2
