import errno
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from somcore.catalog import CATALOG
from somcore.runs import map_at, saved
from somlab.cli import main
from somlab.commands import out_folder

EXAMPLES = Path(__file__).parents[3] / "assets" / "tables"
SAMPLES = Path(__file__).parents[2] / "somcore" / "tables" / "samples"


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("name;a;b\nA;1,5;10\nB;-9999;30\nC;4;oops\nD;2;25\n")
    return path


def train(capsys, *words):
    code = main(["train", *map(str, words)])
    return code, *capsys.readouterr()


def test_json_is_alone_on_stdout_and_in_the_files_units(capsys, table):
    words = ("--json", "--steps", 10, "--missing-code", -9999, "--rows", 3, "--columns", 4)
    code, out, err = train(capsys, table, *words)
    summary = json.loads(out)
    assert (code, summary["rows"], summary["labels"], summary["shape"]) == (0, 4, ["name"], [3, 4])
    assert summary["features"] == {
        "a": {"min": 1.5, "max": 4, "missing": 1},
        "b": {"min": 10, "max": 30, "missing": 1},
    }
    assert "'oops' in row 4" in err
    assert err.splitlines() == summary["notes"]


def test_the_saved_run_replays_to_the_codebook(capsys, tmp_path):
    words = ("--out", tmp_path, "--steps", 333, "--clusters", 4, "--json")
    _, out, _ = train(capsys, EXAMPLES / "fruit.csv", *words)
    opened = saved.unpack((tmp_path / "run.somrun").read_bytes())
    data, som = opened.runs[0].data, map_at(opened.runs[0], opened.step)
    codebook, rows = pd.read_csv(tmp_path / "codebook.csv"), pd.read_csv(tmp_path / "rows.csv")
    assert np.allclose(codebook[list(data.features)], data.scale.undo(som.w.T), rtol=1e-12)
    assert rows["distance"].mean() == pytest.approx(json.loads(out)["quantization_error"])
    usual_cluster = pd.crosstab(rows["Fruit"], rows["cluster"]).idxmax(axis=1)
    assert sorted(usual_cluster) == [1, 2, 3, 4]
    assert Image.open(tmp_path / "map.png").format == "PNG"


def test_the_picture_and_the_saved_run_keep_to_the_chosen_classes(capsys, tmp_path):
    lines = [f"R{at},{'xy'[at % 2]},{'pqr'[at // 10]},{at}.5,{at % 7}.5" for at in range(30)]
    (table := tmp_path / "t.csv").write_text("\n".join(["code,two,three,a,b", *lines]))

    def colors(folder):
        picture = Image.open(tmp_path / folder / "map.png").convert("RGB")
        drawn = {color for _, color in picture.getcolors(10**6)}
        return [it in drawn for it in ((0, 114, 178), (230, 159, 0), (0, 158, 115))]

    train(capsys, table, "--out", tmp_path / "plain")
    assert colors("plain") == [True, True, False]  # two classes, and not the codes
    words = ("--held-out", 0.2, "--json")
    _, first, _ = train(capsys, table, *words, "--label", "three", "--out", tmp_path / "chosen")
    assert colors("chosen") == [True, True, True]
    _, again, _ = train(capsys, tmp_path / "chosen" / "run.somrun", "--json")
    assert json.loads(again)["test"] == json.loads(first)["test"]


def test_a_terminal_shows_the_notes_and_then_the_progress_bar(table):
    screen, terminal = pytest.importorskip("pty").openpty()  # of no size, as in a container
    command = [sys.executable, "-m", "somlab", "train", table, "--steps", "10"]
    subprocess.run(command, stdout=terminal, stderr=terminal, check=True)
    shown = b""
    while b"Topographic" not in shown:
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert shown.index(b"'oops' in row 4") < shown.index(b"0/10") < shown.index(b"Rows")


def test_a_plain_table_waits_for_no_package_that_it_does_not_need(table):
    code = "import sys, somlab.cli; somlab.cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "train", table, "--steps", "10"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert {"bokeh", "chardet", "numba", "panel", "PIL", "tqdm"}.isdisjoint(loaded)


def test_points_get_a_tour(capsys):
    _, out, _ = train(capsys, EXAMPLES / "delivery_stops.csv", "--steps", 100)
    assert "ring, 80 units" in out
    assert "Tour length" in out


def test_a_run_past_the_pages_limits_says_so(capsys, table, tmp_path):
    words = ("--out", tmp_path / "out", "--steps", 1, "--rows", 101, "--columns", 100)
    code, _, err = train(capsys, table, *words)
    assert code == 0
    assert "The page will not open run.somrun: 10,100 units" in err


