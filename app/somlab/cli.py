"""The `somlab` command."""

import argparse
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from somcore.checks import Refusal
from somlab import __version__

COMMANDS = {
    "mark": "mark the files that students have handed in for an assignment",
    "serve": "serve the page and open it in a browser (the default)",
    "site": "write the app as a static site, for homework",
    "solve": "print the working of a pen-and-paper exercise",
    "train": "train a map on a table or a photo, and place new rows on it",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"somlab: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it lacks most alphabets
        sys.stdout.reconfigure(errors="backslashreplace")
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    parser = _Parser(prog="somlab", description="Teach and learn self-organizing maps.")
    parser.add_argument("--version", action="version", version=f"somlab {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    gc.disable()  # what is loaded stays, and looking through it for garbage slows the start
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == words[0]:  # `solve` and `train` should not wait for Panel to load
            module = import_module(f"somlab.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    gc.freeze()
    gc.enable()
    options = parser.parse_args(words)
    try:
        options.run(options)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (Refusal, OSError) as error:
        words = re.sub(r"^\[\w+ \d+\] ", "", str(error)).splitlines()  # without "[Errno 13]"
        print("somlab:", *words, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
