"""A photo repainted with a map's units as its palette."""

import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from somcore.data import Dataset, photos
from somcore.fast import search
from somcore.map import Map

_MOST_IN_A_PALETTE = 256  # PNG's limit


@dataclass(frozen=True, eq=False)
class Repainted:
    palette: np.ndarray  # each unit's red, green and blue bytes
    winners: np.ndarray  # each pixel's unit, shaped like the photo
    psnr: float  # the peak signal-to-noise ratio in dB; infinite for a perfect copy

    def png(self) -> bytes:
        """Written here, since a browser's Python has no Pillow."""
        height, width = self.winners.shape
        if len(self.palette) <= _MOST_IN_A_PALETTE:
            color_type, lines = 3, self.winners.astype(np.uint8)
            palette = _chunk(b"PLTE", self.palette.tobytes())
        else:
            color_type, lines, palette = 2, self.palette[self.winners].reshape(height, -1), b""
        header = _chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, color_type, 0, 0, 0))
        unfiltered = np.pad(lines, ((0, 0), (1, 0)))  # each line starts with its filter, 0
        pixels = _chunk(b"IDAT", zlib.compress(unfiltered.tobytes()))
        return photos.PNG + header + palette + pixels + _chunk(b"IEND", b"")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


@dataclass(frozen=True, eq=False)
class Block:
    """A run of a photo's pixels, ready to be repainted."""

    place: slice
    colors: np.ndarray  # each once
    inputs: np.ndarray  # those colors, scaled as the map takes them
    counts: np.ndarray  # how many pixels have each
    which: np.ndarray  # which of them each pixel has


def in_blocks(data: Dataset, pixels: np.ndarray) -> Iterator[Block]:
    flat = pixels.reshape(-1, 3)
    for place in search.blocks(len(flat), 1):
        colors, which = _distinct(flat[place])
        inputs, counts = data.scale.apply(colors / 255), np.bincount(which).astype(float)
        yield Block(place, colors.astype(float), inputs, counts, which)


def repaint(
    som: Map, data: Dataset, pixels: np.ndarray, blocks: Iterable[Block] | None = None
) -> Repainted:
    """Give each pixel its winner's color. `data` is the photo as the map learned it.

    To repaint the same pixels many times, keep what `in_blocks` gives, and pass it as `blocks`.
    """
    palette = photos.as_bytes(data.scale.undo(som.w.T))
    winners, squares = np.empty(pixels.size // 3, np.int32), 0.0
    for block in blocks or in_blocks(data, pixels):
        best = search.best_units(som.parameters.metric, som.w, block.inputs)[:, 0]
        winners[block.place] = best.take(block.which)
        gaps = palette.astype(float).take(best, axis=0) - block.colors
        squares += (block.counts @ np.square(gaps, out=gaps)).sum()
    psnr = 10 * math.log10(255**2 * pixels.size / squares) if squares else math.inf
    return Repainted(palette, winners.reshape(pixels.shape[:2]), psnr)


def _distinct(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each color once, and which of them each pixel has. A large photo repeats most colors."""
    codes = np.ascontiguousarray(np.pad(pixels, ((0, 0), (0, 1)))).view(np.uint32).ravel()
    codes, which = np.unique(codes, return_inverse=True)
    return codes.view(np.uint8).reshape(-1, 4)[:, :3], which
