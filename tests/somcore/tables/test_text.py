import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from somcore.helpers import limits
from somcore.tables import Choices, read_table

NAN = np.nan
PLAIN = "name,a,b\nÅsa,1.5,2000\nBo Ek,-3,40\nZoë,7.25,5\n"


def read(text, labels=None, **choices):
    labels = labels and (labels.encode(), "labels.txt")
    return read_table(text.encode(), "table.csv", Choices(**choices), labels)


def roles(table):
    return {column.name: column.role for column in table.columns}


def notes(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.strip(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("ë", "e\u0308"),
        PLAIN.replace(",", " , "),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", "    "),
        PLAIN.replace(",", " ").replace("Bo Ek", '"Bo Ek"'),
        PLAIN.replace(",", "\t").replace("Åsa", "Åsa\t"),
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace("\n", ";\n"),
        PLAIN.replace("\n", "\n \n% a remark, with, commas\n"),
        PLAIN.replace("Bo Ek", '"Bo\nEk"'),
        PLAIN.replace("2000", '"2,000"').replace("-3", "(3)"),
        PLAIN.replace("2000", "2e3").replace("-3", "−3").replace("40", "40 %"),
        PLAIN.replace("b\n", "b\n,cm,kg\n"),
        "name;a;b\nÅsa;1,5;2.000\nBo Ek;-3;40\nZoë;7,25;5\n",
        'name,a,b\nÅsa,"1,5",2 000\nBo Ek,3-,40\nZoë,"7,25",5\n',
        "Survey, spring 2024\n\n" + PLAIN,
        "Year,2024\n" + PLAIN,
        "Who,Sizes,\n" + PLAIN,
        "sep=,\n" + PLAIN,
        (PLAIN + " " * 100).replace("Åsa", "Åsa\0"),
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("\n", ";;\n"),
        PLAIN + "\0" * 400,
        (PLAIN + "\0" * 400).encode("utf-16"),
        PLAIN + "\x1a",
        PLAIN.replace("Bo Ek", '"Bo\n\nEk"').replace("Zoë", '"\nZoë\n"'),
        PLAIN.replace(",", " | ").replace("b\n", "b\n:-- | --: | :-:\n"),
        "+----+\n" + PLAIN.replace(",", "|").replace("b\n", "b\n+----+\n") + "+----+\n",
        "# " + PLAIN,
        PLAIN + "Summary,,\nMean,1.9,682\nStd. dev.,5.1,1142\nMin,-3,5\nMax,7.25,2000\n",
        "Survey,spring,all\n\n" + PLAIN,
        "lat,lon,height,zone\n52.5,13.4,38,GMT\n\n" + PLAIN,
        "Lat,59.9\nLon,10.7\n" + PLAIN,
        "Survey\n" + PLAIN.replace("b\n", "b\n\n,cm,kg\n"),
        PLAIN + "Total,5.75,2045\nSource: our class\n,,\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(content):
    data = read_table(content if isinstance(content, bytes) else content.encode(), "t").dataset()
    assert data.features == ("a", "b")
    assert data.labels == {"name": ("Åsa", "Bo Ek", "Zoë")}
    assert data.values.tolist() == [[1.5, 2000], [-3, 40], [7.25, 5]]
    assert (data.kind, data.scaling) == ("table", "standard")


@pytest.mark.parametrize(
    ("text", "features", "values"),
    [
        ("0.4, 0.5;\r\n0.2, 0.1;\r\n", ("column 1", "column 2"), [[0.4, 0.5], [0.2, 0.1]]),
        ("1,5 2,5\n3,5 4\n", ("column 1", "column 2"), [[1.5, 2.5], [3.5, 4]]),
        ("size\n1,5\n2,5\n", ("size",), [[1.5], [2.5]]),
        ("room,area\nRoom 1,15\nRoom 2,25\n", ("area",), [[15], [25]]),
        ("Bo,2000\nLi,1500\n", ("column 2",), [[2000], [1500]]),
        ("land,1990,2000\nA,1,2\nB,5,4\n", ("1990", "2000"), [[1, 2], [5, 4]]),
        (",0,1\n0,.5,.2\n1,.1,.7\n", ("0", "1"), [[0.5, 0.2], [0.1, 0.7]]),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 4\n', ("a", "b"), [[1, 2], [3, 4]]),
        ("# a b\n1 2\n3 4\n", ("a", "b"), [[1, 2], [3, 4]]),
        ("color,r\n#ff0000,1\n#00ff00,0\n", ("r",), [[1], [0]]),
        ("a,a,a (2)\n1,2,3\n", ("a", "a (2)", "a (2) (2)"), [[1, 2, 3]]),
        ("a\tb\tc\n1\t\t3\n\t5\t6\n", ("a", "b", "c"), [[1, NAN, 3], [NAN, 5, 6]]),
        ('a,b,text\n4,2,"w\nx\ny\nz"\n3,1,"p\nq\nr"\n', ("a", "b"), [[4, 2], [3, 1]]),
        ('a;text\n4,5;"w, x\ny, z"\n3,5;"p, q\nr, s"\n', ("a",), [[4.5], [3.5]]),
        ('18.0  8\t"a b"\n15.5  4\t"c d"\n', ("column 1", "column 2"), [[18, 8], [15.5, 4]]),
        ("1 200\t8\n3 400\t4\n", ("column 1", "column 2"), [[1200, 8], [3400, 4]]),
        ("[[5.1 3. ]\n [4.9 2.5]]", ("column 1", "column 2"), [[5.1, 3], [4.9, 2.5]]),
        ("[[5, 3],\n [4, 2]]\n", ("column 1", "column 2"), [[5, 3], [4, 2]]),
        ("   a in cm  b\n0     5.1  3\n1     4.9  2\n", ("a in cm", "b"), [[5.1, 3], [4.9, 2]]),
        ("#\tname\ta\n1\tA\t5\n2\tB\t9\n", ("a",), [[5], [9]]),
        (
            "id,400.5,402.1,403.8\nA,1,2,3\nB,6,4,5\n",
            ("400.5", "402.1", "403.8"),
            [[1, 2, 3], [6, 4, 5]],
        ),
        (
            "land,2020,2018,2019\nA,1,2,3\nB,6,4,5\n",
            ("2020", "2018", "2019"),
            [[1, 2, 3], [6, 4, 5]],
        ),
        ("name,city,a\nA,Rome,unknown\nB,Oslo,5\nC,Bonn,2\n", ("a",), [[5], [2]]),
        ("name,a\nBo,4\nMin,9\nMax,2\n", ("a",), [[4], [9], [2]]),
        ("grade,a\ngood,4\naverage,9\npoor,1\naverage,2\n", ("a",), [[4], [9], [1], [2]]),
        ("a,b,c\n1900,2000,2100\n1,2,3\n", ("a", "b", "c"), [[1900, 2000, 2100], [1, 2, 3]]),
        ("land,year,year\n,1990,2000\nA,1,2\nB,5,4\n", ("1990", "2000"), [[1, 2], [5, 4]]),
        ("a,b\n1,2\n\na,b\n3,4\n5,6\n7,9\n", ("a", "b"), [[1, 2], [3, 4], [5, 6], [7, 9]]),
        (
            "0,1,2,kind\n.5,.2,.3,7\n.1,.7,.4,9\n",
            ("0", "1", "2", "kind"),
            [[0.5, 0.2, 0.3, 7], [0.1, 0.7, 0.4, 9]],
        ),
        ("2 legs,4 legs\n1,0\n0,1\n", ("2 legs", "4 legs"), [[1, 0], [0, 1]]),
        ("name,tags,a\nA,10;20;30,5\nB,1;2;3,7\n", ("a",), [[5], [7]]),
        ("Survey, 2024\nname;mass, kg\nA;1,5\nB;2,5\n", ("mass, kg",), [[1.5], [2.5]]),
        ('"1,5" "7"\n"2,5" "4"\n', ("column 1", "column 2"), [[1.5, 7], [2.5, 4]]),
        ("name,a\n'Lee, J.',5\n's-Hertogenbosch,7\n", ("a",), [[5], [7]]),
        ("lat,lon\n50,8\n40,3\n", ("lon", "lat"), [[8, 50], [3, 40]]),
    ],
)
def test_layouts(text, features, values):
    data = read(text).dataset()
    assert data.features == features
    assert_array_equal(data.values, values)


def test_a_windows_encoding_is_read_and_named():
    table = read_table("Stadt;Größe\nKöln;405\nMünchen;310\nDüsseldorf;217\n".encode("cp1252"), "t")
    assert table.dataset().labels == {"Stadt": ("Köln", "München", "Düsseldorf")}
    assert "Read as Windows-125" in notes(table)


def test_na_is_missing_among_numbers_and_text_among_words():
    table = read("code;a;b\nNA;NA;1\nDE;-;2\nFR;3;-9999,0\nSE;5;?\n", missing_code="-9999")
    data = table.dataset()
    assert data.labels["code"][0] == "NA"
    assert_array_equal(data.values, [[NAN, 1], [NAN, 2], [3, NAN], [5, NAN]])
    assert [(it.missing, it.low, it.high) for it in table.columns] == [
        (0, None, None),
        (2, 3, 5),
        (2, 1, 2),
    ]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$(99.50)", -99.5),
        ("($99.50)", -99.5),
        ("$-3.00", -3),
        ("-$3.00", -3),
        ("$   12.00", 12),
        ("R$ 1.234,50", 1234.5),
        ("-5,25 €", -5.25),
        ("12,34,567", 1234567),
        ("1'234.5", 1234.5),
        ("(3.5%)", -3.5),
    ],
)
def test_numbers_as_spreadsheets_format_them(cell, value):
    assert read(f"name;a\nA;{cell}\nB;7\n").dataset().values.tolist() == [[value], [7]]


