"""Where two features meet: one value for each result, fair lengths, and no choice lost."""

import csv
import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from somcore import Refusal
from somcore.catalog import CATALOG
from somcore.runs import Edit, map_at, saved
from somcore.runs.sweeps import Grid
from somlab import views
from somlab.cli import main
from somlab.lab.tasks import grid_figure
from somlab.views.snapshot import Display

IRIS = "page=lab&net=iris&seed=1"


def download(tab, *action):
    tab.tell(*action)
    return tab.downloads.popitem()


def rows_of(tab, file):
    _, content = download(tab, "downloads", "file", file)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1:]


def weights(tab):
    return [history.map.w.tolist() for history in tab.bench.histories]


def reopened(session, tab):
    """The same work from the address alone, and from the saved run."""
    other = session("page=lab")
    other.tell("exports", "open", *download(tab, "exports", "save"))
    return session(tab.address), other


# A result is a value


def test_equal_weights_are_equally_bright_whatever_the_metric(session):
    tab = session(f"{IRIS}&compare=1&b.metric=manhattan&views=u-matrix")
    first, second = tab.page.console.reporter.draw()
    alone = session(f"{IRIS}&views=u-matrix").page.console.reporter.draw()[0]
    assert first.ramp == second.ramp == alone.ramp
    assert str(first.as_plain_values()["marks"]) == str(second.as_plain_values()["marks"])


@pytest.mark.parametrize("view", ["space", "u-matrix"])
def test_a_grid_over_the_metric_is_euclidean_in_any_view(view):
    run = CATALOG["wine"].run(1)
    grid = Grid("metric", ("euclidean", "cosine"), (300,))
    figure = grid_figure.draw(run, grid, Display((view,)))
    w = map_at(replace(run, settings=replace(run.settings, metric="cosine")), 300).w.T
    gaps = np.linalg.norm(run.data.inputs[:, None] - w, axis=2)
    assert figure.rows[1].quantization == pytest.approx(gaps.min(axis=1).mean())
    assert "Euclidean" in figure.heading


@pytest.mark.parametrize("net", ["iris", "random-points"])
def test_a_grid_stays_as_it_was_made(session, net):
    tab = session(f"page=lab&net={net}&seed=1&edits=5:learning_factor:0.9&step=10")
    tab.tell("grid form", "field", "steps", "40")
    tab.tell("grid form", "make")
    made = rows_of(tab, "grid.csv")
    tab.press("Reset")
    tab.set("source", "wine")
    tab.set("source", net)
    for each in (tab, *reopened(session, tab)):
        assert rows_of(each, "grid.csv") == made


def test_a_grid_of_rows_that_are_gone_says_so(session):
    tab = session("page=lab")
    tab.set("source", "drawn")
    tab.tell("screen", "draw", [[0.2, 0.3], [0.6, 0.1]])
    tab.tell("grid form", "field", "steps", "5")
    tab.tell("grid form", "make")
    tab.tell("screen", "draw", [[0.9, 0.9]])
    again = session(tab.address, tab.storage)
    assert "Press Make the figure" in again.warnings[0]
    assert 'value="5"' in again.widget("grid form").html


def test_the_command_gives_a_saved_comparisons_error_as_the_page_does(session, tmp_path, capsys):
    tab = session(f"{IRIS}&metric=manhattan&compare=1&b.metric=cosine&step=200")
    (file := tmp_path / "run.somrun").write_bytes(download(tab, "exports", "save")[1])
    assert main(["train", str(file), "--json"]) == 0
    gaps = np.linalg.norm(tab.bench.data.inputs[:, None] - tab.bench.history.map.w.T, axis=2)
    told = json.loads(capsys.readouterr().out)["quantization_error"]
    assert told == pytest.approx(gaps.min(axis=1).mean())
    assert told == tab.bench.result().errors[0].quantization


def test_a_curve_is_of_the_same_rows_throughout_and_after_a_reload(session):
    tab = session("page=lab&net=digits&seed=1&step=250")
    tab.set("metric", "manhattan")  # which affords fewer rows
    curves = [rows_of(it, "errors.csv") for it in (tab, session(tab.address))]
    assert curves[0] == curves[1]


