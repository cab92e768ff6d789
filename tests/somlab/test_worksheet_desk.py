import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from somcore.exercises import PRESETS, Draft, Solution, dumps, generate, preset
from somlab.worksheet import links
from somlab.worksheet.desk import Desk, Question
from somlab.worksheet.record import edition_of, has_changed

MEDIUM = "level=medium&seed=12&mode=practice"


class Visitor:
    """Works the page through its actions, and reads it from its HTML."""

    def __init__(self, session, link="", storage=None):
        self._session = session
        self.tab = session(f"page=worksheet&{link}", storage)
        self.storage = self.tab.storage

    def opens(self, link=""):
        """Another tab of the same browser."""
        return Visitor(self._session, link, self.storage)

    def reload(self):
        self.tab = self.opens().tab

    @property
    def desk(self):
        desk = Desk(self.tab.tab.work)
        desk.recall_view()
        return desk

    @property
    def form(self):
        return self.part("practice", "form").html

    @property
    def entries(self):
        parts = self.storage.parts.items()
        return {key: it["value"] for key, it in parts if key.startswith("report practice ")}

    @property
    def noted(self):
        (entry,) = self.entries.values()
        return entry["noted"]

    def answers(self, exercise, t, **changes):
        """Types a step's right answers, but for the changes, and presses Check."""
        step = Solution(exercise).step(t)
        cells = {"winner": exercise.names[step.winner]}
        for node, weights in enumerate(step.after):
            cells[f"distances {node}"] = f"{step.distances[node]:.2f}"
            cells[f"weights {node}"] = "; ".join(f"{it:.2f}" for it in weights)
        for field, text in (cells | changes).items():
            self.do("practice form", "answer", field, text)
        self.do("practice", "check")

    def part(self, *path):
        found = self.tab.page.panel
        for name in path:
            found = found.slots[found.slot_names.index(name)]
        return found

    def do(self, path, action, *arguments):
        self.tab.send(self.part(*path.split()), action, *arguments)
        self.tab.settle()


@pytest.fixture
def visitor(session):
    return Visitor(session)


def test_answers_outlast_a_new_title_another_question_and_a_change_that_is_undone(visitor):
    visitor.do("mode", "switch", "mode practice")
    visitor.do("toolbar", "new")
    generated = visitor.desk.current
    visitor.do("practice form", "answer", "distances 0", "12.34")
    for detour, has_answer in [
        (lambda: visitor.do("toolbar", "turn", "dot-product"), False),
        (lambda: visitor.do("toolbar", "turn", generated), True),
        (lambda: visitor.do("editor", "edit", "title", "Mine"), True),
        (lambda: visitor.do("editor", "edit", "rate", "0.1"), False),
        (visitor.reload, False),
        (lambda: visitor.do("editor", "edit", "rate", "1/2"), True),
    ]:
        detour()
        assert ('value="12.34"' in visitor.part("practice", "form").html) == has_answer


@pytest.mark.parametrize("seed", range(3))
def test_no_question_is_lost_whatever_is_done_to_the_others(visitor, seed):
    chance = random.Random(seed)
    visitor.do("panel", "switch", "panel edit")
    for count in range(25):
        before, current = visitor.desk.own, visitor.desk.current
        file = dumps(generate("easy", count)).encode()
        action = chance.choice(
            [
                ("editor", "edit", "note", f"note {count}"),
                ("editor", "edit", "rate", chance.choice(["0.3", "x"])),
                ("toolbar", "turn", chance.choice([*PRESETS[:4], *before])),
                ("toolbar", "open", "a.json", file),
                ("toolbar", "new"),
                ("filing", "blank"),
            ]
        )
        visitor.do(*action)
        if chance.random() < 0.2:
            visitor.reload()
        for key, question in before.items():
            if not (action[1] == "edit" and key == current and question.origin != "given"):
                assert visitor.desk.own[key].draft == question.draft
                assert f'value="{key}"' in visitor.part("toolbar").html
    assert not visitor.tab.warnings


