"""The mistakes that students make most, and the new weights that each leads to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from somcore import metrics, neighborhoods, rule
from somcore.checks import Floats
from somcore.exercises.exercise import Exercise
from somcore.exercises.question import input_class, node_class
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
    "wrong-direction": (
        "It moved in the wrong direction. The winner moves toward an input of its own class, "
        "and away from any other."
    ),
    "loser-moved": "It is not the winner, and only the winner moves.",
    "not-normalized": "It was not put back to length 1. Divide the new weights by their length.",
}


@dataclass(frozen=True)
class Update:
    """One way to apply w + α · h · (x − w), right or wrong."""

    alpha: float
    h: Floats
    difference_of: int | None = None  # the node whose (x − w) every node takes
    components: int | None = None  # how many are updated, if not all
    normalizes: bool = False

    def weights(self, step: Step) -> Floats:
        w = step.before
        origin = w if self.difference_of is None else w[self.difference_of]
        moves = self.alpha * self.h[:, None] * (step.input - origin)
        if self.components is not None:
            moves[:, self.components :] = 0
        return rule.normalized((w + moves).T, self.h != 0).T if self.normalizes else w + moves


def right_update(exercise: Exercise, step: Step) -> Update:
    return Update(step.alpha, step.influence, normalizes=exercise.normalize)


def slipped(exercise: Exercise, step: Step) -> Iterator[tuple[str, Floats]]:
    """Each slip with every node's new weights."""
    for slip, update in slipped_updates(exercise, step):
        yield slip, update.weights(step)


def slipped_updates(exercise: Exercise, step: Step) -> Iterator[tuple[str, Update]]:
    """A slip that has several forms comes up for each."""
    right, h = right_update(exercise, step), step.influence
    yield "wrong-direction" if exercise.has_classes else "moved-away", replace(right, h=-h)
    yield "no-rate", replace(right, alpha=1)
    for alpha in _earlier_rates(exercise, step):
        yield "rate-not-reduced", replace(right, alpha=alpha)
    if exercise.normalize:
        yield "not-normalized", replace(right, normalizes=False)
    if exercise.has_lattice:
        in_reach = np.where(h == 0, 0.0, 1.0)
        yield "no-influence", replace(right, h=in_reach)
        for share in (h, in_reach, np.ones_like(h)):
            yield "winners-difference", replace(right, h=share, difference_of=step.winner)
    else:
        for directions in _directions_of_losers(exercise, step):
            yield "loser-moved", replace(right, h=np.where(h == 0, directions, h))
    for updated in {1, max(exercise.dimension - 1, 1)}:  # the first alone, or all but the last
        yield "components-unchanged", replace(right, components=updated)
    for influence in _influences_from_weights(exercise, step) if exercise.has_lattice else []:
        if np.count_nonzero(influence) > 1:  # to move the winner alone shows no such thing
            yield "h-from-weights", replace(right, h=influence)


def _directions_of_losers(exercise: Exercise, step: Step) -> list[Floats]:
    """All toward the input, all away from it, or each by its class."""
    classes = [node_class(exercise, node) for node in range(len(exercise.names))]
    by_class = np.array([1.0 if it == input_class(exercise, step.t) else -1.0 for it in classes])
    return [np.ones(len(classes)), -np.ones(len(classes)), by_class]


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
