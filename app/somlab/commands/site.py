"""`somlab site`: the app as a folder that any file host can serve."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from somcore.runs import saved
from somlab.assignment.files import assignments, name_of
from somlab.commands import course_option
from somlab.course.folder import current
from somlab.experiments.files import course_experiments
from somlab.site import building, folder


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new or empty folder, or an earlier site")
    add("--pyodide", type=Path, metavar="DIR", help="take Pyodide from this folder, not from npm")
    course_option.add_argument(parser)


def _course_files() -> dict[str, bytes]:
    """Only the good ones. A table goes as a saved run, which a browser opens at once."""
    course = current()
    paths = [path for path, _ in course_experiments().values()]
    paths += [path for path in course.assignments if name_of(path) in assignments()]
    paths += [course.paths[name] for name in course.exercises]
    return {path.name: path.read_bytes() for path in paths} | {
        course.paths[name].stem + saved.SUFFIX: saved.pack(opened)
        for name, opened in course.runs.items()
    }


def run(options: Namespace) -> None:
    folder.check(options.folder)
    course_option.load(options)
    with TemporaryDirectory() as scratch:
        tell = partial(print, flush=True)
        files = building.build(Path(scratch), options.pyodide, _course_files(), tell)
    folder.write(options.folder, files)
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"The site is in {options.folder} ({megabytes:.0f} MB). Copy it to any web server.")
    print(f'To try it here: python -m http.server --bind 127.0.0.1 --directory "{options.folder}"')
