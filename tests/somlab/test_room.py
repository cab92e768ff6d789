import json

import pytest

from somlab.report.entries import EXPERIMENT, FIGURE, PRACTICE, Entries
from somlab.room import announcing
from somlab.room.room import Room
from somlab.worksheet.desk import Desk


@pytest.fixture
def room(monkeypatch):
    made = Room()
    monkeypatch.setattr("somlab.shell.session.ROOM", made)
    monkeypatch.setattr(announcing, "ROOM", made)
    return made


@pytest.fixture
def teacher(session, room):
    secret = room.open().removeprefix("#teacher=")

    def open_tab(query=""):
        tab = session(query)
        act(tab, "teacher", secret)
        return tab

    return open_tab


def act(tab, action, *arguments):
    tab.send(tab.shell.room.panel, action, *arguments)
    tab.show_page()


def hear(*tabs):
    for tab in tabs:
        tab.show_page()


def reloaded(session, room, tab, own="page=learn"):
    """On a visit, the address is the student's own with the place's id."""
    return session(f"{own}&visit={room.place.id}", tab.storage)


def kept(tab):
    return json.dumps([tab.storage.parts, tab.storage.journal, list(tab.storage.files)])


def slot(tab, name):
    return tab.page.panel.slots[tab.page.panel.slot_names.index(name)]


def bar(tab):
    return " ".join(tab.shell.room.panel.html.split())


def state(tab):
    return tab.shell.current, tab.bench.step, [it.map.w.tolist() for it in tab.bench.histories]


def test_only_the_secret_makes_a_teacher_and_it_is_in_no_address(session, room):
    secret = room.open().removeprefix("#teacher=")
    ours, student = session(), session()
    act(ours, "teacher", secret)
    act(student, "teacher", "guess é")
    hear(ours)
    assert "not the teacher's link" in student.warnings[0]
    assert "bring" not in student.shell.room.panel.handlers
    assert "1 connected" in bar(ours)
    assert secret not in ours.address + bar(ours) + str(ours.storage.parts)
    student.shell.disconnect()
    hear(ours)
    assert "0 connected" in bar(ours)


def test_everyone_is_brought_along_and_their_own_run_is_one_click_away(session, teacher, room):
    ours = teacher("net=space&seed=1&edits=20:distance_factor:2&step=300")
    students = [session("net=space&seed=2&step=50"), session("page=lab&step=70")]
    before = [(state(it), kept(it), it.address) for it in students]
    for step in (300, 400):
        ours.tell("screen", "seek", step)
        act(ours, "bring")
        hear(*students)
        assert state(students[0]) == state(students[1]) == state(ours)
    for student, (shown, stored, address) in zip(students, before, strict=True):
        student.press("Reset")
        student.tell("screen", "seek", 90)
        again = reloaded(session, room, student, address)
        assert (state(again), "Go to the teacher" in bar(again)) == (state(ours), False)
        for tab in (student, again):
            act(tab, "back")
            assert (state(tab), kept(tab)) == (shown, stored)
            assert "Back to my work" not in bar(tab)


def test_the_address_of_a_visit_that_is_over_is_the_students_own(session, teacher):
    student = session("net=space&seed=2&step=50&visit=0123")
    assert (student.bench.step, student.shell.is_visiting, student.warnings) == (50, False, [])


def test_a_student_can_make_the_teachers_run_their_own(session, teacher):
    ours, student = teacher("net=space&step=30"), session("page=lab")
    act(ours, "bring")
    hear(student)
    student.tell("screen", "seek", 90)
    made = state(student)
    act(student, "keep")
    assert not student.shell.is_visiting
    assert state(student) == state(session("page=learn", student.storage)) == made


def test_the_teachers_run_of_an_experiment_stays_out_of_the_report(session, teacher):
    ours, student = teacher("page=experiments&seed=5&step=5000"), session("page=experiments")
    student.tell("question", "predict", "2")
    student.tell("screen", "seek", 5000)
    before = kept(student)
    act(ours, "bring")
    hear(student)
    assert "Seed 5, at step 5,000" in student.widget("outcome").html
    act(student, "back")
    assert (kept(student), "Seed 0, at" in student.widget("outcome").html) == (before, True)


