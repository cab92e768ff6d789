"""The teacher's file, and the numbers that it gives each student."""

from argparse import Namespace

import numpy as np
import pytest

from somcore import Refusal
from somcore.runs import map_at
from somlab import cli
from somlab.assignment import maps
from somlab.assignment.files import assignments, read
from somlab.assignment.students import student_number
from somlab.commands import course_option


def of(*tasks):
    text = 'format = 1\ntitle = "T"\n' + "".join(f"[[tasks]]\n{task}\n" for task in tasks)
    return read("week_3", text.encode())


def test_the_sample_has_every_kind_of_task_and_its_link_is_printed(sample_course, capsys):
    course_option.load(Namespace(course=None))
    assert "?page=assignment&assignment=week_3" in capsys.readouterr().out
    kinds = {task.kind for task in assignments()["week_3"].tasks}
    assert kinds == {"exercise", "experiment", "map", "question"}


def test_a_students_numbers_and_the_editions_never_change(course):
    """Hand-ins are marked by these, so they hold in every later release."""
    assignment = of(
        'exercise = "week_1"', 'level = "medium"', 'experiment = "twist"', 'map = "net=iris"'
    )
    exercise = assignment.tasks[0].exercise("00123")
    assert [list(it) for it in (*exercise.nodes.values(), *exercise.inputs)] == [
        *([2, 4], [10, 3], [6, 4], [6, 5])
    ]
    assert [task.seed("00123") for task in assignment.tasks] == [
        425997526,
        651069760,
        754416283,
        5659990,
    ]
    assert [task.edition for task in assignment.tasks] == [
        "82b0ef7ac418",
        "b8cac98796fc",
        "2dcc05d5",
        "03e6031c0731",
    ]


@pytest.mark.parametrize(
    ("steps", "epochs", "note"), [(8, 2, ""), (5, 2, "Stop after 5 steps."), (12, 3, "")]
)
def test_a_shortened_question_asks_for_no_more_epochs_than_are_marked(course, steps, epochs, note):
    [task] = of(f'exercise = "two-clusters-halving"\nsteps = {steps}').tasks  # four inputs
    assert (task.exercise("7").epochs, task.exercise("7").note) == (epochs, note)


def test_each_number_assignment_and_task_has_a_seed_that_moving_the_task_keeps(course):
    first, second = of('level = "easy"', 'level = "easy"').tasks
    other = read("week_4", b'format = 1\ntitle = "T"\n[[tasks]]\nlevel = "easy"').tasks[0]
    seeds = [task.seed(number) for task in (first, second, other) for number in ("7", "07", "8")]
    assert len(set(seeds)) == 9
    assert of('ask = "Why?"', 'level = "easy"\npoints = 9').tasks[1].seed("7") == seeds[0]


@pytest.mark.parametrize("typed", ["s007", " S007\t", "ｓ００７", "S007\xa0"])
def test_case_and_spaces_do_not_matter(typed):
    assert student_number(typed) == "S007"