def test_a_download_names_a_bad_field_as_the_form_does(visitor):
    visitor.do("editor", "edit", "rate_factor", "2")
    visitor.do("printing", "save")
    visitor.do("printing", "print", "answers")
    assert [text.partition(":")[0] for text in visitor.tab.warnings] == ["Rate factor"] * 2


def test_a_table_and_a_radius_each_wait_while_the_other_is_in_use(visitor):
    desk = visitor.desk
    desk.edit("neighborhood", "1, 0.7, 0.2")
    desk.edit("kernel", "bubble")
    desk.edit("neighborhood", "2")
    desk.edit("kernel", "table")
    assert desk.question.draft.neighborhood == "1, 0.7, 0.2"
    desk.edit("kernel", "bubble")
    assert desk.question.draft.neighborhood == "2"


def test_a_full_desk_says_so_and_removing_a_question_makes_room(visitor):
    desk = visitor.desk
    for number in range(100):
        desk.add(Question(Draft(title=str(number))))
    with pytest.raises(ValueError, match="no room"):
        desk.add(Question(Draft()))
    desk.remove()
    desk.add(Question(Draft()))
    assert len(desk.own) == 100


def test_the_desk_of_the_release_opens_whole(visitor):
    kept = json.loads((Path(__file__).parents[1] / "released" / "worksheet.json").read_bytes())
    visitor.storage.parts = {"worksheet": {"value": kept, "about": "", "files": []}}
    for _ in range(2):
        visitor.reload()
        assert list(visitor.desk.own_titles().values()) == [
            "Edited: Six nodes, one input",
            "Medium question 12",
        ]
        assert 'aria-label="Step 2"' in visitor.form
        assert 'value="4.25"' in visitor.form
    assert next(it.draft.rate for it in visitor.desk.own.values()) == "0,"
    assert 'value="6.71"' in visitor.opens("exercise=six-nodes").form


def test_a_damaged_desk_is_named_and_left_as_it_is(visitor):
    visitor.storage.parts = {"worksheet": {"value": {"current": "9"}, "about": "", "files": []}}
    visitor.reload()
    assert "cannot be read" in visitor.tab.warnings[0]
    assert "worksheet" in visitor.storage.parts


def test_step_1_today_and_step_2_tomorrow_and_an_improved_answer(session):
    exercise, today = generate("medium", 12), Visitor(session, MEDIUM)
    today.answers(exercise, 1, winner="", **{"distances 0": "99"})
    today.opens(MEDIUM).answers(exercise, 1)
    tomorrow = today.opens(MEDIUM)
    assert 'aria-label="Step 2"' in tomorrow.form
    tomorrow.answers(exercise, 2)
    results = [(it["right"], it["tries"], it["looked"]) for it in today.noted.values()]
    assert results == [(True, 2, False), (True, 1, False)]
    assert len(tomorrow.desk.own) == 1


def test_a_reports_entry_is_enough_to_go_on(session):
    first = Visitor(session, MEDIUM)
    first.answers(generate("medium", 12), 1)
    first.storage.parts = {key: first.storage.parts[key] for key in first.entries}
    elsewhere = first.opens(MEDIUM)
    assert 'aria-label="Step 2"' in elsewhere.form
    elsewhere.do("practice buttons", "go", "1")
    elsewhere.do("practice", "check")
    assert "All correct" in elsewhere.part("practice", "verdict").html


def test_two_tabs_never_erase_each_other(session):
    first = Visitor(session, MEDIUM)
    second = first.opens("exercise=dot-product&mode=practice")
    for count in range(2):
        first.do("practice form", "answer", f"distances {count}", f"1.{count}1")
        second.do("practice form", "answer", f"distances {count}", f"2.{count}2")
    for visitor, title in ((first, "One"), (second, "Two")):
        visitor.do("editor", "edit", "title", title)
    first.tab.wake()
    assert "Edited: Two" in first.part("toolbar").html
    assert "<h2>One" in first.part("question").html
    one = next(key for key, it in first.desk.own.items() if it.draft.title == "One")
    third = first.opens(f"question={one}")
    assert 'value="1.01"' in third.form and 'value="1.11"' in third.form
    third.do("practice form", "answer", "distances 0", "3.33")
    first.tab.wake()
    assert 'value="3.33"' in first.form
    third.do("filing", "remove")
    first.tab.wake()
    assert "Six nodes" in first.part("question").html
    assert 'value="2.12"' in first.opens("exercise=dot-product").form


