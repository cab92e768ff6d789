"""How `somlab train` grows from 10,000 to 100,000 rows. Run: python benchmarks/table_scaling.py"""

import contextlib
import io
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from somlab.cli import main

SIZES = (10_000, 100_000)
FEATURES = 10
REPEATS = 3


def write_table(path: Path, rows: int) -> None:
    values = np.random.default_rng(0).normal(size=(rows, FEATURES))
    lines = [",".join(["name", *(f"f{i}" for i in range(FEATURES))])]
    lines += [",".join([f"r{i}", *(f"{it:.4f}" for it in row)]) for i, row in enumerate(values)]
    path.write_text("\n".join(lines) + "\n")


def seconds(words: list[str]) -> float:
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        code = main(words)
    if code:
        raise SystemExit(f"somlab {' '.join(words)} failed.")
    return time.process_time() - start


def measure(folder: Path, rows: int) -> tuple[float, float]:
    """The best processor time and the peak of allocated megabytes, without Python's start."""
    write_table(folder / "table.csv", rows)
    words = ["train", str(folder / "table.csv"), "--clusters", "5", "--out", str(folder / "out")]
    best = min(seconds(words) for _ in range(REPEATS))
    tracemalloc.start()
    seconds(words)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return best, peak / 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(Path(scratch), rows) for rows in SIZES)
    for rows, (duration, megabytes) in zip(SIZES, (small, large), strict=True):
        print(f"{rows:>7,} rows: {duration:5.2f} s, {megabytes:4.0f} MB")
    print(f"Ratio: {large[0] / small[0]:.1f} in time, {large[1] / small[1]:.1f} in memory")
