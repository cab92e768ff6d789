import json
import re

from somlab.report.entries import EXPERIMENT, FIGURE, MOST_FIGURES, PRACTICE, Entries


def gather(tab, name, entries):
    other = json.dumps({"name": name, "entries": list(entries.items())}).encode()
    tab.send(tab.page._gathering, "gather", "", other)


def test_experiments_stand_under_their_numbers_in_order(session):
    tab = session("page=experiments&experiment=fast-cooling&prediction=1&step=5000")
    tab = session("page=experiments&experiment=twist&prediction=1&step=5000", tab.storage)
    tab.show_page("report")
    titles = re.findall("<h3>(.*)</h3>", tab.page._report.html)
    assert titles == ["1. A neighborhood too small", "4. Cooling too fast"]


def test_another_tabs_entries_never_replace_the_students_words(session):
    tab = session("page=report")
    entries, entry = Entries(tab.tab.work), {"title": "T", "question": "Q", "prediction": "P"}
    entries.set_name("Ann")
    entries.update(EXPERIMENT, "a", **entry, words="Mine")
    entries.update(EXPERIMENT, "b", **entry)
    gather(tab, "Bob", {f"experiment {key}": entry | {"words": "Theirs"} for key in "abc"})
    assert [it["words"] for it in entries.all(EXPERIMENT).values()] == ["Mine", "Theirs", "Theirs"]
    assert entries.name == "Ann"


def test_figures_past_the_limit_stay_behind_and_all_else_comes(session):
    tab = session("page=report")
    figure = {"title": "T", "rows": [], "settings": ""}
    figures = {f"figure {at}": figure | {"file": str(at)} for at in range(MOST_FIGURES + 1)}
    gather(tab, "", figures | {"practice a": {"title": "T", "steps": 1, "noted": {}}})
    entries = Entries(tab.tab.work)
    assert (len(entries.all(FIGURE)), len(entries.all(PRACTICE))) == (MOST_FIGURES, 1)
    assert tab.warnings == ["A report holds 30 figures. Remove one under My report."]
