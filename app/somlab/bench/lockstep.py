"""Moving one run, or two that are compared, through time together."""

import math
import time
from collections.abc import Sequence

import numpy as np

from somcore import Step
from somcore.runs.history import STEP, History
from somcore.runs.yardstick import Result


def common_step(histories: Sequence[History]) -> int:
    """Compared runs are at one step, except for one that is waiting at an earlier step."""
    if len(histories) == 1:
        return histories[0].step
    behind, ahead = sorted(histories, key=lambda history: history.step)
    return ahead.step if behind.is_waiting else behind.step


def advance(
    histories: Sequence[History], step: int, deadline: float = math.inf, mark: bool = False
) -> list[tuple[int, Step]]:
    """Head for `step`. With `mark`, return each run's row and record of the last step."""
    going = [history for history in histories if not history.is_waiting]
    step = min(step, *(history.run.final_step for history in going))
    mark = mark and len(going) == len(histories)
    mark = mark and all(history.settings.learning_rule.has_one_input for history in going)
    # The slowest goes first, since the deadline holds for it alone.
    first, *others = sorted(going, key=lambda history: -history.run.step_cost)
    first.move(step - mark, deadline)
    for other in others:
        other.move(first.step)
    if not mark:
        return []
    marked = [history.preview() for history in going]
    for history in going:
        history.move(history.step + 1)
    return marked


def have_converged(histories: Sequence[History]) -> bool:
    """Whether no step to come will move a unit of any run. A later edit might."""
    return all(
        history.has_converged and history.step >= max(history.run.periods) for history in histories
    )


def converge(histories: Sequence[History], last_step: int, deadline: float) -> bool:
    """Take steps until the runs have converged, and say whether that was done by the deadline."""
    while common_step(histories) < last_step and not have_converged(histories):
        if time.perf_counter() > deadline:
            return False
        advance(histories, common_step(histories) + 1)
    return True


def error_curves(histories: Sequence[History], result: Result) -> list[np.ndarray]:
    """Each map's errors so far, ending on those of the result."""
    curves = (history.curve(result.yardstick.is_common) for history in histories)
    return [
        np.vstack([curve[curve[:, STEP] < errors.step], errors])
        for curve, errors in zip(curves, result.errors, strict=True)
    ]
