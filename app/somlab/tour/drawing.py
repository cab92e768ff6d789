"""What the tour's pictures have in common. Everywhere, a color stands for a pair of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from somcore.data import Dataset
from somlab.views.drawing.marks import Dots, Mark, Properties, Texts, Tiles, segments
from somlab.views.drawing.palette import FAINT, INK, MUTED, WHITE

SIDE = 10  # input space runs from 0 to this, on both axes
SPACE_BOX = (-0.9, -0.3, SIDE + 0.3, SIDE + 0.9)

# At (0, 0), (SIDE, 0), (0, SIDE) and (SIDE, SIDE). All are light enough to write on.
_CORNERS = np.array([(60, 120, 255), (255, 70, 130), (30, 225, 205), (255, 220, 30)])
_PALE_MIDDLE = np.array([70, 62, 62])  # or a blend of all four would be mud


@dataclass(frozen=True)
class Labels(Texts):
    """Bold words in a color, with no halo."""

    color: str = INK

    @cached_property
    def properties(self) -> Properties:
        plain = Texts(self.xy, self.words, self.size).properties
        colors = (self.color,) * len(self.words)
        look = {"text_color": colors, "text_font_style": "bold", "text_outline_color": None}
        return plain | look


def label(x: float, y: float, words: str, size: float, color: str = INK) -> Labels:
    return Labels(np.array([(x, y)]), (words,), size, color)


def colors(vectors: np.ndarray) -> np.ndarray:
    across, up = (vectors / SIDE).T
    shares = [(1 - across) * (1 - up), across * (1 - up), (1 - across) * up, across * up]
    middle = np.sin(np.pi * across) * np.sin(np.pi * up)
    rgb = np.column_stack(shares) @ _CORNERS + np.outer(middle**2, _PALE_MIDDLE)
    return rgb.clip(0, 255).astype(np.uint8)


def in_space(vectors: np.ndarray) -> np.ndarray:
    """Where vectors are drawn. A scene's y grows downward."""
    return np.column_stack([vectors[:, 0], SIDE - vectors[:, 1]])


@cache  # the tour has two data sets
def graph_paper(data: Dataset, dot_radius: float) -> list[Mark]:
    """The axes of input space, and the data."""
    ticks = np.arange(2, SIDE, 2)
    along = [(tick, SIDE + 0.45) for tick in ticks] + [(-0.45, SIDE - tick) for tick in ticks]
    corner, ends = np.array([(0, SIDE), (0, SIDE)]), np.array([(SIDE, SIDE), (0, 0)])
    return [
        segments(corner.astype(float), ends.astype(float), FAINT, 1.5),
        Texts(np.array(along), tuple(map(str, ticks)) * 2, 0.46),
        Labels(np.array([(SIDE - 0.2, SIDE + 0.45), (-0.45, 0.2)]), ("x₁", "x₂"), 0.5, MUTED),
        Tiles(in_space(data.inputs), dot_radius, colors(data.inputs)),
    ]


def discs(xy: np.ndarray, radius: float, vectors: np.ndarray) -> list[Mark]:
    """Units in the colors of their weights."""
    return [Tiles(xy, radius * 1.07, INK), Tiles(xy, radius, colors(vectors))]


def halo(xy: np.ndarray, radius: float, color: str) -> list[Mark]:
    """A ring, to lie under a disc of this radius."""
    return [Tiles(xy, radius * 1.34, color), Tiles(xy, radius * 1.18, WHITE)]


def input_diamond(x: np.ndarray) -> Dots:
    return Dots(in_space(x[None]), 16, INK, WHITE, 2.5, diamond=True)


def pair(vector: Sequence[float] | np.ndarray) -> str:
    return f"({vector[0]:g}, {vector[1]:g})"