@pytest.mark.parametrize(("step", "is_late"), [(0, False), (2000, True)])
@pytest.mark.parametrize("where", ["page", "banner"])
def test_a_prediction_made_on_a_visit_is_the_students(session, teacher, room, where, step, is_late):
    ours, student = teacher(f"page=experiments&seed=5&step={step}"), session("page=experiments")
    act(ours, "bring")
    act(ours, "ask")
    hear(student)
    if where == "page":
        student.tell("question", "predict", "3")
    else:
        act(student, "vote", "2")
        assert 'data-value="3" aria-pressed="true"' in student.widget("question").html
    act(ours, "reveal")
    act(student, "back")
    student.tell("question", "predict", "2")
    [entry] = Entries(student.tab.work).all(EXPERIMENT).values()
    assert (entry["prediction"], entry["is_late"]) == ("Huddled in the middle.", is_late)
    assert room.poll.tally(3) == [0, 0, 1]


def test_a_prediction_from_before_the_question_is_a_vote_that_stands(session, teacher, room):
    ours, student = teacher("page=experiments"), session("page=experiments")
    student.tell("question", "predict", "1")
    act(ours, "ask")
    act(student, "vote", "1")
    assert room.poll.tally(3) == [1, 0, 0]
    assert "Your prediction is your vote" in bar(student)


def test_the_winner_stays_hidden_until_the_teacher_reveals_it(session, teacher, room):
    ours, student = teacher("net=animals&seed=1&step=40"), session()
    act(ours, "ask")
    hear(ours, student)
    student.tell("screen", "pick", [0, "unit", 7], None)
    act(ours, "ask")
    hear(ours, student)
    assert list(room.poll.votes.values()) == [7]
    for teachers_action in ("bring", "reveal"):
        act(ours, teachers_action)
        hear(student)
        for action in (("stage", "1"), ("take",), ("close",)):
            student.tell("explanation", *action)
        act(student, "keep")
        student.tell("screen", "toggle")
        student.tell("screen", "seek", 41)
        assert (student.overlays.walkthrough.stage, student.bench.destination) == (0, 40)
        assert "Reveal the winner" not in student.widget("explanation").html
    ours.tell("explanation", "stage", "1")
    hear(ours, student)
    assert (ours.overlays.walkthrough.stage, student.overlays.walkthrough.stage) == (1, 1)
    student.tell("screen", "pick", [0, "unit", 8], None)
    student.press("Step")
    assert (list(room.poll.votes.values()), student.bench.step) == ([7], 41)


def test_a_figure_added_on_a_visit_is_in_the_students_report(session, teacher):
    ours, student = teacher("net=space&step=30"), session("page=lab")
    act(ours, "bring")
    hear(student)
    student.widget("exports").handlers["report"]()
    [asked] = (values["number"] for _, do, values in student.messages if do == "figure")
    student.tell("screen", "figure", asked, b"\x89PNG\r\n\x1a\n")
    assert len(Entries(student.tab.work).all(FIGURE)) == len(student.storage.files) == 1


def test_the_teachers_table_comes_along_and_a_latecomer_is_offered_it(
    session, teacher, room, table
):
    ours = teacher("page=lab")
    ours.tell("own", "file", "class.csv", table(4))
    ours.tell("screen", "seek", 60)
    act(ours, "bring")
    late = session("net=animals&step=5")
    assert (late.shell.current, "Go to the teacher" in bar(late)) == ("learn", True)
    act(late, "follow")
    assert state(late) == state(ours) == state(reloaded(session, room, late))


