"""What every method supplies. The rest of the code asks these questions, and never its name."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Set
from typing import TYPE_CHECKING, Any, NamedTuple

from somcore.checks import Floats

if TYPE_CHECKING:
    from somcore.parameters import Parameters
    from somcore.rule import Step

#: The settings behind α(t) and behind σ(t), by their names in `runs.Settings`.
ALPHA_SETTINGS = {"learning_factor", "learning_law", "learning_floor"}
SIGMA_SETTINGS = {"distance_factor", "distance_law", "distance_floor"}
#: The settings of any method that learns from one input a step.
ONLINE_SETTINGS = {"seed", "metric", "order", "time_constant", "epoch_factor", *ALPHA_SETTINGS}


class Stage(NamedTuple):
    """One part of an explained step."""

    id: str
    title: str
    text: str


INPUT = Stage("input", "Input", "An input x is shown to every unit.")
WINNER = Stage("winner", "Winner", "The unit whose weights are nearest to x wins.")
MOVE = Stage("move", "Move", "Every unit moves toward x by the share α\u00a0·\u00a0h of the way.")


class Contest(NamedTuple):
    """How one input fell among the units. A method works h out from this."""

    distances: Floats
    winner: int
    label: Hashable = None  # the input's class, if it has one


class Method(ABC):
    title: str
    about: str
    #: h in LaTeX, and in words that go on from "h".
    formula: str
    h_in_words: str
    stages: tuple[Stage, ...]
    #: The names of the settings that have an effect.
    settings: Set[str]
    #: Whether a step may learn from one input ("online") or from all ("batch"). The first is usual.
    rules: tuple[str, ...] = ("online",)
    #: Whether learning ends by itself, at the first step that moves no unit.
    converges = False
    #: Whether h can be negative, which pushes a unit away from the input.
    repels = False
    #: α at the start, unless another is given.
    learning_factor = 0.25
    #: Which kind of table in `fast/pulls.py` can hold this h. With none, it trains step by step.
    pulls = ""

    @property
    def has_lattice(self) -> bool:
        """Whether units have neighbors, and so edges, a U-matrix and a topographic error."""
        return "lattice" in self.settings

    @property
    def has_classes(self) -> bool:
        """Whether each unit stands for a class, and learns from labeled inputs."""
        return "class_column" in self.settings

    @property
    def takes_means(self) -> bool:
        """Whether units can only go to a mean of all inputs at once, and so have no α."""
        return "online" not in self.rules

    @abstractmethod
    def influence(self, parameters: "Parameters", contest: Contest, sigma: float) -> Floats:
        """h for every unit."""

    def reason(
        self, parameters: "Parameters", step: "Step", unit: int, written: Callable[[float], str]
    ) -> str:
        """Why this unit has its h in this step, in a sentence. `written` spells a number."""
        return "It is the winner." if unit == step.winner else "It is not the winner."

    def handicapped(
        self, parameters: "Parameters", distances: Floats, shares: Floats | None
    ) -> Floats:
        """The numbers of which the smallest wins. `shares` is how often each unit has won."""
        return distances

    def tally(self, parameters: "Parameters", shares: Floats | None, winner: int) -> Floats | None:
        """The shares after this win, or None if they play no part."""
        return None

    def usual_units(self, rows: int, classes: int) -> int:
        """How many units suit so many rows, in so many classes (0 if they have none)."""
        return max(1, min(12, rows // 2))

    def defaults(self, units: int) -> dict[str, Any]:
        """The settings under which so many units learn well, where they are not `Settings()`'s."""
        return {"learning_factor": self.learning_factor, "start": "spread"}
