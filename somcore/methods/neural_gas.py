"""Martinetz and Schulten's neural gas (1991): a unit's neighbors are those near the same input."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from somcore.checks import Floats, Indices
from somcore.methods.method import (
    INPUT,
    MOVE,
    ONLINE_SETTINGS,
    SIGMA_SETTINGS,
    Contest,
    Method,
    Stage,
)
from somcore.neighborhoods import SMALLEST_SIZE

if TYPE_CHECKING:
    from somcore.parameters import Parameters
    from somcore.rule import Step


def _ranks(distances: Floats) -> Indices:
    return distances.argsort(kind="stable").argsort()


class NeuralGas(Method):
    title = "Neural gas"
    about = "Every unit moves toward the input, the nearest most, the second nearest less."
    formula = r"h = e^{-k / \sigma}"
    h_in_words = "falls with a unit's rank in distance from the input"
    stages = (
        INPUT,
        Stage("rank", "Rank", "The units are ranked by their distance to x: k = 0, 1, 2, …"),
        Stage("influence", "Influence", "h falls with a unit's rank k."),
        MOVE,
    )
    settings = ONLINE_SETTINGS | SIGMA_SETTINGS | {"units", "start"}
    learning_factor = 0.5
    pulls = "by rank"

    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        return np.exp(-_ranks(contest.distances) / np.maximum(sigma, SMALLEST_SIZE))

    def reason(
        self, parameters: "Parameters", step: "Step", unit: int, written: Callable[[float], str]
    ) -> str:
        k, sigma = _ranks(step.distances)[unit], written(step.sigma)
        if sigma == "0":
            return f"Its rank is k = {k}. With σ = 0, the nearest unit alone moves."
        return f"Its rank is k = {k}, so h is exp(−{k} / {sigma})."

    def defaults(self, units: int) -> dict[str, Any]:
        return {
            "learning_factor": self.learning_factor,
            "distance_factor": min(units / 4, 30),  # a wider σ would not have faded by the end
            "time_constant": max(1000, 10 * units),
            "start": "samples",
        }
