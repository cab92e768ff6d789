"""Kohonen's learning rule. Start reading here; every faster loop is tested against it.

The weights w hold one column per unit, and an input x is one vector. The methods in `methods/`
all take this step, and differ in h. The SOM's h is in `neighborhoods.py`.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from somcore import metrics
from somcore.checks import Floats
from somcore.helpers import randomness
from somcore.methods.method import Contest
from somcore.parameters import Parameters


def step(
    parameters: Parameters,
    w: Floats,
    x: Floats,
    t: int,
    label: Hashable = None,
    shares: Floats | None = None,
    *,
    distances: Floats | None = None,
    winner: int | None = None,
    h: Floats | None = None,
) -> "Step":
    """Step t: find the unit most like x, and move each unit toward x by α · h.

    Only LVQ needs x's `label`, and only a conscience the units' `shares` of the wins so far.
    A caller may settle the distances, the winner or h beforehand.
    """
    method = parameters.learning_method
    alpha = parameters.alpha_at(t)
    sigma = parameters.sigma_at(t)

    if distances is None:
        distances = compare(parameters, w, x)
    if winner is None:
        winner = choose_winner(parameters, method.handicapped(parameters, distances, shares), t)
    if h is None:
        h = method.influence(parameters, Contest(distances, winner, label), sigma)
    moved = update(w, x, alpha, h)
    if parameters.normalize:
        moved = normalized(moved, alpha * h != 0)

    shares = method.tally(parameters, shares, winner)
    return Step(t, x, distances, winner, alpha, sigma, h, w.T, moved.T, label, shares)


def compare(parameters: Parameters, w: Floats, x: Floats) -> Floats:
    """‖x − w‖ for every unit, in the map's metric."""
    distance = metrics.resolve(parameters.metric)
    return distance(x[:, None], w)


def choose_winner(parameters: Parameters, distances: Floats, t: int) -> int:
    """The nearest unit, the first of equals."""
    if parameters.temperature > 0:
        return _draw_winner(parameters, distances, t)
    return int(distances.argmin())


def update(w: Floats, x: Floats, alpha: float, h: Floats) -> Floats:
    """w + α · h · (x − w)"""
    return w + alpha * h * metrics.difference(x[:, None], w)


def normalized(w: Floats, which: np.ndarray) -> Floats:
    """w with the units marked in `which` put back to length 1. One of length 0 stays."""
    lengths = np.linalg.norm(w, axis=0)
    return w / np.where(which & (lengths > 0), lengths, 1)


@dataclass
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
    label: Hashable = None  # the input's class, for LVQ
    shares: Floats | None = None  # of the wins after this step, under a conscience


def _draw_winner(parameters: Parameters, distances: Floats, t: int) -> int:
    """A unit at random, with odds of exp(−distance / temperature)."""
    with np.errstate(under="ignore", over="ignore"):
        odds = np.exp((distances.min() - distances) / parameters.temperature).cumsum()
    draw = randomness.uniform(parameters.seed, randomness.Stream.WINNERS, t - 1, 1)[0]
    return int(odds.searchsorted(draw * odds[-1], side="right"))
