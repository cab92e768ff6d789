"""A second file, a file of labels and a saved run's data are read as the first file was."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import somcore
from somcore import Refusal, scoring
from somcore.runs import Run, map_at, saved
from somcore.tables import Choices, file_kind, suggest_settings
from somcore.tables.sources import read_source

SAMPLES = Path(__file__).parent / "samples"
NAN = np.nan


def read(text, labels=(), like=None, **choices):
    """A text may also name a sample."""

    def content(it):
        if isinstance(it, bytes):
            return it
        return it.encode() if "\n" in it else (SAMPLES / it).read_bytes()

    files = [(content(it), "labels") for it in labels]
    return read_source(content(text), "t", Choices(**choices), files, like=like)


def packed(data):
    return saved.pack(saved.SavedRun((Run(data, suggest_settings(data)),), 0))


@pytest.mark.parametrize(
    ("first", "second", "counted"),
    [
        ("places.csv", "places_new_no_header.csv", 6),
        ("places.csv", "places_new_upper.csv", 6),
        ("places.csv", "places_new_na.csv", 3),
        ("samples.csv", "samples_new_float.csv", 6),
        ("samples.csv", "samples_new_no_header.csv", 6),
    ],
)
def test_a_second_file_scores_as_it_should_even_through_a_saved_run(first, second, counted):
    data = read(packed(read(first).data)).data
    som = map_at(Run(data, suggest_settings(data)), 2000)
    placed = scoring.place(som, data, scoring.label_to_score(data), read(second, like=data).data, 3)
    assert (placed.confusion.right, placed.confusion.total) == (counted, counted)
    assert [str(it + 1) for it in somcore.row_clusters(som, placed.table, 3)] == placed.clusters


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("13,49.9,19.6\n", [49.9, 19.6]),
        ("49.9,19.6,1\n", [49.9, 19.6]),
        ("49.9,19.6\n", [49.9, 19.6]),
        ("13,,19.6,1\n", [NAN, 19.6]),
        ("49.9,\n", [49.9, NAN]),
        ("acid,mass\nNA,49.9\n", [49.9, NAN]),
    ],
)
def test_one_new_row_may_lack_columns_or_a_cell(text, row):
    assert_array_equal(read(text, like=read("samples.csv").data).data.values, [row])


def test_what_cannot_be_matched_is_named():
    first = "a,cap,kind\n" + "1.5,flat,NA\n2.5,bell,EU\n" * 3
    data = read(first, roles={"cap": "feature"}).data
    second = read("a,cap,kind\n1,FLAT,NA\n2,cone,eu\n3,?,Asia\n", like=data)
    assert_array_equal(second.data.values, [[1, 1, 0], [2, 0, 0], [3, NAN, NAN]])
    assert second.data.labels["kind"] == ("NA", "EU", "Asia")
    assert [it.rpartition(": ")[2] for it in second.table.notes[1:]] == [
        "'cone' (1 row).",
        "'Asia' (1 row).",
    ]


def test_missing_codes_are_those_of_the_first_file():
    data = read("a,b,price\n1,5,20\n-9999,77,1200\n3,4,30\n", missing_code="b=77").data
    second = read("a,b,price\n-9999,77,999\n2,4,20\n", like=data).data
    assert_array_equal(second.values, [[NAN, NAN, 999], [2, 4, 20]])


def test_a_workbook_is_not_scored_on_its_training_sheet_unasked():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, start in ((book.active, 0.5), (book.create_sheet("New"), 7.5)):
        for row in [("a", "b"), *((start + at, at % 4 / 3) for at in range(6))]:
            sheet.append(row)
    book.save(content)
    data = read(content.getvalue()).data
    (question,) = read(content.getvalue(), like=data).table.questions
    assert (
        read(content.getvalue(), like=data, **question.readings[1].change).data.values[0, 0] == 7.5
    )


@pytest.mark.parametrize(
    ("labels", "skipped", "expected"),
    [
        ("flat_names.txt", [6], "ant bee cat dog eel"),
        ("flat_names.txt", [2, 3], "ant dog eel fox"),
        ("animal\nant\nbee\ncat\ndog\neel\nfox\n", [1], "bee cat dog eel fox"),
        ("sort\nx\ny\nx\ny\nx\n", [6], "x y x y x"),
        ("ant\nbee\ncat\ndog\n", [5, 6], "ant bee cat dog"),
    ],
)
def test_labels_attach_before_rows_are_left_out(labels, skipped, expected):
    (texts,) = read("flat.csv", [labels], skip_rows=skipped).data.labels.values()
    assert list(texts) == expected.split()


def test_a_title_has_no_label_and_a_total_may_have_one():
    text = "My data\nn,a,b\nA,1,2\nB,5,3\nC,2,2\nTotal,8,7\n"
    for labels in ("ant\nbee\ncat\nTotal\n", "animal\nant\nbee\ncat\n"):
        data = read(text, [labels], skip_rows=[1], roles={"n": "ignore"}).data
        assert list(data.labels.values()) == [("ant", "bee", "cat")]


def test_a_saved_runs_rows_keep_their_numbers_and_every_bit():
    data = read("x,y,w\n0.1,1e-300,7\n# no\n2,,9.5\n3,0.30000000000000004,8\n5,1,2\n").data
    again = read(packed(data), skip_rows=[4], roles={"w": "label"}).data
    assert (data.row_numbers.tolist(), again.row_numbers.tolist()) == ([2, 4, 5, 6], [2, 5, 6])
    assert again.values.tolist() == [[0.1, 1e-300], [3, 0.30000000000000004], [5, 1]]
    assert again.labels == {"w": ("7", "8", "2")}


@pytest.mark.parametrize("kind", ["GIF", "WEBP"])
def test_a_photo_is_told_by_its_content(kind):
    Image.new("RGB", (3, 2), "red").save(file := io.BytesIO(), kind, lossless=True)
    assert read(file.getvalue()).pixels.tolist() == [[[255, 0, 0]] * 3] * 2


def test_a_heic_photo_and_a_saved_run_are_known():
    with pytest.raises(Refusal, match="Save it as JPEG"):
        read(b"\0\0\0\x18ftypheic" + bytes(40))
    assert file_kind(packed(read("flat.csv").data), "renamed.zip") == "run"


def test_a_class_that_the_first_file_spells_in_two_ways_is_named():
    text = (SAMPLES / "places.csv").read_text("utf-8")
    mixed, clean = (read(it).table.remarks for it in (text.replace("east", "EAST", 1), text))
    (note,) = {it.text for it in mixed} - {it.text for it in clean}
    assert note == "In 'region', these count as different classes: 'EAST' and 'east'."


@pytest.mark.parametrize(
    ("first", "choices", "second", "row"),
    [
        ("a,b\n1.500,2\n2.500,3\n", {"decimal": ","}, "a,b\n3.082,1\n", [3082, 1]),
        ("a,b\n1.500,2\n2.500,3\n", {"decimal": ","}, "a,b\n1.625,2\n2.1,3\n", [1.625, 2]),
        ("a,b\n1.500,2\n2.500,3\n", {"decimal": ","}, "a,b,part\n1.625,2,1.1\n", [1625, 2]),
        ("a,b\n10%,2\n20%,3\n", {"percent": "fraction"}, "a,b\n15%,1\n", [0.15, 1]),
        ("a,1.5,2,7\nb,4,3.5,9\n", {"transpose": True}, "a,6.5,1\nb,8,2\n", [6.5, 8]),
        ("1.5 2 7 4 3.5 9\n", {"row_width": 2}, "6.5 8 1 2\n", [6.5, 8]),
    ],
)
def test_a_saved_run_remembers_how_its_numbers_are_written(first, choices, second, row):
    data = read(packed(read(first, **choices).data), scaling="range").data
    assert read(second, like=data).data.values[0].tolist() == row


def test_a_second_file_in_other_units_is_refused_or_pointed_out():
    def table(unit, factor=1):
        return "mass,b\n" + "".join(
            f"{factor * (50 + at % 9):g}{unit},0.{at}\n" for at in range(25)
        )

    data = read(packed(read(table(" kg")).data)).data
    with pytest.raises(Refusal, match="'mass' is in 'lb', but the map learned it in 'kg'"):
        read(table(" lb", 2.2), like=data)
    assert "not converted" in " ".join(read(table(" kgs"), like=data).table.notes)
    for factor, is_noted in ((1, False), (1000, True)):
        notes = " ".join(read(table("", factor), like=data).table.notes)
        assert ("'mass' (50 to 58). Check" in notes) == is_noted


@pytest.mark.parametrize(
    "labels",
    [
        "ID,kind\n3,c\n1,a\n2,b\n",
        "kind,id\nd,4\nc,003\nb,2.0\na,1\n",
        ",id,kind\n1,2,b\n2,3,c\n3,1,a\n",
    ],
)
def test_labels_follow_the_ids_that_both_files_have(labels):
    data = read("id,x1,x2\n1,0.5,7.5\n2,1.5,3.5\n3,4.5,1.5\n", [labels]).data
    assert data.labels["kind"] == ("a", "b", "c")
    assert "id (2)" not in data.labels


NAMED = "name,a,b\nAl,0.5,7.5\nBo,1.5,3.5\nCy,4.5,1.5\n"


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        (NAMED, "name,kind\ncy,c\nAl,a\nBo,b\n"),
        (packed(read(NAMED).data), "name,kind\ncy,c\nAl,a\nBo,b\n"),
        (NAMED, "name,kind\nAl,a\nBob,b\nCy,c\n"),  # mistyped, but in order
        (NAMED, ",kind\n0,a\n1,b\n2,c\n"),  # as pandas writes its index
        (",a,b\n7,0.5,7.5\n3,1.5,3.5\n9,4.5,1.5\n", ",kind\n0,a\n1,b\n2,c\n"),
        ("site,plot,a\nN,x,0.5\nN,y,1.5\nS,x,4.5\n", "site,plot,kind\nS,x,c\nN,x,a\nN,y,b\n"),
    ],
)
def test_each_row_gets_its_own_label(table, labels):
    assert read(table, [labels]).data.labels["kind"] == ("a", "b", "c")


@pytest.mark.parametrize(
    ("table", "labels", "answers"),
    [
        (NAMED, "name,kind\nCy,a\nAl,b\nAl,c\n", ["abc"]),
        ("who,a\nAl,0.5\nAl,1.5\nBo,4.5\n", "who,kind\nBo,a\nAl,b\nAl,c\n", ["abc"]),
        (NAMED, "who,kind\nCy,a\nAl,b\nBo,c\n", ["bca", "abc"]),
        (",a,b\n2,0.5,7.5\n0,1.5,3.5\n1,4.5,1.5\n", ",kind\n0,a\n1,b\n2,c\n", ["cab", "abc"]),
    ],
)
def test_labels_whose_order_is_in_doubt_are_asked_about(table, labels, answers):
    [question] = read(table, [labels]).table.questions
    given = (read(table, [labels], **reading.change).data for reading in question.readings)
    assert ["".join(data.labels["kind"]) for data in given] == answers


@pytest.mark.parametrize("skipped", [(), (3,)])
@pytest.mark.parametrize(
    ("heading", "first", "is_shuffled", "labels_by"),
    [
        ("who", 1, True, "column"),
        ("id", 1, True, "order"),
        ("", 0, False, None),
        ("", 1, False, None),
    ],
)
def test_labels_stay_with_their_rows_when_one_is_left_out(
    heading, first, is_shuffled, labels_by, skipped
):
    ids = range(1, 31)
    table = "id,a,b\n" + "".join(f"{it},{it**0.5},{it % 7}.5\n" for it in ids)
    order = np.random.default_rng(0).permutation(ids) if is_shuffled else ids
    labels = f"{heading},kind\n" + "".join(f"{it - 1 + first},k{it}\n" for it in order)
    data = read(table, [labels], skip_rows=skipped, labels_by=labels_by).data
    assert data.labels["kind"] == tuple(f"k{it}" for it in data.labels["id"])
