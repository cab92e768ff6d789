"""Past the memory budget a new table gets a sentence, and nobody loses anything."""

import base64

import pytest

from somcore import Refusal
from somlab.runtime.rationing import memory

TABLE = b"a,b\n" + b"".join(b"%d.5,%d.25\n" % (row % 7, row % 11) for row in range(1000))


@pytest.fixture(autouse=True)
def room_for_one_table(monkeypatch):
    """It takes 9 kB as text, and 16 kB each as numbers and as scaled numbers."""
    monkeypatch.setattr(memory, "BUDGET", 60_000)
    monkeypatch.setattr(memory, "ALWAYS_ALLOWED", 1000)


def test_a_file_on_its_way_has_its_room_until_it_is_called_off(session):
    first, second = session("page=lab").tab, session("page=lab").tab
    piece = base64.b64encode(TABLE[:99]).decode()
    first.begin_upload(len(TABLE), piece, print)
    with pytest.raises(Refusal, match="memory is too full"):
        second.begin_upload(len(TABLE), piece, print)
    second.begin_upload(200, piece, print)  # a small one always fits
    first.handlers["cancel upload"]()
    second.begin_upload(len(TABLE), piece, print)


def test_a_tab_that_finds_no_room_on_its_return_keeps_its_work(session):
    tab = session("page=lab")
    tab.tell("own", "file", "mine.csv", TABLE)
    tab.tell("screen", "seek", 30)
    address, storage = tab.address, tab.storage
    tab.shell.disconnect()

    other = session("page=lab")
    other.tell("own", "file", "theirs.csv", TABLE)
    assert other.bench.data.title == "theirs.csv"
    refused = session(address, storage)
    assert "memory is too full" in refused.warnings[-1]
    assert other.bench.data.title == "theirs.csv"

    other.shell.disconnect()
    refused.set("source", refused.widget("source").options["Yours: mine.csv"])
    assert (refused.bench.data.title, refused.bench.step) == ("mine.csv", 30)


def test_a_file_that_was_let_in_keeps_its_room_while_others_fill_up(monkeypatch):
    monkeypatch.setattr(memory, "BUDGET", 100_000_000)
    first, second = memory.Memory(lambda: True), memory.Memory(lambda: True)
    first.expect(10_000_000)
    second.held = 90_000_000
    first.check(35_000_000)
    with pytest.raises(ValueError, match="memory is too full"):
        first.expect(10_000_000)