def test_true_and_false_are_one_and_zero():
    data = read("name,fur,flies\ncat,TRUE,False\nowl,FALSE,True\nbat,TRUE,NA\n").dataset()
    assert_array_equal(data.values, [[1, 0], [0, 1], [1, NAN]])


@pytest.mark.parametrize(
    "word", ["(5", "-5-", "1.2.3", "about 5", "inf", "1e999", "#DIV/0!", "1_000"]
)
def test_a_stray_word_is_reported_with_its_row(word):
    table = read(f"a,b\n\n4,2\n{word},3\n6,9\n")
    assert f"'{word}' in row 4" in notes(table)
    assert_array_equal(table.dataset().values[:, 0], [4, NAN, 6])


def test_rows_without_a_feature_are_left_out_with_their_labels():
    table = read("name,a\nA,1\nB,\nC,5\n", labels="x\ny\nz\n")
    assert table.dataset().labels == {"name": ("A", "C"), "label": ("x", "z")}
    assert (table.row_count, table.columns[1].missing) == (2, 0)
    assert "Left out row 3" in notes(table)
    assert table.columns[0].examples == ("A", "C")


def test_ids_are_no_features_and_names_come_first():
    text = """,n,user_id,zip,date,kind,name,a,empty
        7,1,88,01234,45001,u,A,5,
        3,2,14,20000,45090,u,B,2,
        9,3,51,30000,45030,v,C,5,
    """
    table = read(text)
    assert table.dataset().features == ("a",)
    assert next(iter(table.dataset().labels)) == "name"
    assert roles(table)["empty"] == "ignore"
    changed = read(text, roles={"n": "feature", "a": "label", "kind": "feature", "zip": "ignore"})
    assert changed.dataset().features == ("n", "kind=u", "kind=v")
    assert changed.dataset().values.tolist() == [[1, 1, 0], [2, 1, 0], [3, 0, 1]]
    assert changed.dataset().labels["a"] == ("5", "2", "5")
    assert "zip" not in changed.dataset().labels
    assert "'empty' cannot be a feature" in notes(read(text, roles={"empty": "feature"}))


