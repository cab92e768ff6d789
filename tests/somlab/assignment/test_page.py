"""The student's side."""

import re

import pytest

from somcore.exercises import Solution
from somcore.runs.edits import Drag
from somlab.assignment import hand_in
from somlab.report.entries import EXPERIMENT, Entries


def carried(content):
    return hand_in.read("file", content)[0]


def test_the_overview_follows_the_work_and_a_reload_keeps_it(student):
    ada = student()
    assert ada.left == []
    assert ada.go(2) is ada.view and ada.tab.page.task is None  # no task without a number
    ada.sign(" s007 ").go(2)
    ada.type("winner", "A")
    assert ada.left[:2] == ["Fill in the boxes.", "Fill in steps 1, 2."]
    ada.download()
    assert "Not done yet: tasks 1, 2, 3, 4, 5." in ada.tab.warnings.pop()
    ada.do_all("S007")
    again = student(storage=ada.tab.storage)
    assert again.left == ["Done."] * 5
    lab = again.go(4).lab
    assert (lab.bench.destination, lab.bench.settings.distance_factor) == (5000, 3)
    given = carried(again.download())
    assert (given.number, given.name, again.tab.warnings) == ("S007", "Ada", [])


def test_an_exercise_says_only_whether_an_entry_can_be_read(student):
    ada = student("7")
    view, exercise = ada.go(2), ada.exercise(2, "7")
    ada.type("weights 0", "(1, 2")
    ada.type("distances 1", "three")
    assert "The distance of B" in view.reading.html
    assert "distances 1" not in view.form.hidden_parts
    assert ada.left[1] == "An entry in step 1 cannot be read."

    ada.solve(1, "7")
    said_if_right = ada.view.reading.html
    ada.type("distances 0", "99")
    assert ada.view.reading.html == said_if_right
    assert ada.left[0] == "Done."

    ada.tab.send(ada.go(2).steps, "go", "2")
    step = Solution(exercise).step(2)
    shown = re.findall(r'id="distances-\d">(.*?) *<', ada.view.form.html)
    given = [f"({x}, {y})".replace("-", "−") for x, y in exercise.nodes.values()]
    assert shown == ["(1, 2", *given[1:]]
    assert (step.before != list(exercise.nodes.values())).any()
    assert "<svg" not in ada.view.form.html
    assert b'class="lines' not in ada.download()


def test_a_corrected_number_keeps_all_writing_and_says_what_changed(student):
    ada = student("1243").do_all("1243")
    before = carried(ada.download())
    ada.go(5)
    ada.sign("1234")
    assert "changed in tasks 1, 2, 3, 4." in ada.view.tasks.html
    assert ["other" in words for words in ada.left] == [True] * 4 + [False]
    assert carried(ada.download()).answers == before.answers
    assert "typed for the student number 1243" in ada.go(1).outdated.html
    ada.tab.send(ada.view.outdated, "empty")
    assert ada.go(3).shown.record.prediction.option == 2
    assert ada.go(4).lab.bench.settings.seed == ada.assignment.tasks[3].seed("1234")
    ada.tab.send(ada.go(2).outdated, "confirm")
    assert ada.do_all("1234").left == ["Done."] * 5


def test_a_number_that_is_refused_changes_nothing(student):
    ada = student("7").sign("=7")
    assert "letters and digits" in ada.tab.warnings.pop()
    assert 'value="7"' in ada.view.signing.html


@pytest.mark.parametrize("types_over", [False, True])
def test_two_students_share_a_computer(student, types_over):
    first = student("1", "Ada")
    first.write(5, "Ada's words")
    second = student(storage=first.tab.storage)
    if types_over:
        second.sign("2", "Ben").tab.send(second.view.tasks, "not a correction")
    else:
        second.tab.send(second.view.files, "another")
        second.sign("2", "Ben")
    assert "Ada" not in second.go(5).writing.html
    second.write(5, "Ben's words")
    bens, adas = carried(second.download()), carried(second.sign("1", "Ada").download())
    second.go(5)
    second.tab.send(second.go().signing, "number", "2")
    for given, name in ((adas, "Ada"), (bens, "Ben"), (carried(second.download()), "Ben")):
        assert given.name == name
        assert [it.words for it in given.answers.values() if it.words] == [f"{name}'s words"]


