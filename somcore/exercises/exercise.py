"""A pen-and-paper exercise, and what makes one valid."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from somcore import checks, methods
from somcore.checks import Refusal
from somcore.helpers import limits
from somcore.lattice import Graph, Lattice, Rectangular
from somcore.parameters import Parameters
from somcore.schedules import PerEpoch

Vector = Sequence[float]

METHODS = {name: methods.METHODS[name].title for name in ("som", "winner-only", "k-means", "lvq")}
#: The letters that a question can replace by its textbook's.
SYMBOLS = {"rate": "α", "neighborhood": "h", "radius": "σ"}
METRICS = {
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "dot": "Dot product",
}
NEIGHBORHOODS = {
    "table": "Table of h",
    "bubble": "Bubble",
    "gaussian": "Gaussian",
    "gaussian-narrow": "Narrow Gaussian",
}
_WINNER_ALONE = {"table": [1]}
_NAME_LENGTH = 40
_SYMBOL_LENGTH = 12
_TEXT_LENGTH = 2_000
_NUMBERS_PER_EPOCH = 10_000  # k-means writes a whole epoch out as one step


class FieldError(Refusal):
    """A problem with one field, which a form can point to."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field, self.problem = field, problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


@contextmanager
def blaming(field: str, place: str = "") -> Iterator[None]:
    """Turn a refusal into one that names the field, and the place in it."""
    try:
        yield
    except Refusal as error:
        raise FieldError(field, f"{place}: {error}" if place else str(error)) from None


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """The fields are those of an exercise file."""

    title: str = ""
    note: str = ""
    method: str = "som"
    nodes: Mapping[str, Vector]  # name → starting weights; the first listed wins a tie
    node_classes: Mapping[str, str] | None = None
    edges: Sequence[Sequence[str]] | None = None
    shape: Sequence[int] | None = None  # instead of edges: a grid, filled row by row
    diagonals: bool = False  # whether a diagonal neighbor on the grid is one edge away
    inputs: Sequence[Vector]  # shown in order, once an epoch
    input_classes: Sequence[str] | None = None
    metric: str
    rate: float | None = None
    rate_factor: float = 1  # multiplies the rate after each epoch
    epochs: int = 1
    neighborhood: Mapping[str, Any] | None = None  # one kind → its table, radius or σ
    normalize: bool = False  # whether a node that moved is put back to length 1
    symbols: Mapping[str, str] | None = None  # a key of SYMBOLS → the textbook's letter

    def __post_init__(self) -> None:
        for field in ("title", "note"):
            with blaming(field):
                _check_text("It", getattr(self, field), _TEXT_LENGTH, allowed="\r\n\t")
            vars(self)[field] = re.sub(r"\r\n?", "\n", getattr(self, field))  # as Windows wrote it
        with blaming("method"):
            checks.one_of("method", self.method, METHODS)
        if not self.has_lattice:
            vars(self).update(edges=None, shape=None, diagonals=False, neighborhood=None)
        if self.takes_means:
            vars(self).update(rate=None, rate_factor=1)
        for field, check in (
            ("nodes", self._check_nodes),
            ("edges" if self.shape is None else "shape", self._check_lattice),
            ("diagonals", self._check_diagonals),
            ("inputs", self._check_inputs),
            ("node_classes", self._check_node_classes),
            ("input_classes", self._check_input_classes),
            ("metric", lambda: checks.one_of("metric", self.metric, METRICS)),
            ("rate", self._check_rate),
            ("rate_factor", lambda: checks.number("It", self.rate_factor, 0, 1)),
            ("epochs", self._check_epochs),
            ("neighborhood", self._check_neighborhood),
            ("normalize", lambda: _check_flag(self.normalize)),
            ("symbols", self._check_symbols),
        ):
            with blaming(field):
                check()

    @property
    def has_lattice(self) -> bool:
        return methods.METHODS[self.method].has_lattice

    @property
    def has_classes(self) -> bool:
        return methods.METHODS[self.method].has_classes

    @property
    def takes_means(self) -> bool:
        return methods.METHODS[self.method].takes_means

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.nodes)

    @property
    def dimension(self) -> int:
        return len(self.nodes[self.names[0]])

    @property
    def steps_per_epoch(self) -> int:
        return 1 if self.takes_means else len(self.inputs)

    @property
    def step_word(self) -> str:
        """What a student is told that a step is."""
        return "epoch" if self.takes_means else "step"

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch

    @property
    def numbers_per_step(self) -> int:
        """How many weights one step compares with an input's numbers."""
        return len(self.nodes) * self.dimension * len(self.inputs) // self.steps_per_epoch

    @property
    def kernel(self) -> str:
        """The kind of neighborhood."""
        return next(iter(self.neighborhood or _WINNER_ALONE))

    @property
    def reach(self) -> Any:
        """The neighborhood's table, radius or σ."""
        return (self.neighborhood or _WINNER_ALONE)[self.kernel]

    @property
    def lattice(self) -> Lattice:
        return self.parameters.lattice

    @cached_property
    def parameters(self) -> Parameters:
        by_table, graph = self.kernel == "table", self._graph()
        return Parameters(
            shape=self.shape if self.shape and not graph else (len(self.nodes),),
            dimension=self.dimension,
            learning_rate=PerEpoch(self.rate or 0, self.rate_factor, len(self.inputs)),
            neighborhood_size=0 if by_table else self.reach,
            topology=graph or "rectangular",
            metric=self.metric,
            neighborhood=self.reach if by_table else self.kernel,
            method=self.method,
            classes=list((self.node_classes or {}).values()),
            normalize=self.normalize,
        )

    def _graph(self) -> Graph | None:
        """The lattice, if there is one and it is no plain grid."""
        if self.edges is not None:
            return Graph(self.names, self.edges)
        if not (self.diagonals and self.shape):
            return None
        grid, names = Rectangular(tuple(self.shape)), self.names
        pairs = combinations(range(len(names)), 2)
        return Graph(names, [(names[a], names[b]) for a, b in pairs if grid.adjacent(a, b)])

    def _check_nodes(self) -> None:
        if not isinstance(self.nodes, Mapping) or not self.nodes:
            raise Refusal("Give at least one node, with a name and its weights.")
        limits.check("nodes", len(self.nodes), limits.EXERCISE_NODES)
        for name, weights in self.nodes.items():
            _check_text("A name", name, _NAME_LENGTH)
            if not name.strip():
                raise Refusal("Every node needs a name.")
            self._check_vector(f"Node {name}", weights)

    def _check_inputs(self) -> None:
        limits.check("inputs", len(_listed("It", self.inputs)), limits.EXERCISE_STEPS)
        limits.check("numbers", len(self.inputs) * self.dimension, limits.WEIGHTS)
        for count, vector in enumerate(self.inputs, 1):
            self._check_vector(f"Input {count}", vector)
        if self.takes_means:
            limits.check("inputs × weights", self.numbers_per_step, _NUMBERS_PER_EPOCH)

    def _check_node_classes(self) -> None:
        classes = self.node_classes
        if not self.has_classes:
            _check_no_classes(classes)
            return
        if not isinstance(classes, Mapping):
            raise Refusal('LVQ needs a class for each node, such as {"A": "1", "B": "2"}.')
        for name in classes:
            checks.one_of("node", name, self.names)
        for name in self.names:
            if name not in classes:
                raise Refusal(f"Node {name} has no class.")
        vars(self)["node_classes"] = {name: _class(classes[name]) for name in self.names}

    def _check_input_classes(self) -> None:
        classes = self.input_classes
        if not self.has_classes:
            _check_no_classes(classes)
            return
        if not isinstance(classes, list | tuple) or len(classes) != len(self.inputs):
            raise Refusal(f"LVQ needs one class for each input, {len(self.inputs)} in all.")
        vars(self)["input_classes"] = list(map(_class, classes))

    def _check_rate(self) -> None:
        if not self.takes_means:
            checks.number("It", _given(self.rate), 0, 1)

    def _check_epochs(self) -> None:
        checks.whole("It", self.epochs, 1)
        limits.check("steps", self.epochs * len(self.inputs), limits.EXERCISE_STEPS)

    def _check_diagonals(self) -> None:
        _check_flag(self.diagonals)
        if self.diagonals and self.shape is None:
            raise Refusal("Only a shape has diagonals. With edges, list them among the others.")

    def _check_symbols(self) -> None:
        if not isinstance(self.symbols, Mapping | None):
            raise Refusal('Give a letter for each that differs, such as {"rate": "η"}.')
        for key, letter in (self.symbols or {}).items():
            checks.one_of("symbol", key, SYMBOLS)
            _check_text("A symbol", letter, _SYMBOL_LENGTH)
            if not letter.strip():
                raise Refusal("A symbol cannot be blank.")

    def _check_vector(self, owner: str, vector: Vector) -> None:
        limits.check("features", len(_listed(owner, vector)), limits.COLUMNS)
        if len(vector) != self.dimension:
            raise Refusal(
                f"{owner} has length {len(vector)}, "
                f"but node {self.names[0]} has length {self.dimension}."
            )
        for place, value in enumerate(vector, 1):
            checks.number(f"{owner}, entry {place},", value)

    def _check_lattice(self) -> None:
        if not self.has_lattice:
            return
        if (self.edges is None) == (self.shape is None):
            raise Refusal("Give either edges or a shape, and not both.")
        if self.shape is not None:
            limits.check("sides", len(_listed("It", self.shape)), 6)
            sides = [checks.whole("A side", side, 1, limits.EXERCISE_NODES) for side in self.shape]
            if math.prod(sides) != len(self.nodes):
                raise Refusal(
                    f"{' × '.join(map(str, sides))} has room for {math.prod(sides)} nodes, "
                    f"but there are {len(self.nodes)}."
                )
        elif self.edges not in ([], ()):
            edges = _listed("It", self.edges)
            limits.check("edges", len(edges), limits.EXERCISE_NODES**2)
            Graph(self.names, [_listed("An edge", edge) for edge in edges])

    def _check_neighborhood(self) -> None:
        if not self.has_lattice:
            return
        if not isinstance(kinds := _given(self.neighborhood), Mapping) or len(kinds) != 1:
            raise Refusal('Give one kind with its value, such as {"bubble": 1}.')
        checks.one_of("kind", self.kernel, NEIGHBORHOODS)
        if self.kernel == "table":
            limits.check(
                "values of h", len(_listed("The table", self.reach)), limits.EXERCISE_NODES
            )
            for h in self.reach:
                checks.number("Each h", h, -1, 1)
        elif self.kernel == "bubble":
            checks.number("The radius", self.reach, 0)
        else:
            checks.positive("σ", self.reach)


