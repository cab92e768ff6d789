"""A step's record, written out as a good student would. Every result is read from the record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from somcore.checks import Floats, counted
from somcore.exercises import question
from somcore.exercises.exercise import Exercise
from somcore.exercises.solution import tied
from somcore.notation import lines
from somcore.notation.calculation import Calculation, stated
from somcore.notation.writing import spelled, written
from somcore.rule import Step

_MEASURES = {
    "euclidean": ("Distances", "d = √(Σ (xᵢ − wᵢ)²)"),
    "manhattan": ("Distances", "d = Σ |xᵢ − wᵢ|"),
    "dot": ("Dot products", "x · w = Σ xᵢ wᵢ"),
}


@dataclass(frozen=True)
class Line:
    subject: str  # such as "d(A)"
    terms: list[str]  # each with its sign of equality; the last is the result
    remark: str = ""
    of_winner: bool = False

    def __str__(self) -> str:
        remark = f"   [{self.remark}]" if self.remark else ""
        return " ".join([self.subject, *self.terms]) + remark


@dataclass(frozen=True)
class Stage:
    title: str
    text: str  # the formula in force, or a conclusion
    lines: list[Line]


def heading(exercise: Exercise, step: Step) -> str:
    """Such as "Step 6 (epoch 2, input 2): x = (0, 1), α = 0.3"."""
    epoch, place = divmod(step.t - 1, len(exercise.inputs))
    when = f" (epoch {epoch + 1:,}, input {place + 1:,})" if exercise.epochs > 1 else ""
    return f"Step {step.t:,}{when}: {given('x', step.input)}, {given('α', step.alpha)}"


def given(symbol: str, value: float | Floats) -> str:
    """Such as "α = 0.3" or "x ≈ (0.3333, 1)"."""
    return str(Line(symbol, stated(value).terms))


def stages(exercise: Exercise, step: Step) -> list[Stage]:
    def per_node(symbol: str, rows: Iterable[tuple[Calculation, str]]) -> list[Line]:
        return [
            Line(symbol.format(name), found.terms, remark, node == step.winner)
            for node, (name, (found, remark)) in enumerate(zip(exercise.names, rows, strict=True))
        ]

    measure = "x · w({})" if exercise.metric == "dot" else "d({})"
    return [
        Stage(*_MEASURES[exercise.metric], per_node(measure, _measures(exercise, step))),
        Stage("Winner", _verdict(exercise, step), []),
        Stage(
            "Neighborhood",
            question.neighborhood_rule(exercise),
            per_node("h({})", _influences(exercise, step)),
        ),
        Stage("New weights", "w′ = w + α · h · (x − w)", per_node("w′({})", _updates(step))),
    ]


def measure_name(exercise: Exercise) -> str:
    return "dot product" if exercise.metric == "dot" else "distance"


def scores(exercise: Exercise, step: Step) -> Floats:
    """What a student compares. The map ranks by −x · w, where paper shows x · w."""
    return -step.distances if exercise.metric == "dot" else step.distances


def _measures(exercise: Exercise, step: Step) -> Iterator[tuple[Calculation, str]]:
    for w, score in zip(step.before, scores(exercise, step), strict=True):
        if exercise.metric == "dot":
            yield lines.dot_product(step.input, w, score), ""
        else:
            yield lines.distance(exercise.metric, step.input, w, score), ""


def _verdict(exercise: Exercise, step: Step) -> str:
    winner, values = exercise.names[step.winner], scores(exercise, step)
    best = f"the {'largest' if exercise.metric == 'dot' else 'smallest'} {measure_name(exercise)}"
    value = written(values[step.winner])
    equals = [exercise.names[node] for node in tied(step)]
    if len(equals) > 1:
        return (
            f"{question.listed(equals)} tie for {best}, {value}. "
            f"{winner} is listed first, so {winner} wins."
        )
    verdict = f"{winner} has {best}, {value}, so {winner} wins."
    for node in np.argsort(step.distances, kind="stable")[1:2]:
        if written(values[node]) == value:
            gap = Decimal(f"{abs(values[node] - values[step.winner]):.2g}")
            name = exercise.names[node]
            verdict += f" {name} only looks equal: they differ by {spelled(gap)}."
    return verdict


def _influences(exercise: Exercise, step: Step) -> Iterator[tuple[Calculation, str]]:
    hops = exercise.lattice.hops(step.winner)
    squares = exercise.lattice.squared_distances(step.winner)
    for h, edges, square in zip(step.influence, hops, squares, strict=True):
        found = stated(h)
        if np.isinf(edges):
            yield found, "not connected to the winner"
            continue
        if exercise.kernel in question.GAUSSIANS:
            found = lines.influence(exercise.kernel, square, step.sigma, h)
        if not edges:
            yield found, "the winner"
        elif exercise.kernel == "table" or square == edges**2:
            yield found, f"{counted(int(edges), 'edge')} away"
        else:
            yield found, f"r = √{written(square)}"


def _updates(step: Step) -> Iterator[tuple[Calculation, str]]:
    for w, h, moved in zip(step.before, step.influence, step.after, strict=True):
        if h:
            yield lines.update(step.input, w, step.alpha, h, moved), ""
        else:
            yield stated(moved), "unchanged, as h = 0"
