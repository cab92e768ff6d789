"""`somlab solve`: print the working of an exercise file."""

import argparse
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from somcore.exercises import Exercise, Solution, loads, question, records, working
from somcore.notation.writing import written_vector


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an exercise file (.json)")
    parser.add_argument("--json", action="store_true", help="print winners and weights as JSON")


def run(options: argparse.Namespace) -> None:
    exercise = loads(options.file.read_bytes())
    if options.json:
        solution = Solution(exercise)
        print(json.dumps({"winners": solution.winners, "weights": solution.weights}))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows has no √ otherwise
    for line in _lines(exercise):
        print(line)


def _lines(exercise: Exercise) -> Iterator[str]:
    yield from filter(None, (exercise.title, exercise.note))
    yield "Nodes:"
    for node, (name, weights) in enumerate(exercise.nodes.items()):
        yield f"  {name} = {question.with_class(weights, question.node_class(exercise, node))}"
    yield f"Inputs: {', '.join(question.inputs(exercise))}"
    yield from (f"{subject}: {rule}" for subject, rule in question.rules(exercise).items())
    for step in records(exercise):
        yield f"\n{working.heading(exercise, step)}"
        for stage in working.stages(exercise, step):
            yield f"  {stage.title}: {stage.text}"
            yield from (f"    {line}" for line in stage.lines)
    yield "\nFinal weights:"
    for name, weights in zip(exercise.names, step.after, strict=True):
        yield f"  {name} = {written_vector(weights)}"