def test_the_rows_that_fit_worst_show_the_label_that_is_scored(session):
    tab = session("page=lab&net=penguins&seed=1&step=300&label=sex").open_task("score")
    worst = tab.words("score").partition("fits these worst")[2]
    assert "male" in worst
    assert not any(species in worst for species in tab.bench.data.labels["species"])


# A comparison is fair


def test_a_map_goes_on_while_the_other_waits_at_its_limit(session, monkeypatch):
    monkeypatch.setattr("somcore.helpers.limits.STEPS_TIMES_WEIGHTS", 3_000_000)
    tab = session(f"{IRIS}&compare=1&b.rule=batch&b.time_constant=4&speed=5000").open_task("score")
    limit = tab.bench.runs[1].last_step
    tab.press("Run again")
    while tab.bench.step < 2 * limit:
        tab.tick()
    tab.press("Stop")
    step = tab.bench.step
    assert tab.bench.steps == [step, limit]
    assert weights(tab)[0] == map_at(CATALOG["iris"].run(1), step).w.tolist()
    assert (
        f"Map B waits at step {limit}, its limit." in tab.page.console.reporter.summary()["status"]
    )
    first, second = tab.words("score").split("Map B. Accuracy")
    assert ("unfinished" in first, "unfinished" in second) == (True, False)
    for other in reopened(session, tab):
        assert weights(other) == weights(tab)


@pytest.mark.parametrize("active", "01")
def test_each_map_is_trained_to_its_own_end(session, active):
    tab = session(f"{IRIS}&time_constant=20&compare=1&b.time_constant=60").open_task("score")
    tab.tell("size", "edit", active)
    assert "Train to the end, steps 100 and 300" in tab.words("score")
    tab.tell("score", "finish")
    alone = [session(f"{IRIS}&time_constant={it}&step={5 * it}") for it in (20, 60)]
    for each in (tab, *reopened(session, tab)):
        assert weights(each) == [weights(it)[0] for it in alone]
    assert not re.search("unfinished|to the end", tab.words("score"))
    assert "map-A-step-100" in download(session(tab.address), "exports", "script")[0]
    tab.tell("screen", "seek", 50)
    assert tab.bench.steps == [50, 50]


def test_a_length_in_epochs_fits_both_maps(session):
    tab = session(f"{IRIS}&compare=1&b.rule=batch")
    for message in (("length", "10 Epochs "), ("anew",)):
        tab.tell("run length", *message)
    assert tab.bench.steps == [1500, 10]
    assert [run.settings.time_constant for run in tab.bench.runs] == [300, 2]
    assert saved.unpack(download(tab, "exports", "save")[1]).steps == [1500, 10]


# A choice is not dropped


@pytest.mark.parametrize("action", ["Run again", "link", "file", "other data", "other map"])
def test_a_sliders_value_counts_while_it_is_being_replayed(session, action):
    tab = session("page=lab&net=space&seed=1&time_constant=100&compare=1&step=600")
    tab.widget("distance_factor").value = 1
    assert tab.bench.settings.distance_factor == 5  # the replay has not begun
    if action == "link":
        (address,) = (values["query"] for _, do, values in tab.messages if do == "address")
    elif action == "file":
        tab.widget("exports").handlers["save"]()
    elif action == "other data":
        tab.widget("source").value = "iris"
    elif action == "other map":
        tab.widget("size").handlers["edit"]("1")
    else:
        tab.widget("run_again").clicks += 1
    tab.settle()
    if action == "other data":
        tab.set("source", "space")
    runs = session(address).bench.runs if action == "link" else tab.bench.runs
    if action == "file":
        runs = saved.unpack(tab.downloads.popitem()[1]).runs
    assert [run.settings.distance_factor for run in runs] == [1, 5]


def test_the_probe_outlives_a_reset_a_hold_out_a_scaling_and_a_saved_run(session):
    tab = session(IRIS).open_task("score")
    tab.tell("score", "type", "7.5, 3, 6.2, 2.2")
    tab.press("Reset")
    tab.tell("score", "hold out", "0.5")
    tab.set("scaling", "range")
    for each in (tab, reopened(session, tab)[1]):
        values = each.bench.data.scale.undo(each.overlays.probing.probe.vector)
        assert values == pytest.approx([7.5, 3, 6.2, 2.2])
    tab.set("source", "wine")
    assert tab.overlays.probing.probe is None