@pytest.mark.parametrize(
    ("name", "options", "shapes"),
    [
        ("header_0_to_n.csv", ["--header", "--no-header"], [(5, 6), (6, 6)]),
        ("headerless_id.csv", ['--label "column 1"', '--feature "column 1"'], [(12, 3), (12, 4)]),
        ("average_grade.csv", ["--skip-rows 5", "--keep-rows 5"], [(3, 2), (4, 2)]),
        ("ragged_tabs.tsv", ["--separator tab", "--separator tabs"], [(3, 3), (3, 2)]),
        ("stray_mark.csv", ["--decimal both", "--decimal ,"], [(3, 2), (3, 2)]),
    ],
)
def test_a_question_is_one_line_whose_options_settle_it(capsys, name, options, shapes):
    code, out, err = train(capsys, SAMPLES / name)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert re.findall(r": (--.*?)\]", err) == options
    for option, shape in zip(options, shapes, strict=True):
        _, out, _ = train(capsys, SAMPLES / name, "--json", "--steps", 1, *shlex.split(option))
        assert (json.loads(out)["rows"], len(json.loads(out)["features"])) == shape


def test_a_tsplib_tour_is_measured_alike_in_every_result(capsys, tmp_path):
    _, out, _ = train(capsys, SAMPLES / "geo.tsp", "--out", tmp_path)
    assert re.search(r"Tour length +1321\n", out)
    assert pd.read_csv(tmp_path / "rows.csv")["distance to the next stop"].sum() == 1321
    assert saved.unpack((tmp_path / "run.somrun").read_bytes()).runs[0].data.tour_distance == "GEO"


def test_another_tool_finds_the_same_winners_in_the_som_pak_files(capsys, tmp_path):
    train(capsys, EXAMPLES / "fruit.csv", "--out", tmp_path, "--steps", 300)
    units = np.loadtxt(tmp_path / "codebook.cod", skiprows=2)
    rows = np.loadtxt(tmp_path / "rows.dat", skiprows=2, usecols=range(5))
    winners = ((rows[:, None] - units) ** 2).sum(axis=2).argmin(axis=1)
    assert winners.tolist() == pd.read_csv(tmp_path / "rows.csv")["unit"].tolist()


def test_a_column_called_like_a_result_gives_way(capsys, tmp_path):
    (tmp_path / "in.csv").write_text("cluster,a\nx,1\ny,5\n")
    words = ("--out", tmp_path, "--steps", 5, "--clusters", 1)
    _, _, err = train(capsys, tmp_path / "in.csv", *words)
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert (list(rows["cluster"]), list(rows["cluster (in the data)"])) == ([1, 1], ["x", "y"])
    assert "'cluster (in the data)'" in err


def test_a_disk_that_fills_up_leaves_the_old_results_whole(capsys, table, tmp_path, monkeypatch):
    out, write_bytes = tmp_path / "out", Path.write_bytes
    train(capsys, table, "--out", out, "--steps", 1)
    before = {path: path.read_bytes() for path in out.iterdir()}

    def fill_up(path, content):
        write_bytes(path, content[:9])
        if path.name == "map.png":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    code, _, err = train(capsys, table, "--out", out, "--steps", 50)
    assert (code, {path: path.read_bytes() for path in out.iterdir()}) == (1, before)
    assert "No space left" in err


@pytest.mark.parametrize("cause", ["is full", "Read-only", "rows.csv"])
def test_an_unfit_folder_is_refused_before_training(capsys, table, tmp_path, monkeypatch, cause):
    def refuse(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    out, usage = tmp_path / "out", shutil.disk_usage(tmp_path)
    if cause == "is full":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    elif cause == "Read-only":  # permissions would not stop an administrator
        monkeypatch.setattr(out_folder, "TemporaryFile", refuse)
    else:
        (out / "rows.csv").mkdir(parents=True)
    monkeypatch.setattr("somcore.runs.Replay.advance", lambda *_: pytest.fail("It trained."))
    code, _, err = train(capsys, table, "--out", out)
    assert (code, len(err.splitlines())) == (1, 1)
    assert cause in err


def test_the_input_is_never_overwritten(capsys, table):
    before = table.read_bytes()
    code, _, err = train(capsys, table, "--out", table.parent)
    assert (code, table.read_bytes()) == (1, before)
    assert "overwrite" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--label", "nope"), "name, a, b"),
        (("--ignore", "a", "--ignore", "b"), "No column is a feature"),
        (("--learning-factor", "2"), "from 0 to 1"),
        (("--steps", "-1"), "steps"),
        (("--clusters", "999"), "clusters"),
        (("--labels", "absent.txt"), "absent.txt"),
        (("--rows", "100000", "--columns", "100000"), "weights (units × features) is past"),
        (("--rows", "0"), "Rows must be a whole number from 1"),
        (("--skip-rows", "1-5"), "Every row is left out"),
    ],
)
def test_errors_are_one_line(capsys, table, words, cause):
    code, out, err = train(capsys, table, *words)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_the_command_loads_neither_the_page_nor_pandas():
    script = "import sys, somlab.commands.train; print({'panel', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_options_of_every_question_on_missing_codes_can_be_pasted(capsys):
    _, _, err = train(capsys, SAMPLES / "missing_codes.csv")
    options = shlex.split(" ".join(re.findall(r"means missing: (--.*?)\]", err)))
    _, out, _ = train(capsys, SAMPLES / "missing_codes.csv", "--json", "--steps", 1, *options)
    assert [it["missing"] for it in json.loads(out)["features"].values()] == [1] * 6
    assert (
        "rating_a, rating_b"
        in train(capsys, SAMPLES / "missing_codes.csv", "--missing-code", "x=9")[2]
    )