@pytest.mark.parametrize("typed", ["", "=1+1", '1"&A1&"', "-5", "1" * 41, "1;2", "1\u200b"])
def test_what_is_no_student_number_is_refused(typed):
    with pytest.raises(Refusal, match="letters and digits"):
        student_number(typed)


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ('exercise = "week_9"', "Unknown exercise 'week_9'.*week_1"),
        ('level = "tough"', "Unknown level"),
        ('level = "easy"\nsteps = 13', "steps must be"),
        ('level = "easy"\nexperiment = "twist"', "both 'level' and 'experiment'"),
        ('experiment = "twisted"', "Unknown experiment"),
        ('experiment = "twist"\ngoal = { dead = [0, 1] }', "Unknown key 'goal'"),
        ('exercize = "week_1"', "Unknown key 'exercize'.*exercise"),
        ('map = "rows=6"', "must name its data"),
        ('map = "net=course:cakes"', "“net” cannot be used"),
        ('map = "net=own"', "“net” cannot be used"),
        ('map = "net=iris&colums=6"', "“colums” cannot be used"),
        ('map = "net=iris&rows=500&columns=500"', "past the limit"),
        ('map = "net=iris"\ngoal = { topografic = [0, 1] }', "Unknown measure"),
        ('map = "net=iris"\ngoal = { topographic = 0.05 }', "lowest and a highest"),
        ('map = "net=iris"\ngoal = { folded = [0, 0] }', "In the goal: Only a two-dim"),
        ('map = "net=iris"\ngoal = { shift = [0, 0] }', "Unknown measure"),
        ('map = "net=iris&method=k-means"\ngoal = { topographic = [0, 1] }', "has no topog"),
        ('map = "net=iris"\ngoal = { topographic = [0, 5] }', "For 5%, write 0.05"),
        ('ask = "Why $a \\times \\beta$?"', "single quotes"),
        ('ask = "Why?"\npoints = -1', "points must be"),
        ('ask = "Why?"\npoints = "3"', "points must be"),
        ('ask = "Why?"\nwritten_points = 1', "Here, use points"),
        ("ask = 'What is $\\left(x$?'", "cannot be typeset"),
        ("points = 3", "needs one of the keys"),
    ],
)
def test_a_mistake_is_named_with_its_task(course, task, words):
    with pytest.raises(Refusal, match=f"^In task 2: .*{words}"):
        of('ask = "Fine?"', task)


def test_a_copied_address_is_a_start_and_its_seed_gives_way(course):
    [task] = of('map = "http://example.edu/som/?page=lab&v=1&net=iris&seed=5&rows=3"').tasks
    settings = task.start("7").runs[0].settings
    assert (settings.rows, settings.seed) == (3, task.seed("7"))


@pytest.mark.parametrize("keys", ["", "&held_out=0.5", "&scaling=none"])
def test_a_goals_lengths_are_in_the_scaling_of_the_start(course, keys):
    [task], [changed] = of('map = "net=iris"').tasks, of(f'map = "net=iris{keys}"').tasks
    first, run = task.start("7").runs[0], changed.start("7").runs[0]
    som, rows = map_at(run, 50), np.asarray(run.data.values)
    units = run.data.scale.undo(som.w.T)
    apart = np.linalg.norm((rows[:, None] - units) / rows.std(axis=0), axis=2)
    [found] = maps.measured({"quantization": (0, 1)}, run, som, first)
    assert float(found.value) == pytest.approx(apart.min(axis=1).mean(), rel=1e-3)


def test_another_metric_or_lattice_does_not_ease_a_goal(course):
    own, other = of('map = "net=iris&metric=manhattan"', 'map = "net=iris"').tasks
    first, run = own.start("7").runs[0], other.start("7").runs[0]
    som = map_at(run, 50)
    apart = np.abs(np.asarray(run.data.inputs)[:, None] - som.w.T).sum(axis=2)
    [found] = maps.measured({"quantization": (0, 1)}, run, som, first)
    assert float(found.value) == pytest.approx(apart.min(axis=1).mean(), rel=1e-3)

    ring, chain = of('map = "net=cities"', 'map = "net=cities&lattice=chain"').tasks
    with pytest.raises(Refusal, match="the task's lattice"):
        maps.check_own(chain.start("7").runs[0], ring.start("7"), {"tour": (0, 14_000)})


def test_the_build_names_every_bad_task_and_takes_only_good_files(course, monkeypatch, caplog):
    bad = 'format = 1\ntitle = "T"\n[[tasks]]\nlevel = 1\n[[tasks]]\nmap = 2'
    (course / "bad.assignment.toml").write_text(bad)
    packed = {}
    monkeypatch.setattr(
        "somlab.site.building.build", lambda *given: packed.update(given[2]) or {"index.html": b""}
    )
    assert cli.main(["site", str(course.parent / "site")]) == 0
    [message] = caplog.messages
    assert "bad.assignment.toml is left out. In task 1:" in message
    assert "In task 2:" in message
    assert [name for name in packed if "assignment" in name] == ["week_3.assignment.toml"]
