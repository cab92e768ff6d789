import random
from dataclasses import replace

import pytest

from somcore.exercises import PRESETS, Draft, dumps, generate, preset
from somlab.worksheet.desk import Desk, Question


class Visitor:
    """Works the page through its actions, and reads it from its HTML."""

    def __init__(self, session):
        self._session, self.storage = session, None
        self.reload()

    def reload(self):
        self.tab = self._session("page=worksheet", self.storage)
        self.storage = self.tab.storage

    @property
    def desk(self):
        return Desk.unpack(self.storage.parts["worksheet"]["value"])

    def part(self, *path):
        found = self.tab.page.panel
        for name in path:
            found = found.slots[found.slot_names.index(name)]
        return found

    def do(self, path, action, *arguments):
        self.part(*path.split()).handlers[action](*arguments)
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
        before = visitor.desk
        file = dumps(generate("easy", count)).encode()
        action = chance.choice(
            [
                ("editor", "edit", "note", f"note {count}"),
                ("editor", "edit", "rate", chance.choice(["0.3", "x"])),
                ("toolbar", "turn", chance.choice([*PRESETS[:4], *before.questions])),
                ("toolbar", "open", "a.json", file),
                ("toolbar", "new"),
                ("filing", "blank"),
            ]
        )
        visitor.do(*action)
        if chance.random() < 0.2:
            visitor.reload()
        for key, question in before.questions.items():
            if not (action[1] == "edit" and key == before.current and question.origin != "given"):
                assert visitor.desk.questions[key].draft == question.draft
                assert f'value="{key}"' in visitor.part("toolbar").html
    assert not visitor.tab.warnings


def test_a_download_names_a_bad_field_as_the_form_does(visitor):
    visitor.do("editor", "edit", "rate_factor", "2")
    visitor.do("printing", "save")
    visitor.do("printing", "print", "answers")
    assert [text.partition(":")[0] for text in visitor.tab.warnings] == ["Rate factor"] * 2


def test_a_table_and_a_radius_each_wait_while_the_other_is_in_use():
    desk = Desk()
    desk.edit("neighborhood", "1, 0.7, 0.2")
    desk.edit("kernel", "bubble")
    desk.edit("neighborhood", "2")
    desk.edit("kernel", "table")
    assert desk.question.draft.neighborhood == "1, 0.7, 0.2"
    desk.edit("kernel", "bubble")
    assert desk.question.draft.neighborhood == "2"


def test_a_full_desk_says_so_and_removing_a_question_makes_room():
    desk = Desk()
    for number in range(99):
        desk.add(Question(Draft(title=str(number))))
    with pytest.raises(ValueError, match="no room"):
        desk.add(Question(Draft()))
    desk.remove()
    desk.add(Question(Draft()))
    assert len(desk.questions) == 100


def test_the_desk_is_kept_and_damage_is_refused():
    desk = Desk(answers={"abc": {"1 winner": "C"}})
    valid = Draft.of(preset("dot-product"))
    desk.add(Question(replace(valid, rate="0,"), valid, "typed", 2, {"table": "1, 0"}))
    assert Desk.unpack(desk.pack()) == desk
    for damaged in ([], {}, desk.pack() | {"current": "9"}):
        with pytest.raises(ValueError, match="cannot be read"):
            Desk.unpack(damaged)
