"""The teacher's side."""

import io
import random
import re
import zipfile
from html.parser import HTMLParser

import pytest

from somcore.exercises import PRESETS
from somlab import cli
from somlab.assignment import hand_in
from somlab.assignment.files import assignments
from somlab.marking.copying import Variants


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def left_out(marked):
    lines = re.findall(r"^Not marked: (.*?)\. (.*)", marked.printed, re.MULTILINE)
    return dict(lines)


def the_map(data):
    return next(answer["map"] for answer in data["answers"].values() if answer["map"])


def test_right_answers_a_slip_and_anothers_answers(student, mark):
    ada = student("00123", "Ada Løvlace").do_all("00123")
    ben = student("s4711", "Ben").do_all("S4711")
    ben.solve(1, "S4711", leaves_out_h=True)
    cy = student("20250042", "Cy").do_all("00123", distance_factor=0.2)
    marked = mark({f"{at}.html": it.download() for at, it in enumerate((ada, ben, cy))})

    # Ben's winner is right and its one neighbor is not, which is half of the weights' two fifths.
    assert marked.points == [
        ["4", "6", "", "3", "", ""],
        ["0", "0", "", "0", "", ""],
        ["3.2", "6", "", "3", "", ""],
    ]
    assert [(row["Student number"], row["Total so far"]) for row in marked.rows] == [
        *(('="00123"', "13"), ("20250042", "0"), ("S4711", "12.2"))
    ]
    assert marked.rows[2]["Total with your marks (of 18)"] == "=C4+D4+E4+F4+G4+H4"
    assert (marked.out / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfStudent")
    assert "2.html (20250042). Task 1: The entries fit the student number 00123." in marked.printed
    assert "<td>1</td><td>Did you leave out h?" in marked.answers
    assert (marked.answers.count("My answer to 5."), marked.answers.count("<img")) == (3, 3)
    # B is (11, 7), and a quarter of the way to (2, 1) is (8.75, 5.5).
    assert re.search(r"leave out h\?.*\(8.75, 5.5\)", marked.feedback("S4711"), re.DOTALL)
    assert "another student number" in marked.feedback("20250042")
    assert "00123" not in marked.feedback("20250042")


def test_the_sample_goes_from_k_means_to_lvq_and_can_earn_all_its_points(
    sample_course, student, mark
):
    ada = student("7")
    for task in (1, 2, 3, 7):
        ada.solve(task, "7")
    assert [ada.exercise(task, "7").method for task in (1, 2, 7)] == ["k-means", "som", "lvq"]
    ada.make_map(task=5, distance_factor=3.0)
    assert mark({"a.html": ada.download()}).points == [["4", "4", "6", "", "3", "", "", "3"]]


def test_a_wrong_distance_costs_once(student, mark):
    ada = student("S4711")
    ada.solve(1, "S4711")
    ada.type("distances 1", "1.82")  # for 10.82, so B wins in place of A
    ada.type("winner", "B")
    for node, weights in enumerate(["(3.5, 5.5)", "(6.5, 4)", "(4.25, 7)"]):
        ada.type(f"weights {node}", weights)
    marked = mark({"a.html": ada.download()})
    assert marked.points[0][0] == "3.47"  # 4 less a third of two fifths of it
    assert marked.feedback("S4711").count("<b>(✓)</b>") == 4


def test_every_shipped_exercise_can_be_set_done_and_marked(course, student, mark):
    tasks = "".join(f'[[tasks]]\nexercise = "{name}"\nsteps = 3\n' for name in PRESETS)
    (course / "week_3.assignment.toml").write_text(f'format = 1\ntitle = "All"\n{tasks}')
    ada, cy = student("1"), student("2", "Cy")
    for task in range(1, len(PRESETS) + 1):
        ada.solve(task, "1")
        cy.solve(task, "1")
    assert set(ada.left) == {"Done."}
    marked = mark({"a.html": ada.download(), "c.html": cy.download()})
    assert marked.points == [["1"] * len(PRESETS), ["0"] * len(PRESETS)]


@pytest.mark.parametrize("task", [1, 2])
def test_in_a_large_class_copies_are_found_and_wrong_answers_accuse_nobody(student, task):
    numbers, chance = list(map(str, range(100))), random.Random(1)
    ada = student("0")
    ada.solve(task, "0")
    question = ada.assignment.tasks[task - 1]
    right = hand_in.read("file", ada.download())[0].answers[question.key].cells
    variants = Variants(question, numbers)
    assert [variants.fitting(number, right) for number in numbers[:30]] == ["", *"0" * 29]
    for number in numbers[:30]:
        wrong = {
            cell: re.sub(r"\d+\.\d+", lambda _: str(chance.randrange(6)), text)
            for cell, text in right.items()
        }
        assert variants.fitting(number, wrong) == ""


def test_an_experiment_earns_for_predicting_and_running_it(student, mark, change, tampered):
    change('ask = "Would', '# ask = "Would')
    wrong, late, idle = student("1"), student("2"), student("3")
    wrong.experiment(option=1)
    shown = late.go(3).shown
    late.reach(shown.bench, shown.console.channel, 10)
    late.experiment()
    files = {f"{at}.html": it.download() for at, it in enumerate((wrong, late, idle))}
    files["4.html"] = tampered(files["0.html"], lambda data: data.update(number="4"))
    marked = mark(files)
    assert [row[2] for row in marked.points] == ["2", "1", "0", "0"]
    assert "The run has the seed of the student number 1." in marked.rows[3]["Notes"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"distance_factor": "0.2"}, "says that the goal was met"),
        ({"seed": "5"}, "does not have this student's seed"),
        ({"net": "iris"}, "other data"),
        ({"step": "2000000"}, "cannot be used"),
        ({"rows": "9000", "columns": "9000"}, "past the limit"),
        ({"edits": "5000:drag:0_0_0_0_0"}, "A unit was dragged"),
        ({"learning_factor": "0.5"}, "“Learning factor”, which the task fixes"),
        ({"edits": "9:learning_factor:0.5"}, "which the task fixes"),
    ],
)
def test_a_map_is_replayed_and_not_believed(student, mark, tampered, change, keys, words):
    change("speed=1000", "hide=learning_factor")
    ada = student("7")
    ada.make_map(distance_factor=3.0)
    content = tampered(ada.download(), lambda data: the_map(data)["link"].update(keys))
    [row] = mark({"a.html": content}).rows
    assert row["Task 4 (of 3)"] == "0"
    assert words in row["Notes"]


