"""What a visitor has chosen on the tour, and the run that each screen makes of it."""

from dataclasses import dataclass, replace

import numpy as np

from somcore import Step
from somcore.catalog import CATALOG
from somcore.data import Dataset
from somcore.runs import Edit, Run, Settings
from somcore.runs.edits import INPUT
from somcore.runs.history import History
from somlab.views.snapshot import Probe

#: Inputs, and so the nine units' first weights, are whole numbers: the arithmetic works by hand.
WHOLE_NUMBERS = range(1, 10)
TRAINING_STEPS = 2000
NEW_ANIMALS = {
    "penguin": ("medium", "2 legs", "feathers", "hunt", "swim"),
    "mouse": ("small", "4 legs", "hair", "run"),
    "camel": ("big", "4 legs", "hair", "hooves", "run"),
    "bat": ("small", "2 legs", "hair", "hunt", "fly"),
}

_NINE_UNITS = Settings(
    lattice="graph",
    edges="A-B-C, D-E-F, G-H-I, A-D-G, B-E-H, C-F-I",
    start="samples",
    learning_law="constant",
    distance_law="constant",
)
_MANY_UNITS = Settings(
    rows=8,
    columns=8,
    start="samples",
    learning_factor=0.3,
    distance_factor=3,
    distance_floor=0.6,
    time_constant=400,
    seed=3,
)


def _dots(spacing: float) -> Dataset:
    side = np.arange(WHOLE_NUMBERS[0], WHOLE_NUMBERS[-1] + spacing, spacing)
    values = np.array([(x1, x2) for x1 in side for x2 in side], float)
    return Dataset("Dots", values, ("x₁", "x₂"), kind="points")


_WHOLE_DOTS, _FINE_DOTS = _dots(1), _dots(0.5)
ANIMALS = CATALOG["animals"].run(1)


@dataclass(frozen=True)
class Choices:
    screen: str = "network"
    seed: int = 985  # its nine units lie well apart
    x1: int = 5
    x2: int = 6
    alpha: float = 0.5
    sigma: float = 1.0
    unit: int | None = None  # the last one pointed at
    guess: int | None = None
    neighbors: bool = True
    animal: str = ""

    def run(self) -> Run:
        if self.screen == "reading":
            return ANIMALS
        if self.screen == "training" and self.neighbors:
            return Run(_FINE_DOTS, _MANY_UNITS)
        if self.screen == "training":
            return Run(_FINE_DOTS, replace(_MANY_UNITS, distance_factor=0, distance_floor=0))
        settings = replace(
            _NINE_UNITS, seed=self.seed, learning_factor=self.alpha, distance_factor=self.sigma
        )
        row = _WHOLE_DOTS.values.tolist().index([self.x1, self.x2])
        return Run(_WHOLE_DOTS, settings, (Edit(0, INPUT, row),))

    def coming_step(self, history: History) -> tuple[Step, int]:
        """The step that a screen shows, and the unit that it dwells on: at first, the winner."""
        _, record = history.preview()
        return record, record.winner if self.unit is None else self.unit

    def probe(self) -> Probe | None:
        if self.screen != "reading" or not self.animal:
            return None
        facts = np.isin(ANIMALS.data.features, NEW_ANIMALS[self.animal])
        return Probe(self.animal, facts.astype(float))
