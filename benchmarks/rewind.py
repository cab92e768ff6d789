"""Jumps within the first 10,000 steps, against replaying them. Run: python benchmarks/rewind.py"""

import os
import random
import time
from collections.abc import Callable

os.environ.setdefault("SOMCORE_NUMBA", "0")  # as a plain install has it

from somcore.catalog import CATALOG
from somcore.runs import map_at
from somcore.runs.history import History


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


for name in ("color", "space", "animals"):
    history = History(CATALOG[name].run())
    history.move(1_000_000)
    slowest = max(
        seconds(history.move, step) for step in random.Random(0).sample(range(10_000), 100)
    )
    replay = seconds(map_at, history.run, 10_000)
    kept = sum(planes.nbytes for planes in history.checkpoints.values()) + history.errors.nbytes
    print(
        f"{name}: slowest jump {1000 * slowest:.0f} ms, {slowest / replay:.2f} of a replay;",
        f"{kept / 1e6:.1f} MB kept after a million steps",
    )
