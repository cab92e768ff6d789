import base64
import io
import json
import re
from functools import partial

import pytest
from PIL import Image

from somlab.report.entries import EXPERIMENT, FIGURE, MOST_FIGURES, PRACTICE, Entries
from somlab.report.merging import merged

ENTRY = {"title": "T", "question": "Q", "prediction": "P"}
DATA = re.compile(rb'(?<=name="somlab-report" content=")[^"]*')


def png(shade=0):
    file = io.BytesIO()
    Image.new("L", (2, 2), shade).save(file, "PNG")
    return file.getvalue()


def report_of(session, name, figures=0, **words):
    tab = session("page=report")
    entries = Entries(tab.tab.work)
    entries.set_name(name)
    for key, text in words.items():
        entries.update(EXPERIMENT, key, **ENTRY, words=text)
    for shade in range(figures):
        entries.add_figure(png(shade), title="T", rows=[], settings="")
    tab.settle()
    return tab, entries


def download(tab):
    tab.send(tab.page.panel, "download")
    return tab.downloads.popitem()[1]


def restore(tab, content):
    tab.send(tab.page.panel, "open", "r.html", content)


def edited(content, change):
    data = json.loads(base64.b64decode(DATA.search(content)[0]))
    change(data)
    return DATA.sub(base64.b64encode(json.dumps(data).encode()), content)


def test_experiments_stand_under_their_numbers_in_order(session):
    tab = session("page=experiments&experiment=fast-cooling&prediction=1&step=5000")
    tab = session("page=experiments&experiment=twist&prediction=1&step=5000", tab.storage)
    tab.show_page("report")
    titles = re.findall("<h3>(.*)</h3>", tab.page.panel.html)
    assert titles == ["1. A neighborhood too small", "4. Cooling too fast"]


def test_an_empty_report_is_not_downloaded(session):
    tab, _ = report_of(session, "Ann")
    tab.send(tab.page.panel, "download")
    assert not tab.downloads
    assert "Your report is empty" in tab.warnings[0]


def test_a_report_opens_whole_in_another_browser_however_often(session):
    first, written = report_of(session, "Zoë <b>", figures=2, a='"--></textarea>\n łódź')
    content = download(first)
    assert b"<script" not in content
    tab, entries = report_of(session, "")
    for _ in range(2):
        restore(tab, content)
    assert (entries.name, entries.all(EXPERIMENT)) == ("Zoë <b>", written.all(EXPERIMENT))
    assert [tab.storage.files[it["file"]] for it in entries.all(FIGURE).values()] == [
        png(0),
        png(1),
    ]
    assert not tab.warnings


def test_words_written_here_and_in_the_file_both_survive(session):
    content = download(report_of(session, "Ann", a="Theirs", b="Theirs", c="Begun", d="Theirs")[0])
    tab, entries = report_of(session, " ann", a="Mine", b="", c="Begun and ended")
    restore(tab, content)
    words = [it["words"] for it in entries.all(EXPERIMENT).values()]
    assert words == ["Mine\n\nTheirs", "Theirs", "Begun and ended", "Theirs"]


def test_another_students_report_is_not_mixed_in(session):
    content = download(report_of(session, "Bob", b="Bob's")[0])
    tab, entries = report_of(session, "Ann", a="Mine")
    restore(tab, content)
    assert [*entries.all(EXPERIMENT)] == ["a"]
    assert "by Bob" in tab.warnings[0]


def test_figures_past_the_limit_stay_behind_and_all_else_comes(session):
    content = download(report_of(session, "Ann", figures=2, a="Mine")[0])
    tab, entries = report_of(session, "Ann", figures=MOST_FIGURES - 1)
    restore(tab, content)
    assert (len(entries.all(FIGURE)), len(entries.all(EXPERIMENT))) == (MOST_FIGURES, 1)
    assert "less 1 figure" in tab.warnings[0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data.update(format=2), "later release"),
        (lambda data: data.update(name=7), "damaged"),
        (lambda data: data["entries"][EXPERIMENT]["a"].pop("title"), "damaged"),
        (lambda data: data["entries"][PRACTICE].update(x=[]), "damaged"),
    ],
)
def test_a_report_that_cannot_be_used_is_named_and_changes_nothing(session, change, words):
    content = download(report_of(session, "Ann", a="Mine")[0])
    tab, entries = report_of(session, "")
    restore(tab, edited(content, change))
    restore(tab, b"%PDF-1.7")
    assert words in tab.warnings[0]
    assert "holds no report" in tab.warnings[1]
    assert (entries.name, entries.places()) == ("", [])


