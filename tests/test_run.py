"""run.py, copied to a folder of its own."""

import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest


@pytest.fixture
def script(tmp_path):
    return runpy.run_path(shutil.copy(Path(__file__).parents[1] / "run.py", tmp_path))


def test_an_old_python_is_told_so_and_leaves_nothing_behind(script, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "version_info", (3, 9, 6))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        script["make_environment"]()
    assert not (tmp_path / ".venv").exists()


def test_an_environment_whose_python_fails_is_made_anew(script, monkeypatch, tmp_path):
    create = venv.create
    monkeypatch.setattr(venv, "create", lambda at, **it: create(at, **it | {"with_pip": False}))
    script["PYTHON"].parent.mkdir(parents=True)
    script["PYTHON"].write_text("#!/bin/sh\nexit 1\n")
    script["PYTHON"].chmod(0o755)
    (tmp_path / ".venv/installed").touch()
    assert not script["environment_works"]()
    script["make_environment"]()
    assert script["environment_works"]()
    assert not (tmp_path / ".venv/installed").exists()


@pytest.mark.parametrize(
    ("has_wheel", "installed"), [(True, [".[fast,test]"]), (False, [".[test]"])]
)
def test_numba_comes_as_a_wheel_or_not_at_all(script, monkeypatch, tmp_path, has_wheel, installed):
    done = []

    def pip(command, **_):
        wants_numba = "fast" in command[-1]
        assert not wants_numba or "numba,llvmlite" in command[command.index("--only-binary") + 1]
        if "pip" in command and (has_wheel or not wants_numba):
            done.append(command[-1])
        return subprocess.CompletedProcess(command, int(wants_numba and not has_wheel))

    monkeypatch.setattr(subprocess, "run", pip)
    (tmp_path / ".venv").mkdir()
    (tmp_path / "pyproject.toml").touch()
    for _ in range(2):  # the second start needs no network
        script["install"](["test"])
    assert done == installed
