import csv
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

import somcore
from somcore.catalog import CATALOG
from somcore.runs import Run, Settings, map_at
from somlab.cli import main
from somlab.views.drawing.projection import Projection

# One flower of each species, in other columns than Iris has, and one that is misnamed.
FLOWERS = """{3},species,{2},{1},{0}
0.2,setosa,1.4,3.5,5.1
1.3,versicolor,4.1,2.8,5.7
2.3,virginica,6.1,3.0,7.7
0.2,virginica,1.5,3.4,5.0
""".format(*CATALOG["iris"].load(0).features).encode()
IRIS = "page=lab&net=iris&seed=1&step=3000"


def downloaded(tab):
    return list(csv.reader(io.StringIO(tab.downloads.popitem()[1].decode("utf-8-sig"))))


def test_a_second_file_is_scored_and_outlives_a_reload_and_a_saved_run(session):
    tab = session(IRIS).open_task("score")
    weights = tab.bench.history.map.w
    tab.tell("score", "second file", "new.csv", FLOWERS)
    score = "Accuracy 75.0% on the 4 rows of new.csv"
    assert score in tab.words("score")
    assert tab.bench.history.map.w is weights
    tab.tell("score", "label cell", "2 0")
    marked = tab.bench.data.scale.undo(tab.overlays.marked_rows.spotlight.vectors)
    assert marked == pytest.approx(np.array([[5, 3.4, 1.5, 0.2]]))
    tab.download("confusion.csv")
    assert downloaded(tab)[3] == ["virginica", "1", "0", "1"]
    tab.set("source", "wine")
    assert "new.csv" not in tab.words("score")
    tab.set("source", "iris")
    assert score in tab.words("score")
    tab.tell("exports", "save")
    (file,) = tab.downloads.items()

    assert score in session(tab.address, tab.storage).open_task("score").words("score")
    other = session("page=lab").open_task("score")
    other.tell("exports", "open", *file)
    assert score in other.words("score")
    other.tell("score", "no second file")
    assert "150 training rows" in other.words("score")


def test_a_second_file_takes_a_file_of_labels(session):
    tab = session(IRIS).open_task("score")
    tab.tell("score", "second file", "new.csv", re.sub(rb",[a-z]+,", b",", FLOWERS))
    assert "Attach its labels" in tab.words("score")
    tab.tell("score", "second labels", "few.txt", b"setosa\nsetosa")
    assert "for 4 rows, not counting" in tab.words("score")
    tab.tell("score", "no second labels")
    tab.tell("score", "second labels", "kinds.txt", b"setosa\nversicolor\nvirginica\nvirginica")
    tab = session(tab.address, tab.storage).open_task("score")
    assert "Accuracy 75.0% on the 4 rows of new.csv" in tab.words("score")


def test_a_hold_out_trains_again_and_stays_through_a_link_and_a_reset(session):
    tab = session(IRIS).open_task("score")
    tab.tell("score", "hold out", "0.2")
    assert tab.bench.step == 3000
    assert "on the 30 held-out rows" in tab.words("score")
    linked = session(tab.address).open_task("score")
    assert linked.words("score") == tab.words("score")
    linked.press("Reset")
    assert len(linked.bench.data.testing) == 30


def test_the_score_panels_own_buttons_name_95_of_100_held_out_digits(session):
    tab = session("page=lab&net=digits&seed=1").open_task("score")
    for message in (("hold out", "0.2"), ("finish",)):
        tab.tell("score", *message)
    assert "Try a larger map, 20 × 20" in tab.words("score")
    tab.tell("score", "enlarge")
    right = re.search(r"(\d+) of 359 right at step 10,000", tab.words("score"))
    assert int(right[1]) >= 0.95 * 359
    assert "larger map" not in tab.words("score")
    tab.tell("score", "all rows")
    assert len(tab.overlays.marked_rows.spotlight.vectors) == 359


def test_marks_that_leave_rows_out_say_so_and_cover_every_winner(session):
    tab = session(IRIS).open_task("score")
    header, first, *others = FLOWERS.splitlines()
    tab.tell("score", "second file", "new.csv", b"\n".join([header, *[first] * 300, *others]))
    tab.tell("score", "label cell", "0 0")
    assert (len(tab.overlays.marked_rows.spotlight.vectors), tab.notices) == (300, [])
    tab.tell("score", "second file", "new.csv", b"\n".join([header, *[first] * 2500, *others]))
    tab.tell("score", "all rows")
    assert tab.notices == ["2,000 of these 2,503 rows are marked."]
    assert tab.bench.data.scale.undo(tab.overlays.marked_rows.spotlight.vectors)[
        :, 0
    ].max() == pytest.approx(7.7)