def plain(value: float) -> float:
    """2 rather than 2.0, for a saved file."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _given(value: Any) -> Any:
    if value is None:
        raise Refusal("This key is missing.")
    return value


def _check_flag(value: object) -> None:
    if not isinstance(value, bool):
        raise Refusal(f"It must be true or false, not {checks.shown(value)}.")


def _check_no_classes(classes: object) -> None:
    if classes is not None:
        raise Refusal('Only the method "lvq" uses classes.')


def _class(name: Any) -> str:
    """A class may be written as 1 or as "1"."""
    text = str(name) if type(name) is int else name
    _check_text("A class", text, _NAME_LENGTH)
    if not text.strip():
        raise Refusal("A class needs a name.")
    return text


def _listed(what: str, value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or not value:
        raise Refusal(f"{what} must be a list that is not empty, not {checks.shown(value)}.")
    return value


def _check_text(what: str, text: object, longest: int, allowed: str = "") -> None:
    # Control characters would reach a terminal, and lone surrogates cannot be written at all.
    if not isinstance(text, str) or any(
        unicodedata.category(sign) in ("Cc", "Cs") and sign not in allowed
        for sign in text[:longest]
    ):
        raise Refusal(f"{what} must be plain text, not {checks.shown(text)}.")
    limits.check(f"characters in {checks.shown(text)}", len(text), longest)
