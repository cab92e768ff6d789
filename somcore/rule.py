"""Kohonen's learning rule. Start reading here; every faster loop is tested against it.

The weights w hold one column per unit, and an input x is one vector.
"""

from dataclasses import dataclass

import numpy as np

from somcore import metrics, neighborhoods
from somcore.checks import Floats
from somcore.helpers import randomness
from somcore.parameters import Parameters


def step(parameters: Parameters, w: Floats, x: Floats, t: int) -> "Step":
    """Step t: find the unit most like x, and move it and its neighbors toward x."""
    alpha = parameters.alpha_at(t)
    sigma = parameters.sigma_at(t)

    distances = compare(parameters, w, x)
    winner = choose_winner(parameters, distances, t)
    h = influence(parameters, winner, sigma)
    moved = update(w, x, alpha, h)

    return Step(t, x, distances, winner, alpha, sigma, h, before=w.T, after=moved.T)


def compare(parameters: Parameters, w: Floats, x: Floats) -> Floats:
    """‖x − w‖ for every unit, in the map's metric."""
    distance = metrics.resolve(parameters.metric)
    return distance(x[:, None], w)


def choose_winner(parameters: Parameters, distances: Floats, t: int) -> int:
    """The nearest unit, the first of equals."""
    if parameters.temperature > 0:
        return _draw_winner(parameters, distances, t)
    return int(distances.argmin())


def influence(parameters: Parameters, winner: int, sigma: float) -> Floats:
    """h(d, σ) for every unit, where d is its distance from the winner on the lattice."""
    return neighborhoods.influence(parameters.neighborhood, parameters.lattice, winner, sigma)


def update(w: Floats, x: Floats, alpha: float, h: Floats) -> Floats:
    """w + α · h · (x − w)"""
    return w + alpha * h * metrics.difference(x[:, None], w)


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


def guided_step(
    parameters: Parameters,
    w: Floats,
    x: Floats,
    t: int,
    distances: Floats | None = None,
    winner: int | None = None,
    h: Floats | None = None,
) -> Step:
    """`step`, for a caller who has settled the distances, the winner or h already."""
    alpha, sigma = parameters.alpha_at(t), parameters.sigma_at(t)
    if distances is None:
        distances = compare(parameters, w, x)
    if winner is None:
        winner = choose_winner(parameters, distances, t)
    if h is None:
        h = influence(parameters, winner, sigma)
    return Step(t, x, distances, winner, alpha, sigma, h, w.T, update(w, x, alpha, h).T)


def _draw_winner(parameters: Parameters, distances: Floats, t: int) -> int:
    """A unit at random, with odds of exp(−distance / temperature)."""
    with np.errstate(under="ignore", over="ignore"):
        odds = np.exp((distances.min() - distances) / parameters.temperature).cumsum()
    draw = randomness.uniform(parameters.seed, randomness.Stream.WINNERS, t - 1, 1)[0]
    return int(odds.searchsorted(draw * odds[-1], side="right"))
