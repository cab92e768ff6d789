"""Random numbers that a later NumPy cannot change.

NumPy promises that a seed always gives a bit generator the same raw bits, but not what
`Generator`'s methods make of them (NEP 19). Links, saved runs and seeded questions store only a
seed, so the step from bits to numbers is taken here. It gives what NumPy 2's `default_rng` gives.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from somcore.checks import Floats, Indices

Shape = int | tuple[int, ...]
_LOW_HALF = 2**32 - 1


class Draws:
    def __init__(self, seed: int | Sequence[int], branch: Sequence[int] = ()) -> None:
        """Each `branch` of a seed is a stream of its own."""
        self._bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=branch))
        self._spare = np.empty(0, np.uint64)

    def random(self, shape: Shape) -> Floats:
        """Numbers in [0, 1), each from the top 53 bits of a word."""
        return (self._bits.random_raw(shape) >> 11).astype(np.float64) * 2.0**-53

    def integers(self, below: int, shape: Shape = ()) -> Indices:
        """Whole numbers from 0 to `below` − 1, by Lemire's method. `below` is less than 2³²."""
        if below == 1:
            return np.zeros(shape, np.intp)
        count, drawn = math.prod(np.atleast_1d(shape).tolist()), np.empty(0, np.uint64)
        while len(drawn) < count:
            products = self._halves(count - len(drawn)) * below
            fair = (products & _LOW_HALF) >= 2**32 % below
            drawn = np.append(drawn, products[fair] >> 32)
        return drawn.astype(np.intp).reshape(shape)

    def permutation(self, count: int) -> Indices:
        """0 to `count` − 1 in a random order, by Fisher and Yates's shuffle."""
        order, last = list(range(count)), count - 1
        while last > 0:
            for half in self._halves(last).tolist():
                other = half % 2 ** last.bit_length()
                if other <= last:
                    order[last], order[other] = order[other], order[last]
                    last -= 1
        return np.array(order, np.intp)

    def _halves(self, count: int) -> NDArray[np.uint64]:
        """32 bits each. A word gives its low half first, and its high half may wait for later."""
        words = self._bits.random_raw((count - len(self._spare) + 1) // 2)
        halves = np.append(self._spare, np.column_stack([words & _LOW_HALF, words >> 32]))
        self._spare = halves[count:]
        return halves[:count]
