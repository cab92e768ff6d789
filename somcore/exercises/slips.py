"""The mistakes that students make most, and the new weights that each leads to."""

from collections.abc import Iterator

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
}


def slipped(exercise: Exercise, step: Step) -> Iterator[tuple[str, Floats]]:
    """Each slip with every node's new weights. A slip that has several forms comes up for each."""
    w, h = step.before, step.influence[:, None]
    pulls = step.alpha * (step.input - w)
    in_reach = np.where(h == 0, 0, 1)
    yield "moved-away", w - h * pulls
    yield "no-rate", w + h * (step.input - w)
    yield "no-influence", w + in_reach * pulls
    for share in (h, in_reach, np.ones_like(h)):
        yield "winners-difference", w + share * pulls[step.winner]
    for updated in {1, max(exercise.dimension - 1, 1)}:  # the first alone, or all but the last
        reached = np.arange(exercise.dimension) < updated
        yield "components-unchanged", np.where(reached, step.after, w)
    for influence in _influences_from_weights(exercise, step):
        if np.count_nonzero(influence) > 1:  # to move the winner alone shows no such thing
            yield "h-from-weights", w + influence[:, None] * pulls


def _influences_from_weights(exercise: Exercise, step: Step) -> Iterator[Floats]:
    measure = metrics.for_reports(exercise.metric)
    apart = measure(step.before[step.winner][:, None], step.before.T)
    if exercise.kernel == "table":
        table = np.array([*exercise.reach, 0])
        yield table[np.minimum(np.ceil(apart), len(table) - 1).astype(int)]
    else:
        yield neighborhoods.KERNELS[exercise.kernel](apart**2, step.sigma)
    # Or the right values of h went to the nodes whose weights are nearest to the winner's.
    yield np.sort(step.influence)[::-1][apart.argsort(kind="stable").argsort()]
