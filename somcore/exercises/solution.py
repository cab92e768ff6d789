"""An exercise solved by the library's own rule, one step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from somcore import batch, checks, rule
from somcore.checks import Floats, Indices
from somcore.exercises.exercise import Exercise, FieldError
from somcore.rule import Step
from somcore.runs.checkpoints import Checkpoints

_STEPS_PER_CHECKPOINT = 100
_LAST_BITS = 32 * np.finfo(float).eps


@dataclass(frozen=True)
class Epoch(batch.Epoch):
    """One step of k-means, with the distances that paper shows."""

    distances: Floats  # a row for each input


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
            epoch = batch.epoch(exercise.parameters, w.T, inputs, t, distances.argmin(axis=1))
            record = Epoch(**vars(epoch), distances=distances)
        else:
            x = inputs[(t - 1) % len(inputs)]
            record = _step(exercise, t, w, x, _as_on_paper(exercise, w, x, sizes))
        w = record.after
        if not np.abs(w).max() <= checks.LARGEST:
            raise _diverged(exercise, t)
        if exercise.normalize:
            _check_directions(exercise, record)
        yield record


def _step(
    exercise: Exercise, t: int, w: Floats, x: Floats, distances: Floats, winner: int | None = None
) -> Step:
    classes = exercise.input_classes
    label = classes[(t - 1) % len(classes)] if classes else None
    step = rule.step(exercise.parameters, w.T, x, t, label, distances=distances, winner=winner)
    if step.alpha == 1 and not exercise.normalize:
        step.after[step.influence == 1] = x  # a full step lands on x, which w + (x − w) can miss
    return step


def with_winner(exercise: Exercise, step: Step, winner: int) -> Step:
    """The step as it goes on if this node is taken for the winner."""
    return _step(exercise, step.t, step.before, step.input, step.distances, winner)


def moved_nodes(step: Record) -> Indices:
    if isinstance(step, Epoch):
        return np.unique(step.winners)
    return np.flatnonzero(step.alpha * step.influence)


def before_normalizing(exercise: Exercise, step: Record) -> Floats:
    """The new weights, as they are until they are put back to length 1."""
    if not exercise.normalize:
        return step.after
    if isinstance(step, Epoch):
        plain = replace(exercise.parameters, normalize=False)
        return batch.epoch(plain, step.before.T, step.inputs, step.t, step.winners).after
    return rule.update(step.before.T, step.input, step.alpha, step.influence).T


def _check_directions(exercise: Exercise, step: Record) -> None:
    lengths = np.linalg.norm(before_normalizing(exercise, step), axis=1)
    for node in moved_nodes(step):
        if lengths[node] < _LAST_BITS:
            problem = f"{exercise.names[node]} has length 0 after step {step.t:,}, so no direction."
            raise FieldError("normalize", problem)


def _diverged(exercise: Exercise, t: int) -> FieldError:
    start = f"The weights diverge by step {t:,}, because"
    if exercise.has_lattice:
        return FieldError("neighborhood", f"{start} an h is negative.")
    return FieldError("rate", f"{start} a node keeps moving away.")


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