def test_a_prediction_is_one_vote_a_tab_through_a_reload_and_hidden_until_revealed(
    session, teacher
):
    ours, students = teacher("page=experiments"), [session() for _ in range(3)]
    act(ours, "ask")
    hear(*students)
    for student, option in zip(students, "011", strict=True):
        act(student, "vote", option)
    again = session("", students[0].storage)
    assert 'data-value="0" aria-pressed="true"' in bar(again)
    act(again, "vote", "2")
    hear(ours)
    assert "3 votes" in bar(ours)
    assert "tally" not in bar(ours).replace("Reveal the tally", "")
    act(ours, "reveal")
    act(students[1], "vote", "0")  # too late
    assert [part.split("<")[0] for part in bar(students[1]).split("</i></td> <td>")[1:]] == [*"021"]


def test_guesses_at_the_winner_become_heat_on_everyones_map(session, teacher, room):
    ours, students = teacher("net=animals&seed=1&step=40"), [session() for _ in range(3)]
    act(ours, "ask")
    hear(ours, *students)
    for student, unit in zip(students, (7, 7, 55), strict=True):
        student.tell("screen", "pick", [0, "unit", unit], None)
    again = reloaded(session, room, students[2])
    assert again.overlays.walkthrough.guess == 55
    act(ours, "reveal")
    hear(again)
    for tab in (ours, again):
        (scene,) = tab.page.console.reporter.frame()["scenes"]
        counts = dict(enumerate(scene["marks"][-1]["text"]))
        assert {unit: count for unit, count in counts.items() if count} == {7: "2", 55: "1"}


@pytest.mark.parametrize(
    ("options", "link"),
    [
        ("--port 8000", "http://localhost:8000/app#teacher="),
        ("--allow-websocket-origin=lab.example:5006", "http://lab.example:5006/app#teacher="),
        ("--num-procs 2", ""),
    ],
)
def test_panel_serve_prints_the_link_unless_the_class_is_split(room, capsys, options, link):
    announcing.open_room_for_panel_serve(f"panel serve app {options}".split())
    assert link in capsys.readouterr().out
    assert room.is_open == bool(link)


def test_the_tally_on_the_teachers_own_table_outlives_a_reload(session, teacher, room, table):
    ours, student = teacher("page=lab"), session()
    ours.tell("own", "file", "class.csv", table(4))
    act(ours, "ask")
    hear(ours, student)
    student.tell("screen", "pick", [0, "unit", 130], None)  # a unit that Iris's map lacks
    act(ours, "reveal")
    again = reloaded(session, room, student)
    assert again.overlays.walkthrough.votes.nonzero()[0].tolist() == [130]
    assert "shown on the map" in bar(again)
    assert "Go to" not in bar(again)


@pytest.mark.parametrize(
    "stray",
    [
        lambda tab: tab.press("Step"),
        lambda tab: tab.tell("explanation", "close"),
        lambda tab: tab.show_page("worksheet"),
    ],
)
def test_whoever_strays_from_the_question_is_shown_the_way_back(session, teacher, stray):
    ours, student = teacher("net=animals&seed=1&step=40"), session()
    act(ours, "ask")
    hear(ours, student)
    for tab, strays in ((ours, stray), (student, lambda tab: tab.show_page("learn"))):
        assert "Go to the question" not in bar(tab)
        strays(tab)
        assert "Go to the question" in bar(tab)
        assert "Click a unit" not in bar(tab)
    act(student, "follow")
    student.tell("screen", "pick", [0, "unit", 7], None)
    act(ours, "reveal")
    act(ours, "follow")
    assert (ours.bench.step, ours.overlays.walkthrough.votes.nonzero()[0].tolist()) == (40, [7])
    assert "Go to the question" not in bar(ours) + bar(student)


@pytest.mark.parametrize("query", ["page=experiments", "net=animals&seed=1&step=40"])
def test_bringing_the_stragglers_keeps_the_votes_until_they_are_revealed(teacher, room, query):
    ours = teacher(query)
    act(ours, "ask")
    room.poll.votes["somebody"] = 1
    act(ours, "bring")
    assert "1 vote" in bar(ours)
    act(ours, "reveal")
    act(ours, "bring")
    assert room.poll is None


