"""Print-ready question sheets and answer keys, each one HTML file that needs no other."""

from markupsafe import Markup

from somcore import checks
from somcore.exercises import Exercise, Solution, variants
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.helpers import limits
from somcore.methods import METHODS
from somlab.runtime import progress
from somlab.templating import content
from somlab.worksheet import paper

_MOST_VARIANTS = 1_000
_MOST_STEPS = 100_000
_WEIGHTS_WORKED = 2_400
_STYLES = ("ui/base.css", "worksheet/styles/paper.css", "worksheet/styles/print.css")


def sheet(exercise: Exercise, count: int, seed: int, answers: bool) -> bytes:
    """The same exercise, count and seed give a question sheet and a key that belong together."""
    checks.whole("The number of variants", count, 1, _MOST_VARIANTS)
    weights = exercise.numbers_per_step
    worked = max(1, min(exercise.steps, STEPS_BY_HAND, _WEIGHTS_WORKED // weights))
    printed = worked * weights + len(exercise.inputs) * exercise.dimension
    limits.check(
        "steps in all variants together",
        count * exercise.epochs * len(exercise.inputs),
        _MOST_STEPS,
    )
    if count > 1:
        limits.check("numbers in all variants together", count * printed, limits.WEIGHTS)
    solutions = list(map(Solution, variants(exercise, count, seed)))
    return paper.render(
        "sheet",
        title=exercise.title or METHODS[exercise.method].title,
        summarized=solutions if answers and count > 1 else [],
        solutions=progress.Tracked(solutions),
        seed=seed,
        answers=answers,
        worked=worked,
        styles=Markup("".join(map(content, _STYLES))),
    ).encode()
