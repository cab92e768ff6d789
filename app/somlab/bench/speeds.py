"""How many steps a second suit a run."""

from collections.abc import Sequence

from somcore.runs import Run

SPEEDS = (1, 2, 3, 5, 10, 20, 30, 60, 100, 200, 300, 500, 1000, 2000, 3000, 5000)
DEFAULT_SPEED = 60
_BATCH_SPEED = 5  # a step sees every input
_CONVERGING_SPEED = 2  # a handful of steps are the whole run


def all_converge(runs: Sequence[Run]) -> bool:
    return all(run.settings.learning_method.converges for run in runs)


def usual_speed(runs: Sequence[Run]) -> int:
    if any(run.settings.learning_rule.has_one_input for run in runs):
        return DEFAULT_SPEED
    return _CONVERGING_SPEED if all_converge(runs) else _BATCH_SPEED


def implied_speed(runs: Sequence[Run]) -> int:
    """The speed of a link that names none."""
    return _CONVERGING_SPEED if all_converge(runs) else DEFAULT_SPEED