def test_typing_that_no_server_heard_waits_for_its_own_question(session):
    first = Visitor(session, MEDIUM)
    first.tab.send(first.part("practice", "form"), "answer", "distances 0", "7.77", hung=True)
    assert "7.77" not in first.opens("exercise=dot-product&mode=practice").form
    assert "7.77" in first.opens(MEDIUM).form


@pytest.mark.parametrize(
    "look",
    [
        lambda it: [it.do("mode", "switch", f"mode {mode}") for mode in ("working", "practice")],
        lambda it: [it.opens(MEDIUM.replace("practice", "working")), it.tab.wake()],
        lambda it: it.do("printing", "print", "answers"),
        lambda it: it.do("practice buttons", "reveal"),
    ],
    ids=["working", "another tab", "the key", "show the working"],
)
def test_the_report_says_when_the_working_came_before_the_answer(session, look):
    exercise, visitor = generate("medium", 12), Visitor(session, MEDIUM)
    visitor.answers(exercise, 1)
    visitor.do("practice buttons", "go", "2")
    look(visitor)
    visitor.answers(exercise, 2)
    assert [step["looked"] for step in visitor.noted.values()] == [False, True]


def test_the_report_says_when_a_later_step_gave_the_weights_away(session):
    exercise, visitor = generate("medium", 12), Visitor(session, MEDIUM)
    for t in (2, 1):
        visitor.do("practice buttons", "go", str(t))
        visitor.answers(exercise, t)
    visitor.tab.show_page("report")
    first, second = visitor.tab.page.panel.html.split('<th scope="row">')[1:]
    assert ["I had seen a later step" in row for row in (first, second)] == [True, False]


def test_a_corrected_exercise_shows_as_changed_and_the_entry_keeps_its_numbers(
    session, monkeypatch
):
    old = replace(preset("six-nodes"), title="Old")
    monkeypatch.setitem(links.examples(), "course:week", old)
    visitor = Visitor(session, "exercise=course:week&mode=practice")
    visitor.answers(old, 1)
    assert "changed" in visitor.part().hidden_parts
    new = replace(old, title="New", inputs=[[7, 7]])
    monkeypatch.setitem(links.examples(), "course:week", new)
    visitor.reload()
    assert "(7, 7)" in visitor.part("question").html
    assert "changed" not in visitor.part().hidden_parts
    assert "6.71" not in visitor.form
    visitor.answers(new, 1)
    assert [
        (it["title"], it["name"], has_changed(key.split()[-1], it), "(7, 7)" in it["question"][1])
        for key, it in visitor.entries.items()
    ] == [("Old", "course:week", True, False), ("New", "course:week", False, True)]


@pytest.mark.parametrize("name", ["k-means", "lvq", "unit-length", "eight-neighbors"])
def test_every_method_can_be_edited_and_practiced(session, name):
    visitor = Visitor(session, f"exercise={name}&mode=practice")
    visitor.do("practice form", "answer", "weights 1", "9 " * preset(name).dimension)
    visitor.do("practice", "check")
    assert visitor.noted["1"]["tries"] == 1
    for method in ("som", "lvq", "k-means", "winner-only", preset(name).method):
        visitor.do("editor", "edit", "method", method)
    assert visitor.desk.question.draft.exercise() == preset(name)
    assert not visitor.tab.warnings


def test_other_letters_leave_a_question_the_same():
    plain = preset("six-nodes")
    assert edition_of(replace(plain, symbols={"rate": "η"})) == edition_of(plain)
    assert edition_of(replace(plain, rate=0.25)) != edition_of(plain)
