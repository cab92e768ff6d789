"""Scenes painted with Pillow, for the terminal and for scripts, where Bokeh has no browser."""

import math
import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

import font_roboto
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from somlab.views.drawing import palette
from somlab.views.drawing.lettering import shortened
from somlab.views.drawing.marks import (
    Dots,
    Lines,
    Mark,
    Paint,
    Polygons,
    Raster,
    Texts,
    Tiles,
    Wedges,
    outlined,
)
from somlab.views.drawing.palette import INK, MUTED, WHITE
from somlab.views.scene import Scene

_OVERSAMPLING = 2  # Pillow does not smooth edges, so paint large and shrink


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_roboto.font_files["RobotoMedium"], max(size, 1))


def paint(scenes: Sequence[Scene], heading: str, side: int) -> Image.Image:
    """The scenes side by side, each `side` pixels wide, with their titles and legends."""
    side *= _OVERSAMPLING
    em = side // 34
    heading = textwrap.fill(heading, 68 * len(scenes))
    top = round(em * (4 + 1.2 * heading.count("\n")))
    keyed = any(scene.legend or scene.ramp for scene in scenes)
    sheet = Image.new(
        "RGB", (len(scenes) * (side + em) + em, top + side + (8 if keyed else 4) * em), WHITE
    )
    pen = ImageDraw.Draw(sheet)
    pen.text((em, em * 0.7), heading, MUTED, _font(em))
    for rank, scene in enumerate(scenes):
        left, below = em + rank * (side + em), top + side + 0.6 * em
        pen.text((left, top - 1.8 * em), scene.title, INK, _font(round(1.25 * em)))
        sheet.paste(_Painter(scene, side).image, (left, top))
        pen.multiline_text((left, below), textwrap.fill(scene.caption, 68), MUTED, _font(em))
        _paint_key(sheet, scene, left, round(below + 2.9 * em), side, em)
    return sheet.reduce(_OVERSAMPLING)


def _paint_key(sheet: Image.Image, scene: Scene, left: int, top: int, side: int, em: int) -> None:
    pen = ImageDraw.Draw(sheet)
    if scene.ramp:
        sheet.paste(
            Image.fromarray(palette.HEAT[None]).resize((side // 2, em)), (left + side // 4, top)
        )
        pen.text((left + side // 4 - em // 2, top), scene.ramp[0], INK, _font(em), "rt")
        pen.text((left + 3 * side // 4 + em // 2, top), scene.ramp[1], INK, _font(em), "lt")
    for rank, (color, meaning) in enumerate(scene.legend):
        x, y = left + rank % 4 * side / 4, top + rank // 4 * 1.4 * em
        pen.ellipse((x, y, x + em, y + em), color)
        pen.text((x + 1.3 * em, y), shortened(meaning, 13), INK, _font(em))


class _Painter:
    def __init__(self, scene: Scene, side: int) -> None:
        self.image = Image.new("RGB", (side, side), WHITE)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.scale, self.pt = side / scene.extent, side / 500
        self.middle = np.reshape(scene.box, (2, 2)).mean(axis=0)
        for mark in outlined(scene.marks):
            self._paint(mark)

    def _pixels(self, xy: np.ndarray) -> np.ndarray:
        return (xy - self.middle) * self.scale + self.image.width / 2

    def _paint(self, mark: Mark) -> None:
        pen = self.pen
        if isinstance(mark, Raster):
            corner, far = np.rint(self._pixels(np.reshape(mark.box, (2, 2)))).astype(int)
            rgb = mark.rgb if mark.rgb.ndim == 2 else (255 - mark.rgb).repeat(3)
            rgb = rgb if mark.picks is None else rgb[mark.picks]
            cells = Image.fromarray(np.ascontiguousarray(rgb).reshape(-1, mark.columns, 3))
            sides = tuple(np.maximum(far - corner, 1))
            self.image.paste(cells.resize(sides, Image.Resampling.NEAREST), tuple(corner))
            return
        if isinstance(mark, Polygons):
            for corners, fill in zip(
                mark.outlines, _each(mark.fill, len(mark.outlines)), strict=True
            ):
                closed = self._pixels(np.vstack([corners, corners[:1]])).ravel().tolist()
                pen.polygon(closed, fill)
                pen.line(closed, mark.stroke, round(mark.width_pt * self.pt))
            return
        places = self._pixels(mark.xy)
        match mark:
            case Tiles():
                for place, fill in zip(places, _each(mark.fill, len(places)), strict=True):
                    if mark.hexagons:
                        pen.regular_polygon((*place, mark.radius * self.scale), 6, 30, fill)
                    else:
                        pen.circle(tuple(place), mark.radius * self.scale, fill)
            case Dots():
                width = round(mark.width_pt * self.pt) if mark.stroke else 0
                radius = mark.radius_pt * self.pt + width / 2
                for (x, y), fill in zip(places, _each(mark.fill, len(places)), strict=True):
                    if mark.diamond:
                        pen.regular_polygon((x, y, radius), 4, 45, fill, mark.stroke or None, width)
                    else:
                        pen.circle((x, y), radius, fill, mark.stroke or None, width)
            case Lines():
                for ends in places[mark.pairs]:
                    pen.line(ends.ravel().tolist(), mark.stroke, math.ceil(mark.width_pt * self.pt))
            case Wedges():
                fills = _each(mark.fill, len(places))
                for place, (radius, start, end), fill in zip(
                    places, mark.spans, fills, strict=True
                ):
                    box = [*place - radius * self.scale, *place + radius * self.scale]
                    pen.pieslice(box, 360 * start - 90, 360 * end - 90, fill)
            case Texts():
                size = mark.size * self.scale
                halo: dict[str, Any] = {"stroke_width": round(size / 9), "stroke_fill": WHITE}
                for place, word in zip(places, mark.words, strict=True):
                    pen.text(
                        tuple(place), " ".join(word.split()), INK, _font(int(size)), "mm", **halo
                    )


def _each(paint: Paint, count: int) -> list:
    return [paint or None] * count if isinstance(paint, str) else list(map(tuple, paint.tolist()))
