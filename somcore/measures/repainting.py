"""A photo repainted with a map's units as its palette."""

import math
import struct
import zlib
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


def repaint(som: Map, data: Dataset, pixels: np.ndarray) -> Repainted:
    """Give each pixel its winner's color. `data` is the photo as the map learned it."""
    palette = photos.as_bytes(data.scale.undo(som.w.T))
    flat = pixels.reshape(-1, 3)
    winners, squares = np.empty(len(flat), np.int32), 0.0
    for block in search.blocks(len(flat), 1):
        colors, which = _distinct(flat[block])
        inputs = data.scale.apply(colors / 255)
        best = search.best_units(som.parameters.metric, som.w, inputs)[:, 0]
        winners[block] = best[which]
        squares += np.square(palette[best] - colors.astype(float)).sum(axis=1)[which].sum()
    psnr = 10 * math.log10(255**2 * flat.size / squares) if squares else math.inf
    return Repainted(palette, winners.reshape(pixels.shape[:2]), psnr)


def _distinct(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each color once, and which of them each pixel has. A large photo repeats most colors."""
    codes = np.ascontiguousarray(np.pad(pixels, ((0, 0), (0, 1)))).view(np.uint32).ravel()
    codes, which = np.unique(codes, return_inverse=True)
    return codes.view(np.uint8).reshape(-1, 4)[:, :3], which