def test_moodles_and_canvass_zip_files_with_all_that_students_put_in(student, mark, tampered):
    ada = student("1")
    ada.write(5, "First thoughts")
    older = ada.download()
    ada.write(5, "Second thoughts")
    newer, ben, cy = ada.download(), student("2", "Ben").download(), student("3", "Cy").download()
    ada.tab.navigate("page=experiments&prediction=1&step=1")
    ada.tab.navigate("page=report")
    ada.tab.downloads.clear()
    ada.tab.send(ada.tab.page.panel, "name", "Ada")
    ada.tab.send(ada.tab.page.panel, "download")
    moodle = "Ada Ö_657717_assignsubmission_file_/"
    files = {
        f"{moodle}b.html": older,
        f"{moodle}a.html": newer,
        f"{moodle}report.html": next(iter(ada.tab.downloads.values())),
        f"__MACOSX/{moodle}._a.html": b"\0",
        ".DS_Store": b"\0",
        "ben_LATE_3409_2084_week.zip": zipped({"week/no ending": ben, "__MACOSX/._x": b""}),
        "cy_1_2_week.html": cy,
        "cy_1_3_week-1.html": cy,
        "../../eve.html": tampered(cy, lambda data: data.update(name="Eve")),
        "notes.pdf": b"%PDF",
        "cut.html": ben[:400],
        "week_2.html": tampered(ben, lambda data: data.update(assignment="week_2")),
        "future.html": tampered(ben, lambda data: data.update(format=2)),
        "odd.html": tampered(ben, lambda data: data.update(answers=[1])),
        "bomb.html": bytes(5_000_000),
        "deep.zip": zipped({"deeper.zip": zipped({"a.html": ben})}),
        "many.zip": zipped({str(at): b"" for at in range(201)}),
        "bzip.zip": zipped({"a.html": ben}, zipfile.ZIP_BZIP2),
        "broken.zip": zipped({"a.html": ben})[:-30],
    }
    marked = mark({"all.zip": zipped(files)}, "all.zip")
    assert [row["Name"] for row in marked.rows] == ["Ada", "Ben", "Cy", "Eve"]
    assert marked.rows[1]["File"] == "ben_LATE_3409_2084_week.zip/week/no ending"
    assert ["another name" in row["Notes"] for row in marked.rows] == [False, False, True, True]
    assert ("Second thoughts" in marked.answers, "First" in marked.answers) == (True, False)
    expected = {
        f"{moodle}b.html": "a.html later",
        f"{moodle}report.html": "a report from My report",
        "cy_1_3_week-1.html": "the same answers",
        "notes.pdf": "not a file that Download my hand-in gave",
        "cut.html": "not a file",
        "week_2.html": "for the assignment 'week_2'",
        "future.html": "later release",
        "odd.html": "damaged",
        "bomb.html": "100 times its size",
        "deep.zip/deeper.zip": "inside two others",
        "many.zip": "past the limit of 200",
        "bzip.zip/a.html": "unusual kind of compression",
        "broken.zip": "cut short",
    }
    named = left_out(marked)
    assert named.keys() == expected.keys()
    assert all(words in named[name] and name in marked.answers for name, words in expected.items())
    assert sorted(path.name for path in marked.out.parent.iterdir()) == ["course", "in", "out"]