def test_a_task_neither_takes_nor_touches_the_students_other_work(student):
    ada = student("7")
    tab = ada.tab
    tab.navigate("page=lab&net=course:bakery&seed=1&step=40")
    tab.bench.seek(50)
    tab.navigate("page=experiments&experiment=twist&seed=1&prediction=1&step=5000")
    assert "Back to Week 3" in tab.shell.way_back.html
    own = {key: it for key, it in ada.work.parts().items() if not key.startswith("assignment")}
    assert "outcome" in next(iter(Entries(ada.work).all(EXPERIMENT).values()))

    assert ada.left[2] == "Predict, and run the experiment. Write your answer."
    ada.do_all("7")
    assert {key: it for key, it in ada.work.parts().items() if key[:10] != "assignment"} == own
    assert tab.shell.way_back.html == ""
    assert not tab.timers


def test_reset_keeps_the_students_seed(student):
    ada = student("7")
    ada.go(3).shown.slots["reset"].clicks += 1
    assert ada.view.shown.seed == ada.assignment.tasks[2].seed("7")
    ada.go(4).lab.bench.reset()
    assert ada.view.lab.bench.settings.seed == ada.assignment.tasks[3].seed("7")


def test_only_a_trained_map_from_the_students_start_is_taken(student):
    ada = student("7")
    ada.go(4)
    ada.hand_in_map()
    ada.make_map(100, seed=5)
    assert ["Press Start first" in ada.tab.warnings[0], "seed 5" in ada.tab.warnings[1]] == [1, 1]
    assert ada.left[3].startswith("Make a map")
    ada.tab.send(ada.go(4).choosing, "start again")
    ada.make_map(100)
    assert ada.left[3].startswith("Your map does not meet the goal yet.")
    ada.go(4).lab.bench.reset()
    ada.tab.send(ada.view.choosing, "show")
    assert ada.view.lab.bench.destination == 100
    ada.go()
    assert ada.go(4).lab.bench.destination == 100


def test_a_map_that_misses_the_goal_does_not_replace_one_that_meets_it(student):
    ada = student("7")
    ada.make_map(distance_factor=3.0)
    ada.make_map(100, distance_factor=0.2)
    assert "keeps the one that meets it. Topographic error: " in ada.tab.warnings.pop()
    assert "at step 5000, which meets" in ada.view.choosing.html
    ada.make_map(4000, distance_factor=3.0)
    assert "at step 4000, which meets" in ada.view.choosing.html


@pytest.mark.parametrize("step", [0, 100])
def test_a_goal_is_not_reached_by_dragging(student, change, step):
    change("course:bakery", "square&edits=0:drag:1_0.5_0.5")
    ada = student("7")
    lab = ada.go(4).lab
    assert "without dragging" in ada.view.panel.html
    ada.reach(lab.bench, lab.console.channel, step)
    lab.bench.drag(0, Drag(0, (0.1, 0.1)))
    ada.reach(lab.bench, lab.console.channel, 200)
    ada.hand_in_map()
    assert "A unit was dragged" in ada.tab.warnings.pop()
    ada.tab.send(ada.view.choosing, "start again")
    ada.reach(ada.view.lab.bench, ada.view.lab.console.channel, 200)
    ada.hand_in_map()  # the unit that the teacher placed is no fault of the student's
    assert (ada.tab.warnings, "at step 200" in ada.view.choosing.html) == ([], True)


def test_k_means_is_not_done_without_its_means(sample_course, student):
    ada = student("7")
    for epoch in "12":
        ada.tab.send(ada.go(1).steps, "go", epoch)
        for index in range(12):
            ada.type(f"winners {index}", "A")
    assert ada.left[0] == "Fill in epoch 1."


def test_a_changed_assignment_keeps_every_answer_with_its_task(student, change):
    ada = student("7").do_all("7")
    change(
        '[[tasks]]\nexercise = "week_1"', '[[tasks]]\nask = "New?"\n[[tasks]]\nexercise = "week_1"'
    )
    change("shrink during training", "get smaller during training")
    change("[0, 0.05]", "[0, 0.04]")
    change('ask = "Would', '# ask = "Would')
    ada = student(storage=ada.tab.storage)
    assert ada.left == [
        *("Write your answer.", "Done.", "Done.", "Done."),
        "The task has changed. Hand in a map again.",
        "The question has changed. Look at your answer again.",
    ]
    assert "My answer to 3." in ada.view.tasks.html
    assert re.search("it read: .*<mi>σ</mi>.* shrink during", ada.go(6).writing.html)
    assert "My answer to 5." in ada.view.writing.html
    content = ada.download()
    assert all(b"My answer to %d." % task in content for task in (3, 4, 5))
    ada.tab.send(ada.go(6).writing, "confirm")
    assert "has changed" not in ada.view.writing.html
    assert ada.left[5] == "Done."


