"""Martinetz and Schulten's neural gas (1991): a unit's neighbors are those near the same input."""

from typing import TYPE_CHECKING, Any

import numpy as np

from somcore.checks import Floats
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


class NeuralGas(Method):
    title = "Neural gas"
    about = "Every unit moves toward the input, the nearest most, the second nearest less."
    formula = r"h = e^{-k / \sigma}"
    stages = (
        INPUT,
        Stage("rank", "Rank", "The units are ranked by their distance to x: k = 0, 1, 2, …"),
        Stage("influence", "Influence", "h falls with a unit's rank k."),
        MOVE,
    )
    settings = ONLINE_SETTINGS | SIGMA_SETTINGS | {"units", "start"}
    learning_factor = 0.5
    pulls = "by rank"

    @np.errstate(under="ignore")
    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        ranks = contest.distances.argsort(kind="stable").argsort()
        return np.exp(-ranks / np.maximum(sigma, SMALLEST_SIZE))

    def defaults(self, units: int) -> dict[str, Any]:
        return {
            "learning_factor": self.learning_factor,
            "distance_factor": min(units / 4, 30),  # a wider σ would not have faded by the end
            "time_constant": max(1000, 10 * units),
            "start": "samples",
        }