def test_a_row_has_one_number_and_purity_is_of_the_scored_rows(capsys, tmp_path):
    words = ("--skip-rows", 3, "--held-out", 0.3, "--clusters", 2, "--json", "--out", tmp_path)
    summary = json.loads(train(capsys, SAMPLES / "samples.csv", *words)[1])
    rows, placed = (pd.read_csv(tmp_path / name) for name in ("rows.csv", "placed.csv"))
    assert list(rows["row"]) == [2, *range(4, 14)] == list(rows["id"] + 1)
    shared = ["row", "id", "class", "mass", "acid", "unit", "cluster"]
    assert placed[shared].values.tolist() == rows[rows["held out"] == 1][shared].values.tolist()
    assert summary["test"]["worst_rows"][0] == placed["row"][placed["distance"].idxmax()]
    assert summary["purity"] == pd.crosstab(placed["class"], placed["cluster"]).max().sum() / 3


def test_the_second_file_has_options_of_its_own(capsys, tmp_path):
    (new := tmp_path / "new.txt").write_text("50.1|20.2|east\n1|2|3|4\n56|6.1|west\n")
    words = (SAMPLES / "places.csv", "--separator", "comma", "--test", new, "--json")
    words += ("--test-separator", "bar")
    assert "--test-skip-rows 2" in train(capsys, *words)[2]
    assert json.loads(train(capsys, *words, "--test-skip-rows", 2)[1])["test"]["accuracy"] == 1


IRIS = Path(__file__).parents[3] / "somcore" / "data" / "files" / "iris.csv"


def test_k_means_says_when_it_converged(capsys, tmp_path):
    words = (IRIS, "--method", "k-means", "--units", 4, "--json")
    summary = json.loads(train(capsys, *words, "--out", tmp_path)[1])
    assert (summary["shape"], summary["topographic_error"]) == ([4], None)
    (run,), last = (
        saved.unpack((tmp_path / "run.somrun").read_bytes()).runs,
        summary["converged_at"],
    )
    before, at, after = (map_at(run, last + more).neurons.tolist() for more in (-1, 0, 1))
    assert before != at == after
    assert re.search("Converged +not yet", train(capsys, *words[:-1], "--steps", last - 1)[1])
    rows, codebook = (pd.read_csv(tmp_path / name) for name in ("rows.csv", "codebook.csv"))
    features = list(run.data.features)
    assert np.allclose(rows.groupby("unit")[features].mean(), codebook[features])


def test_lvq_is_scored_by_its_units_own_classes(capsys, tmp_path):
    words = (IRIS, "--method", "lvq", "--units", 6, "--held-out", 0.3, "--json", "--out", tmp_path)
    assert json.loads(train(capsys, *words)[1])["test"]["accuracy"] > 0.85
    classes = pd.read_csv(tmp_path / "codebook.csv")["unit class"]
    assert classes.value_counts().to_dict() == {"setosa": 2, "versicolor": 2, "virginica": 2}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--units", 3), "--units does not apply"),
        (("--method", "k-means", "--rows", 3), "It is for --method som"),
        (("--method", "lvq"), "a label of its own"),
    ],
)
def test_what_a_method_cannot_use_is_refused(capsys, table, words, cause):
    code, _, err = train(capsys, table, "--missing-code", -9999, *words)
    assert code and cause in err


def test_held_out_names_are_not_scored_as_classes(capsys, tmp_path):
    rows = "".join(f"p{at},{at % 7}.5,{at * at % 11}.25\n" for at in range(30))
    (table := tmp_path / "t.csv").write_text(f"name,a,b\n{rows}")
    _, out, _ = train(capsys, table, "--held-out", 0.2, "--json")
    assert json.loads(out)["test"]["accuracy"] is None


def test_a_saved_comparison_gives_map_a_and_the_clusters_that_it_showed(capsys, tmp_path):
    run = CATALOG["iris"].run(1)
    kept = saved.SavedRun((run, run), 500, {"clusters": "3"})
    (file := tmp_path / "two.somrun").write_bytes(saved.pack(kept))
    _, _, err = train(capsys, file, "--out", tmp_path / "out")
    assert "map A" in err
    assert set(pd.read_csv(tmp_path / "out" / "rows.csv")["cluster"]) == {1, 2, 3}