def test_a_file_from_before_a_change_is_named_and_marked_where_it_still_applies(
    student, mark, change
):
    content = student("7").do_all("7").download()
    change("points = 4", "points = 5")
    change('level = "medium"', 'level = "hard"')
    change("[0, 0.05]", "[0, 0.04]")
    change("shrink during", "get smaller during")
    marked = mark({"a.html": content})
    assert marked.points == [["5", "", "", "", "", ""]]
    assert "a.html (7). It was made before the assignment changed. Task 2:" in marked.printed
    assert marked.answers.count("<img") == 1
    assert re.search(r"the question read: .*shrink.*\s.*My answer to 5", marked.answers)


@pytest.mark.parametrize("edit", ["deleted", "added"])
def test_a_map_stays_with_its_task_beside_another_of_the_same_data(student, mark, change, edit):
    other = '[[tasks]]\nmap = "net=course:bakery&method=k-means"\nask = "Which k?"\n\n'
    own = '[[tasks]]\nmap = "net=course:bakery&rows'
    position = 4
    if edit == "deleted":
        change(own, other + own)
        position = 5
    ada = student("7")
    if edit == "deleted":
        ada.make_map(3, task=4)
        ada.write(4, "Three.")
    ada.make_map(task=position, distance_factor=3.0)
    ada.write(position, "A wider radius.")
    content = ada.download()
    change(*((other, "") if edit == "deleted" else (own, other + own)))
    position = 9 - position
    marked = mark({"a.html": content})
    assert marked.rows[0][f"Task {position} (of 3)"] == "3"
    assert ("Three." in marked.answers) == (edit == "deleted")
    assert student(storage=ada.tab.storage).left[position - 1] == "Done."


@pytest.mark.parametrize("starts", [("rows=6", "method=k-means"), ("rows=6", "rows=6")])
def test_two_maps_keep_apart_through_one_change_after_another(student, mark, course, starts):
    def arrive(*bounds, storage=None):
        tasks = (
            f'[[tasks]]\nmap = "net=iris&{start}"\nask = "Why?"\ngoal.quantization = [0, {it}]'
            for start, it in zip(starts, bounds, strict=True)
        )
        text = "\n".join(["format = 1", 'title = "T"', *tasks])
        (course / "week_3.assignment.toml").write_text(text)
        assignments.cache_clear()
        return student("" if storage else "7", storage=storage)

    ada = arrive(2, 3)
    ada.make_map(3, task=2)
    ada.write(2, "Second")
    ada = arrive(2, 4, storage=ada.tab.storage)
    assert ada.left[0] == "Make a map, and hand it in. Write your answer."
    ada.make_map(500, task=1)
    ada.make_map(4, task=2)
    ada = arrive(5, 4, storage=ada.tab.storage)
    assert ada.left[1] == "Done."
    ada.make_map(600, task=1)
    ada.tab.storage.enter(ada.go(1).writing.journal, "write", ["Unheard"], False)
    ada = arrive(6, 7, storage=ada.tab.storage)
    assert ["Unheard" in ada.go(1).writing.html, "Second" in ada.go(2).writing.html] == [True] * 2
    ada = arrive(5, 4, storage=ada.tab.storage)
    content = ada.download()
    given = hand_in.read("file", content)[0].answers.values()
    assert [(it.words, it.map.link["step"]) for it in given] == [
        ("Unheard", "600"),
        ("Second", "4"),
    ]
    assert mark({"a.html": content}).points == [["1", "", "1", ""]]


