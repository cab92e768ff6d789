"""Kohonen's LVQ1: each unit stands for a class, and the winner is rewarded or pushed away."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from somcore.checks import Floats
from somcore.methods.method import ONLINE_SETTINGS, WINNER, Contest, Method, Stage
from somcore.methods.winner_only import winner_alone

if TYPE_CHECKING:
    from somcore.parameters import Parameters
    from somcore.rule import Step


class LVQ(Method):
    title = "LVQ"
    about = "The winner moves toward an input of its class, and away from any other."
    formula = r"h = \pm 1 \text{ for the winner, else } 0"
    h_in_words = "is +1 for a winner of the input's class, −1 for one of another class, and else 0"
    stages = (
        Stage("input", "Input", "An input x is shown, together with its class."),
        WINNER,
        Stage("class", "Class", "h is +1 if the winner has the input's class, and −1 if not."),
        Stage("move", "Move", "The winner alone moves, by α · h · (x − w): toward x or away."),
    )
    settings = ONLINE_SETTINGS | {"units", "class_column"}
    repels = True
    learning_factor = 0.1
    pulls = "by class"

    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        h = winner_alone(len(contest.distances), contest.winner)
        if contest.label is None:  # a row without a class teaches nothing
            h[contest.winner] = 0
        elif contest.label != parameters.classes[contest.winner]:
            h[contest.winner] = -1
        return h

    def reason(
        self, parameters: "Parameters", step: "Step", unit: int, written: Callable[[float], str]
    ) -> str:
        if unit != step.winner:
            return "It is not the winner."
        if step.label is None:
            return "The input has no class, so it teaches nothing."
        own = parameters.classes[unit]
        if own == step.label:
            return f"It has the input's class, {own}, so it is drawn toward x."
        return f"Its class is {own}, but the input's is {step.label}, so it is pushed away."

    def usual_units(self, rows: int, classes: int) -> int:
        """Up to four for each class, as long as each has about ten rows to learn from."""
        return classes * max(1, min(4, rows // (10 * classes)))

    def defaults(self, units: int) -> dict[str, Any]:
        return {"learning_factor": self.learning_factor, "time_constant": max(1000, 50 * units)}
