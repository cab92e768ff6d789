"""What a view draws: a few kinds of marks. static/paint.js and painting.py each paint them.

Places are in the scene's own units, with y growing downward. Widths and radii called `pt` are in
five-hundredths of the scene's longer side, so a picture looks the same at any size.
"""

from dataclasses import dataclass

import numpy as np

INK, MUTED, FAINT, WHITE, ACCENT = "#1d2433", "#596174", "#a6abb8", "#ffffff", "#c2410c"

Box = tuple[float, float, float, float]  # left, top, right, bottom
Paint = str | np.ndarray  # one CSS color, or a row of red, green and blue bytes per item


@dataclass(frozen=True)
class Raster:
    box: Box
    columns: int
    rgb: np.ndarray  # row by row


@dataclass(frozen=True)
class Tiles:
    """The same polygon around each place."""

    xy: np.ndarray
    corners: np.ndarray
    fill: Paint


@dataclass(frozen=True)
class Dots:
    xy: np.ndarray
    radius_pt: float
    fill: Paint = ""
    stroke: str = ""
    width_pt: float = 1
    diamond: bool = False


@dataclass(frozen=True)
class Lines:
    xy: np.ndarray
    pairs: np.ndarray  # indices into xy
    stroke: str
    width_pt: float = 1
    arrows: bool = False


@dataclass(frozen=True)
class Wedges:
    """Slices of pies. Each row of `spans` is a radius and the turns at which it starts and ends."""

    xy: np.ndarray
    spans: np.ndarray
    fill: Paint


@dataclass(frozen=True)
class Texts:
    """Centered words with a white halo, squeezed where they are wider than their `widths`."""

    xy: np.ndarray
    words: tuple[str, ...]
    size: float
    widths: np.ndarray


Mark = Raster | Tiles | Dots | Lines | Wedges | Texts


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

    @property
    def extent(self) -> float:
        left, top, right, bottom = self.box
        return max(right - left, bottom - top)


def segments(starts: np.ndarray, ends: np.ndarray, stroke: str, width_pt: float = 1) -> Lines:
    pairs = np.arange(2 * len(starts)).reshape(2, -1).T
    return Lines(np.concatenate([starts, ends]), pairs, stroke, width_pt)
