"""`somlab site`: the app as a folder that any file host can serve."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from somlab.site import building, folder


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new or empty folder, or an earlier site")
    add("--pyodide", type=Path, metavar="DIR", help="take Pyodide from this folder, not from npm")


def run(options: Namespace) -> None:
    folder.check(options.folder)
    with TemporaryDirectory() as scratch:
        files = building.build(Path(scratch), options.pyodide, partial(print, flush=True))
    folder.write(options.folder, files)
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"The site is in {options.folder} ({megabytes:.0f} MB). Copy it to any web server.")
    print(f'To try it here: python -m http.server --bind 127.0.0.1 --directory "{options.folder}"')
