"""Each unit's weights as a small glyph: a fan for a few features, a line for many."""

import math

import numpy as np
from bokeh.palettes import Plasma256

from somlab.views.drawing import palette
from somlab.views.drawing.lettering import shortened
from somlab.views.drawing.marks import Lines, Mark, Wedges, within
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot, Zoom

_MOST_IN_A_FAN, _MOST_FEATURES = 8, 64
_MOST_PARTS = 3000  # slices or strokes in one picture; with more, a browser misses frames
_MOST_ACROSS = 20  # glyphs; smaller ones could not be read
_LEVELS = 32  # a finer change would not show, and would have to be sent with every frame
_FEATURE_COLORS = (10, 224)  # ends within Plasma, unlike the classes' colors that may stand beside


def profiles(snapshot: Snapshot) -> Scene:
    backdrop = snapshot.backdrop
    board, features = backdrop.board, backdrop.data.features[:_MOST_FEATURES]
    units, stride = backdrop.remember(_drawn_units, snapshot.zoom)
    low, span = backdrop.remember(_ranges)
    shares = (snapshot.som.w[: len(features), units].T - low) / span
    shares = np.rint(np.nan_to_num(shares).clip(0, 1) * _LEVELS) / _LEVELS
    size = stride if board.tiled else 0.85
    xy = board.xy[units] - (0.5 if size % 2 == 0 else 0)  # in the middle of the units it covers

    legend: tuple[tuple[str, str], ...] = ()
    if len(features) <= _MOST_IN_A_FAN:
        codes = [Plasma256[at] for at in np.linspace(*_FEATURE_COLORS, len(features), dtype=int)]
        if backdrop.data.kind == "colors":
            codes = ["#dc2626", "#16a34a", "#2563eb"]
        glyphs = _fans(xy, shares, size, palette.to_bytes(codes))
        legend = tuple(zip(codes, (shortened(name, 24) for name in features), strict=True))
        caption = "A slice grows with a weight, from the data's least to its greatest."
    else:
        glyphs = _lines(xy, shares, size)
        first, last = shortened(features[0]), shortened(features[-1])
        caption = f"A line runs through a unit's weights, from {first} to {last}."
        caption += " Each is scaled to its range in the data."
    if stride > 1:
        caption += " Zoom in to see every unit's."
    return Scene(board.box, (*backdrop.remember(_ground), glyphs), board.xy, caption, legend=legend)


def _ground(backdrop: Backdrop) -> tuple[Mark, ...]:
    board = backdrop.board
    return (*board.paint(np.tile(palette.EMPTY, (backdrop.lattice.size, 1))), *board.seams)


def _ranges(backdrop: Backdrop) -> tuple[np.ndarray, np.ndarray]:
    """Each drawn feature's least scaled value, and how far the greatest lies above it."""
    data = backdrop.data
    low, high = np.asarray(data.scale.apply(data.bounds))[:, :_MOST_FEATURES]
    return low, np.where(high > low, high - low, 1)


def _drawn_units(backdrop: Backdrop, zoom: Zoom) -> tuple[np.ndarray, int]:
    """Those in sight or, of too many, every second or third along each axis; and that stride."""
    board, lattice = backdrop.board, backdrop.lattice
    left, top, right, bottom = zoom.window(board.box)
    units = np.flatnonzero(within(board.xy, (left - 1, top - 1, right + 1, bottom + 1)))
    most = min(_MOST_PARTS // min(len(backdrop.data.features), _MOST_FEATURES), _MOST_ACROSS**2)
    if not board.tiled:
        stride = max(math.ceil(len(units) / most), 1)
        return units[::stride], stride
    stride = max(math.ceil((len(units) / most) ** 0.5), 1)
    middles = np.minimum(stride // 2, np.subtract(lattice.shape, 1))[:, None]
    return units[(lattice.coords[:, units] % stride == middles).all(axis=0)], stride


def _fans(xy: np.ndarray, shares: np.ndarray, size: float, colors: np.ndarray) -> Mark:
    count = len(colors)
    starts = np.tile(np.arange(count) / count, len(xy))
    radii = size * (0.08 + 0.38 * shares.ravel())
    spans = np.column_stack([radii, starts, starts + 1 / count])
    return Wedges(xy.repeat(count, axis=0), spans, np.tile(colors, (len(xy), 1)))


def _lines(xy: np.ndarray, shares: np.ndarray, size: float) -> Mark:
    count = shares.shape[1]
    x = xy[:, :1] + size * np.linspace(-0.36, 0.36, count)
    y = xy[:, 1:] + size * 0.6 * (0.5 - shares)
    starts = np.arange(x.size).reshape(-1, count)[:, :-1].ravel()
    points, pairs = np.column_stack([x.ravel(), y.ravel()]), np.column_stack([starts, starts + 1])
    return Lines(points, pairs, palette.INK, 1.2)