def test_a_question_from_a_file_stays_text_and_fetches_nothing(session):
    question = r"<img src=a> ![b](b.png) [c](c) $\text{<img/src=d>} \href{e}{e} \sigma < 2$"
    content = download(report_of(session, "Ann", a="Mine")[0])
    tab, _ = report_of(session, "")
    restore(
        tab,
        edited(
            content,
            lambda it: it["entries"][EXPERIMENT]["a"].update(
                question=question, prediction=question
            ),
        ),
    )
    assert "<mi>σ</mi><mo>&lt;</mo>" in tab.page.panel.html
    assert not re.search("<img|href=", tab.page.panel.html)


def test_an_entry_whose_question_has_changed_says_so_on_the_page_and_in_the_file(session):
    tab = session("page=experiments&experiment=twist&prediction=1&step=5000")
    entries = Entries(tab.tab.work)
    entries.set_name("Ann")
    tab.show_page("report")
    assert "has changed" not in tab.page.panel.html
    (key,) = entries.all(EXPERIMENT)
    entries.update(EXPERIMENT, key, edition="of last week")
    tab.settle()
    again = session("page=report", tab.storage)
    assert "has changed" in again.page.panel.html
    assert b"has changed" in download(again)


def test_words_that_no_server_heard_reach_the_report_on_any_page(session):
    tab, _ = report_of(session, "Ann", a="")
    tab.storage.enter("report", "write", ["experiment a", "Typed offline"], is_file=False)
    again = session("page=learn", tab.storage)
    assert Entries(again.tab.work).get(EXPERIMENT, "a")["words"] == "Typed offline"
    assert not tab.storage.journal


def test_whatever_is_changed_in_a_report_it_is_refused_or_leaves_the_pages_working(session):
    def student(experiment):
        tab = session(f"page=experiments&experiment={experiment}&prediction=1&step=5000")
        tab.navigate("page=worksheet&mode=practice")
        entries = Entries(tab.tab.work)
        entries.set_name("Ann")
        entries.note_practice("p", {"title": "T", "steps": 1, "name": "six-nodes"}, 1, cells={})
        entries.add_figure(png(), title="T", rows=[], settings="")
        tab.show_page("report")
        return tab

    content, tab = download(student("twist")), student("fast-cooling")
    parts = json.dumps(tab.storage.parts)

    def places(data):
        entries = [entry for kind in data["entries"].values() for entry in kind.values()]
        holders = [*entries, data["entries"][PRACTICE]["p"]["noted"]["1"]]
        return [(holder, name) for holder in holders for name in holder]

    def spoil(data, at, value):
        holder, name = places(data)[at]
        holder[name] = value
        if value is None:
            del holder[name]

    for at in range(len(places(json.loads(base64.b64decode(DATA.search(content)[0]))))):
        for value in (None, [[1]], float("nan")):
            tab.storage.parts = json.loads(parts)
            tab = session("page=report", tab.storage)
            restore(tab, edited(content, partial(spoil, at=at, value=value)))
            assert all("is damaged" in it for it in tab.warnings)
            if not tab.warnings:
                json.dumps(tab.storage.parts, allow_nan=False)
                assert download(session("page=report", tab.storage))


def test_a_prediction_that_was_on_time_stands_against_a_late_guess():
    first, late = {"prediction": "Yes", "is_late": False}, {"prediction": "No", "is_late": True}
    assert merged(first, late) == merged(late, first) == first | {"words": ""}