def test_a_probe_that_cosine_cannot_measure_waits_and_says_so(session):
    tab = session("page=lab&net=color&seed=1")
    tab.tell("probe", "color", "#000000")
    tab.set("metric", "cosine")
    assert "The probe is back once" in tab.notices[0]
    tab = session(tab.address, tab.storage)
    tab.set("metric", "euclidean")
    assert tab.overlays.probing.probe.name == "#000000"


def test_a_hold_out_and_a_larger_map_leave_each_change_at_its_step(session):
    tab = session(f"{IRIS}&rows=2&columns=2&edits=100:learning_factor:0.9&step=200").open_task(
        "score"
    )
    tab.tell("score", "hold out", "0.2")
    assert tab.bench.step == 200
    tab.tell("score", "enlarge")
    (run,) = tab.bench.runs
    assert (run.settings.learning_factor, run.settings.rows) == (0.25, 4)
    assert run.edits == (Edit(100, "learning_factor", 0.9),)


def test_a_chosen_input_is_not_held_out(session):
    row = CATALOG["iris"].load(0).holding_out(0.2).testing[0]
    tab = session(f"{IRIS}&edits=3:input:{row}&step=9").open_task("score")
    tab.tell("score", "hold out", "0.2")
    assert "that you chose at step 3" in tab.warnings[0]
    assert (tab.bench.data.held_out, len(tab.bench.runs[0].edits)) == (0, 1)


def test_map_b_comes_back_as_it_was_even_after_a_reload(session):
    tab = session(f"{IRIS}&compare=1&b.rows=3&b.edits=20:metric:cosine&b.waits_at=30&step=50")
    before = weights(tab)
    tab.set("compare", [])
    assert "Tick Compare two maps to bring it back" in tab.notices[0]
    tab = session(tab.address, tab.storage)
    tab.set("compare", [True])
    assert weights(tab) == before
    tab.tell("comparison", "copy")
    assert weights(tab) == before[:1] * 2


@pytest.mark.parametrize("how", ["a change in the past", "Reset", "from the start"])
def test_changes_that_leave_the_timeline_can_be_brought_back(session, how):
    tab = session("net=space&seed=1&edits=20:learning_factor:0.9&step=10")
    before = tab.bench.runs
    if how == "Reset":
        tab.press("Reset")
    else:
        tab.tell("screen", "seek", 30 if how == "from the start" else 10)
        tab.tell("tuning", "reach", "start" if how == "from the start" else "next")
        tab.set("learning_factor", 0.5)
    assert "1 change left the timeline. Undo" in tab.words("tuning")
    tab.tell("tuning", "undo")
    assert (tab.bench.runs, "Undo" in tab.words("tuning")) == (before, False)


def test_a_view_that_the_map_outgrows_comes_back(session):
    tab = session(f"{IRIS}&views=nearest,planes")
    tab.set("rows", "30")
    assert "does not suit the view Nearest label" in tab.notices[0]
    assert "nearest" not in tab.bench.display.views
    tab.set("rows", "6")
    assert tab.bench.display.views == ("nearest", "planes")


# Controls do what they say


@pytest.mark.parametrize(
    ("typed", "steps"),
    [
        ("1,500", (1500,)),
        ("100, 1,500, 20,000", (100, 1500, 20_000)),
        ("10,000", (10_000,)),
        ("10,20,300", (10, 20, 300)),
        ("100,1000", (100, 1000)),
    ],
)
def test_a_grids_steps_are_read_as_people_write_them(typed, steps):
    assert Grid.typed("seed", "1", typed, False).steps == steps


def test_a_comma_that_could_mean_either_is_asked_about_except_in_a_link():
    with pytest.raises(Refusal, match="Write 100500 or 100, 500"):
        Grid.typed("seed", "1", "100,500", False)
    with pytest.raises(Refusal, match="with a point"):
        Grid.typed("learning_factor", "0,1 0,5", "10", False)
    assert Grid.parse("seed:1:1,500").steps == (1, 500)


