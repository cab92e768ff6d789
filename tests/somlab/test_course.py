import io
import json
import re
import shutil
import sys
import tomllib
import zipfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from somcore import Refusal, tables
from somcore.catalog import CATALOG
from somcore.exercises import Draft, generate
from somcore.runs import map_at, saved
from somlab import cli
from somlab.commands import course_option
from somlab.course import folder, options
from somlab.experiments.files import FOLDER, course_experiments, experiments
from somlab.worksheet.desk import Desk


def desk_of(tab):
    desk = Desk(tab.tab.work)
    desk.recall_view()
    return desk


def draft_of(tab):
    return desk_of(tab).question.draft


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
    samples = Path(__file__).parents[1] / "somcore" / "tables" / "samples"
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
    assert desk_of(tab).choices["mode"] == "practice"


@pytest.mark.parametrize("keys", ["exercise=../x", "level=mild", "seed=x", "mode=1", "what=1"])
def test_a_bad_worksheet_link_is_named_once_and_leaves_the_example(session, keys):
    tab = session(f"page=worksheet&{keys}")
    assert len(tab.warnings) == 1
    assert desk_of(tab).current == "six-nodes"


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
    assert [*course_experiments()] == ["bakery"]
    assert [*folder.current().paths] == ["course:bakery", "course:twisted_net", "course:week_1"]
    named = [*bad, "linked.csv", "solutions"]
    assert len(caplog.messages) == len(named)
    assert all(any(name in message for message in caplog.messages) for name in named)


TWIST = (FOLDER / "01-twist.toml").read_text("utf-8")
SWEEP = (FOLDER / "10-sweep.toml").read_text("utf-8")


def test_a_teachers_file_takes_its_place_by_its_number(course):
    (course / "03a-mine.toml").write_text(TWIST, "utf-8")
    assert [*experiments()][2:5] == ["never-shrinks", "a-mine", "fast-cooling"]


@pytest.mark.parametrize(
    ("text", "old", "new", "words"),
    [
        (TWIST, 'net = "space"', 'net = "spice"', "Unknown net 'spice'"),
        (TWIST, "answer = 2", "answer = 4", "answer must be"),
        (TWIST, "distance_factor = 1", "radius = 1", "map 2: Unknown setting 'radius'"),
        (TWIST, "format = 1", "", "format = 1"),
        (TWIST, "title =", "titel =", "Unknown key 'titel'"),
        (TWIST, "answer = 2", "", "The key 'answer' is missing"),
        (TWIST, "a = [0, 0.02]", "a = 0.075", "claim 2: a must be a lowest and a highest"),
        (TWIST, "a = [0, 0.02]", "a = [1, 0]", "claim 2: a must be a lowest and a highest"),
        (TWIST, "How does B end?", "$x^1^2$", "question has a formula"),
        (TWIST, '"folded"', '"purity"', "'purity' needs labels"),
        (TWIST, 'net = "space"', 'net = "iris"', "claims: Only a two-dimensional lattice"),
        (TWIST, "answer = 2", "answer = ", "not valid TOML.*line 12"),
        (SWEEP, 'net = "space"', 'net = "iris"', "sweep.*Only a two-dimensional lattice"),
        (SWEEP, "seeds = 100", "seeds = 0", "sweep: seeds must be"),
    ],
    ids=lambda value: value[:24],
)
def test_a_teachers_slip_is_named(course, caplog, text, old, new, words):
    (course / "mine.toml").write_text(text.replace(old, new), "utf-8")
    assert "mine" not in experiments()
    assert re.search(f"mine.toml is left out.*{words}", caplog.text)


@pytest.mark.parametrize("text", [TWIST, SWEEP], ids=["maps", "sweep"])
def test_no_kind_of_value_under_any_key_gives_pythons_own_words(course, caplog, text):
    lines = text.splitlines()
    for at, line in enumerate(lines):
        for kind, value in enumerate(["7", "0.5", '"x"', "true", "[]", '["x"]', "{ x = 1 }", ""]):
            if key := re.match(r"\w+ = (?!\"\"\"|\[$)", line):
                changed = [*lines[:at], key[0] + value if value else "", *lines[at + 1 :]]
                tomllib.loads(content := "\n".join(changed))
                (course / f"slip-{at}-{kind}.toml").write_text(content, "utf-8")
    assert len(course_experiments()) > 1
    assert len(caplog.messages) > 40
    assert not re.search("__init__|object|operand|argument", caplog.text)


