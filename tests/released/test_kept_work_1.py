"""Two tabs' work, as release 0.2 kept it. Each did experiment 1, Iris, a drawing, a table and the
Worksheet, in its own way.
"""

import base64
import json
import re
from html import unescape
from pathlib import Path

import pytest

from somlab.report.entries import EXPERIMENT, FIGURE, PRACTICE, Entries

KEPT = json.loads(Path(__file__).with_name("kept_work.json").read_text("utf-8"))


@pytest.fixture
def tab(session):
    storage = session("page=report").storage
    storage.files = {file: base64.b64decode(it) for file, it in KEPT["files"].items()}
    storage.documents = KEPT["documents"]
    return session("page=report", storage)


def test_both_reports_become_one_with_both_texts(tab):
    entries = Entries(tab.tab.work)
    (experiment,), (practice,) = (entries.all(kind).values() for kind in (EXPERIMENT, PRACTICE))
    assert entries.name == "Zoë Lee"
    assert experiment["words"] == "Too narrow.\n\nIt froze early."
    first = KEPT["documents"][0]["parts"]["report experiment twist"]["value"]
    assert experiment["prediction"] == first["prediction"]
    assert practice["noted"]["1"]["right"]
    assert len(entries.all(FIGURE)) == 2
    tab.send(tab.page.panel, "download")
    assert tab.downloads.popitem()[1].count(b"data:image/png") == 2


def test_every_run_drawing_and_table_can_be_opened(tab):
    earlier = [unescape(it) for it in re.findall(r'href="\?(.*?)"', tab.page.panel.html)]
    tab.show_page("lab")
    found = []
    for source in tab.widget("source").options.values():
        if source.startswith(("iris", "drawn", "own")):
            tab.set("source", source)
            found.append((tab.bench.data.values.shape, tab.bench.step))
    for address in earlier:
        tab.navigate(address)
        found.append((tab.bench.data.values.shape, tab.bench.step))
    assert sorted(found) == [
        *[((2, 2), 0), ((3, 2), 0)],
        *[((6, 3), 30), ((6, 4), 30)],
        *[((150, 4), 100), ((150, 4), 200)],
    ]
    assert not tab.warnings


def test_both_tabs_own_questions_are_on_the_worksheet(tab):
    tab.show_page("worksheet")
    shown = "".join(getattr(slot, "html", "") for slot in tab.page.panel.slots)
    assert "Mine 1" in shown and "Mine 2" in shown


def test_merging_twice_adds_nothing(tab, session):
    before = {key: part["value"] for key, part in tab.storage.parts.items()}
    tab.storage.documents = KEPT["documents"]
    session("page=report", tab.storage)
    assert {key: part["value"] for key, part in tab.storage.parts.items()} == before
