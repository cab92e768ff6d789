"""The files of the browser's Python, and the packs in which they travel.

A pack is gzipped, since a plain file host may not compress. Inside is one line of JSON with each
file's path and size, and then the files. runtime/browser/python.js unpacks it.
"""

import gzip
import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

import somcore
from somlab.runtime.static import PACKAGE
from somlab.site.fetching import PYTHON

LIBRARY = f"lib/python{PYTHON}"
PACKAGES = f"{LIBRARY}/site-packages"
COURSE = "course"
#: Fetched when they are first imported.
LATER = ("python_calamine", "xlrd", "narwhals", "xyzservices")

_LEFT_OUT = re.sub("#.*", "", Path(__file__).with_name("left_out.txt").read_text("utf-8")).split()


def lay_out(root: Path, pyodide: Path, installed: Path) -> None:
    """Put in `root` what the browser's Python finds on its disk."""
    library = installed.with_name("library")
    shutil.unpack_archive(pyodide / "python_stdlib.zip", library)
    shutil.copytree(library, root / LIBRARY, ignore=_left_out)
    shutil.copytree(installed, root / PACKAGES, ignore=_left_out, dirs_exist_ok=True)
    for ours in (PACKAGE, Path(somcore.__path__[0])):
        shutil.copytree(ours, root / PACKAGES / ours.name, ignore=_left_out)


def add_course(root: Path, files: dict[str, bytes]) -> None:
    (root / COURSE).mkdir(exist_ok=True)
    for name, content in {".keep": b"", **files}.items():  # a pack holds no empty folder
        (root / COURSE / name).write_bytes(content)


def _left_out(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if any(map(Path(folder, name).match, _LEFT_OUT))]


def group_of(path: str) -> str:
    """Our own files travel apart, so that a new build leaves the large packs in caches."""
    if not path.startswith(f"{LIBRARY}/"):
        return COURSE
    package = path.removeprefix(f"{PACKAGES}/").split("/")[0]
    if package in (*LATER, "numpy"):
        return package
    if package in ("somlab", "somcore"):
        return "somlab"
    return "packages" if path.startswith(PACKAGES) else "python"


def packs(root: Path) -> dict[str, bytes]:
    groups: dict[str, list[str]] = {}
    for path in sorted(it.relative_to(root).as_posix() for it in root.rglob("*") if it.is_file()):
        groups.setdefault(group_of(path), []).append(path)
    return {name: _pack(root, paths) for name, paths in groups.items()}


def _pack(root: Path, paths: Iterable[str]) -> bytes:
    files = {f"/{path}": (root / path).read_bytes() for path in paths}
    sizes = json.dumps({path: len(content) for path, content in files.items()})
    return squeeze(b"".join([sizes.encode(), b"\n", *files.values()]))


def squeeze(content: bytes) -> bytes:
    return gzip.compress(content, 9, mtime=0)
