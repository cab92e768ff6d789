"""The question and its working as HTML, alike on the page and in print."""

from typing import Any

from somcore.exercises import Exercise, Solution, question, working
from somcore.exercises.exercise import METHODS, METRICS, NEIGHBORHOODS
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.notation import writing
from somlab import templating
from somlab.worksheet import diagrams

_WEIGHTS_AT_ONCE = 200
_MOST_WINNERS = 24


def winners(solution: Solution) -> str:
    exercise, names, label = solution.exercise, solution.winners, "Winners"
    if exercise.takes_means:
        names, label = names[-len(exercise.inputs) :], "Last winners"
    more = ", …" if len(names) > _MOST_WINNERS else ""
    return f"{label}: {', '.join(names[:_MOST_WINNERS])}{more}"


def moved_nodes(solution: Solution) -> dict[str, str]:
    """The final weights of the nodes that have moved, short enough for a summary."""
    return {
        name: writing.written_vector(round(value, 3) if abs(value) > 0.01 else value for value in w)
        for name, w in solution.weights.items()
        if w != list(solution.exercise.nodes[name])
    }


HELPERS = {
    "winners": winners,
    "moved_nodes": moved_nodes,
    "methods": METHODS,
    "diagrams": diagrams,
    "writing": writing,
    "question": question,
    "working": working,
    "metrics": METRICS,
    "kernels": NEIGHBORHOODS,
}


def render(template: str, /, **values: Any) -> str:
    return templating.render(f"worksheet/templates/{template}.html", **HELPERS, **values)


def steps_at_once(exercise: Exercise) -> int:
    """How many steps are written out together: an epoch, or as much of it as stays small."""
    fitting = _WEIGHTS_AT_ONCE // exercise.numbers_per_step
    return max(1, min(exercise.steps_per_epoch, STEPS_BY_HAND, fitting))


def worked_steps(solution: Solution, first: int, count: int) -> str:
    return render("steps", exercise=solution.exercise, steps=solution.steps(first, count))
