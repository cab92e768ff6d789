"""The mistakes that students make most, and the new weights that each leads to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from somcore import metrics, neighborhoods
from somcore.checks import Floats
from somcore.exercises.exercise import Exercise
from somcore.rule import Step

SLIPS = {
    "farthest-wins": "You chose the node that matches the input worst. The best match wins.",
    "h-from-weights": (
        "Did you take h from the distance between weights? It depends on the distance from the "
        "winner on the lattice."
    ),
    "moved-away": "It moved away from the input. Add α · h · (x − w), in that order: x minus w.",
    "components-unchanged": "Some of its components were left unchanged. Update every one.",
    "winners-difference": "You applied the winner's (x − w) to it. Each node uses its own w.",
    "no-rate": "Did you leave out α? The move is α · h · (x − w).",
    "no-influence": "Did you leave out h? The move is α · h · (x − w).",
    "rate-not-reduced": "α was not reduced. It is multiplied by its factor after each epoch.",
}


@dataclass(frozen=True)
class Update:
    """One way to apply w + α · h · (x − w), right or wrong."""

    alpha: float
    h: Floats
    difference_of: int | None = None  # the node whose (x − w) every node takes
    components: int | None = None  # how many are updated, if not all

    def weights(self, step: Step) -> Floats:
        w = step.before
        origin = w if self.difference_of is None else w[self.difference_of]
        moves = self.alpha * self.h[:, None] * (step.input - origin)
        if self.components is not None:
            moves[:, self.components :] = 0
        return w + moves


def slipped(exercise: Exercise, step: Step) -> Iterator[tuple[str, Floats]]:
    """Each slip with every node's new weights."""
    for slip, update in slipped_updates(exercise, step):
        yield slip, update.weights(step)


def slipped_updates(exercise: Exercise, step: Step) -> Iterator[tuple[str, Update]]:
    """A slip that has several forms comes up for each."""
    h = step.influence
    right, in_reach = Update(step.alpha, h), np.where(h == 0, 0.0, 1.0)
    yield "moved-away", replace(right, h=-h)
    yield "no-rate", replace(right, alpha=1)
    yield "no-influence", replace(right, h=in_reach)
    for alpha in _earlier_rates(exercise, step):
        yield "rate-not-reduced", replace(right, alpha=alpha)
    for share in (h, in_reach, np.ones_like(h)):
        yield "winners-difference", replace(right, h=share, difference_of=step.winner)
    for updated in {1, max(exercise.dimension - 1, 1)}:  # the first alone, or all but the last
        yield "components-unchanged", replace(right, components=updated)
    for influence in _influences_from_weights(exercise, step):
        if np.count_nonzero(influence) > 1:  # to move the winner alone shows no such thing
            yield "h-from-weights", replace(right, h=influence)


def _earlier_rates(exercise: Exercise, step: Step) -> set[float]:
    """α as it was in the first epoch and in the previous one."""
    previous = max(step.t - len(exercise.inputs), 1)
    return {exercise.parameters.alpha_at(t) for t in (1, previous)} - {step.alpha}


def _influences_from_weights(exercise: Exercise, step: Step) -> Iterator[Floats]:
    measure = metrics.for_reports(exercise.metric)
    apart = measure(step.before[step.winner][:, None], step.before.T)
    if exercise.kernel == "table":
        yield neighborhoods.listed(exercise.reach, np.ceil(apart))
    else:
        yield neighborhoods.KERNELS[exercise.kernel](apart**2, step.sigma)
    # Or the right values of h went to the nodes whose weights are nearest to the winner's.
    yield np.sort(step.influence)[::-1][apart.argsort(kind="stable").argsort()]
