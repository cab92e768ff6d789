import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from somcore.exercises import dumps, preset
from somlab.cli import main

HANDOUT = Path(__file__).parents[3] / "assets" / "exercises" / "tie-on-a-grid.json"


def test_json_has_a_winner_per_step(tmp_path, capsys):
    file = tmp_path / "exercise.json"
    file.write_text(dumps(preset("two-clusters-halving")), encoding="utf-8-sig")
    assert main(["solve", str(file), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["winners"] == ["B", "A"] * 200
    assert printed["weights"]["A"][2] == pytest.approx(0.5823016023)


def test_the_working_reaches_any_pipe_without_loading_panel():
    script = (
        "import sys; from somlab.cli import main; main(sys.argv[1:]); "
        "sys.exit('panel' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "solve", HANDOUT],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    text = done.stdout.decode()
    assert "d(Q) = |0.2 − 0.1| + |0.5 − 0.5| = 0.1 + 0 = 0.1" in text
    assert "Q and T tie for the smallest distance, 0.1. Q is listed first, so Q wins." in text
    assert "U = (0.88, 0.28)" in text.partition("Final weights:")[2]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), ('{"format": 1}', "nodes:")]
)
def test_a_bad_file_gets_one_line(tmp_path, capsys, content, cause):
    file = tmp_path / "exercise.json"
    if content:
        file.write_text(content)
    assert main(["solve", str(file)]) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
