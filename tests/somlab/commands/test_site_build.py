"""What can be checked without building. The browser tests visit a built site."""

import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from somlab import cli
from somlab.site import fetching, folder

ROOT = Path(__file__).parents[3]


def test_a_folder_of_other_files_is_refused_before_anything_is_fetched(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert cli.main(["site", str(tmp_path)]) == 1
    assert "Name a new or empty folder" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_new_build_removes_only_what_the_last_one_wrote(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside.txt"
    folder.write(site, {"index.html": b"1", "old/deep/a.js": b"1"})
    for path in (site / "CNAME", outside):
        path.write_text("mine")
    with (site / "somlab-site.txt").open("a") as record:
        record.write("\n../outside.txt")
    folder.check(site)
    folder.write(site, {"index.html": b"2", "b.js": b"2"})
    assert {it.name for it in site.iterdir()} == {"index.html", "b.js", "CNAME", "somlab-site.txt"}
    assert ((site / "index.html").read_text(), outside.exists()) == ("2", True)


@pytest.mark.parametrize(
    ("options", "words"),
    [([], "npm was not found"), (["--pyodide", "."], "pyodide.mjs is missing")],
)
def test_what_is_missing_is_named(tmp_path, monkeypatch, capsys, options, words):
    monkeypatch.setenv("PATH", "")
    assert cli.main(["site", str(tmp_path / "site"), *options]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_the_site_carries_every_package_that_the_app_imports():
    not_in_a_browser = {"PIL", "font_roboto", "llvmlite", "numba", "sklearn", "pandas", "psutil"}
    for_the_server = {"deflate", "ifaddr", "segno", "threadpoolctl", "tornado", "tqdm"}
    known = {*sys.stdlib_module_names, "somcore", "somlab", "js", "pyodide"}
    imported = set()
    for path in [*(ROOT / "app").rglob("*.py"), *(ROOT / "somcore").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    owners = packages_distributions()
    needed = {
        owners[name][0].lower().replace("_", "-")
        for name in imported - known - not_in_a_browser - for_the_server
    }
    assert needed - set(re.findall(r"(?m)^(\S+)==", fetching.REQUIREMENTS.read_text())) == set()


def test_the_site_carries_our_own_license():
    copy = fetching.REQUIREMENTS.with_name("licenses") / "somlab.txt"
    assert copy.read_text() == (ROOT / "LICENSE").read_text()
