"""The marks that views draw with. Each gives the `properties` of a Bokeh glyph in figure.py.

Places are in the scene's own units, with y growing downward. Widths and radii called `pt` are in
five-hundredths of the scene's longer side, so a picture looks the same at any size.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from somcore.measures import voronoi
from somlab.views.drawing.palette import INK, WHITE

Box = tuple[float, float, float, float]  # left, top, right, bottom
Paint = str | np.ndarray  # one CSS color, or a row of red, green and blue bytes per item
#: A glyph's properties, and its `kind`. An array or a tuple is a column; the rest hold for all.
Properties = dict[str, Any]
#: The color and the width of the line around a cell, and of the one between two groups of cells.
CELL_SIDE, _GROUP_BORDER = (WHITE, 1.5), (INK, 2.5)
_CELL_LINES = {
    name: {"line_color": color, "line_width": width}
    for name, (color, width) in (("side", CELL_SIDE), ("border", _GROUP_BORDER))
}
_INKS = np.arange(256, dtype="<u4") << 24  # black, of each opacity


@dataclass(frozen=True)
class Raster:
    box: Box
    columns: int
    rgb: np.ndarray  # row by row; or, with one byte a pixel, how much black ink it has
    picks: np.ndarray | None = None  # if `rgb` is a palette: each pixel's place in it

    @cached_property
    def properties(self) -> Properties:
        """Ink and picks stay folded as values and picks: a quarter of the bytes."""
        left, top, right, bottom = self.box
        image: Any
        if self.rgb.ndim == 1:
            image = {"values": _INKS, "picks": self.rgb.reshape(-1, self.columns)}
        elif self.picks is not None:
            image = {"values": _pixels(self.rgb), "picks": self.picks.reshape(-1, self.columns)}
        else:
            image = _pixels(self.rgb).reshape(-1, self.columns)
        place = {"x": left, "y": top, "dw": right - left, "dh": bottom - top}
        return {"kind": "raster", "image": image, **place}


@dataclass(frozen=True)
class Tiles:
    """Discs, or hexagons that stand on a corner."""

    xy: np.ndarray
    radius: float
    fill: Paint
    hexagons: bool = False

    @cached_property
    def properties(self) -> Properties:
        kind = "hexagons" if self.hexagons else "discs"
        look = {"radius": self.radius, "fill_color": _colors(self.fill)}
        return {"kind": kind, **coordinates(self.xy), **look}


@dataclass(frozen=True)
class Dots:
    xy: np.ndarray
    radius_pt: float
    fill: Paint = ""
    stroke: str = ""
    width_pt: float = 1
    diamond: bool = False

    @cached_property
    def properties(self) -> Properties:
        shape = {"marker": "circle", "angle": 0, "size": 2 * self.radius_pt}
        if self.diamond:
            shape = {"marker": "square", "angle": math.pi / 4, "size": 2**0.5 * self.radius_pt}
        line = {"line_color": self.stroke or None, "line_width": self.width_pt}
        fill = _colors(self.fill)
        return {"kind": "dots", **coordinates(self.xy), **shape, **line, "fill_color": fill}


@dataclass(frozen=True)
class Lines:
    xy: np.ndarray
    pairs: np.ndarray  # indices into xy
    stroke: str
    width_pt: float = 1

    @cached_property
    def properties(self) -> Properties:
        """Its columns stay folded as values and pairs: a sixth of the bytes, for a net."""
        x, y = ({"values": values, "pairs": self.pairs} for values in self.xy.T)
        line = {"line_color": self.stroke, "line_width": self.width_pt}
        return {"kind": "lines", "x": x, "y": y, **line}


@dataclass(frozen=True)
class Polygons:
    outlines: list[np.ndarray]  # the corners of each
    fill: Paint
    stroke: str
    width_pt: float = 1

    @cached_property
    def properties(self) -> Properties:
        xs, ys = (tuple(corners[:, axis] for corners in self.outlines) for axis in (0, 1))
        line = {"line_color": self.stroke, "line_width": self.width_pt}
        return {"kind": "polygons", "xs": xs, "ys": ys, "fill_color": _colors(self.fill), **line}


@dataclass(frozen=True)
class Cells:
    """The unit square, parted into the places that are nearest to each of `xy`.

    The page gets only those, and finds the outlines in cells.js.
    """

    xy: np.ndarray
    fill: np.ndarray
    groups: np.ndarray | None = None  # a dark line parts cells of different groups

    @cached_property
    def properties(self) -> Properties:
        colors = {"fill_color": _colors(self.fill), "groups": self.groups}
        return {"kind": "cells", **coordinates(self.xy), **colors, **_CELL_LINES}

    def outlined(self) -> list[Polygons | Lines]:
        low, high = np.zeros(2), np.ones(2)
        borders = voronoi.exact_borders(self.xy, low, high)
        corners, owners = voronoi.corners(self.xy, borders, low, high)
        with_a_cell, starts = np.unique(owners, return_index=True)
        polygons = Polygons(np.split(corners, starts[1:]), self.fill[with_a_cell], *CELL_SIDE)
        if self.groups is None:
            return [polygons]
        return [polygons, group_borders(borders, self.groups)]


@dataclass(frozen=True)
class Wedges:
    """Slices of pies. Each row of `spans` is a radius and the turns at which it starts and ends."""

    xy: np.ndarray
    spans: np.ndarray
    fill: Paint

    @cached_property
    def properties(self) -> Properties:
        start, end = math.tau * (0.25 - self.spans[:, 1:].T)  # clockwise from the top
        shape = {"radius": self.spans[:, 0], "start_angle": start, "end_angle": end}
        return {"kind": "wedges", **coordinates(self.xy), **shape, "fill_color": _colors(self.fill)}


@dataclass(frozen=True)
class Texts:
    """Centered words with a white halo. Their `size` is in the scene's units."""

    xy: np.ndarray
    words: tuple[str, ...]
    size: float

    @cached_property
    def properties(self) -> Properties:
        sizes = {"text_font_size": self.size, "text_outline_width": self.size / 5}
        return {"kind": "texts", **coordinates(self.xy), "text": self.words, **sizes}


