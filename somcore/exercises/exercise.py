"""A pen-and-paper exercise, and what makes one valid."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.helpers import limits
from somcore.lattice import Graph, Lattice
from somcore.parameters import Parameters
from somcore.schedules import PerEpoch

Vector = Sequence[float]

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
_NAME_LENGTH = 40
_TEXT_LENGTH = 2_000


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
    nodes: Mapping[str, Vector]  # name → starting weights; the first listed wins a tie
    edges: Sequence[Sequence[str]] | None = None
    shape: Sequence[int] | None = None  # instead of edges: a grid, filled row by row
    inputs: Sequence[Vector]  # shown in order, once an epoch
    metric: str
    rate: float
    rate_factor: float = 1  # multiplies the rate after each epoch
    epochs: int = 1
    neighborhood: Mapping[str, Any]  # one kind → its table, radius or σ

    def __post_init__(self) -> None:
        for field in ("title", "note"):
            with blaming(field):
                _check_text("It", getattr(self, field), _TEXT_LENGTH, allowed="\r\n\t")
            vars(self)[field] = re.sub(r"\r\n?", "\n", getattr(self, field))  # as Windows wrote it
        with blaming("nodes"):
            self._check_nodes()
        with blaming("edges" if self.shape is None else "shape"):
            self._check_lattice()
        with blaming("inputs"):
            self._check_inputs()
        with blaming("metric"):
            checks.one_of("metric", self.metric, METRICS)
        for field in ("rate", "rate_factor"):
            with blaming(field):
                checks.number("It", getattr(self, field), 0, 1)
        with blaming("epochs"):
            checks.whole("It", self.epochs, 1)
            limits.check("steps", self.steps, limits.EXERCISE_STEPS)
        with blaming("neighborhood"):
            self._check_neighborhood()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.nodes)

    @property
    def dimension(self) -> int:
        return len(self.nodes[self.names[0]])

    @property
    def steps(self) -> int:
        return self.epochs * len(self.inputs)

    @property
    def kernel(self) -> str:
        """The kind of neighborhood."""
        return next(iter(self.neighborhood))

    @property
    def reach(self) -> Any:
        """The neighborhood's table, radius or σ."""
        return self.neighborhood[self.kernel]

    @property
    def lattice(self) -> Lattice:
        return self.parameters.lattice

    @cached_property
    def parameters(self) -> Parameters:
        by_table = self.kernel == "table"
        return Parameters(
            shape=self.shape or (len(self.nodes),),
            dimension=self.dimension,
            learning_rate=PerEpoch(self.rate, self.rate_factor, len(self.inputs)),
            neighborhood_size=0 if by_table else self.reach,
            topology="rectangular" if self.edges is None else Graph(self.names, self.edges),
            metric=self.metric,
            neighborhood=self.reach if by_table else self.kernel,
        )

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
        if not isinstance(self.neighborhood, Mapping) or len(self.neighborhood) != 1:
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
