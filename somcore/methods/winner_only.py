"""Competitive learning: only the winner moves.

A unit that starts far from the inputs never wins, and so never learns. DeSieno's conscience (1988)
gives it a chance: a unit that wins more than its fair share counts as farther away than it is.
"""

from typing import TYPE_CHECKING

import numpy as np

from somcore.checks import Floats
from somcore.methods.method import INPUT, ONLINE_SETTINGS, WINNER, Contest, Method, Stage

if TYPE_CHECKING:
    from somcore.parameters import Parameters

#: How much the latest step counts in a unit's share of the wins.
SHARE_RATE = 0.001


def winner_alone(units: int, winner: int) -> Floats:
    h = np.zeros(units)
    h[winner] = 1
    return h


def fair_shares(units: int) -> Floats:
    return np.full(units, 1 / units)


class WinnerOnly(Method):
    title = "Winner only"
    about = "Only the winner moves toward the input."
    formula = r"h = 1 \text{ for the winner, else } 0"
    h_in_words = "is 1 for the winner, and 0 for every other unit"
    stages = (
        INPUT,
        WINNER,
        Stage("influence", "Influence", "h is 1 for the winner, and 0 for every other unit."),
        Stage("move", "Move", "The winner alone moves toward x, by the share α of the way."),
    )
    settings = ONLINE_SETTINGS | {"units", "start", "conscience"}
    pulls = "winner alone"

    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        return winner_alone(len(contest.distances), contest.winner)

    def handicapped(
        self, parameters: "Parameters", distances: Floats, shares: Floats | None
    ) -> Floats:
        if shares is None:
            return distances
        return distances + parameters.conscience * (shares - 1 / len(shares))

    def tally(self, parameters: "Parameters", shares: Floats | None, winner: int) -> Floats | None:
        if not parameters.conscience:
            return None
        units = parameters.lattice.size
        shares = fair_shares(units) if shares is None else shares
        return shares + SHARE_RATE * (winner_alone(units, winner) - shares)
