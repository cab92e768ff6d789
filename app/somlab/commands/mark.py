"""`somlab mark`: mark the hand-ins of an assignment, and write the marks and the feedback."""

import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import count
from pathlib import Path

from somcore import Refusal, checks
from somcore.fast import compiled
from somlab.assignment.files import assignments
from somlab.assignment.tasks import MapTask
from somlab.commands import out_folder
from somlab.commands.terminal import progress, say
from somlab.course import folder
from somlab.course.options import COURSE
from somlab.marking import collecting, pages, sorting, spreadsheet
from somlab.marking.examiner import Examiner, Result

MARKS, ANSWERS = "marks.csv", "answers.html"
_MAPS_THAT_REPAY_NUMBA = 30


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the hand-ins: a folder, or a zip file")
    help = "the course folder that the students' site or server had"
    add("--course", metavar="DIR", required=not os.environ.get(COURSE), help=help)
    help = f"write {MARKS}, {ANSWERS} and {pages.FEEDBACK}/ here (marks)"
    add("--out", type=Path, default=Path("marks"), metavar="DIR", help=help)
    add("--assignment", metavar="NAME", help="by default, the one that most hand-ins are for")


def run(options: Namespace) -> None:
    if options.course:
        os.environ[COURSE] = os.path.abspath(options.course)
    pile = _read(options)
    for name, why in pile.left_out:
        say(f"Not marked: {_one_line(name)}. {why}", sys.stdout)
    if not pile.scripts:
        raise Refusal(f"{options.folder} has no hand-in for {pile.assignment.name!r}.")
    out_folder.prepare(options.out, [MARKS, ANSWERS], [], 0)
    results, feedback = _mark(pile)
    for result in results:
        if result.notes:
            script = result.script
            words = f"{script.file} ({script.hand_in.number}). {' '.join(result.notes)}"
            say(f"Look into: {_one_line(words)}", sys.stdout)
    _write(options.out, pile, results, feedback)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _read(options: Namespace) -> sorting.Pile:
    if not assignments():
        raise Refusal(f"The course has no assignment that can be used (NAME{folder.ASSIGNMENT}).")
    name = options.assignment and folder.composed(options.assignment)
    if name is not None:
        checks.one_of("assignment", name, assignments())
    files = collecting.files_in(options.folder, partial(_is_result, options.out.resolve()))
    return sorting.sort(files, assignments(), name)


def _is_result(out: Path, path: Path) -> bool:
    """The results may have been written among the hand-ins."""
    within = path.parent.resolve()
    is_named_so = path.name == ANSWERS or path.match("marks*.csv")
    return within == out / pages.FEEDBACK or (within == out and is_named_so)


def _mark(pile: sorting.Pile) -> tuple[list[Result], list[bytes]]:
    maps = sum(isinstance(task, MapTask) for task in pile.assignment.tasks) * len(pile.scripts)
    results, feedback = [], []
    with progress(len(pile.scripts), "student") as advance:
        if maps >= _MAPS_THAT_REPAY_NUMBA:
            compiled.load()
        examiner = Examiner(pile.assignment, [script.hand_in for script in pile.scripts])
        for script in pile.scripts:
            results.append(examiner.result(script))
            feedback.append(pages.feedback(pile.assignment, results[-1]))
            advance(1)
    return results, feedback


def _write(out: Path, pile: sorting.Pile, results: list[Result], feedback: list[bytes]) -> None:
    marks = spreadsheet.marks_csv(pile.assignment, results)
    files = {MARKS: marks, ANSWERS: pages.answers(pile, results)}
    if (out / MARKS).exists() and (earlier := (out / MARKS).read_bytes()) != marks:
        # The teacher may have typed their own marks into it.
        names = (f"marks-earlier-{number}.csv" for number in count(1))
        name = next(name for name in names if not (out / name).exists())
        files = {name: earlier} | files
        say(f"The {MARKS} that was there is kept as {name}.", sys.stdout)
    (out / pages.FEEDBACK).mkdir(exist_ok=True)
    named = dict(zip(pages.feedback_names(pile.scripts), feedback, strict=True))
    out_folder.write(out / pages.FEEDBACK, named)
    out_folder.write(out, files)
    students = checks.counted(len(results), "student")
    say(
        f"{pile.assignment.title}: {students} marked. In {out}:\n"
        f"  {MARKS:<14}the points, with empty cells for yours\n"
        f"  {ANSWERS:<14}every answer, task by task\n"
        f"  {pages.FEEDBACK + '/':<14}a page for each student",
        sys.stdout,
    )
