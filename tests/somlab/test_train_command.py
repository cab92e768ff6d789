import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from somcore.runs import map_at, saved
from somlab.cli import main

EXAMPLES = Path(__file__).parents[2] / "assets" / "tables"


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
    assert np.allclose(codebook[list(data.features)], data.scale.undo(som.planes.T), rtol=1e-12)
    assert rows["distance"].mean() == pytest.approx(json.loads(out)["quantization_error"])
    usual_cluster = pd.crosstab(rows["Fruit"], rows["cluster"]).idxmax(axis=1)
    assert sorted(usual_cluster) == [1, 2, 3, 4]
    assert Image.open(tmp_path / "map.png").format == "PNG"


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


def test_points_get_a_tour(capsys):
    _, out, _ = train(capsys, EXAMPLES / "delivery_stops.csv", "--steps", 100)
    assert "ring, 80 units" in out
    assert "Tour length" in out


def test_a_run_past_the_pages_limits_says_so(capsys, table, tmp_path):
    words = ("--out", tmp_path / "out", "--steps", 1, "--rows", 101, "--columns", 100)
    code, _, err = train(capsys, table, *words)
    assert code == 0
    assert "The page will not open run.somrun: 10,100 units" in err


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
    ],
)
def test_errors_are_one_line(capsys, table, words, cause):
    code, out, err = train(capsys, table, *words)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_the_command_loads_neither_the_page_nor_pandas():
    script = "import sys, somlab.commands.train; print({'panel', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
