"""Weights kept along the way, so that a replay need not start from step 0."""

from typing import TypeVar

import numpy as np

from somcore.checks import Floats
from somcore.fast.training import State

Kept = TypeVar("Kept", Floats, State)

CHECKPOINT_BYTES = 3_500_000  # a tab holds up to five sets
_MOST_CHECKPOINTS = 400
_DENSE_STEPS = 10_000  # checkpoints thin out in proportion to the step only after this


class Checkpoints(dict[int, Kept]):
    """Step → the weights after it, in the order of the steps. Step 0 always stays."""

    def keep(self, step: int, weights: Kept) -> None:
        """Add a later step. If room runs out, the checkpoint that is missed least goes."""
        self[step] = weights
        room = min(max(CHECKPOINT_BYTES // weights.nbytes, 2), _MOST_CHECKPOINTS)
        if len(self) > room:
            steps = np.array(list(self))
            gap_without = (steps[2:] - steps[:-2]) / np.maximum(steps[1:-1], _DENSE_STEPS)
            del self[int(steps[1 + gap_without.argmin()])]

    def latest(self, goal: int) -> int:
        """The step to replay from, in order to reach `goal`."""
        return max(step for step in self if step <= goal)

    def up_to(self, last: int) -> "Checkpoints[Kept]":
        return Checkpoints({step: weights for step, weights in self.items() if step <= last})
