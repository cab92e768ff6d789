from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from bokeh.document import Document

from somcore.data import Dataset
from somcore.runs import Run, Settings, map_at
from somlab.experiments.files import FOLDER, experiments, read
from somlab.experiments.measures import MEASURES
from somlab.experiments.record import has_changed
from somlab.experiments.sweep import untwisted
from somlab.report.entries import EXPERIMENT, Entries

COMPARISONS = [name for name, experiment in experiments().items() if not experiment.sweep]


def test_every_file_is_an_experiment():
    assert len([*FOLDER.glob("*.toml")]) == len(experiments())


@pytest.mark.parametrize("name", [*COMPARISONS, "the manual's"])
def test_each_claim_holds_over_several_seeds(name, tmp_path):
    manual = (FOLDER.parents[3] / "docs" / "formats.md").read_text("utf-8")
    (tmp_path / "example.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    experiment = experiments().get(name) or read(tmp_path / "example.toml")
    assert experiment.claims
    for seed in range(5):
        runs = experiment.runs(seed)
        measured = experiment.measured(runs, [map_at(run, experiment.steps) for run in runs])
        assert experiment.came_true(measured)
        for claim in experiment.claims:
            for value, (low, high) in zip(measured[claim.measure], (claim.a, claim.b), strict=True):
                assert low <= value <= high, (seed, claim)


def test_the_sweep_agrees_with_the_shares_measured_independently():
    sweep = experiments()["sweep"].sweep
    for count, share in zip(untwisted("sweep", range(100)), sweep.expected, strict=True):
        assert count == pytest.approx(100 * share, abs=1 + 25 * (share * (1 - share)) ** 0.5)


def test_a_row_that_shares_its_unit_is_not_its_own_neighbor():
    data = Dataset("Line", np.array([[0.0], [1], [2], [3]]), ("x",))
    apart, together = (Run(data, Settings(lattice="chain", length=4)).new_map() for _ in "AB")
    for unit, weight in enumerate((0.5, 2.5, 9, 9)):
        apart.move_unit(unit, (unit,))
        together.move_unit(unit, (weight,))
    # Among four rows, the three nearest are the three others on any map.
    assert MEASURES["same-neighbors"].of(together, data, apart) == 1


def test_the_charts_leave_out_what_neither_method_has(session):
    tab = session("page=experiments&experiment=conscience")
    assert {"sigma", "topographic"} <= {*tab.page.panel.hidden_parts}
    tab.set("experiment", "twist")
    assert tab.page.panel.hidden_parts == ["sweep"]


def test_a_prediction_stands_once_the_run_has_begun(session):
    tab = session("page=experiments&experiment=twist&prediction=1&step=3500")
    assert "Watch" not in tab.widget("question").html
    tab.widget("question").handlers["predict"]("2")
    tab.tell("screen", "seek", 5000)
    assert "You expected “The same as A" in tab.widget("outcome").html


@pytest.mark.parametrize(("seed", "words"), [(91204, "an exception"), (0, "As you predicted")])
def test_the_outcome_is_told_from_what_happened(session, seed, words):
    tab = session(f"page=experiments&experiment=another-seed&seed={seed}&prediction=2&step=5000")
    assert words in tab.widget("outcome").html
    tab.show_page("report")
    tab.show_page("experiments")
    assert words in tab.widget("outcome").html


def test_a_canceled_sweep_can_go_on(session, monkeypatch):
    monkeypatch.setattr("somlab.experiments.sweep.untwisted", lambda _, seeds: [len(seeds)] * 5)
    tab = session("page=experiments&experiment=sweep")
    progress = tab.widget("progress")
    tab.widget("question").handlers["predict"]("2")
    tab.send(tab.tab, "cancel job", "Running the sweep")
    assert ("Go on" in progress.html, tab.widget("outcome").html) == (True, "")
    tab.send(progress, "go on")
    assert "Go on" not in progress.html
    assert tab.widget("outcome").html.count("<td>100%</td>") == 5

    # A closing tab draws once more. It lacks the document's lock, so any change would raise.
    source, document, changes = tab.widget("plot").object.renderers[0].data_source, Document(), []
    document.add_root(source)
    document.on_change(lambda event: changes.append(event))
    drawn = source.data
    tab.page.shown.draw()
    assert source.data is drawn
    assert changes == []


def reported(tab):
    tab.show_page("report")
    return tab.page.panel.html


def entries(tab):
    return Entries(tab.tab.work).all(EXPERIMENT)


def finished(session, query="experiment=twist", storage=None, words="Too narrow."):
    tab = session(f"page=experiments&{query}", storage)
    tab.tell("question", "predict", "2")
    tab.tell("screen", "seek", tab.page.shown.experiment.steps)
    tab.tell("outcome", "write", tab.page.shown.record.box_name, words)
    return tab


@pytest.mark.parametrize("step", [2000, 5000])
@pytest.mark.parametrize("then", ["nothing", "reset", "reload", "a link with the answer"])
def test_a_choice_made_after_a_look_is_no_prediction(session, step, then):
    tab = session("page=experiments&experiment=twist")
    tab.tell("screen", "seek", step)
    if then == "reset":
        tab.press("Reset")
    elif then != "nothing":
        answer = "&prediction=2" if then != "reload" else ""
        tab = session(f"page=experiments&experiment=twist{answer}", tab.storage)
    tab.send(tab.widget("question"), "predict", "2")
    tab.tell("screen", "seek", 5000)
    tab = session(tab.address, tab.storage)
    assert "As you predicted" not in tab.widget("outcome").html
    assert "None. After seeing some of the run, I chose: Spread" in reported(tab)


def test_a_prediction_outlasts_a_reset_and_stays_out_of_the_link(session, monkeypatch):
    monkeypatch.setattr("somlab.experiments.panel.new_seed", lambda: 1)
    tab = session("page=experiments&experiment=twist")
    tab.send(tab.widget("question"), "predict", "1")
    tab.tell("screen", "seek", 2000)
    tab.press("Reset")
    tab.send(tab.widget("question"), "predict", "2")
    assert 'aria-pressed="true"' not in session(tab.address).widget("question").html
    tab.tell("screen", "seek", 5000)
    tab = session(tab.address, tab.storage)
    assert "You expected “The same as A" in tab.widget("outcome").html
    assert "<b>My prediction:</b> The same as A" in reported(tab)


def test_a_look_at_one_experiment_leaves_the_next_one_open(session):
    tab = session("page=experiments&experiment=twist&step=2000")
    assert "late guess" in tab.widget("question").html
    tab.set("experiment", "chain")
    assert "Choose what you expect" in tab.widget("question").html


@pytest.mark.parametrize("straight_past_the_end", [False, True])
def test_the_outcome_is_of_the_last_step_however_far_the_maps_go(session, straight_past_the_end):
    experiment = experiments()["never-settles"]
    runs = experiment.runs(0)
    drift = experiment.measured(runs, [map_at(run, 8000) for run in runs])["restlessness"]
    tab = session("page=experiments&experiment=never-settles")
    for step in [21000] if straight_past_the_end else [8000, 21000]:
        tab.tell("screen", "seek", step)
    tab.set("experiment", "chain")
    tab.set("experiment", "never-settles")
    [entry] = entries(session(tab.address, tab.storage)).values()
    numbers = [float(text.replace("−", "-")) for text in entry["rows"][0][1]]
    assert numbers == pytest.approx(drift, rel=0.01)
    assert "8,000 steps" in entry["settings"]


def test_a_net_that_is_twisted_at_all_bears_the_answer_out(session):
    assert "As you predicted" in finished(session, "seed=23865").widget("outcome").html


def test_no_key_runs_a_hidden_map_or_makes_a_prediction_late(session):
    tab = session("page=experiments&experiment=sweep")
    tab.tell("screen", "toggle")
    assert not tab.bench.running
    tab.set("experiment", "no-neighborhood")
    tab.tell("screen", "step")
    assert (tab.bench.step, "late" in tab.widget("question").html) == (0, False)


def test_a_finished_experiment_stays_finished_when_rewound_and_the_menu_shows_it(session):
    tab = finished(session)
    tab.tell("screen", "seek", 100)
    again = session("page=experiments&experiment=twist", tab.storage)
    assert (again.bench.step, "Too narrow." in again.widget("outcome").html) == (100, True)
    ticked = [name for title, name in again.widget("experiment").options.items() if "✓" in title]
    assert ticked == ["twist"]


def test_a_link_or_another_seed_replaces_nothing_until_the_student_says_so(session):
    tab = finished(session)
    before = dict(tab.storage.parts)
    other = session("page=experiments&experiment=twist&seed=7&prediction=1&step=5000", tab.storage)
    assert tab.storage.parts == before
    assert "My report has your run with seed 0" in other.widget("outcome").html
    other.tell("outcome", "keep")
    [entry] = entries(other).values()
    assert (entry["seed"], entry["words"]) == (7, "Too narrow.")
    assert entry["prediction"].startswith("Spread")


@pytest.mark.parametrize(
    "change",
    [{"question": "Is $σ$ small?"}, {"options": ["$\\sigma$"], "answer": 1}, {"steps": 100}],
    ids=str,
)
def test_an_answer_stays_with_the_question_that_it_answered(session, monkeypatch, change):
    tab = finished(session)
    [(key, entry)] = entries(tab).items()
    assert not has_changed(key, entry)
    monkeypatch.setitem(experiments(), "twist", replace(experiments()["twist"], **change))
    later = session("page=experiments&experiment=twist", tab.storage)
    asked = later.widget("question").html
    assert ("has changed" in asked, "$" in asked, later.widget("outcome").html) == (True, False, "")
    later.tell("question", "predict", "1")
    old, new = entries(later).values()
    assert (old, has_changed(key, old), new["is_late"], new["words"]) == (entry, True, False, "")


def test_a_shipped_experiment_keeps_its_edition():
    assert experiments()["twist"].edition == "2dcc05d5"


@pytest.mark.parametrize("is_same_question", [True, False])
def test_what_release_0_2_kept_is_read(session, is_same_question):
    twist = experiments()["twist"]
    expected = {"option": 3, "has_looked": True, "is_late": False}
    tab = session("page=learn")
    tab.tab.work.put("experiment twist", {"seed": 4, "step": 5000, "expected": expected})
    tab.tab.work.put("experiment chain", {"seed": 0, "step": 10, "expected": expected})
    entry = {
        "words": "Mine.",
        "number": 1,
        "title": "1. Old",
        "is_late": False,
        "question": twist.question if is_same_question else "Last week's?",
        "prediction": "Huddled in the middle.",
        "outcome": "Spread over the points, but twisted.",
        "headings": ["A", "B"],
        "rows": [["Area folded over", ["0%", "77%"]]],
        "settings": "A: Distance factor 5. B: Distance factor 1. Seed 4, 5,000 steps.",
    }
    tab.tab.work.put("report experiment twist", entry)
    tab.show_page("experiments")
    shown = [it in tab.widget("outcome").html for it in ("“Huddled", "77%", "Mine.")]
    assert shown == [is_same_question] * 3
    assert tab.bench.settings.seed == (4 if is_same_question else 0)
    assert entries(tab) == {"twist": entry}
    tab.set("experiment", "chain")
    assert tab.page.shown.record.prediction.option == 3


def test_the_cultivars_are_not_called_as_the_maps_are():
    for run in experiments()["unscaled"].runs(0):
        assert Counter(run.data.labels["cultivar"]) == {
            "Barolo": 59,
            "Grignolino": 71,
            "Barbera": 48,
        }


def test_a_downloaded_report_brings_the_page_back_in_another_browser(session):
    tab = finished(session, "seed=12")
    tab.show_page("report")
    tab.send(tab.page.panel, "name", "Ann")
    tab.send(tab.page.panel, "download")
    home = session("page=report")
    home.send(home.page.panel, "open", *tab.downloads.popitem())
    home.navigate("page=experiments&experiment=twist")
    assert (home.bench.settings.seed, home.bench.step) == (12, 5000)
    assert all(it in home.widget("outcome").html for it in ("As you predicted", "Too narrow."))


def test_a_second_tab_takes_no_new_first_prediction(session):
    first = session("page=experiments&experiment=twist")
    second = session("page=experiments&experiment=twist", first.storage)
    first.tell("question", "predict", "3")
    second.wake()
    assert second.widget("question").html.count("disabled") == 2
    second.tell("question", "predict", "2")
    assert [it["prediction"] for it in entries(second).values()] == ["Huddled in the middle."]