def test_choices_settle_what_the_file_leaves_open():
    text = "a;b\n1.250;2\n2.500;4\n"
    with pytest.raises(ValueError, match=r"'1\.250' in row 2 of 'a' may mean 1\.25 or 1250"):
        read(text).dataset()
    assert read(text, decimal=".").columns[0].high == 2.5
    assert read(text, decimal=",").columns[0].high == 2500
    assert read("1,5\n7,5\n", decimal=",").dataset().values.tolist() == [[1.5], [7.5]]
    assert read("4,8\n1,2\n", header=True).dataset().features == ("4", "8")
    assert read("a,8\n1,2\n3,5\n", header=False).row_count == 3
    assert read(PLAIN, scaling="range").dataset().inputs[:, 1].tolist()[::2] == [1, 0]


def test_a_flat_list_has_a_preview_before_it_has_a_width():
    for width in (None, 4):
        table = read("1,0,0.5,1,1,0\n", labels="a\nb\n", row_width=width)
        assert table.flat_length == 6
        with pytest.raises(ValueError, match="these fit: 2, 3"):
            table.dataset()
    data = read("1,0,0.5,1,1,0\n", labels="  1\n\t 3\n\n% codes\n", row_width=3).dataset()
    assert data.values.tolist() == [[1, 0, 0.5], [1, 1, 0]]
    assert data.labels == {"label": ("1", "3")}