@pytest.mark.parametrize("page", ["assignment", "report"])
def test_a_hand_in_brings_the_assignment_back_in_another_browser(student, page):
    content = student("007").do_all("007").download()
    other = student("8", "Ben")
    other.write(5, "Ben's words")
    other.go()
    other.tab.show_page(page)
    box = other.view.files if page == "assignment" else other.tab.page.panel
    other.tab.send(box, "open", "mine.html", content)
    assert (other.left, other.tab.warnings) == (["Done."] * 5, [])
    assert other.go(4).lab.bench.destination == 5000
    again, first = (
        re.sub(
            rb'content="\w+=*"|figure-\w+|on \d{4}.*?UTC',
            b"",
            it.replace(b"+", b"").replace(b"/", b""),
        )
        for it in (other.download(), content)
    )
    assert again == first
    assert "Ben&#39;s words" in other.sign("8").go(5).writing.html


def test_of_two_browsers_the_later_entry_stands_and_both_texts(student):
    phone = student("7")
    phone.go(1)
    phone.type("distances 0", "1")
    phone.type("distances 1", "5")
    phone.write(5, "On the phone.")
    older = phone.download()
    laptop = student("7")
    laptop.go(1)
    laptop.type("distances 0", "2")
    laptop.write(5, "On the laptop.")
    for device, content in ((phone, laptop.download()), (laptop, older)):
        device.tab.send(device.go().files, "open", "mine.html", content)
        exercise, *_, question = carried(device.download()).answers.values()
        assert exercise.cells == {"1 distances 0": "2", "1 distances 1": "5"}
        assert sorted(question.words.split("\n\n")) == ["On the laptop.", "On the phone."]


def test_what_no_server_heard_is_in_the_hand_in(student):
    ada = student("7")
    ada.tab.send(ada.go(2).steps, "go", "2")
    ada.type("winner", "C", hung=True)
    ada.tab.storage.enter(ada.go(5).writing.journal, "write", ["Unheard"], False)
    answers = list(carried(student(storage=ada.tab.storage).download()).answers.values())
    assert (answers[1].cells, answers[4].words) == ({"2 winner": "C"}, "Unheard")


def test_a_second_tab_follows_entries_and_leaves_a_task_whose_numbers_changed(student):
    first = student("7")
    second = student(storage=first.tab.storage)
    second.go(1)
    first.go(1)
    first.type("distances 0", "4.25")
    second.tab.wake()
    assert 'value="4.25"' in second.view.form.html
    first.sign("8")
    second.tab.wake()
    assert 'value="8"' in second.view.signing.html


def test_a_bad_link_says_so(course, session):
    assert "no assignment “week_9”" in session("page=assignment&assignment=week_9").warnings[0]
    assert "no task '6'" in session("page=assignment&assignment=week_3&task=6").warnings[0]


def test_weights_that_were_emptied_on_one_device_stay_empty_on_both(student):
    school = student("7")
    school.go(1)
    school.type("weights 0", "(1, 1)")
    school.type("weights 2", "(9, 9)")
    older, home = school.download(), student()
    home.tab.send(home.view.files, "open", "mine.html", older)
    home.go(1)
    home.type("weights 2", "")
    for device, content in ((school, home.download()), (home, older)):
        device.tab.send(device.go().files, "open", "mine.html", content)
        exercise, *_ = carried(device.download()).answers.values()
        assert exercise.cells == {"1 weights 0": "(1, 1)"}


def test_entries_for_a_mistyped_number_neither_replace_nor_join_the_right_ones(student):
    right, mistyped = student("7"), student("1")
    right.go(1)
    right.type("distances 0", "7")
    mistyped.go(1)
    mistyped.type("distances 0", "1")
    mistyped.type("distances 1", "1")
    mistyped.sign("7")
    for device, content in ((right, mistyped.download()), (mistyped, right.download())):
        device.tab.send(device.go().files, "open", "mine.html", content)
        exercise, *_ = carried(device.download()).answers.values()
        assert (exercise.number, exercise.cells) == ("7", {"1 distances 0": "7"})


def test_clearing_names_each_student_by_their_present_number(student):
    ada = student("1243")
    ada.write(5, "Words")
    ada.sign("1234")
    listed = {part["about"] for part in ada.work.parts().values()} - {""}
    assert listed == {"Assignments of 1234 Ada", "Assignment Week 3: answers"}