def test_a_map_that_flies_apart_is_left_out_of_the_common_scale(session):
    query = "page=lab&net=space&seed=1&views=u-matrix&step=400"
    tab = session(f"{query}&compare=1&b.neighborhood=mexican-hat&b.learning_factor=0.9")
    sound, flying = tab.page.console.reporter.draw()
    assert sound.ramp == session(query).page.console.reporter.draw()[0].ramp
    assert "off the scale" in flying.caption


def test_labels_that_are_colors_have_those_colors(session):
    tab = session("page=lab&net=color&seed=1")
    legend = {name: code for code, name in views.draw("classes", tab.bench.snapshots()[0]).legend}
    assert (legend["red"], legend["blue"]) == ("#ff0000", "#0000ff")
    tab.tell("own", "file", "t.csv", b"a,b,team\n" + b"1.5,2,Red\n3,1.5,blue\n" * 4)
    legend = views.draw("hits", tab.bench.snapshots()[0]).legend
    assert legend == (("#ff0000", "Red"), ("#0000ff", "blue"))


def test_resets_caption_tells_whether_the_start_is_new(session):
    assert "same_start" in session("net=space").page.panel.hidden_parts
    assert "new_start" in session("net=space&hide=seed").page.panel.hidden_parts


# Which column is scored

#: Both labels say yes or no. One follows the first feature, and the other the second.
TWO_QUESTIONS = b"a,b,sick,smokes\n" + b"".join(
    f"{9 * (row % 2) + row / 99},{9 * (row // 2 % 2) - row / 99},".encode()
    + f"{('no', 'yes')[row % 2]},{('no', 'yes')[row // 2 % 2]}\n".encode()
    for row in range(80)
)


def scored_by_the_command(capsys, *given):
    assert main(["train", *map(str, given), "--json"]) == 0
    test = json.loads(capsys.readouterr().out)["test"]
    return test["label"], test["accuracy"]


@pytest.mark.parametrize("method", ["som", "lvq"])
def test_the_command_scores_a_saved_run_by_the_column_that_the_page_did(
    session, tmp_path, capsys, method
):
    tab = session("page=lab&seed=1").open_task("score")
    tab.tell("own", "file", "T.csv", TWO_QUESTIONS)
    for column in "23":
        tab.tell("own", "role", column, "label")
    tab.set("method", method)
    tab.tell("score", "hold out", "0.2")
    tab.tell("screen", "seek", 2000)
    tab.bench.show(label="smokes")  # the classes of LVQ's units are still about being sick
    tab.settle()
    assert tab.page.measures()[0][1] == ["100.0%"]
    (file := tmp_path / "run.somrun").write_bytes(download(tab, "exports", "save")[1])
    assert scored_by_the_command(capsys, file) == ("smokes", 1)


def test_the_command_scores_lvq_by_the_column_that_it_learned(tmp_path, capsys):
    (table := tmp_path / "T.csv").write_bytes(TWO_QUESTIONS)
    options = "--method lvq --label sick --label smokes --class-column smokes --held-out 0.2"
    assert scored_by_the_command(capsys, table, *options.split()) == ("smokes", 1)


def test_lvq_does_not_learn_an_id_that_was_made_a_label_first(tmp_path, capsys):
    rows = (f"{700_001 + 13 * row},{row % 2 * 9 + row / 99},{'xy'[row % 2]}" for row in range(40))
    (table := tmp_path / "T.csv").write_text("\n".join(["case,size,kind", *rows]))
    options = "--method lvq --label case --label kind --held-out 0.2"
    assert scored_by_the_command(capsys, table, *options.split()) == ("kind", 1)


def test_the_column_that_lvq_learns_is_kept_with_a_reason(session):
    tab = session("page=lab&seed=1")
    tab.tell("own", "file", "T.csv", TWO_QUESTIONS)
    for column in "23":
        tab.tell("own", "role", column, "label")
    tab.set("method", "lvq")
    tab.set("class_column", "smokes")
    tab.tell("own", "role", "3", "ignore")
    assert tab.warnings[0].startswith("LVQ learns the classes in 'smokes', so that must be")
    assert "smokes" in tab.bench.data.labels
