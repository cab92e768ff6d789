"""A step's record, written out as a good student would. Every result is read from the record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from somcore.checks import Floats, counted
from somcore.exercises import question
from somcore.exercises.exercise import Exercise
from somcore.exercises.solution import Epoch, Record, before_normalizing, moved_nodes, tied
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
class WorkedLine:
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
    lines: list[WorkedLine]


def heading(exercise: Exercise, step: Record) -> str:
    """Such as "Step 6 (epoch 2, input 2): x = (0, 1), α = 0.3"."""
    if isinstance(step, Epoch):
        return f"Epoch {step.t:,}: {counted(len(step.inputs), 'input')} at once"
    epoch, place = divmod(step.t - 1, len(exercise.inputs))
    when = f" (epoch {epoch + 1:,}, input {place + 1:,})" if exercise.epochs > 1 else ""
    return f"Step {step.t:,}{when}: {input_and_rate(exercise, step)}"


def input_and_rate(exercise: Exercise, step: Step) -> str:
    x = " of ".join(filter(None, [given("x", step.input), question.input_class(exercise, step.t)]))
    return f"{x}, {question.in_symbols(exercise, given('α', step.alpha))}"


def given(symbol: str, value: float | Floats) -> str:
    """Such as "α = 0.3" or "x ≈ (0.3333, 1)"."""
    return str(WorkedLine(symbol, stated(value).terms))


def stages(exercise: Exercise, step: Record) -> list[Stage]:
    if isinstance(step, Epoch):
        return _epoch_stages(exercise, step)

    def per_node(symbol: str, rows: Iterable[tuple[Calculation, str]]) -> list[WorkedLine]:
        return _per_node(exercise, symbol, rows, step.winner)

    found = [
        Stage(*_MEASURES[exercise.metric], per_node(_symbol(exercise), _measures(exercise, step))),
        Stage("Winner", _verdict(exercise, step), []),
    ]
    if exercise.has_lattice:
        influences = per_node(question.in_symbols(exercise, "h"), _influences(exercise, step))
        found.append(Stage("Neighborhood", question.who_moves(exercise), influences))
    if exercise.has_classes:
        found.append(Stage("Direction", _direction(exercise, step), []))
    moved = before_normalizing(exercise, step)
    sign = "−" if exercise.has_classes and step.influence[step.winner] < 0 else "+"
    formula = question.in_symbols(exercise, f"w′ = w {sign} α · h · (x − w)")
    found.append(Stage("New weights", formula, per_node("w′", _updates(exercise, step, moved))))
    return found + _normalizing(exercise, step, moved)


def _per_node(
    exercise: Exercise, symbol: str, rows: Iterable[tuple[Calculation, str]], winner: int = -1
) -> list[WorkedLine]:
    return [
        WorkedLine(f"{symbol}({name})", found.terms, remark, node == winner)
        for node, (name, (found, remark)) in enumerate(zip(exercise.names, rows, strict=True))
    ]


def _symbol(exercise: Exercise) -> str:
    return "x · w" if exercise.metric == "dot" else "d"


def measure_name(exercise: Exercise) -> str:
    return "dot product" if exercise.metric == "dot" else "distance"


def columns(exercise: Exercise) -> list[str]:
    """What a student fills in for each node on a printed sheet."""
    if exercise.takes_means:
        return ["Inputs that it wins", "New weights"]
    found = [measure_name(exercise).capitalize(), "Winner"]
    if exercise.has_lattice:
        found.append(question.in_symbols(exercise, "h"))
    if exercise.has_classes:
        found.append("Toward or away")
    return [*found, "New weights"]


def scores(exercise: Exercise, step: Step) -> Floats:
    """What a student compares. The map ranks by −x · w, where paper shows x · w."""
    return -step.distances if exercise.metric == "dot" else step.distances


def _measures(exercise: Exercise, step: Step) -> Iterator[tuple[Calculation, str]]:
    for w, distance in zip(step.before, step.distances, strict=True):
        yield _measured(exercise, step.input, w, distance), ""


def _measured(exercise: Exercise, x: Floats, w: Floats, distance: float) -> Calculation:
    if exercise.metric == "dot":
        return lines.dot_product(x, w, -distance)
    return lines.distance(exercise.metric, x, w, distance)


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
            yield found, question.in_symbols(exercise, f"r = √{written(square)}")


def _direction(exercise: Exercise, step: Step) -> str:
    name, own = exercise.names[step.winner], question.node_class(exercise, step.winner)
    if step.influence[step.winner] > 0:
        return f"{name} and x are both of {own}, so {name} moves toward x."
    other = question.input_class(exercise, step.t)
    return f"{name} is of {own} and x is of {other}, so {name} moves away from x."


def _updates(exercise: Exercise, step: Step, moved: Floats) -> Iterator[tuple[Calculation, str]]:
    unchanged = "unchanged, as h = 0" if exercise.has_lattice else "unchanged"
    for w, h, new in zip(step.before, step.influence, moved, strict=True):
        if not h:
            yield stated(new), question.in_symbols(exercise, unchanged)
        elif exercise.has_lattice:
            yield lines.update(step.input, w, step.alpha, h, new), ""
        else:
            yield lines.winner_update(step.input, w, step.alpha, h > 0, new), ""


def _normalizing(exercise: Exercise, step: Record, moved: Floats) -> list[Stage]:
    if not exercise.normalize:
        return []
    worked = []
    for node in moved_nodes(step):
        found = lines.at_length_one(moved[node], step.after[node])
        worked.append(WorkedLine(f"w″({exercise.names[node]})", found.terms))
    return [Stage("Back to length 1", "w″ = w′ / ‖w′‖", worked)]


def _epoch_stages(exercise: Exercise, epoch: Epoch) -> list[Stage]:
    moved, means = before_normalizing(exercise, epoch), []
    for node, w in enumerate(epoch.before):
        if len(group := epoch.inputs[epoch.winners == node]):
            means.append((lines.mean(group, moved[node]), f"wins {counted(len(group), 'input')}"))
        else:
            means.append((stated(w), "unchanged, as it wins no input"))
    comparisons = [_comparison(exercise, epoch, index) for index in range(len(epoch.inputs))]
    found = [
        Stage("Winners", _MEASURES[exercise.metric][1], comparisons),
        Stage("New weights", "w′ = the mean of its inputs", _per_node(exercise, "w′", means)),
        *_normalizing(exercise, epoch, moved),
    ]
    if epoch.converged:
        found.append(Stage("Converged", "No node has moved, so no later epoch changes any.", []))
    return found


def _comparison(exercise: Exercise, epoch: Epoch, index: int) -> WorkedLine:
    """One input against every node, on one line."""
    x, distances, terms = epoch.inputs[index], epoch.distances[index], []
    for name, w, distance in zip(exercise.names, epoch.before, distances, strict=True):
        found = stated(-distance if exercise.metric == "dot" else distance)
        if exercise.dimension > 1:
            found = _measured(exercise, x, w, distance).from_form(-1)
        terms.append(f"{_symbol(exercise)}({name}) {' '.join(found.terms)},")
    is_tie = np.count_nonzero(distances == distances.min()) > 1
    return WorkedLine(
        f"{given('x', x)}:",
        [*terms, f"so {exercise.names[epoch.winners[index]]} wins"],
        "a tie, and it is listed first" if is_tie else "",
    )