@pytest.mark.parametrize(
    "labels", ["New York\nRome\nOslo", "city\nNew York\nRome\nOslo", "New York,Rome,Oslo"]
)
def test_labels_from_a_second_file(labels):
    assert read(PLAIN, labels).columns[-1].texts == ("New York", "Rome", "Oslo")


@pytest.mark.parametrize("labels", ["a\nb\n", "party\n1\n2\n"])
def test_labels_must_match_the_rows(labels):
    with pytest.raises(ValueError, match=r"labels? for 3 rows"):
        read(PLAIN, labels)


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("target", "0 0 1 1 2 2", "label"),
        ("Wine Class", "3 1 1 2 3 2", "label"),
        ("legs", "0 0 2 2 4 4", "feature"),
        ("target", "151 75 141 206 135 97", "feature"),
        ("date", "20240105 20240301 20231224", "label"),
        ("foreign born", "20000 45000 31000", "feature"),
    ],
)
def test_a_name_tells_codes_from_measurements(name, cells, role):
    table = read(f"a,{name}\n" + "".join(f"0.5,{cell}\n" for cell in cells.split()))
    assert roles(table)[name] == role


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n# nothing\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\nx,y\n", "column of numbers"),
        (bytes(range(256)), "binary"),
        (b"%PDF-1.4\n1 0 obj", "binary"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,8", "cut short"),
        (b'a,b\n1,2\n"x,3\n4,5\n', "quote in row 3"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        (b"1 2 3\n4 5\n6 7 8\n", "Row 2 has 2 cells"),
        (b"petal length petal width\n1 2\n3 4\n", "4 names for 2 columns"),
        (b'"a,b"\n"x,1"\n"y,2"\n', "one cell, such as 'x,1'"),
        (b"<!DOCTYPE html>\n<table><tr><td>1", "HTML"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        (b"n;a\nA;1,5\nB;2.5\nC;3,25\nD;1.250\n", "may mean 1.25 or 1250"),
        (b"a,b\nnan,NaN\nnan,nan\n", "every cell is empty or missing"),
        (b"name,a\nx,nan\ny,nan\n", "In 'a', every cell is empty or missing"),
        (b"nan nan\nnan nan\n", "every cell is empty or missing"),
        (b"nan,nan\nnan,nan\n", "every cell is empty or missing"),
        (b"name,v\nBo,1,5\nLi,2,5\n", "2 names for 3 columns"),
        (gzip.compress(b"a,b\n1,2\n"), "unpack it"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(content, "t").dataset()


@pytest.mark.parametrize(
    ("limit", "allowed", "cause"),
    [("UPLOAD_BYTES", 1800, "bytes"), ("ROWS", 300, "rows"), ("COLUMNS", 3, "columns")],
)
def test_limits_bind_the_page_only(monkeypatch, limit, allowed, cause):
    content = b"5,2,7\n" * 300
    monkeypatch.setattr(limits, limit, allowed)
    assert read_table(content, "t").row_count == 300
    monkeypatch.setattr(limits, limit, allowed - 1)
    with pytest.raises(ValueError, match=f"{cause} is past the limit"):
        read_table(content, "t")
    assert read_table(content, "t", limited=False).row_count == 300


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.text("abcé ,;\"'", max_size=6), st.floats(-1e9, 1e9), st.floats(-9, 9)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([",.", ";,", "\t.", "\t,"]),
)
def test_what_a_csv_writer_wrote_is_read_back(rows, style):
    separator, mark = style
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["name", "x", "y"])
    for name, *values in rows:
        writer.writerow([f"n{name}n", *(repr(value).replace(".", mark) for value in values)])
    data = read(text.getvalue(), decimal=mark).dataset()
    assert data.values.tolist() == [list(row[1:]) for row in rows]
    assert data.labels["name"] == tuple(" ".join(f"n{row[0]}n".split()) for row in rows)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('0123.,;\t \n\n"#xa-', max_size=40), st.sampled_from([None, True, False]))
def test_any_text_gives_a_table_or_a_sentence(text, header):
    try:
        table = read(text, header=header)
        assert len(table.dataset()) == table.row_count
    except ValueError as error:
        assert str(error).endswith(".")
