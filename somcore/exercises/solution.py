"""An exercise solved by the library's own rule, one step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from somcore import checks, rule
from somcore.checks import Floats, Indices
from somcore.exercises.exercise import Exercise, FieldError
from somcore.exercises.question import input_class, node_class
from somcore.rule import Step
from somcore.runs.checkpoints import Checkpoints

_STEPS_PER_CHECKPOINT = 100
_LAST_BITS = 32 * np.finfo(float).eps


@dataclass(frozen=True)
class Epoch:
    """The record of one step of k-means, which takes all inputs at once."""

    t: int
    inputs: Floats
    distances: Floats  # a row for each input
    winners: Indices
    before: Floats
    after: Floats


Record = Step | Epoch


class Solution:
    """Keeps the winners and the last weights. Any step's record is replayed on request."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.winners: list[str] = []  # one each time an input is presented
        self._checkpoints = Checkpoints()
        for step in records(exercise):
            if (step.t - 1) % _STEPS_PER_CHECKPOINT == 0:
                self._checkpoints.keep(step.t - 1, step.before)
            winners = step.winners if isinstance(step, Epoch) else [step.winner]
            self.winners += [exercise.names[winner] for winner in winners]
        self.weights = dict(zip(exercise.names, step.after.tolist(), strict=True))

    def steps(self, first: int, count: int) -> list[Record]:
        """The records of up to `count` steps from step `first` on. Steps count from 1."""
        checks.whole("The step", first, 1, self.exercise.steps)
        done = self._checkpoints.latest(first - 1)
        replay = records(self.exercise, done, self._checkpoints[done])
        beyond = first - 1 - done
        return list(islice(replay, beyond, beyond + count))

    def step(self, t: int) -> Record:
        return self.steps(t, 1)[0]


def records(exercise: Exercise, done: int = 0, weights: Floats | None = None) -> Iterator[Record]:
    """Every step's record in turn, or those that follow `done` steps which led to `weights`."""
    start = np.array(list(exercise.nodes.values()), dtype=float)
    inputs = np.array(exercise.inputs, dtype=float)
    sizes = np.abs(start) + np.abs(inputs).max(axis=0)
    w = start if weights is None else weights
    for t in range(done + 1, exercise.steps + 1):
        record: Record
        if exercise.takes_means:
            distances = np.array([_as_on_paper(exercise, w, x, sizes) for x in inputs])
            record = _epoch(exercise, t, w, inputs, distances)
        else:
            x = inputs[(t - 1) % len(inputs)]
            record = _step(exercise, t, w, x, _as_on_paper(exercise, w, x, sizes))
        w = record.after
        if not np.abs(w).max() <= checks.LARGEST:
            raise _diverged(exercise, t)
        yield record


def _step(exercise: Exercise, t: int, w: Floats, x: Floats, distances: Floats) -> Step:
    parameters, winner = exercise.parameters, int(distances.argmin())
    alpha, sigma = parameters.alpha_at(t), parameters.sigma_at(t)
    h = _influence(exercise, t, winner)
    after = rule.update(w.T, x, alpha, h).T
    if alpha == 1:  # a full step lands on x, which w + (x − w) can miss by a bit
        after[h == 1] = x
    return Step(t, x, distances, winner, alpha, sigma, h, w, _finished(exercise, t, after, h != 0))


def _influence(exercise: Exercise, t: int, winner: int) -> Floats:
    h = rule.influence(exercise.parameters, winner, exercise.parameters.sigma_at(t))
    is_other_class = node_class(exercise, winner) != input_class(exercise, t)
    return np.where(h, -h, 0) if is_other_class else h


def _epoch(exercise: Exercise, t: int, w: Floats, inputs: Floats, distances: Floats) -> Epoch:
    winners, after = distances.argmin(axis=1), w.copy()
    for node in np.unique(winners):
        after[node] = inputs[winners == node].mean(axis=0)
    moved = np.isin(np.arange(len(w)), winners)
    return Epoch(t, inputs, distances, winners, w, _finished(exercise, t, after, moved))


def _finished(exercise: Exercise, t: int, after: Floats, moved: np.ndarray) -> Floats:
    if not exercise.normalize:
        return after
    if (lost := moved & (np.linalg.norm(after, axis=1) < _LAST_BITS)).any():
        name = exercise.names[lost.argmax()]
        raise FieldError("normalize", f"{name} has length 0 after step {t:,}, so no direction.")
    return at_length_one(after, moved)


def _diverged(exercise: Exercise, t: int) -> FieldError:
    start = f"The weights diverge by step {t:,}, because"
    if exercise.has_lattice:
        return FieldError("neighborhood", f"{start} an h is negative.")
    return FieldError("rate", f"{start} a node keeps moving away.")


def at_length_one(w: Floats, moved: np.ndarray) -> Floats:
    """The weights, with each node that moved divided by its length."""
    lengths = np.linalg.norm(w, axis=1)
    return w / np.where(moved & (lengths > 0), lengths, 1)[:, None]


def with_winner(exercise: Exercise, step: Step, winner: int) -> Step:
    """The step as it goes on if this node is taken for the winner."""
    h = _influence(exercise, step.t, winner)
    after = rule.update(step.before.T, step.input, step.alpha, h).T
    if exercise.normalize:
        after = at_length_one(after, h != 0)
    return replace(step, winner=winner, influence=h, after=after)


def tied(step: Step) -> Indices:
    """The winner, and after it any node that is just as near."""
    return np.flatnonzero(step.distances == step.distances[step.winner])


def _as_on_paper(exercise: Exercise, w: Floats, x: Floats, sizes: Floats) -> Floats:
    """The distances, with those made equal that differ from the least by rounding alone.

    In floats 0.3 − 0.2 is less than 0.2 − 0.1, which would hand a tie to the wrong node.
    """
    distances = rule.compare(exercise.parameters, w.T, x)
    nearest = distances.argmin()
    if exercise.metric == "dot":
        noise = _LAST_BITS * (sizes + sizes[nearest]) @ np.abs(x)
    else:
        noise = _LAST_BITS * (sizes + sizes[nearest]).sum(axis=1)
        # Nodes that have closed in on x over many epochs are all within noise, yet not tied.
        noise = np.minimum(noise, 1e-6 * distances[nearest])
    return np.where(distances - distances[nearest] <= noise, distances[nearest], distances)