@pytest.mark.parametrize("own", ["exercise=dot-product", "level=hard&seed=50&mode=practice"])
def test_a_class_brought_to_practice_sees_no_working_and_finds_its_way_back(session, teacher, own):
    ours = teacher("page=worksheet&level=hard&seed=50&mode=practice")
    student = session(f"page=worksheet&{own}")
    page, before = student.page, kept(student)
    for _ in range(2):
        act(ours, "bring")
        hear(student)
        assert "working" in student.page.panel.hidden_parts
        student.send(slot(student, "practice").slots[0], "answer", "distances 0", "0.71")
        student.send(slot(student, "editor"), "edit", "title", "Mine now")
    act(student, "back")
    assert (student.page, kept(student)) == (page, before)


def test_making_the_teachers_question_ones_own_keeps_the_answers(session, teacher):
    ours, student = teacher("page=worksheet&level=hard&seed=50&mode=practice"), session()
    act(ours, "bring")
    hear(student)
    student.send(slot(student, "practice").slots[0], "answer", "distances 0", "0.71")
    act(student, "keep")
    assert list(Desk(student.tab.work).own_titles().values()) == ["Hard question 50"]
    assert 'value="0.71"' in slot(student, "practice").slots[0].html


SIX_NODES = "page=worksheet&exercise=six-nodes"


def solve_six_nodes(tab):
    form = slot(tab, "practice").slots[0]
    for node, distance in enumerate(("6.71", "8.25", "2.24", "4.12", "6.08", "3.61")):
        tab.send(form, "answer", f"distances {node}", distance)
    tab.send(form, "answer", "winner", "C")
    for node, weights in enumerate(("0.5, 2", "2.5, -3", "-1, -3.25"), 1):
        tab.send(form, "answer", f"weights {node}", weights)
    tab.send(form, "check")


@pytest.mark.parametrize(
    ("shown", "own", "has_looked"),
    [("working", "practice", True), ("practice", "working", True), ("practice", "practice", False)],
)
def test_working_counts_as_seen_wherever_it_was(session, teacher, shown, own, has_looked):
    ours, student = teacher(f"{SIX_NODES}&mode={shown}"), session(f"{SIX_NODES}&mode={own}")
    act(ours, "bring")
    hear(student)
    if shown == "working":
        act(student, "back")
    solve_six_nodes(student)
    if shown == "practice":
        act(student, "keep")
    [entry] = Entries(student.tab.work).all(PRACTICE).values()
    assert (entry["noted"]["1"]["right"], entry["noted"]["1"]["looked"]) == (True, has_looked)


def test_a_step_that_was_solved_on_a_visit_replaces_an_unfinished_one(session, teacher):
    ours, student = (opened(f"{SIX_NODES}&mode=practice") for opened in (teacher, session))
    for field, text in (("distances 0", "9"), ("distances 1", ""), ("weights 0", "1, 1")):
        student.send(slot(student, "practice").slots[0], "answer", field, text)
    act(ours, "bring")
    hear(student)
    solve_six_nodes(student)
    act(student, "keep")
    boxes = slot(student, "practice").slots[0].html
    assert [f'value="{it}"' in boxes for it in ("6.71", "8.25", "9", "1, 1")] == [1, 1, 0, 0]


def test_a_table_that_is_brought_again_is_kept_once_and_is_not_behind_own_data(
    session, teacher, room, table
):
    ours, student = teacher("page=lab"), session("page=lab")
    ours.tell("own", "file", "class.csv", table(4))
    student.open_task("data")
    act(ours, "bring")
    hear(student)
    assert student.page.tasks.current == "watch"
    again = reloaded(session, room, student)
    for columns, titles in ((4, ["class.csv"]), (5, ["class.csv", "class.csv (2)"])):
        ours.tell("own", "file", "class.csv", table(columns))
        act(ours, "bring")
        hear(again)
        listed = [it for it in again.widget("source").options if it.startswith("Yours: ")]
        assert listed == [f"Yours: {title}" for title in titles]
        assert state(again) == state(ours)


