import pytest

from somcore.runs import map_at
from somlab.experiments.files import FOLDER, experiments, read
from somlab.experiments.sweep import untwisted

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


def test_a_prediction_stands_once_the_run_has_begun(session):
    tab = session("page=experiments&experiment=twist&prediction=1&step=3500")
    assert "Watch" not in tab.page._question.html
    tab.page._question.handlers["predict"]("2")
    tab.tell("screen", "seek", 5000)
    assert "You expected “The same as A" in tab.page._outcome.html


@pytest.mark.parametrize(("seed", "words"), [(91204, "an exception"), (0, "As you predicted")])
def test_the_outcome_is_told_from_what_happened(session, seed, words):
    tab = session(f"page=experiments&experiment=another-seed&seed={seed}&prediction=2&step=5000")
    assert words in tab.page._outcome.html
    tab.show_page("report")
    tab.show_page("experiments")
    assert words in tab.page._outcome.html


def test_a_canceled_sweep_can_go_on(session, monkeypatch):
    monkeypatch.setattr("somlab.experiments.sweep.untwisted", lambda _, seeds: [len(seeds)] * 5)
    tab = session("page=experiments&experiment=sweep")
    progress = tab.page._sweep.progress
    tab.page._question.handlers["predict"]("2")
    tab.send(tab.tab, "cancel job", "Running the sweep")
    assert ("Go on" in progress.html, tab.page._outcome.html) == (True, "")
    tab.send(progress, "go on")
    assert "Go on" not in progress.html
    assert tab.page._outcome.html.count("<td>100%</td>") == 5


def reported(tab):
    tab.show_page("report")
    return tab.page._report.html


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
    tab.send(tab.page._question, "predict", "2")
    tab.tell("screen", "seek", 5000)
    tab = session(tab.address, tab.storage)
    assert "As you predicted" not in tab.page._outcome.html
    assert "None. After seeing some of the run, I chose: Spread" in reported(tab)


def test_a_prediction_outlasts_a_reset_and_stays_out_of_the_link(session, monkeypatch):
    monkeypatch.setattr("somlab.experiments.page.new_seed", lambda: 1)
    tab = session("page=experiments&experiment=twist")
    tab.send(tab.page._question, "predict", "1")
    tab.tell("screen", "seek", 2000)
    tab.press("Reset")
    tab.send(tab.page._question, "predict", "2")
    assert 'aria-pressed="true"' not in session(tab.address).page._question.html
    tab.tell("screen", "seek", 5000)
    tab = session(tab.address, tab.storage)
    assert "You expected “The same as A" in tab.page._outcome.html
    assert "<b>My prediction:</b> The same as A" in reported(tab)


def test_a_look_at_one_experiment_leaves_the_next_one_open(session):
    tab = session("page=experiments&experiment=twist&step=2000")
    assert "late guess" in tab.page._question.html
    tab.set("experiment", "chain")
    assert "Choose what you expect" in tab.page._question.html
