"""A step's record, written out as a good student would. Every result is read from the record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from somcore.checks import Floats, counted
from somcore.exercises import question
from somcore.exercises.exercise import Exercise
from somcore.exercises.numerals import is_exact, written, written_vector
from somcore.exercises.solution import tied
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
    return f"Step {step.t:,}{when}: x {_vector(step.input)}, α {_number(step.alpha)}"


def stages(exercise: Exercise, step: Step) -> list[Stage]:
    def lines(symbol: str, rows: Iterable[tuple[list[str], str]]) -> list[Line]:
        return [
            Line(symbol.format(name), terms, remark, node == step.winner)
            for node, (name, (terms, remark)) in enumerate(zip(exercise.names, rows, strict=True))
        ]

    measure = "x · w({})" if exercise.metric == "dot" else "d({})"
    return [
        Stage(*_MEASURES[exercise.metric], lines(measure, _measures(exercise, step))),
        Stage("Winner", _verdict(exercise, step), []),
        Stage(
            "Neighborhood",
            question.neighborhood_rule(exercise),
            lines("h({})", _influences(exercise, step)),
        ),
        Stage("New weights", "w′ = w + α · h · (x − w)", lines("w′({})", _updates(step))),
    ]


def measure_name(exercise: Exercise) -> str:
    return "dot product" if exercise.metric == "dot" else "distance"


def scores(exercise: Exercise, step: Step) -> Floats:
    """What a student compares. The map ranks by −x · w, where paper shows x · w."""
    return -step.distances if exercise.metric == "dot" else step.distances


def _measures(exercise: Exercise, step: Step) -> Iterator[tuple[list[str], str]]:
    x = step.input
    for w, score in zip(step.before, scores(exercise, step), strict=True):
        gaps, pairs = x - w, list(zip(x, w, strict=True))
        differences = [f"{written(a)} − {_operand(b)}" for a, b in pairs]
        if exercise.metric == "dot":
            products = " + ".join(f"{_operand(a)} · {_operand(b)}" for a, b in pairs)
            terms = [_term(products, *x, *w), _term(_sum(x * w), *(x * w))]
        elif exercise.metric == "manhattan":
            sizes = " + ".join(f"|{difference}|" for difference in differences)
            terms = [_term(sizes, *x, *w), _term(_sum(abs(gaps)), *gaps)]
        else:
            squares = " + ".join(f"({difference})²" for difference in differences)
            terms = [
                _term(f"√({squares})", *x, *w),
                _term(f"√({_sum(gaps**2)})", *gaps**2),
                _term(f"√{written(score**2)}", score**2),
            ]
        if len(x) == 1:  # a sum of one would repeat itself
            del terms[1]
        yield [*terms, _number(score)], ""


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
            gap = abs(values[node] - values[step.winner])
            verdict += f" {exercise.names[node]} only looks equal: they differ by {gap:.2g}."
    return verdict


def _influences(exercise: Exercise, step: Step) -> Iterator[tuple[list[str], str]]:
    hops = exercise.lattice.hops(step.winner)
    squares = exercise.lattice.squared_distances(step.winner)
    for h, edges, square in zip(step.influence, hops, squares, strict=True):
        terms = [_number(h)]
        if np.isinf(edges):
            yield terms, "not connected to the winner"
            continue
        if exercise.kernel in question.GAUSSIANS:
            twice = "2 · " if question.GAUSSIANS[exercise.kernel] else ""
            terms.insert(0, f"= exp(−{written(square)} / ({twice}{written(step.sigma)}²))")
        if not edges:
            yield terms, "the winner"
        elif exercise.kernel == "table" or square == edges**2:
            yield terms, f"{counted(int(edges), 'edge')} away"
        else:
            yield terms, f"r = √{written(square)}"


def _updates(step: Step) -> Iterator[tuple[list[str], str]]:
    x = step.input
    for w, h, moved in zip(step.before, step.influence, step.after, strict=True):
        if not h:
            yield [_vector(moved)], "unchanged, as h = 0"
            continue
        start, share = written_vector(w), step.alpha * h
        factors = f"{written(step.alpha)} · {_operand(h)}"
        terms = [
            _term(f"{start} + {factors} · ({written_vector(x)} − {start})", *w, *x, step.alpha, h),
            _term(f"{start} + {_operand(share)} · {written_vector(x - w)}", *w, *x, share),
        ]
        yield [*terms, _vector(moved)], ""


def _term(text: str, *values: float) -> str:
    return f"{'=' if is_exact(*values) else '≈'} {text}"


def _number(value: float) -> str:
    return _term(written(value), value)


def _vector(values: Floats) -> str:
    return _term(written_vector(values), *values)


def _operand(value: float) -> str:
    text = written(value)
    return f"({text})" if text.startswith("−") else text


def _sum(values: Floats) -> str:
    return " + ".join([written(values[0]), *map(_operand, values[1:])])