def test_the_likest_question_keeps_an_answer_and_the_teacher_sees_any_other(student, mark, change):
    ada = student("7")
    ada.write(5, "To settle.")
    content = ada.download()
    change("during training?", "during the training?")
    change(
        "[[tasks]]\nask = 'Why",
        "[[tasks]]\nask = 'Why does the rate fall during training?'\n[[tasks]]\nask = 'Why",
    )
    answers = mark({"a.html": content}).answers
    assert answers.index('id="task-6"') < answers.index("To settle.")
    change("Why does the radius $\\sigma$ shrink during the training?", "Name one use.")
    change("Why does the rate fall during training?", "Name another.")
    marked = mark({"a.html": content})
    assert re.search("no longer asked</h2>.*To settle", marked.answers, re.S)
    assert "no longer asked" in marked.rows[0]["Notes"]


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]


def test_a_students_text_stays_text(student, mark, tampered):
    evil = '=1+1;@A1\n<script>x</script><iframe src="//a.test"> ![](//a.test/b) \x1b[2J\ud800'

    def edit(data):
        data["name"] = evil
        for answer in data["answers"].values():
            answer.update(words=evil, ask=evil, number=evil)
            answer["cells"] = dict.fromkeys(answer["cells"], evil)
            if answer["trial"]:
                answer["trial"].update(prediction=evil)
                answer["trial"]["outcome"].update(headings=[evil], rows=[[evil, [evil]]])
        data["answers"]["gone"] = {"words": evil, "ask": evil}
        data["answers"]["broken"] = {"words": evil, "ask": r"<script> $\left(x$"}
        data["answers"]["defined"] = {"words": evil, "ask": r"<script> $\def\a{x}\a$"}

    content = tampered(student("1-2").do_all("1-2").download(), edit)
    marked = mark(
        {"a.zip": zipped({"=cmd\x1b<script>.html": content, "\x1b<iframe>": b""})}, "a.zip"
    )
    for html in (marked.answers, marked.feedback("1")):
        found = Elements(html)
        assert "&lt;script&gt;" in html
        assert not found.tags & {"script", "iframe"}
        assert all(it.startswith(("data:image/png", "#", "feedback/")) for it in found.addresses)
    assert r"$\def\a{x}\a$" in marked.feedback("1")
    [row] = marked.rows
    assert (row["Student number"], row["Name"][:10], row["File"][:5]) == (
        *('="1-2"', "'=1+1;'@A1", "'=cmd"),
    )
    assert "\x1b" not in marked.printed


def test_whatever_is_changed_in_a_file_it_is_marked_or_named(student, mark, tampered):
    ada = student("7").do_all("7")
    ada.make_map(20)
    content, chance = ada.download(), random.Random(0)
    values = [None, True, -1, 10**400, float("nan"), "", "x", "1e999", "\ud800", [], [[]], {"a": 1}]

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list) and (key != "cells" or chance.random() < 0.2):
                yield from places(value[key])

    def edit(data):
        data["name"] = str(chance.random())
        holder, key = chance.choice(list(places(data)))
        holder[key] = chance.choice(values)

    marked = mark({f"{at}.html": tampered(content, edit) for at in range(60)})
    assert len(marked.rows) + len(left_out(marked)) == 60
    assert min(len(marked.rows), len(left_out(marked))) > 10


def test_marking_again_keeps_the_teachers_own_marks_and_passes_over_its_results(student, mark):
    first = mark({"a.html": student("1").download()}, out="in")
    edited = (first.out / "marks.csv").read_bytes().replace(b",,", b",2,")
    (first.out / "marks.csv").write_bytes(edited)
    second = mark({"late.html": student("2").download()}, out="in")
    assert (len(second.rows), left_out(second)) == (2, {})
    assert (second.out / "marks-earlier-1.csv").read_bytes() == edited


def test_students_come_in_the_order_of_their_numbers(student, mark):
    marked = mark({f"{it}.html": student(it, it).download() for it in ("10", "2", "S10", "S9")})
    assert [row["Name"] for row in marked.rows] == ["2", "10", "S9", "S10"]


def test_nothing_to_mark_is_said(course, tmp_path, capsys):
    for source, words in ((course, "has no hand-in for 'week_3'"), (tmp_path / "x", "no folder")):
        assert cli.main(["mark", str(source), "--out", str(tmp_path / "out")]) == 1
        assert words in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_student_who_handed_in_before_and_after_correcting_their_number_is_named(student, mark):
    ada = student("1243")
    files = {"a.html": ada.download(), "b.html": ada.sign("1234").download()}
    marked = mark(files | {"c.html": student("9", "Ben").download()})
    assert ["may be mistyped" in row["Notes"] for row in marked.rows] == [False, True, True]
