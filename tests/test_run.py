"""run.py, copied to a folder of its own."""

import runpy
import shutil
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
