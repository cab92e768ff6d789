import io
import re

import openpyxl
import pytest

TWO_QUESTIONS = "a,b,c\n$1,2 kg,5\n€3,40 g,1\n$2,7 kg,9\n".encode()


def test_a_second_click_on_an_answer_does_not_answer_the_next_question(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", TWO_QUESTIONS)
    preview = tab.widget("own").slots[-1]
    key = re.search(r'data-do="reading" data-value="(\d+)"', preview.html)[1]
    for _ in range(2):
        tab.tell("own", "reading", key)
        assert "b&#39; mixes" in preview.html
    assert tab.bench.source == "iris"
    tab.tell("own", "role", "1", "feature")
    assert tab.bench.data.features == ("b", "c")


@pytest.mark.parametrize(
    ("names", "others", "shown"),
    [
        ("A1 A2 A3 L1 L2 L3", ["apple"] * 3 + ["lemon"] * 3, ("other", "space")),
        ("Ada Bo Cy Di Ed R2", ["apple"] * 3 + ["lemon"] * 3, ("name", "labels")),
        ("A1 A2 A3 L1 L2 L3", ["Oslo"] * 6, ("name", "labels")),
    ],
)
def test_a_new_table_shows_its_classes_before_its_codes(session, names, others, shown):
    rows = [f"{it},{others[at]},{at**2}.5,0.{at},{at % 4}.5" for at, it in enumerate(names.split())]
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", "\n".join(["name,other,a,b,c", *rows]).encode())
    assert (tab.bench.backdrops[0].label_column, tab.bench.display.views[0]) == shown
    assert tab.bench.data.row_name(5) == names.split()[5]


def test_rows_are_left_out_by_their_numbers(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", b"a\n5\n1\n9\n4\n7\n")
    tab.tell("own", "choose", "skip_rows", "2, 4-5")
    assert tab.bench.data.values.tolist() == [[1], [7]]
    tab.tell("own", "choose", "skip_rows", "five")
    assert "no list of rows" in tab.warnings[0]


def test_the_scaled_rows_download_for_som_pak(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", b"name,a\nBo,1\nLi,3\n")
    tab.download("rows.dat")
    tab.settle()
    assert list(tab.downloads.values()) == [b"1\n#n a\n-1.0 Bo\n1.0 Li\n"]


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, start in ((book.active, 0.5), (book.create_sheet("New"), 70.5)):
        for row in [("a", "b"), *((start + at, at % 7 / 3) for at in range(20))]:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_leaving_out_a_row_keeps_the_setup_and_stays_with_its_sheet(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.xlsx", workbook())
    tab.set("lattice", "hexagonal")
    tab.tell("clusters", "count", "3")
    tab.tell("score", "hold out", "0.2")
    settings = tab.bench.settings
    tab.tell("own", "choose", "skip_rows", "3")
    bench = tab.bench
    assert (bench.settings, bench.display.clusters, bench.data.held_out) == (settings, 3, 0.2)
    assert bench.data.row_numbers[:3].tolist() == [2, 4, 5]
    tab.tell("own", "choose", "sheet", "New")
    assert bench.data.values[:3, 0].tolist() == [70.5, 71.5, 72.5]


def test_a_second_file_chooses_its_sheet(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.xlsx", workbook())
    tab.open_task("score")
    tab.tell("score", "second file", "t.xlsx", workbook())
    assert "Which sheet has the new rows?" in tab.widget("score").html
    tab.tell("score", "second choice", "sheet", "New")
    assert tab.page.new_rows().values[0, 0] == 70.5


def test_files_that_gave_no_data_give_up_their_places(session):
    tab = session("page=lab")
    tab.tell("own", "file", "good.csv", b"a\n5\n1\n9\n")
    for at in range(21):
        tab.tell("own", "file", f"{at}.csv", b"name\nBo\nLi\n")
    titles = [it for it in tab.widget("source").options if it.startswith("Yours")]
    assert (tab.warnings, len(titles), titles[0]) == ([], 20, "Yours: good.csv")


def test_a_table_kept_by_release_0_2_opens_without_the_newer_questions(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", b"a,b\n1,2.5\n99,1.5\n3,4\n2,7\n4,1\n")
    tab.tell("own", "choose", "real_value", "99")
    (part,) = (it for key, it in tab.storage.parts.items() if key.startswith("upload "))
    released = {"missing_code": "", "transpose": False, "keep_codes": False, "roles": {}}
    kept = {"name": "t.csv", "choices": released, "labels": [], "is_saved_run": False, "mark": ""}
    part["value"] = kept
    again = session(tab.address, tab.storage)
    assert (again.warnings, again.bench.data.values[:, 0].tolist()) == ([], [1, 99, 3, 2, 4])


def test_the_menu_lists_an_upload_after_a_reload_on_other_data(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", b"a\n5\n1\n9\n")
    tab.set("source", "iris")
    assert "Yours: t.csv" in session(tab.address, tab.storage).widget("source").options


def test_a_removed_table_takes_along_whatever_was_set_aside_for_it(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(4))
    tab.set("lattice", "chain")
    tab.set("method", "k-means")
    tab.open_task("grid").tell("grid form", "field", "steps", "1, 2")
    tab.tell("own", "remove")
    assert not [key for key in tab.storage.parts if "own" in key]
