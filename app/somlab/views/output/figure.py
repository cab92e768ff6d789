"""The Bokeh figure of a map. A notebook gets it filled. The page's is filled by figure.js."""

import json
from functools import cache
from typing import Any

import numpy as np
from bokeh.core.property.vectorization import field, value
from bokeh.embed import json_item
from bokeh.models import (
    Circle,
    ColumnDataSource,
    Glyph,
    GlyphRenderer,
    ImageRGBA,
    Line,
    Ngon,
    Patches,
    Plot,
    Range1d,
    Scatter,
    Text,
    Wedge,
)

from somlab.views.drawing.marks import Properties, outlined
from somlab.views.drawing.palette import INK
from somlab.views.scene import Scene

# These have the same widths, which is what lettering.py counts on.
_FONT = 'Helvetica, Arial, "Liberation Sans", sans-serif'
_WORDS = {"text_font": value(_FONT), "anchor": value("center")}
#: For each kind of mark, its glyphs and what never changes about them.
_GLYPHS: dict[str, list[tuple[type[Glyph], Properties]]] = {
    "raster": [(ImageRGBA, {"x": 0, "y": 0, "dw": 1, "dh": 1})],
    "hexagons": [(Ngon, {"n": 6, "radius": 1, "line_color": None})],
    "discs": [(Circle, {"radius": 1, "line_color": None})],
    "dots": [(Scatter, {})],
    "lines": [(Line, {"line_cap": "round"})],
    "polygons": [(Patches, {"xs": field("x"), "ys": field("y")})],
    "wedges": [
        (
            Wedge,
            {
                "radius": 1,
                "start_angle": 0,
                "end_angle": 0,
                "direction": "clock",
                "line_color": None,
            },
        )
    ],
    # Bokeh draws an outline over its letters, so the halo is a glyph of its own, underneath.
    "texts": [
        (Text, _WORDS | {"text_color": "white", "text_outline_color": "white", "text_alpha": 0.87}),
        (Text, _WORDS | {"text_color": INK}),
    ],
}


def filled(scene: Scene, side: int) -> Plot:
    """The scene, `side` pixels along its longer side."""
    left, top, right, bottom = scene.box
    scale = side / scene.extent
    plot = Plot(
        x_range=Range1d(left, right),
        y_range=Range1d(bottom, top),
        frame_width=round(scale * (right - left)),
        frame_height=round(scale * (bottom - top)),
        outline_line_color=None,
    )
    for mark in outlined(scene.marks):
        plot.renderers += _filled_renderers(mark.properties, side / 500, scale)
    return plot


@cache
def empty() -> str:
    """A plot that fills its box, with empty renderers of each kind for the browser to copy."""
    plot = Plot(
        x_range=Range1d(0, 1),
        y_range=Range1d(1, 0),
        sizing_mode="stretch_both",
        min_border=1,  # Bokeh never quite clears its canvas's first row and column
        toolbar_location=None,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
    )
    for kind in _GLYPHS:
        source = ColumnDataSource({"x": [], "y": []})
        plot.renderers += _renderers(kind, source, {})
    return serialized(plot)


def serialized(plot: Plot) -> str:
    """For a plot that lives in the browser alone. In a session, it would cost each visit 25 ms."""
    return json.dumps(json_item(plot)["doc"], separators=(",", ":"))


def _renderers(kind: str, source: ColumnDataSource, properties: Properties) -> list[GlyphRenderer]:
    return [
        GlyphRenderer(name=kind, data_source=source, glyph=glyph(**fixed | properties))
        for glyph, fixed in _GLYPHS[kind]
    ]


def _filled_renderers(properties: Properties, pt: float, scale: float) -> list[GlyphRenderer]:
    columns: dict[str, Any] = {}
    settings: Properties = {}
    for name, given in properties.items():
        if isinstance(given, dict | tuple | np.ndarray):
            columns[name], settings[name] = _column(given), field(name)
        elif name != "kind":
            settings[name] = _in_pixels(name, given, pt, scale)
    return _renderers(properties["kind"], ColumnDataSource(columns), settings)


def _column(given: Any) -> Any:
    if isinstance(given, dict) and "picks" in given:
        return [given["values"][given["picks"]]]
    if isinstance(given, dict):  # the two ends of each line, and then a gap
        ends = given["values"][given["pairs"]]
        return np.column_stack([ends, np.full(len(ends), np.nan)]).ravel()
    if isinstance(given, tuple):
        return list(given)
    return [given] if given.ndim == 2 else given


def _in_pixels(name: str, given: Any, pt: float, scale: float) -> Any:
    if name in ("size", "line_width"):
        return given * pt
    if name == "text_outline_width":
        return given * scale
    return f"{given * scale:.2f}px" if name == "text_font_size" else given
