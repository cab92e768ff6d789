"""Kohonen's learning rule. Start reading here; every faster loop is tested against it."""

from dataclasses import dataclass

import numpy as np

from somcore import metrics, neighborhoods, randomness
from somcore.checks import Floats
from somcore.parameters import Parameters


@dataclass(frozen=True)
class Step:
    """The record of one step. Its arrays have one entry, or one row, per unit in flat order."""

    t: int
    input: Floats
    distances: Floats
    winner: int
    alpha: float
    sigma: float
    influence: Floats
    before: Floats
    after: Floats


def step(
    parameters: Parameters,
    w: Floats,
    x: Floats,
    t: int,
    distances: Floats | None = None,
    winner: int | None = None,
    h: Floats | None = None,
) -> Step:
    """Step t: show the input x to the vectors w, which hold one column per unit.

    The distances, the winner and the influence h are worked out unless they are given.
    """
    (alpha,), (sigma,) = parameters.factors(t - 1)
    if distances is None:
        distances = metrics.resolve(parameters.metric)(x[:, None], w)
    if winner is None:
        winner = choose_winner(parameters, distances, t)
    if h is None:
        h = neighborhoods.influence(parameters.neighborhood, parameters.lattice, winner, sigma)
    moved = w + alpha * h * metrics.difference(x[:, None], w)
    return Step(t, x, distances, winner, float(alpha), float(sigma), h, w.T, moved.T)


def choose_winner(parameters: Parameters, distances: Floats, t: int) -> int:
    """The nearest unit, the first of equals. With a temperature, a draw that favors near ones."""
    if not parameters.temperature:
        return int(distances.argmin())
    with np.errstate(under="ignore", over="ignore"):
        odds = np.exp((distances.min() - distances) / parameters.temperature).cumsum()
    (draw,) = randomness.uniform(parameters.seed, randomness.Stream.WINNERS, t - 1, 1)
    return int(odds.searchsorted(draw * odds[-1], side="right"))
