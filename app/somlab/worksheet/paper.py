"""The question and its working as HTML, alike on the page and in print."""

from pathlib import Path
from typing import Any

from somcore.exercises import Exercise, Solution, question, working
from somcore.exercises.exercise import METRICS, NEIGHBORHOODS
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.notation import writing
from somlab import templating
from somlab.worksheet import diagrams

_WEIGHTS_AT_ONCE = 200
_HELPERS = {
    "diagrams": diagrams,
    "writing": writing,
    "question": question,
    "working": working,
    "metrics": METRICS,
    "kernels": NEIGHBORHOODS,
}


def render(template: str, /, **values: Any) -> str:
    return templating.render(f"worksheet/templates/{template}.html", **_HELPERS, **values)


def style(name: str) -> str:
    return (Path(__file__).parent / "styles" / f"{name}.css").read_text(encoding="utf-8")


def steps_at_once(exercise: Exercise) -> int:
    """How many steps are written out together: an epoch, or as much of it as stays small."""
    fitting = _WEIGHTS_AT_ONCE // (len(exercise.nodes) * exercise.dimension)
    return max(1, min(len(exercise.inputs), STEPS_BY_HAND, fitting))


def worked_steps(solution: Solution, first: int, count: int) -> str:
    return render("steps", exercise=solution.exercise, steps=solution.steps(first, count))