def test_a_prediction_on_the_experiment_that_was_asked_is_a_vote(session, teacher, room):
    ours = teacher("page=experiments")
    act(ours, "ask")
    for query in ("page=experiments", "page=experiments&experiment=another-seed"):
        student = session(query)
        student.send(student.widget("question"), "predict", "2")
    assert room.poll.tally(3) == [0, 1, 0]


def test_the_page_does_not_repeat_what_the_room_shows_of_an_experiment(session, teacher):
    ours, student = teacher("page=experiments"), session("page=experiments")

    def hidden_after(action):
        act(ours, action)
        hear(student)
        return [tab.widget("question").hidden_parts for tab in (ours, student)]

    assert hidden_after("ask") == [["question"], ["question", "options"]]
    student.set("experiment", "chain")
    assert student.widget("question").hidden_parts == []
    student.set("experiment", "twist")
    assert hidden_after("reveal") == [["question"], ["question"]]
    assert hidden_after("end") == [[], []]


@pytest.mark.parametrize("next_page", ["learn", "lab", "experiments"])
def test_a_guess_does_not_count_in_the_next_question(session, teacher, room, next_page):
    ours, student = teacher("net=animals&seed=1&step=40"), session()
    act(ours, "ask")
    hear(ours, student)
    student.tell("screen", "pick", [0, "unit", 1], None)
    ours.press("Step")
    ours.show_page(next_page)
    act(ours, "ask")
    student.page.pause()
    hear(student)
    assert not room.poll.votes


def test_votes_in_input_space_are_counted_on_top_of_the_net(teacher, room):
    ours = teacher("net=space&seed=1&step=40")
    act(ours, "ask")
    room.poll.votes |= {"one": 7, "another": 7, "a third": 55}
    act(ours, "reveal")
    (scene,) = ours.page.console.reporter.frame()["scenes"]
    assert list(scene["marks"][-1]["text"]) == ["2", "1"]


def test_after_a_round_of_the_pages_the_students_run_is_still_one_click_away(session, teacher):
    ours, student = teacher("page=lab&step=30"), session("net=space&seed=2&step=50")
    before = state(student)
    act(ours, "bring")
    hear(student)
    ours = teacher("net=space&seed=1&step=30")
    act(ours, "bring")
    hear(student)
    act(student, "back")
    assert state(student) == before
    assert "Back to my work" not in bar(student)


def test_the_teachers_probe_comes_along(session, teacher):
    ours, student = teacher("page=lab"), session()
    ours.tell("probe", "find", "3")
    act(ours, "bring")
    hear(student)
    assert student.overlays.probing.probe.row == 2


def test_a_class_is_brought_to_an_assignment_and_what_they_type_there_is_kept(
    course, session, teacher
):
    ours, student = teacher("page=assignment&assignment=week_3"), session()
    ours.send(ours.page.view.signing, "number", "999")
    act(ours, "bring")
    hear(student)
    assert "999" not in student.page.view.signing.html
    assert "is your own work, and is kept" in bar(student)
    student.send(student.page.view.signing, "number", "7")
    act(student, "back")
    assert 'value="7"' in session("page=assignment", student.storage).page.view.signing.html


def test_back_from_another_assignment_leads_to_the_students_task(course, session, teacher):
    (course / "b.assignment.toml").write_text('format = 1\ntitle = "B"\n[[tasks]]\nask = "Why?"')
    ours, student = teacher("page=assignment&assignment=b"), session("page=assignment")
    student.page.enter()  # the address that it first gave has been delivered
    (the_list,) = (it["query"] for _, do, it in student.messages if do == "address")
    student.navigate("page=assignment&assignment=week_3")
    student.send(student.page.view.signing, "number", "7")
    student.navigate("page=assignment&assignment=week_3&task=2")
    act(ours, "bring")
    hear(student)
    assert student.page.assignment.title == "B"
    act(student, "back")
    assert (student.page.assignment.title, student.page.task.position) == ("Week 3", 2)
    student.navigate(the_list)
    assert student.page.assignment is None
