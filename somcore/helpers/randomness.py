"""Chance as a function of the seed and the step, so that pauses and peeks never change a run."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from somcore.checks import Floats, Indices
from somcore.helpers.draws import Draws

ORDERS = ("random", "shuffled", "sequential")
_BLOCK = 1024  # Stored runs replay through these streams: changing this changes every one.


class Stream(IntEnum):
    START = 0
    INPUTS = 1
    WINNERS = 2
    SAMPLE = 3
    EPOCHS = 4
    DATA = 5
    HELD_OUT = 6
    SPREAD = 7


def generator(seed: int, stream: Stream, block: int = 0) -> Draws:
    return Draws(seed, branch=(stream, block))


@lru_cache(maxsize=256)
def _uniform_block(seed: int, stream: Stream, block: int) -> Floats:
    return generator(seed, stream, block).random(_BLOCK)


@lru_cache(maxsize=16)
def _shuffled_epoch(seed: int, rows: int, epoch: int) -> Indices:
    return generator(seed, Stream.EPOCHS, epoch).random(rows).argsort()


def _pieces(done: int, count: int, length: int) -> list[tuple[int, slice]]:
    """Which part of which block of `length` draws the next `count` steps use."""
    return [
        (block, slice(max(done - block * length, 0), done + count - block * length))
        for block in range(done // length, (done + count - 1) // length + 1)
    ]


def uniform(seed: int, stream: Stream, done: int, count: int) -> Floats:
    """One number in [0, 1) for each of the `count` steps after step `done`."""
    pieces = _pieces(done, count, _BLOCK)
    return np.concatenate([_uniform_block(seed, stream, block)[part] for block, part in pieces])


def input_rows(order: str, seed: int, rows: int, done: int, count: int) -> Indices:
    """Which of `rows` inputs is shown at each of the `count` steps after step `done`."""
    if order == "sequential":
        return np.arange(done, done + count) % rows
    if order == "shuffled":
        pieces = _pieces(done, count, rows)
        return np.concatenate([_shuffled_epoch(seed, rows, epoch)[part] for epoch, part in pieces])
    return (uniform(seed, Stream.INPUTS, done, count) * rows).astype(np.intp)
