"""`--course`, which `serve` and `site` share."""

import os
from argparse import ArgumentParser, Namespace

from somcore.checks import counted
from somlab.course import folder
from somlab.course.options import COURSE
from somlab.experiments.experiment import course_experiments, name_of


def add_argument(parser: ArgumentParser) -> None:
    help = "a folder of your tables, saved runs, experiments and exercises, for the menus"
    parser.add_argument("--course", metavar="DIR", help=help)


def load(options: Namespace) -> None:
    """Read the course, naming each bad file, and print the links to the others."""
    if options.course:
        os.environ[COURSE] = os.path.abspath(options.course)
    course = folder.current()
    links = [
        *(f"?page=lab&net={name}" for name in course.runs),
        *(f"?page=experiments&experiment={name_of(path)}" for path in course_experiments()),
        *(f"?page=worksheet&exercise={name}" for name in course.exercises),
    ]
    if os.environ.get(COURSE):
        print(f"The course has {counted(len(links), 'link')}:", *links, sep="\n  ", flush=True)
