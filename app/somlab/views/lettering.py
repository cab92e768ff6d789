"""Placing words near their places so that none covers another."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from somlab.views.scene import INK, Box, Mark, Texts, segments

# In font sizes. The painters squeeze a word that turns out wider.
_LETTER_WIDTH, _LINE_HEIGHT = 0.58, 1.1
_GRAIN = 0.25  # free space is tracked in squares of this side, one bit each
_LONGEST_WORD = 16

_Place = tuple[float, float]


def shortened(word: str, letters: int = _LONGEST_WORD, tail: int = 0) -> str:
    """`tail` letters of the end are kept, for words that differ only there."""
    if len(word) <= letters:
        return word
    return word[: letters - tail - 1] + "…" + word[len(word) - tail :]


_NUDGES = sorted(
    ((across, down) for across in range(-12, 13) for down in range(-12, 13)),
    key=lambda nudge: math.hypot(1.5 * nudge[0], nudge[1]),
)


class _Spot(NamedTuple):
    squares: int  # the bits that a stack of words covers here, once shifted
    shift: int
    lines: tuple[_Place, ...]
    width: float
    tie: _Place | None  # where a line from the stack's own place ends, if that is far


@lru_cache(maxsize=4096)  # from frame to frame, words move among the same few spots
def _spot(place: _Place, letters: int, lines: int, size: float, box: Box, nudge: int) -> _Spot:
    (x, y), (left, top, right, bottom), (across, down) = place, box, _NUDGES[nudge]
    grain, line = size * _GRAIN, size * _LINE_HEIGHT
    stride = int((right - left) / grain) + 4  # bits in a row of squares
    width, height = min(letters * _LETTER_WIDTH * size, right - left), lines * line
    x0 = min(max(x - width / 2 + across * size, left), right - width)
    y0 = max(min(y - height / 2 + down * size / 2, bottom - height), top)
    nearest = (min(max(x, x0), x0 + width), min(max(y, y0), y0 + height))
    return _Spot(
        _block(math.ceil(width / grain) + 1, round(height / grain), stride),
        round((y0 - top) / grain) * stride + int((x0 - left) / grain),
        tuple((x0 + width / 2, y0 + (rank + 0.5) * line) for rank in range(lines)),
        width,
        nearest if math.dist(nearest, place) > 0.6 * size else None,
    )


@lru_cache(maxsize=256)
def _block(columns: int, rows: int, stride: int) -> int:
    return sum((1 << columns) - 1 << row * stride for row in range(rows))


def lettered(
    places: np.ndarray, stacks: Sequence[Sequence[str]], size: float, box: Box, reach: int
) -> tuple[tuple[Mark, ...], int]:
    """Marks for each place's stack of words, and how many stacks found room.

    A stack tries up to `reach` spots, nearest first. A line ties one that moved far to its place.
    """
    xy, words, widths, ties = list[_Place](), list[str](), [], []
    taken = placed = 0
    for (x, y), stack in zip(places.tolist(), stacks, strict=True):
        letters = max(map(len, stack))
        for nudge in range(reach):
            spot = _spot((x, y), letters, len(stack), size, box, nudge)
            if taken & (bits := spot.squares << spot.shift):
                continue
            taken |= bits
            xy += spot.lines
            words += stack
            widths += [spot.width] * len(stack)
            if spot.tie:
                ties.append(((x, y), spot.tie))
            placed += 1
            break
    texts = Texts(np.array(xy).reshape(-1, 2), tuple(words), size, np.array(widths))
    if not ties:
        return (texts,), placed
    ends = np.array(ties)
    return (texts, segments(ends[:, 0], ends[:, 1], INK, 1.5)), placed