def test_compared_maps_are_scored_on_the_same_rows_as_each_is_alone(session):
    def accuracies(tab):
        return re.findall(r"Accuracy (\S+) on the 30 held-out rows", tab.words("score"))

    tabs = [session(IRIS).open_task("score") for _ in range(3)]
    for tab in tabs:
        tab.tell("score", "hold out", "0.2")
    usual, tiny, both = tabs
    both.set("compare", [True])
    for tab in (tiny, both):
        tab.bench.restart(None, rows=1, columns=2)
        tab.tell("screen", "seek", 3000)
    alone = accuracies(usual) + accuracies(tiny)
    assert accuracies(both) == alone
    assert len(set(alone)) == 2
    assert "Map B. Down: the true species" in both.words("score")
    assert both.page.measures()[0][1] == alone


def test_ticks_for_a_link_outlive_another_page_and_a_reload(session):
    def ticked(tab):
        return re.findall(r'data-value="(\w+)" checked', tab.widget("exports").html)

    tab = session(IRIS)
    for message in (("hiding", True), ("hide", "seed", True)):
        tab.tell("exports", *message)
    tab.show_page("report")
    tab.show_page("lab")
    assert ticked(tab) == ticked(session(tab.address, tab.storage)) == ["seed"]


def test_a_typed_row_is_placed_and_named(session):
    tab = session(IRIS).open_task("score")
    tab.tell("score", "type", "7.5, 3, 6.2, 2.2")
    assert "The map names it virginica" in tab.words("score")
    tab.tell("score", "type", "1 2")
    assert tab.warnings == ["That is 2 values. A row needs 4, one for each feature."]


def test_clusters_are_matched_with_labels(session):
    tab = session("page=lab&net=clusters&seed=1&step=5000&clusters=4")
    tab.open_task("clusters")
    assert "purity 100.0%, V-measure 1.000" in tab.words("clusters")


def test_epochs_order_named_rows_along_a_chain(session):
    tab = session("page=lab&seed=1")
    rows = [f"n{chr(97 + it)},{it * it + 0.5},{it + 0.5},{-it / 3}" for it in (3, 0, 5, 1, 4, 2)]
    tab.tell("own", "file", "t.csv", "\n".join(["name,a,b,c", *rows]).encode())
    tab.set("lattice", "chain")
    for message in (("length", "100epochs"), ("anew",)):
        tab.tell("run length", *message)
    assert (tab.bench.step, tab.bench.settings.time_constant) == (600, 120)
    assert re.search("na, nb, nc, nd, ne, nf|nf, ne, nd, nc, nb, na", tab.words("advice"))
    tab.download("errors.csv")
    errors = somcore.errors(tab.bench.history.map, tab.bench.data)
    assert [*map(float, downloaded(tab)[-1])] == pytest.approx([600, *errors], rel=1e-5)


def test_several_files_of_labels_are_attached_and_kept(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(3))
    tab.tell("own", "labels", "party.txt", b"left\nright\n" * 20)
    tab.tell("own", "labels", "town.txt", b"Ely\nRye\nAyr\nLooe\n" * 10)
    reloaded = session(tab.address, tab.storage)
    assert {*reloaded.bench.data.labels} == {"party", "town"}
    reloaded.tell("own", "no labels", "party.txt")
    assert [it[0] for it in reloaded.bench.data.labels.values()] == ["Ely"]


def test_names_uploaded_as_a_table_can_label_the_one_before(session, table):
    tab = session("page=lab")
    names = [f"name {chr(97 + at // 8)}{chr(97 + at % 8)}" for at in range(40)]
    tab.tell("own", "file", "t.csv", table(3))
    tab.tell("own", "file", "names.txt", "\n".join(names).encode())
    tab.tell("own", "as labels")
    reloaded = session(tab.address, tab.storage).bench
    assert [*reloaded.data.labels.values()] == [tuple(names)]
    assert reloaded.display.views[0] == "labels"


def test_a_tour_keeps_its_listed_distances_through_a_saved_run_and_new_labels(session):
    head = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
    body = "EDGE_WEIGHT_SECTION\n100 20 3\nDISPLAY_DATA_SECTION\n1 0 0\n2 9.5 0\n3 9 7.5\nEOF"
    tab = session("page=lab")
    tab.tell("own", "file", "t.tsp", (head + body).encode())
    tab.tell("screen", "seek", 50)
    assert "Length: 123, in TSPLIB's EXPLICIT" in tab.page.console.reporter.draw()[0].caption
    tab.tell("exports", "save")
    other = session("page=lab")
    other.tell("exports", "open", *tab.downloads.popitem())
    other.tell("own", "labels", "towns.txt", b"Ely\nRye\nAyr")
    assert re.search("of length 123: .*Rye", other.words("advice"))


def test_a_photo_is_kept_saved_and_downloaded_at_its_own_size(session):
    tab = session("page=lab")
    pixels = np.random.default_rng(0).integers(256, size=(300, 400, 3), dtype=np.uint8)
    tab.tell("own", "file", "noise.jpg", b"P6 400 300 255\n" + pixels.tobytes())
    tab.tell("screen", "seek", 10)
    tab.tell("size", "colors", "4")
    tab = session(tab.address, tab.storage)
    tab.download("photo")
    image = Image.open(io.BytesIO(tab.downloads.popitem()[1]))
    assert (image.size, len(image.getcolors())) == ((400, 300), 4)
    tab.tell("exports", "save")
    other = session("page=lab")
    other.tell("exports", "open", *tab.downloads.popitem())
    assert session(other.address, other.storage).bench.display.views == ("photo", "original")


