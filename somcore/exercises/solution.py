"""An exercise solved by `Map.learn`, one step at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from somcore import checks, rule
from somcore.checks import Floats, Indices
from somcore.exercises.exercise import Exercise, FieldError
from somcore.map import Map
from somcore.rule import Step
from somcore.runs.checkpoints import Checkpoints

_STEPS_PER_CHECKPOINT = 100
_LAST_BITS = 32 * np.finfo(float).eps


class Solution:
    """Keeps the winners and the last weights. Any step's record is replayed on request."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.winners: list[str] = []
        self._checkpoints = Checkpoints()
        for step in records(exercise):
            if len(self.winners) % _STEPS_PER_CHECKPOINT == 0:
                self._checkpoints.keep(step.t - 1, step.before)
            self.winners.append(exercise.names[step.winner])
        self.weights = dict(zip(exercise.names, step.after.tolist(), strict=True))

    def steps(self, first: int, count: int) -> list[Step]:
        """The records of up to `count` steps from step `first` on. Steps count from 1."""
        checks.whole("The step", first, 1, self.exercise.steps)
        done = self._checkpoints.latest(first - 1)
        replay = records(self.exercise, done, self._checkpoints[done])
        beyond = first - 1 - done
        return list(islice(replay, beyond, beyond + count))

    def step(self, t: int) -> Step:
        return self.steps(t, 1)[0]


def records(exercise: Exercise, done: int = 0, weights: Floats | None = None) -> Iterator[Step]:
    """Every step's record in turn, or those that follow `done` steps which led to `weights`."""
    start = np.array(list(exercise.nodes.values()), dtype=float)
    inputs = np.array(exercise.inputs, dtype=float)
    som = Map(exercise.parameters)
    layout = som.neurons.shape
    som.neurons, som.step = (start if weights is None else weights).reshape(layout), done
    sizes = np.abs(start) + np.abs(inputs).max(axis=0)
    while som.step < exercise.steps:
        x = inputs[som.step % len(inputs)]
        try:
            step = som.learn(x, distances=_as_on_paper(som, x, sizes))
        except ValueError:  # only a negative h can drive the weights out of range
            problem = f"The weights diverge by step {som.step + 1:,}, because an h is negative."
            raise FieldError("neighborhood", problem) from None
        if step.alpha == 1:  # a full step lands on x, which w + (x − w) can miss by a bit
            step.after[step.influence == 1] = x
            som.neurons = step.after.reshape(layout)
        yield step


def with_winner(exercise: Exercise, step: Step, winner: int) -> Step:
    """The step as it goes on if this node is taken for the winner."""
    h = rule.influence(exercise.parameters, winner, step.sigma)
    after = rule.update(step.before.T, step.input, step.alpha, h).T
    return replace(step, winner=winner, influence=h, after=after)


def tied(step: Step) -> Indices:
    """The winner, and after it any node that is just as near."""
    return np.flatnonzero(step.distances == step.distances[step.winner])


def _as_on_paper(som: Map, x: Floats, sizes: Floats) -> Floats:
    """The distances, with those made equal that differ from the least by rounding alone.

    In floats 0.3 − 0.2 is less than 0.2 − 0.1, which would hand a tie to the wrong node.
    """
    distances = som.distances(x).ravel()
    nearest = distances.argmin()
    if som.parameters.metric == "dot":
        noise = _LAST_BITS * (sizes + sizes[nearest]) @ np.abs(x)
    else:
        noise = _LAST_BITS * (sizes + sizes[nearest]).sum(axis=1)
        # Nodes that have closed in on x over many epochs are all within noise, yet not tied.
        noise = np.minimum(noise, 1e-6 * distances[nearest])
    return np.where(distances - distances[nearest] <= noise, distances[nearest], distances)
