"""Kohonen's self-organizing map: the winner takes its neighbors on the lattice along."""

from typing import TYPE_CHECKING

from somcore import neighborhoods
from somcore.checks import Floats
from somcore.methods.method import (
    INPUT,
    MOVE,
    ONLINE_SETTINGS,
    SIGMA_SETTINGS,
    WINNER,
    Contest,
    Method,
    Stage,
)

if TYPE_CHECKING:
    from somcore.parameters import Parameters

_LATTICE_SETTINGS = {"lattice", "rows", "columns", "length", "edges", "neighborhood", "table"}


class SOM(Method):
    title = "Self-organizing map"
    about = "The winner and its neighbors on the lattice move toward the input."
    formula = r"h = h(d, \sigma)"
    h_in_words = "falls with a unit's distance from the winner on the lattice"
    stages = (
        INPUT,
        WINNER,
        Stage("neighborhood", "Influence", "h falls with the lattice distance from the winner."),
        MOVE,
    )
    settings = (
        ONLINE_SETTINGS | SIGMA_SETTINGS | _LATTICE_SETTINGS | {"start", "rule", "temperature"}
    )
    rules = ("online", "batch")
    pulls = "by lattice"

    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        lattice = parameters.lattice
        return neighborhoods.influence(parameters.neighborhood, lattice, contest.winner, sigma)
