"""An exercise as the text of a form, which is how a printed question is typed in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from somcore import methods
from somcore.checks import Refusal
from somcore.exercises.exercise import SYMBOLS, Exercise, FieldError, blaming, plain
from somcore.exercises.typed_nodes import lines_of, weights_by_name
from somcore.helpers import limits
from somcore.notation.edges import (
    INDEX,
    not_an_edge,
    read_names,
    read_paths,
    written_name,
    written_paths,
)
from somcore.notation.reading import (
    CHARACTERS_PER_NUMBER,
    DASHES,
    read_list,
    read_number,
    read_whole,
    readings,
)
from somcore.notation.writing import in_full, vector_in_full

# Such as "x1 =", "x(1):", or "x1" alone before the numbers.
_INPUT_LABEL = re.compile(
    rf"^(?!sqrt)[^\W\d]\w*(?:{INDEX})? *(?:[:=]|(?=[(\[]))|^[xX]\w*(?:{INDEX})? +(?=[{DASHES}\d])"
)
_YES = "yes"


@dataclass(frozen=True)
class Draft:
    """With its defaults, it is a blank form."""

    title: str = ""
    note: str = ""
    nodes: str = ""  # a line each, such as "A: (−1, 2)", or a matrix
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
    method: str = "som"
    node_classes: str = ""  # in the order of the nodes, such as "1, 2"
    input_classes: str = ""
    diagonals: str = ""  # "yes" or nothing
    normalize: str = ""
    rate_symbol: str = ""
    neighborhood_symbol: str = ""
    radius_symbol: str = ""

    @classmethod
    def of(cls, exercise: Exercise) -> "Draft":
        symbols = {f"{key}_symbol": letter for key, letter in (exercise.symbols or {}).items()}
        return cls(
            title=exercise.title,
            note=exercise.note,
            method=exercise.method,
            nodes="\n".join(
                f"{written_name(name)}: {vector_in_full(weights)}"
                for name, weights in exercise.nodes.items()
            ),
            node_classes=_written_classes((exercise.node_classes or {}).values()),
            inputs="\n".join(map(vector_in_full, exercise.inputs)),
            input_classes=_written_classes(exercise.input_classes or []),
            metric=exercise.metric,
            rate=cls.rate if exercise.rate is None else in_full(exercise.rate),
            rate_factor=in_full(exercise.rate_factor),
            epochs=str(exercise.epochs),
            normalize=_YES if exercise.normalize else "",
            **symbols,
            **(_lattice_fields(exercise) if exercise.has_lattice else {}),
        )

    @property
    def learning_method(self) -> methods.Method:
        """The method that decides which fields apply. An unknown one is left to `Exercise`."""
        return methods.METHODS.get(self.method, methods.METHODS[Draft.method])

    def exercise(self) -> Exercise:
        """What was typed as an exercise, or a FieldError. Fields of other methods are ignored."""
        for field, text in vars(self).items():
            with blaming(field):
                limits.check("characters", len(text), CHARACTERS_PER_NUMBER * limits.WEIGHTS)
        method, found = self.learning_method, self._vectors()
        readers: dict[str, Callable[[str], Any]] = {"epochs": read_whole}
        if method.has_lattice:
            readers |= {"shape": _shape} if self.layout == "shape" else {"edges": _edges}
            readers["neighborhood"] = self._neighborhood
            found["diagonals"] = self.layout == "shape" and self.diagonals == _YES
        if not method.takes_means:
            readers |= {"rate": _number, "rate_factor": _number}
        if method.has_classes:
            readers["node_classes"] = partial(_node_classes, list(found["nodes"]))
            readers["input_classes"] = read_names
        for field, read in readers.items():
            with blaming(field):
                found[field] = read(getattr(self, field))
        letters = {key: getattr(self, f"{key}_symbol").strip() for key in SYMBOLS}
        return Exercise(
            title=self.title,
            note=self.note,
            method=self.method,
            metric=self.metric,
            normalize=self.normalize == _YES,
            symbols={key: letter for key, letter in letters.items() if letter} or None,
            **found,
        )

    def _vectors(self) -> dict[str, Any]:
        inputs = [_INPUT_LABEL.sub("", line) for line in lines_of(self.inputs)]
        with blaming("inputs"):
            limits.check("inputs", len(inputs), limits.EXERCISE_STEPS)
        with blaming("nodes"):
            nodes = weights_by_name(self.nodes, _agreed_length(inputs))
        length = _agreed_length([*nodes.values(), *inputs])
        found = {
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
        return found

    def _neighborhood(self, text: str) -> dict[str, Any]:
        return {self.kernel: _numbers(text) if self.kernel == "table" else _number(text)}


def _lattice_fields(exercise: Exercise) -> dict[str, str]:
    edges = exercise.edges
    if edges is None:
        edges = [[exercise.names[end] for end in edge] for edge in exercise.lattice.edges]
    reach = exercise.reach if exercise.kernel == "table" else [exercise.reach]
    return {
        "layout": "edges" if exercise.shape is None else "shape",
        "edges": written_paths(list(map(written_name, edge)) for edge in edges),
        "shape": " × ".join(map(str, exercise.shape or [len(exercise.names)])),
        "diagonals": _YES if exercise.diagonals else "",
        "kernel": exercise.kernel,
        "neighborhood": ", ".join(map(in_full, reach)),
    }


def _written_classes(classes: Iterable[str]) -> str:
    written = list(map(written_name, classes))
    # Without a comma, a class of two words would be read as two.
    return ", ".join(written) + ("," if len(written) == 1 and " " in written[0] else "")


def _node_classes(names: list[str], text: str) -> dict[str, str]:
    classes = read_names(text)
    if len(classes) != len(names):
        raise Refusal(f"LVQ needs one class for each node, {len(names)} in all, such as 1, 2.")
    return dict(zip(names, classes, strict=True))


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
