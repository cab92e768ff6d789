"""`--course`, which `serve` and `site` share."""

import os
from argparse import ArgumentParser, Namespace
from urllib.parse import urlencode

from somcore.checks import counted
from somlab.assignment.files import assignments
from somlab.course import folder
from somlab.course.options import COURSE
from somlab.experiments.files import course_experiments


def add_argument(parser: ArgumentParser) -> None:
    help = "a folder of your tables, saved runs, experiments, exercises and assignments"
    parser.add_argument("--course", metavar="DIR", help=help)


def load(options: Namespace) -> None:
    """Read the course, naming each bad file, and print the links to the others."""
    if options.course:
        os.environ[COURSE] = os.path.abspath(options.course)
    course = folder.current()
    queries = [
        *({"page": "lab", "net": name} for name in course.runs),
        *({"page": "experiments", "experiment": name} for name in course_experiments()),
        *({"page": "worksheet", "exercise": name} for name in course.exercises),
        *({"page": "assignment", "assignment": name} for name in assignments()),
    ]
    links = [f"?{urlencode(query, safe=':')}" for query in queries]
    if os.environ.get(COURSE):
        print(f"The course has {counted(len(links), 'link')}:", *links, sep="\n  ", flush=True)
