"""Placing words near their places so that none covers another."""

import math
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from somlab.views.drawing.marks import Box, Mark, Texts, segments
from somlab.views.drawing.palette import INK

_LETTER_WIDTH, _LINE_HEIGHT = 0.58, 1.1  # in font sizes
_GRAIN = 0.25  # free space is tracked in squares of this side, one bit each
_LONGEST_WORD = 16

_NO_TIES = segments(np.empty((0, 2)), np.empty((0, 2)), INK, 1.5)

_Place = tuple[float, float]


def shortened(word: str, letters: int = _LONGEST_WORD, tail: int = 0) -> str:
    """`tail` letters of the end are kept, for words that differ only there."""
    word = " ".join(word.split())
    if len(word) <= letters:
        return word
    return word[: letters - tail - 1] + "…" + word[len(word) - tail :]


@lru_cache(maxsize=4096)
def breadth(word: str) -> int:
    """How many ordinary letters take as much room. Capitals take more, and Chinese ones twice."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in word)
    return len(word) + wide + round(sum(map(str.isupper, word)) / 4)


def fitting(words: Sequence[str], size: float, room: float) -> float:
    """The font size, up to `size`, at which each of the words fits into `room`."""
    return min(size, room / _LETTER_WIDTH / max([1, *map(breadth, words)]))


_NUDGES = sorted(
    ((across, down) for across in range(-12, 13) for down in range(-12, 13)),
    key=lambda nudge: math.hypot(1.5 * nudge[0], nudge[1]),
)


class _Spot(NamedTuple):
    squares: int  # the bits that a stack of words covers here, once shifted
    shift: int
    lines: tuple[_Place, ...]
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
    xy, words, ties = list[_Place](), list[str](), []
    taken = placed = 0
    for (x, y), stack in zip(places.tolist(), stacks, strict=True):
        letters = max(map(breadth, stack))
        for nudge in range(reach):
            spot = _spot((x, y), letters, len(stack), size, box, nudge)
            if taken & (bits := spot.squares << spot.shift):
                continue
            taken |= bits
            xy += spot.lines
            words += stack
            if spot.tie:
                ties.append(((x, y), spot.tie))
            placed += 1
            break
    ends = np.array(ties).reshape(-1, 2, 2)
    texts = Texts(np.array(xy).reshape(-1, 2), tuple(words), size)
    return (segments(ends[:, 0], ends[:, 1], INK, 1.5) if ties else _NO_TIES, texts), placed