Mark = Raster | Tiles | Dots | Lines | Polygons | Cells | Wedges | Texts


def coordinates(xy: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": xy[:, 0], "y": xy[:, 1]}


def within(xy: np.ndarray, box: Box) -> np.ndarray:
    """Whether each place lies in the box."""
    (x, y), (left, top, right, bottom) = xy.T, box
    return (left <= x) & (x <= right) & (top <= y) & (y <= bottom)


def _colors(paint: Paint) -> Any:
    """A color as Bokeh takes it. Of many, each becomes the number 0xRRGGBBAA."""
    if isinstance(paint, str):
        return paint or None
    return _pixels(paint).byteswap()


def _pixels(rgb: np.ndarray) -> np.ndarray:
    """Each color as one number, whose four bytes lie in memory as red, green, blue and alpha."""
    rgba = np.full((len(rgb), 4), 255, np.uint8)
    rgba[:, 0], rgba[:, 1], rgba[:, 2] = rgb.T  # by columns is three times as fast
    return rgba.view(np.uint32).ravel()


def segments(starts: np.ndarray, ends: np.ndarray, stroke: str, width_pt: float = 1) -> Lines:
    pairs = np.arange(2 * len(starts)).reshape(2, -1).T
    return Lines(np.concatenate([starts, ends]), pairs, stroke, width_pt)


def group_borders(borders: voronoi.Borders, groups: np.ndarray) -> Lines:
    one, other = groups[borders.pairs.T]
    return segments(borders.starts[one != other], borders.ends[one != other], *_GROUP_BORDER)


def outlined(marks: Iterable[Mark]) -> list[Mark]:
    """With polygons and lines in place of any cells, for a picture that is made in Python."""
    return [it for mark in marks for it in (mark.outlined() if isinstance(mark, Cells) else [mark])]


def arrows(
    starts: np.ndarray, ends: np.ndarray, head: float, stroke: str, width_pt: float
) -> Lines:
    """An arrow that is shorter than `head` gets a head of its own length."""
    back = (starts - ends) @ (1, 1j)
    back *= head / np.maximum(np.abs(back), head)
    barbs = [back * np.exp(turn) for turn in (0.45j, -0.45j)]
    tips = [ends + np.column_stack([barb.real, barb.imag]) for barb in barbs]
    return segments(np.vstack([starts, *tips]), np.tile(ends, (3, 1)), stroke, width_pt)


def rings(xy: np.ndarray, radius_pt: float, color: str, width_pt: float) -> tuple[Dots, Dots]:
    """With a white edge, so that they show on any color."""
    return Dots(xy, radius_pt, "", WHITE, width_pt + 3.5), Dots(xy, radius_pt, "", color, width_pt)
