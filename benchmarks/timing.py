"""What the library's benchmarks share. Import this before NumPy."""

import argparse
import math
import os
import time
from collections.abc import Callable, Iterable

# Idle threads spin, which would count as CPU time. Libraries read this as they load.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

REPEATS = 5

Job = Callable[[], object]


def chosen_seed(description: str | None) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0, help="draws the sizes, choices and data")
    return int(parser.parse_args().seed)


def cpu_seconds() -> float:
    """Of this process and of the children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def best_seconds(*jobs: Job) -> list[float]:
    """Each job's least CPU time. They take turns, so a busy spell slows them all alike."""
    best = [math.inf] * len(jobs)
    for _ in range(REPEATS):
        for index, job in enumerate(jobs):
            start = cpu_seconds()
            job()
            best[index] = min(best[index], cpu_seconds() - start)
    return best


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
