"""Lloyd's k-means: the batch rule of `batch.py`, with an h that reaches the winner alone."""

from typing import TYPE_CHECKING, Any

from somcore.checks import Floats
from somcore.methods.method import Contest, Method, Stage
from somcore.methods.winner_only import WinnerOnly, winner_alone

if TYPE_CHECKING:
    from somcore.parameters import Parameters


class KMeans(Method):
    title = "k-means"
    about = "Every unit goes to the mean of the inputs that it wins."
    formula = WinnerOnly.formula
    h_in_words = "is 1 for an input's winner, and 0 for every other unit"
    stages = (
        Stage("assign", "Assign", "Each input goes to the unit that is nearest to it."),
        Stage("mean", "Mean", "Each unit moves to the mean of its inputs. One with none stays."),
    )
    settings = frozenset({"seed", "metric", "units", "start"})
    rules = ("batch",)
    converges = True

    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        return winner_alone(len(contest.distances), contest.winner)

    def usual_units(self, rows: int, classes: int) -> int:
        return classes or max(1, min(4, rows // 2))

    def defaults(self, units: int) -> dict[str, Any]:
        # Nothing fades here. The time constant only sets the length of a run, to 100 epochs.
        return {"start": "spread", "time_constant": 20}
