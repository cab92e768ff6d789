"""A photo in the map's colors, and as it was. Beneath each lies the palette."""

import math

import numpy as np

from somcore.data import photos
from somcore.measures.repainting import Block, Repainted, in_blocks, repaint
from somlab.views.drawing import palette
from somlab.views.drawing.marks import Raster
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot

_SWATCHES_ACROSS = 16
_FEWEST_PIXELS = 2000


def result(snapshot: Snapshot) -> Repainted:
    backdrop, som = snapshot.backdrop, snapshot.som
    # A frame may visit only so many weights, so a large map repaints a coarser photo.
    visits = 20_000_000 if som.parameters.metric == "euclidean" else 3_000_000
    most = min(visits // som.w.size, round(snapshot.detail * len(backdrop.data)))
    pixels, blocks = backdrop.remember(_pixels, max(most, _FEWEST_PIXELS))
    return repaint(som, backdrop.data, pixels, blocks)


def repainted(snapshot: Snapshot) -> Scene:
    new = result(snapshot)
    caption = f"PSNR {new.psnr:.2f} dB" if new.psnr < math.inf else "A perfect copy"
    caption += f" with {len(new.palette):,} colors. Each pixel has its winner's color."
    picks = new.winners.astype(np.uint8) if len(new.palette) <= 256 else new.winners
    photo = Raster(_box(snapshot.backdrop), picks.shape[1], new.palette, picks)
    return _with_palette(snapshot, photo, caption)


def original(snapshot: Snapshot) -> Scene:
    caption = "The pixels that the map learns from. The units lie beneath them, as a palette."
    return _with_palette(snapshot, snapshot.backdrop.remember(_original), caption)


def _whole(backdrop: Backdrop) -> np.ndarray:
    return photos.pixels_of(backdrop.data)


def _original(backdrop: Backdrop) -> Raster:
    pixels = backdrop.remember(_whole)
    return Raster(_box(backdrop), pixels.shape[1], pixels.reshape(-1, 3))


def _pixels(backdrop: Backdrop, most: int) -> tuple[np.ndarray, list[Block]]:
    pixels = photos.thinned(backdrop.remember(_whole), most)
    return pixels, list(in_blocks(backdrop.data, pixels))


def _box(backdrop: Backdrop) -> tuple[int, int, int, float]:
    """The photo's. A swatch of the palette is 1 wide."""
    width = max(_SWATCHES_ACROSS, math.ceil(math.sqrt(4 * backdrop.lattice.size)))
    return 0, 0, width, width * len(backdrop.data) / backdrop.data.photo_width**2


def _with_palette(snapshot: Snapshot, photo: Raster, caption: str) -> Scene:
    data, count = snapshot.backdrop.data, snapshot.som.lattice.size
    *_, width, height = _box(snapshot.backdrop)
    lines, top = math.ceil(count / width), height + 0.3
    swatches = np.full((lines * width, 3), 255, np.uint8)
    swatches[:count] = palette.of_vectors(data, snapshot.som.w.T)
    line, column = np.divmod(np.arange(count), width)
    units = np.column_stack([column, top + line]) + 0.5
    strip = Raster((0, top, width, top + lines), width, swatches)
    return Scene((0, 0, width, top + lines), (photo, strip), units, caption)
