"""Formats that declare their columns."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import somcore
from somcore import Refusal
from somcore.runs import Run, Settings, saved
from somcore.tables import Choices, read_table

SAMPLES = Path(__file__).parent / "samples"
NAN = np.nan
ARFF = """% Teas
@RELATION teas
@ATTRIBUTE 'leaf mass' REAL
@attribute smoked {yes, no}
@attribute hue{'pale, gold',dark}
@attribute class {1,2}
@data
"""


def sample(name):
    return (SAMPLES / name).read_bytes()


def tsplib(kind, *places):
    cities = "".join(f"{i} {x} {y}\n" for i, (x, y) in enumerate(places, 1))
    head = f"DIMENSION : {len(places)}\nEDGE_WEIGHT_TYPE : {kind}\nNODE_COORD_SECTION\n"
    return f"{head}{cities}EOF\n".encode()


@pytest.mark.parametrize(
    ("name", "shape", "feature", "first", "labels"),
    [
        ("arff_class_line_wide.arff", (14, 6), "mass", 40, ["kind"]),
        ("arff_refused.arff", (8, 3), "mass", 40, ["kind"]),
        ("orange_class.tab", (5, 2), "mass", 40.5, ["ripe"]),
        ("esom_names.lrn", (5, 3), "mass", 40.5, ["Key"]),
        ("toolbox.vec", (6, 3), "column 1", 1.5, ["label"]),
    ],
)
def test_a_declaration_gives_the_names_and_roles(name, shape, feature, first, labels):
    data = read_table(sample(name), "t").dataset()
    assert (data.values.shape, data.features[0], data.values[0, 0]) == (shape, feature, first)
    assert list(data.labels) == labels


def test_arff_with_quotes_gaps_weights_and_sparse_rows():
    rows = "1.5, no, 'pale, gold', 2 % a remark\n?,yes,dark,1,{5}\n{0 7, 2 dark}\n{}\n"
    data = read_table((ARFF + rows).encode(), "t").dataset()
    assert data.features == ("leaf mass", "smoked")
    assert_array_equal(data.values, [[1.5, 0], [NAN, 1], [7, 1], [0, 1]])
    assert data.labels["hue"] == ("pale, gold", "dark", "dark", "pale, gold")
    assert data.labels["class"] == ("2", "1", "1", "1")


def test_an_arff_of_categories_trains_on_all_but_its_class():
    head = "@relation r\n@attribute size {1,2,3}\n@attribute play {yes,no}\n@data\n"
    data = read_table(f"{head}1,no\n3,yes\n1,no\n3,no\n".encode(), "t").dataset()
    assert (data.features, list(data.labels)) == (("size=1", "size=3"), ["play"])


@pytest.mark.parametrize(
    "header",
    [
        "a\tzip\tw\tkind\ncontinuous\tc\tc\t1 2\n\tmeta\tignore\tclass\n",
        "a,zip,w,kind\nc,s,c,d\n,,weight,class\n",
        "C#a,mS#zip,i#w,cD#kind\n",
    ],
)
def test_oranges_headers(header):
    rows = "1.5,700,3,1\n2.5,810,4,2\n".replace(",", "\t" if "\t" in header else ",")
    data = read_table((header + rows).encode(), "t").dataset()
    assert (data.features, data.values.tolist()) == (("a",), [[1.5], [2.5]])
    assert data.labels == {"zip": ("700", "810"), "kind": ("1", "2")}


def test_esom_classes_are_matched_by_key_and_come_first():
    classes = b"% 5\n% 1\ttea\t255\t0\t0\n5\t2\n1\t1\n2\t1\n3\t2\n4\t1\n"
    data = read_table(sample("esom_names.lrn"), "t", labels=(classes, "t.cls")).dataset()
    assert next(iter(data.labels.items())) == ("class", ("tea", "tea", "2", "tea", "2"))
    with pytest.raises(Refusal, match="no label for the key '5'"):
        read_table(sample("esom_names.lrn"), "t", labels=(classes.replace(b"\n5", b"\n6"), "c"))


def test_quotes_are_no_part_of_a_label():
    labels = (sample("quoted_names.txt"), "names")
    data = read_table(sample("quoted_names_data.csv"), "t", labels=labels).dataset()
    assert data.labels == {"label": ("ana", "bo", "cy", "di")}


def test_som_pak():
    text = b"3\n#n a b c\n# remark\n1 2 x big cat weight=3\n2 5 6 7\n3 1 1 fixed=2,5\n"
    data = read_table(text, "t").dataset()
    assert data.features == ("a", "b", "c")
    assert_array_equal(data.values, [[1, 2, NAN], [2, 5, 6], [3, 1, 1]])
    assert data.labels == {"label": ("big cat", "7", "")}
    assert read_table(text, "t", Choices(skip_rows=[5])).row_count == 2
    assert read_table(b"1\n2\n1\n", "t").row_count == 3


def test_tsplib_coordinates_share_one_scale():
    data = read_table(tsplib("EUC_2D", (0, 0), (40, 5), (20, 10)), "t").dataset()
    assert (data.kind, data.labels) == ("points", {"id": ("1", "2", "3")})
    assert data.inputs.tolist() == [[0, 0], [1, 0.125], [0.5, 0.25]]


def length_in_file_order(data, map_of):
    som = map_of(data.inputs, wrap=True)
    return somcore.tour_length(som, data.inputs, data.values, data.tour_distance)


# The legs span (10, 0), (0, 7.2) and (10, 7.2); in straight lines the last is 12.32.
@pytest.mark.parametrize(
    ("kind", "length"),
    [
        ("EUC_2D", 10 + 7 + 12),
        ("CEIL_2D", 10 + 8 + 13),
        ("MAN_2D", 10 + 7 + 17),
        ("MAX_2D", 10 + 7 + 10),
        ("ATT", 4 + 3 + 4),
        ("XRAY1", pytest.approx(29.522, abs=1e-3)),
    ],
)
def test_a_tour_is_measured_by_the_files_distance_type(map_of, kind, length):
    data = read_table(tsplib(kind, (0, 0), (10, 0), (10, 7.2)), "t").dataset()
    assert length_in_file_order(data, map_of) == length


def explicit(layout, weights):
    head = f"DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    cities = "DISPLAY_DATA_SECTION\n1 0 0\n2 9 0\n3 9 7\n4 0 7\nEOF\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{weights}\n{cities}".encode()


# Each distance is written with the numbers of its two cities.
@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "0 12 13 14 12 0 23 24 13 23 0 34 14 24 34 0"),
        ("UPPER_ROW", "12 13 14 23 24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
    ],
)
def test_a_tour_is_measured_by_the_distances_that_a_file_lists(map_of, layout, weights):
    content = explicit(layout, weights)
    data = read_table(content, "t").dataset()
    assert length_in_file_order(data, map_of) == 12 + 23 + 34 + 14
    (run,) = saved.unpack(saved.pack(saved.SavedRun((Run(data, Settings()),), 0))).runs
    assert run.data.tour_distance == data.tour_distance
    without_city_2 = read_table(content, "t", Choices(skip_rows=[8])).dataset()
    assert length_in_file_order(without_city_2, map_of) == 13 + 34 + 14


def test_geo_is_north_up_and_measured_over_the_globe(map_of):
    data = read_table(sample("geo.tsp"), "t").dataset()
    assert (data.features, data.values[2].tolist()) == (("longitude", "latitude"), [20, 61])
    assert length_in_file_order(data, map_of) == 1321
    # 0.30 is half a degree, and a degree of the equator is 111.3 km.
    data = read_table(tsplib("GEO", (0, -0.30), (0, 0.30)), "t").dataset()
    assert length_in_file_order(data, map_of) == 2 * 112


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"3\n1 2 3\n4 5", "cut short"),
        (b"3\n#n a b c\n", "no rows"),
        (ARFF.encode(), "no rows"),
        (tsplib("GEO"), "no rows"),
        (explicit("UPPER_ROW", "12 13 14 23 24"), "must hold 6 numbers"),
        (explicit("UPPER_ROW", "12 13 14 23 24 x"), "must hold 6 numbers"),
        (explicit("SIDEWAYS", "1"), "none of TSPLIB's"),
        (explicit("UPPER_ROW", "1 2 3 4 5 6").replace(b"4 0 7", b"9 0 7"), "numbered 1 to 4"),
        (ARFF.replace("@data", "").encode(), "no @data"),
        (f"{ARFF}1,no\n".encode(), "Row 8 has 2 values for 4 attributes"),
        (f"{ARFF}{{9 1}}\n".encode(), "attribute '9'"),
        (ARFF.replace("REAL", "relational").encode(), "relational"),
        (sample("toolbox.vec").replace(b"XDIM 6", b"XDIM 7"), "announces 7 rows and holds 6"),
        (sample("esom_names.lrn").replace(b"% 5", b"% 9"), "cut short"),
        (sample("geo.tsp").split(b"4 61")[0], "announces 4 cities and holds 3"),
        (sample("geo.tsp").replace(b"NODE_COORD", b"EDGE_WEIGHT"), "no coordinates"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_table(content, "t")
