"""Training speed beside MiniSom and NumbaSOM, as ratios of CPU time in one run.

pip install -e ".[benchmarks]"
python benchmarks/training.py
"""

import contextlib
import io
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from unittest import mock

# Idle BLAS threads spin, which would count as CPU time. NumPy reads this as it loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numbasom
import numpy as np
from minisom import MiniSom

from somcore import Map, Parameters, compiled
from somcore.training import OnlineTrainer

REPEATS = 5
STEPS_PER_FRAME = 3
EPOCHS = 2

Job = Callable[[], object]


@dataclass(frozen=True)
class Case:
    """A square map, on random rows."""

    name: str
    side: int
    dimension: int
    rows: int
    steps: int

    def data(self) -> np.ndarray:
        return np.random.default_rng(0).random((self.rows, self.dimension))

    def parameters(self) -> Parameters:
        return Parameters((self.side, self.side), self.dimension)

    def minisom(self) -> MiniSom:
        return MiniSom(self.side, self.side, self.dimension, self.side / 2, 0.25, random_seed=0)


CASES = [
    Case("Color 40×40×3", 40, 3, rows=6, steps=5000),
    Case("Space 10×10×2", 10, 2, rows=100, steps=5000),
    Case("Animals 10×10×13", 10, 13, rows=14, steps=5000),
    Case("20×20×64", 20, 64, rows=1000, steps=5000),
    Case("30×30×784", 30, 784, rows=300, steps=500),
]


def best_seconds(*jobs: Job) -> list[float]:
    """Each job's least CPU time. They take turns, so a busy spell slows them all alike."""

    def seconds(job: Job) -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return np.min([[seconds(job) for job in jobs] for _ in range(REPEATS)], axis=0).tolist()


def without_numba(job: Job) -> Job:
    return mock.patch.object(compiled, "loop", None)(job)


def online(case: Case) -> list[str]:
    data = case.data()

    def ours() -> None:
        Map(case.parameters()).train(data, case.steps)

    def numba_som() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            numbasom.SOM((case.side, case.side)).train(data, case.steps)

    times = best_seconds(
        lambda: case.minisom().train_random(data, case.steps), numba_som, without_numba(ours), ours
    )
    mini, peer, plain, fast = times
    rates = [f"{case.steps / seconds:,.0f}" for seconds in times]
    return [*rates, f"{mini / plain:.1f}×", f"{mini / fast:.1f}×", f"{peer / fast:.1f}×"]


def batch(case: Case) -> list[str]:
    data = case.data()
    mini, ours = best_seconds(
        partial(case.minisom().train_batch_offline, data, EPOCHS),
        partial(Map(case.parameters()).train_batch, data, EPOCHS),
    )
    return [f"{EPOCHS / mini:,.1f}", f"{EPOCHS / ours:,.1f}", f"{mini / ours:.1f}×"]


def frames(case: Case) -> list[str]:
    som, trainer = Map(case.parameters()), OnlineTrainer(case.parameters(), case.data(), ahead=100)
    starts = range(0, case.steps, STEPS_PER_FRAME)

    def play() -> None:
        planes = som.planes
        for done in starts:
            planes = trainer.run(planes, done, STEPS_PER_FRAME)

    times = best_seconds(without_numba(play), play)
    return [f"{seconds / len(starts) * 1e6:.1f}" for seconds in times]


def table(header: str, measure: Callable[[Case], list[str]], cases: list[Case]) -> None:
    print(f"\n| {header} |\n|{'---|' * (header.count('|') + 1)}")
    for case in cases:
        print("|", " | ".join([case.name, *measure(case)]), "|", flush=True)


def main() -> None:
    compiled.load()
    if compiled.loop is None:
        raise SystemExit("The compiled loop is switched off. Unset SOMCORE_NUMBA.")
    table(
        "Steps a second | MiniSom | NumbaSOM | NumPy | Numba "
        "| NumPy ÷ MiniSom | Numba ÷ MiniSom | Numba ÷ NumbaSOM",
        online,
        CASES,
    )
    table(f"µs per call of {STEPS_PER_FRAME} steps | NumPy | Numba", frames, CASES[:3])
    table("Batch epochs a second | MiniSom | somcore | Ratio", batch, CASES)


if __name__ == "__main__":
    main()
