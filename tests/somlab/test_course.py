import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from somcore import Refusal, tables
from somcore.catalog import CATALOG
from somcore.exercises import Draft, generate
from somcore.runs import map_at, saved
from somlab import cli
from somlab.course import folder, options
from somlab.experiments.experiment import course_experiments, experiments
from somlab.worksheet import links

SAMPLE = Path(__file__).parents[2] / "assets" / "course"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the sample course, which is read when it is first needed."""

    def forget():
        for cached in (folder.current, course_experiments, experiments, links.examples):
            cached.cache_clear()
        for name in [name for name in CATALOG if name.startswith(folder.PREFIX)]:
            del CATALOG[name]

    monkeypatch.setenv(options.COURSE, str(shutil.copytree(SAMPLE, tmp_path / "course")))
    forget()
    yield tmp_path / "course"
    forget()


def draft_of(tab):
    kept = tab.storage.parts["worksheet"]["value"]
    return Draft(**kept["questions"][kept["current"]]["draft"])


def test_a_table_is_in_the_menu_and_its_link_gives_the_same_map(course, session):
    tab = session("page=lab")
    tab.set("source", tab.widget("source").options["Course: bakery"])
    written = np.loadtxt(course / "bakery.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))
    assert np.array_equal(tab.bench.data.values, written)
    tab.bench.change(learning_factor=0.3)
    for _ in range(3):
        tab.press("Step")
    other = session(tab.address)
    assert (other.bench.step, other.warnings, tab.page.store.obstacle) == (3, [], "")
    assert np.array_equal(other.bench.history.map.neurons, tab.bench.history.map.neurons)


def test_a_course_takes_every_format_that_has_a_sample(tmp_path):
    samples = Path(__file__).parents[1] / "somcore" / "tables"
    assert {path.suffix for path in samples.iterdir()} <= {*tables.SUFFIXES}
    for name in ("orange_class.tab", "toolbox.vec"):
        shutil.copy(samples / name, tmp_path)
    assert [*folder.read(tmp_path.resolve()).runs] == ["course:orange_class", "course:toolbox"]


def test_the_script_for_a_course_table_runs_without_the_course(course, session):
    tab = session("page=lab&net=course:bakery&step=5")
    tab.tell("exports", "script")
    [script] = tab.downloads.values()
    assert b"CATALOG" not in script
    exec(script, names := {})
    assert np.array_equal(names["som"].neurons, tab.bench.history.map.neurons)


def test_a_link_to_a_saved_run_opens_it_at_its_step(course, session):
    tab = session("page=lab&net=course:twisted_net")
    [run] = saved.unpack((course / "twisted_net.somrun").read_bytes()).runs
    assert (tab.bench.step, tab.warnings) == (3000, [])
    assert np.array_equal(tab.bench.history.map.neurons, map_at(run, 3000).neurons)


def test_the_sample_experiment_uses_the_course_table_and_comes_true(course, session):
    tab = session("page=experiments&experiment=bakery")
    assert (tab.bench.data.title, tab.warnings) == ("bakery.csv", [])
    experiment = experiments()["bakery"]
    for runs in map(experiment.runs, range(5)):
        maps = [map_at(run, experiment.steps) for run in runs]
        assert experiment.came_true(experiment.measured(runs, maps))


def test_links_name_exercises_and_generated_questions(course, session):
    tab = session("page=worksheet&exercise=course:week_1")
    assert draft_of(tab).title == "Week 1: a chain of three"
    tab = session("page=worksheet&level=hard&seed=42&mode=practice", tab.storage)
    assert (draft_of(tab), tab.warnings) == (Draft.of(generate("hard", 42)), [])
    assert tab.storage.parts["worksheet"]["value"]["choices"]["mode"] == "practice"


@pytest.mark.parametrize("keys", ["exercise=../x", "level=mild", "seed=x", "mode=1", "what=1"])
def test_a_bad_worksheet_link_is_named_once_and_leaves_the_example(session, keys):
    tab = session(f"page=worksheet&{keys}")
    assert len(tab.warnings) == 1
    assert tab.storage.parts["worksheet"]["value"]["current"] == "six-nodes"


def test_bad_files_are_named_and_nothing_from_outside_is_taken(course, caplog):
    (course.parent / "grades.csv").write_text("a,b\n1,2\n3,5\n4,4\n")
    (course / "linked.csv").symlink_to(course.parent / "grades.csv")
    (course / "solutions").mkdir()
    shutil.copy(course / "week_1.json", course / "solutions" / "week_2.json")
    zipfile.ZipFile(archive := io.BytesIO(), "w").close()
    bad = {
        "empty.csv": b"",
        "hollow.somrun": archive.getvalue(),
        "half.json": b'{"format": 1',
        "half.toml": b"format = 1",
        "latin.toml": b"\xe9",
        "slides.pdf": b"%PDF",
        "bakery.tsv": b"a\tb\n1\t2\n3\t5\n",
    }
    for name, content in bad.items():
        (course / name).write_bytes(content)
    assert [path.name for path in course_experiments()] == ["11-bakery.toml"]
    assert [*folder.current().paths] == ["course:bakery", "course:twisted_net", "course:week_1"]
    named = [*bad, "linked.csv", "solutions"]
    assert len(caplog.messages) == len(named)
    assert all(any(name in message for message in caplog.messages) for name in named)


def test_a_missing_course_stops_the_command(course, capsys):
    assert cli.main(["site", str(course / "out"), "--course", str(course / "none")]) == 1
    assert "none is not a folder" in capsys.readouterr().err


@pytest.mark.parametrize("url", ["example.edu/som", "javascript:alert(1)", "http://", "http://a:b"])
def test_only_a_web_address_can_be_the_sites(monkeypatch, url):
    monkeypatch.setenv(options.SITE_URL, url)
    with pytest.raises(Refusal, match="must be like"):
        options.site_url()
