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
    pulls = "by rank"

    @np.errstate(under="ignore")
    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        ranks = contest.distances.argsort(kind="stable").argsort()
        return np.exp(-ranks / np.maximum(sigma, SMALLEST_SIZE))

    def defaults(self, units: int) -> dict[str, Any]:
        # σ starts wide enough to reach every unit, and is left at 1/148 of that after five time
        # constants. More than 30 would then still hold the units together.
        sigma, time = min(units / 2, 30), max(1000, 10 * units)
        return {"start": "samples", "distance_factor": sigma, "time_constant": time}
