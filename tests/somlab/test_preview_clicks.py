import re

TWO_QUESTIONS = "a,b,c\n$1,2 kg,5\n€3,40 g,1\n$2,7 kg,9\n".encode()


def test_a_second_click_on_an_answer_does_not_answer_the_next_question(session):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", TWO_QUESTIONS)
    preview = tab.page._own_data.preview
    key = re.search(r'data-do="reading" data-value="(\d+)"', preview.html)[1]
    for _ in range(2):
        tab.tell("own", "reading", key)
        assert "b&#39; mixes" in preview.html
    assert tab.bench.source == "iris"
    tab.tell("own", "role", "1", "feature")
    assert tab.bench.data.features == ("b", "c")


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
    tab.tell("Labels, clusters and tables", "rows.dat")
    tab.settle()
    assert list(tab.downloads.values()) == [b"1\n#n a\n-1.0 Bo\n1.0 Li\n"]