def test_experiments_of_one_name_are_named_and_none_hides_another(course, caplog):
    for stem in ("14-homework", "15-homework", "16-chain", "chain"):
        (course / f"{stem}.toml").write_text(TWIST.replace("A neighborhood too", stem), "utf-8")
    titles = {name: experiment.title for name, experiment in experiments().items()}
    assert titles["homework"] == "14-homework small"
    assert titles["15-homework"] == "15-homework small"
    assert (titles["chain"], titles["16-chain"]) == ("A chain in a square", "16-chain small")
    assert "15-homework.toml has the same name as 14-homework.toml" in caplog.messages[0]
    assert "16-chain.toml has the same name as SOM Lab's own 08-chain.toml" in caplog.messages[1]
    assert "chain.toml is left out" in caplog.messages[2]


def test_each_printed_link_opens_its_file_whatever_the_name(course, session, capsys):
    (course / "13-Week 3 Q&A.toml").write_text(TWIST, "utf-8")
    (course / "14-U\u0308bung.toml").write_text(TWIST, "utf-8")
    shutil.copy(course / "bakery.csv", course / "Ba\u0308ckerei.csv")
    course_option.load(Namespace(course=None))
    printed = re.findall(r"\?(\S+)$", capsys.readouterr().out, re.MULTILINE)
    assert len(printed) == 8
    assert {"page=lab&net=course:b%C3%A4ckerei", "page=experiments&experiment=%C3%9Cbung"} < {
        *printed
    }
    assert [session(query).warnings for query in printed] == [[]] * 8


def test_a_name_that_the_terminal_cannot_show_ends_no_command(course, monkeypatch):
    shutil.copy(course / "bakery.csv", course / "łódź.csv")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    monkeypatch.setattr("somlab.site.building.build", lambda *_: {"index.html": b""})
    assert cli.main(["site", str(course.parent / "łódź")]) == 0
    assert b"?page=lab&net=course:%C5%82%C3%B3d%C5%BA" in written.getvalue()


def test_a_saved_run_with_an_unknown_setting_is_named(course, caplog):
    with zipfile.ZipFile(course / "twisted_net.somrun") as old:
        description, values = json.loads(old.read("run.json")), old.read("values.npy")
    description["runs"][0]["settings"]["momentum"] = 1
    with zipfile.ZipFile(course / "twisted_net.somrun", "w") as new:
        new.writestr("run.json", json.dumps(description))
        new.writestr("values.npy", values)
    assert "course:twisted_net" not in folder.current().runs
    assert "has the setting 'momentum', which this version" in caplog.text


@pytest.mark.parametrize("keys", ["", "&seed=3&step=10"])
def test_a_saved_runs_second_file_comes_along(course, session, keys):
    run = CATALOG["iris"].run(1)
    labels = {name: texts[::10] for name, texts in run.data.labels.items()}
    new = replace(run.data, title="test.csv", values=run.data.values[::10], labels=labels)
    (course / "scored.somrun").write_bytes(saved.pack(saved.SavedRun((run,), 100, {}, new)))
    tab = session(f"page=lab&net=course:scored{keys}")
    assert np.array_equal(tab.page.new_rows().values, run.data.values[::10])
    tab.set("source", "wine")
    assert tab.page.new_rows() is None


def test_a_missing_course_stops_the_command(course, capsys):
    assert cli.main(["site", str(course / "out"), "--course", str(course / "none")]) == 1
    assert "none is not a folder" in capsys.readouterr().err


@pytest.mark.parametrize("url", ["example.edu/som", "javascript:alert(1)", "http://", "http://a:b"])
def test_only_a_web_address_can_be_the_sites(monkeypatch, url):
    monkeypatch.setenv(options.SITE_URL, url)
    with pytest.raises(Refusal, match="must be like"):
        options.site_url()
