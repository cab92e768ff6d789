"""One marked entry, and what a marker remembers from one step to the next."""

from dataclasses import dataclass
from typing import Literal

from somcore.checks import Floats
from somcore.exercises.answers import Reading, cell
from somcore.exercises.following import Vector, as_shown

Result = Literal["right", "follows", "wrong", "blank", "unreadable"]
KEEP_TWO_PLACES = "If you rounded, keep two decimal places."
TIE = "There is a tie, and the node that is listed first wins it."


@dataclass(frozen=True)
class Item:
    t: int
    part: str  # "distances", "winner" or "weights"; for k-means, "winners" or "weights"
    node: int | None  # in "winners", the input
    result: Result
    remark: str = ""  # for the student, unless it is right
    slip: str = ""  # a key of SLIPS
    share: float = 1  # of the credit; none for a node that rightly stays put

    @property
    def cell(self) -> str:
        return cell(self.t, self.part, self.node)

    @property
    def earns(self) -> bool:
        return self.result in ("right", "follows")


@dataclass(frozen=True)
class Held:
    """A node's weights as the student's own entries have left them."""

    weights: Vector
    is_right: bool
    mean_of: frozenset[int] = frozenset()  # in k-means, the inputs that the student gave the node


def starts(before: Floats, held: dict[int, Held], node: int) -> dict[Result, Vector]:
    """The weights that a student may start a node from, by the result that they lead to."""
    shown, own = as_shown(before[node]), held.get(node)
    if own is None:
        return {"right": shown}
    if own.is_right:
        return {"right": [first | second for first, second in zip(shown, own.weights, strict=True)]}
    return {"right": shown, "follows": own.weights}


def missing(t: int, reading: Reading, part: str, node: int | None, request: str) -> Item:
    """The item for an entry that is blank or cannot be read."""
    if problem := reading.problems.get((part, node)):
        return Item(t, part, node, "unreadable", problem)
    return Item(t, part, node, "blank", request)
