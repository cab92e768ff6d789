"""An exercise as the text of a form, which is how a printed question is typed in."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.exercises.exercise import Exercise, FieldError, blaming, plain
from somcore.helpers import limits
from somcore.notation.edges import (
    QUOTED,
    not_an_edge,
    read_name,
    read_paths,
    written_name,
    written_paths,
)
from somcore.notation.reading import (
    CHARACTERS_PER_NUMBER,
    read_list,
    read_number,
    read_whole,
    readings,
)
from somcore.notation.writing import in_full, vector_in_full

_NODE = re.compile(rf"({QUOTED}|\w+\(\w+\)(?= *[:=])|[^:=(\[]+(?=[:=(\[])|\S+)\s*[:=]?(.*)")
_INPUT_LABEL = re.compile(r"^[^\W\d][\w()]* *[:=]")  # such as "x1 ="


@dataclass(frozen=True)
class Draft:
    """With its defaults, it is a blank form."""

    title: str = ""
    note: str = ""
    nodes: str = ""  # a line each, such as "A: (−1, 2)"
    layout: str = "edges"  # which of the next two counts
    edges: str = ""  # such as "A–B–C, A–D"
    shape: str = ""  # such as "2 × 3"
    inputs: str = ""  # a line each
    metric: str = "euclidean"
    rate: str = "0.5"
    rate_factor: str = "1"
    epochs: str = "1"
    kernel: str = "table"
    neighborhood: str = "1, 0.5"  # the kernel's table, radius or σ

    @classmethod
    def of(cls, exercise: Exercise) -> "Draft":
        names = [written_name(name) for name in exercise.names]
        edges = exercise.edges
        if edges is None:
            edges = [[exercise.names[end] for end in edge] for edge in exercise.lattice.edges]
        reach = exercise.reach if exercise.kernel == "table" else [exercise.reach]
        return cls(
            title=exercise.title,
            note=exercise.note,
            nodes="\n".join(
                f"{name}: {vector_in_full(weights)}"
                for name, weights in zip(names, exercise.nodes.values(), strict=True)
            ),
            layout="edges" if exercise.shape is None else "shape",
            edges=written_paths(list(map(written_name, edge)) for edge in edges),
            shape=" × ".join(map(str, exercise.shape or [len(names)])),
            inputs="\n".join(map(vector_in_full, exercise.inputs)),
            metric=exercise.metric,
            rate=in_full(exercise.rate),
            rate_factor=in_full(exercise.rate_factor),
            epochs=str(exercise.epochs),
            kernel=exercise.kernel,
            neighborhood=", ".join(map(in_full, reach)),
        )

    def exercise(self) -> Exercise:
        """What was typed as an exercise, or a FieldError."""
        for field, text in vars(self).items():
            with blaming(field):
                limits.check("characters", len(text), CHARACTERS_PER_NUMBER * limits.WEIGHTS)
        with blaming("nodes"):
            nodes = _named_lines(self.nodes)
        inputs = [_INPUT_LABEL.sub("", line) for line in _lines(self.inputs)]
        with blaming("inputs"):
            limits.check("inputs", len(inputs), limits.EXERCISE_STEPS)
        length = _agreed_length([*nodes.values(), *inputs])
        found: dict[str, Any] = {
            "nodes": {
                name: _vector("nodes", f"Node {name}", text, length) for name, text in nodes.items()
            },
            "inputs": [
                _vector("inputs", f"Input {count}", text, length)
                for count, text in enumerate(inputs, 1)
            ],
        }
        if not inputs:
            raise FieldError("inputs", "Give at least one input, such as (2, −4).")
        for field, read in (
            ("shape", _shape) if self.layout == "shape" else ("edges", _edges),
            ("rate", _number),
            ("rate_factor", _number),
            ("epochs", read_whole),
            ("neighborhood", self._neighborhood),
        ):
            with blaming(field):
                found[field] = read(getattr(self, field))
        return Exercise(title=self.title, note=self.note, metric=self.metric, **found)

    def _neighborhood(self, text: str) -> dict[str, Any]:
        return {self.kernel: _numbers(text) if self.kernel == "table" else _number(text)}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _named_lines(text: str) -> dict[str, str]:
    lines, nodes = _lines(text), {}
    if not lines:
        raise Refusal("Give at least one node, such as A: (−1, 2).")
    limits.check("nodes", len(lines), limits.EXERCISE_NODES)
    for line in lines:
        match = _NODE.fullmatch(line)
        if not match or not match[2].strip() or re.fullmatch(r"[(\[:=].*|[^\"]*[,;]", match[1]):
            raise Refusal(f"{checks.shown(line)} needs a name and weights, as in A: (−1, 2).")
        name = read_name(match[1])
        if name in nodes:
            raise Refusal(f"Two nodes are named {checks.shown(name)}.")
        nodes[name] = match[2]
    return nodes


def _agreed_length(vectors: list[str]) -> int | None:
    """The length of the first vector that can be read in one way only."""
    return next((len(ways[0]) for ways in map(readings, vectors) if len(ways) == 1), None)


def _vector(field: str, place: str, text: str, length: int | None) -> list[float]:
    with blaming(field, place):
        return _numbers(text, length)


def _numbers(text: str, length: int | None = None) -> list[float]:
    return [plain(float(value)) for value in read_list(text, length)]


def _number(text: str) -> float:
    return plain(float(read_number(text)))


def _shape(text: str) -> list[int]:
    return [read_whole(side) for side in re.split(r"[×xX*,]", text)]


def _edges(text: str) -> list[list[str]]:
    edges: list[list[str]] = []
    for path in read_paths(text):
        if len(path) == 1:  # the nodes are listed elsewhere, so this lacks its dash
            raise not_an_edge(path[0])
        edges += map(list, pairwise(path))
    return edges
