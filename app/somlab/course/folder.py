"""A course folder. It is read once, so nothing that a visitor sends ever becomes a path."""

import logging
import re
import unicodedata
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from somcore import Refusal, tables
from somcore.catalog import CATALOG, Example
from somcore.exercises import Exercise, loads
from somcore.helpers import limits
from somcore.runs import Run, saved
from somlab.course.options import course_folder

PREFIX = "course:"  # of the names that links use
ASSIGNMENT = ".assignment.toml"


@dataclass
class Course:
    #: A table is here as a run at step 0, with the settings that the Lab would suggest.
    runs: dict[str, saved.SavedRun] = field(default_factory=dict)
    exercises: dict[str, Exercise] = field(default_factory=dict)
    experiments: list[Path] = field(default_factory=list)  # that page reads them
    assignments: list[Path] = field(default_factory=list)  # likewise
    #: The file behind each run and exercise.
    paths: dict[str, Path] = field(default_factory=dict)
    #: A checksum of each of those files, to tell a student that one has changed.
    editions: dict[str, str] = field(default_factory=dict)


def report(path: Path, words: str) -> None:
    logging.getLogger("somlab").warning("The course's %s %s", path.name, words)


def report_left_out(path: Path, problem: Exception) -> None:
    report(path, f"is left out. {problem}")


def composed(name: str) -> str:
    """macOS may store "ä" as an "a" and an accent. Links must not depend on that."""
    return unicodedata.normalize("NFC", name)


def stem(path: Path) -> str:
    return composed(path.stem)


def read(folder: Path) -> Course:
    course = Course()
    for path in sorted(folder.iterdir(), key=lambda path: composed(path.name)):
        # Hidden files, Excel's locks, and notes for oneself
        if path.name.startswith((".", "~$")) or path.stem.lower() == "readme":
            continue
        try:
            _add(course, path, folder)
        except (Refusal, OSError) as problem:
            report_left_out(path, problem)
    return course


def _add(course: Course, path: Path, folder: Path) -> None:
    suffix = path.suffix.lower()
    name = PREFIX + "-".join(re.findall(r"\w+", stem(path).lower()))
    if not path.is_file():
        raise Refusal("Only files that lie directly in the folder are used.")
    if not path.resolve().is_relative_to(folder):
        raise Refusal("It is a link to a file outside the folder.")
    if suffix not in (".toml", ".json", saved.SUFFIX, *tables.SUFFIXES):
        raise Refusal("It is no table, saved run, exercise (.json), experiment or assignment.")
    limits.check("bytes", path.stat().st_size, limits.SAVED_RUN_BYTES)
    if suffix == ".toml":
        is_assignment = path.name.lower().endswith(ASSIGNMENT)
        (course.assignments if is_assignment else course.experiments).append(path)
        return
    if name in course.paths:
        raise Refusal(f"Links could not tell it from {course.paths[name].name}. Rename it.")
    if suffix == ".json":
        course.exercises[name] = loads(path.read_bytes())
    elif suffix == saved.SUFFIX:
        course.runs[name] = saved.unpack_for_page(path.read_bytes())
    else:
        course.runs[name] = _table(path)
    course.paths[name] = path
    course.editions[name] = f"{zlib.crc32(path.read_bytes()):08x}"


def _table(path: Path) -> saved.SavedRun:
    table = tables.read_table(path.read_bytes(), path.name, limited=True)
    if table.problem:
        raise Refusal(
            f"{table.problem} Settle that under Own data in the Lab, and put the saved run here."
        )
    data = table.dataset()
    opened = saved.SavedRun((Run(data, tables.suggest_settings(data)),), 0, {})
    opened.check_limits()
    return opened


@cache
def current() -> Course:
    """The course of this process. Its data joins the catalog, where menus and links look."""
    folder = course_folder()
    course = read(folder) if folder else Course()
    for name, opened in course.runs.items():
        CATALOG[name] = _example(stem(course.paths[name]), opened.runs[0])
    return course


def _example(title: str, run: Run) -> Example:
    about = f"From your course: {run.data.title}."
    return Example(f"Course: {title.replace('_', ' ')}", about, lambda _: run.data, run.settings)