def test_a_grid_has_each_runs_errors_and_goes_into_the_link(session):
    tab = session("page=lab&net=space&seed=3")
    for field in (("values", "1, 4"), ("steps", "50, 200"), ("fitted", True)):
        tab.tell("grid form", "field", *field)
    tab.tell("grid form", "make")
    linked = session(tab.address)
    linked.download("grid.csv")
    data, rows = tab.bench.data, downloaded(linked)[1:]
    assert [row[:2] for row in rows] == [["1", "50"], ["4", "50"], ["1", "200"], ["4", "200"]]
    som = map_at(Run(data, Settings(seed=3, distance_factor=4, time_constant=10)), 50)
    assert [*map(float, rows[1][2:])] == pytest.approx(somcore.errors(som, data))
    linked.tell("grid form", "field", "steps", "900000")
    linked.tell("grid form", "make")
    assert "past the limit" in linked.warnings[0]


def test_a_quarter_turn_looks_down_an_axis():
    data = CATALOG["color"].load(0)
    black, red, green, blue = Projection(data, data.inputs, (120, -20)).place(np.eye(4, 3, -1))
    assert red == pytest.approx(black, abs=1e-3)
    assert green[1] < black[1] and blue[0] > black[0]


def train(capsys, *given):
    assert main(["train", *map(str, given), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_scores_a_test_file_and_so_does_its_saved_run(capsys, tmp_path):
    iris = CATALOG["iris"].load(0)
    rows = [[*row, it] for row, it in zip(iris.values, iris.labels["species"], strict=True)]
    lines = [",".join(map(str, row)) for row in [[*iris.features, "species"], *rows]]
    (first := tmp_path / "iris.csv").write_text("\n".join(lines))
    (new := tmp_path / "new.csv").write_bytes(FLOWERS)
    test = train(capsys, first, "--test", new, "--epochs", 20, "--out", tmp_path / "out")["test"]
    assert (test["rows"], test["accuracy"]) == (4, 0.75)
    assert test["confused_most"] == "virginica as setosa (1)"
    assert "virginica,setosa" in (tmp_path / "out/placed.csv").read_text("utf-8")
    assert train(capsys, tmp_path / "out/run.somrun", "--test", new)["test"] == test
    assert train(capsys, first, "--held-out", 0.2, "--steps", 10)["test"]["rows"] == 30


def test_the_command_takes_the_test_rows_labels_from_a_file(capsys, tmp_path):
    texts = {
        "old": "a,b\n0,1\n1,0\n8,9\n9,8\n",
        "old_kinds": "kind\nlow\nlow\nhigh\nhigh\n",
        "new": "a,b\n0,0\n9,9\n1,1\n8,8\n",
        "new_kinds": "low\nhigh\nhigh\nhigh\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    old, old_kinds, new, new_kinds = (tmp_path / name for name in texts)
    found = train(capsys, old, "--labels", old_kinds, "--test", new, "--test-labels", new_kinds)
    assert (found["test"]["accuracy"], found["test"]["confused_most"]) == (0.75, "high as low (1)")
    assert main(["train", str(old), "--test-labels", str(new_kinds)])
    assert "use --labels" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("header", "length", "is_listed"),
    [("x,y", 40, True), ("x,y", 5, False), ("a,b", 40, False), ("name,a,b", 5, True)],
)
def test_the_page_and_the_command_write_out_the_same_order(
    session, capsys, tmp_path, header, length, is_listed
):
    rows = [[f"n{chr(97 + it)}", f"{it * 7 % 10}.5", f"{it * it % 11}.5"] for it in range(10)]
    lines = [",".join(row[-len(header.split(",")) :]) for row in rows]
    (file := tmp_path / "t.csv").write_text("\n".join([header, *lines]))
    options = f"--lattice chain --length {length} --steps 200".split()
    assert main(["train", str(file), *options, "--out", str(tmp_path / "out")]) == 0
    printed = re.findall("^Order +(.*)", capsys.readouterr().out, re.MULTILINE)
    tab = session("page=lab")
    tab.tell("exports", "open", "run.somrun", (tmp_path / "out/run.somrun").read_bytes())
    assert re.findall(r": (.*)\.$", tab.words("advice")) == printed
    assert bool(printed) == is_listed


def test_the_command_repaints_a_photo(capsys, tmp_path):
    pixels = np.random.default_rng(0).integers(256, size=(30, 40, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(file := tmp_path / "noise.png")
    psnr = train(capsys, file, "--length", 8, "--out", tmp_path / "out")["psnr"]
    result = np.asarray(Image.open(tmp_path / "out/photo.png").convert("RGB"), float)
    assert psnr == pytest.approx(10 * np.log10(255**2 / np.mean((result - pixels) ** 2)))
