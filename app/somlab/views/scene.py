"""What a view returns: marks, and the words that go with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from somlab.views.drawing.marks import Box, Mark, coordinates


@dataclass
class Scene:
    box: Box
    marks: tuple[Mark, ...]
    units: np.ndarray  # each unit's place; all of them again for each further copy of the lattice
    caption: str  # how to read the picture
    title: str = ""
    text: str = ""  # what it shows right now, for those who cannot see it
    inputs: np.ndarray | None = None  # the sampled inputs' places, in a view of input space
    legend: tuple[tuple[str, str], ...] = ()  # colors and their meanings
    ramp: tuple[str, ...] = ()  # the words at the low and the high end of the heat colors
    turns: bool = False  # whether dragging turns it
    drags: bool = False  # whether a place in it is a whole vector, so that a unit can be put there
    selection_marks: int = 0  # how many of the last marks show the unit that was clicked

    @property
    def extent(self) -> float:
        left, top, right, bottom = self.box
        return max(right - left, bottom - top)

    def as_plain_values(self) -> dict[str, Any]:
        """The scene as the frame channel carries it."""
        return vars(self) | {
            "marks": [mark.properties for mark in self.marks],
            "units": coordinates(self.units),
        }
