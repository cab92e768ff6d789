"""The library's speed beside other SOM libraries, as ratios of CPU time in one run.

pip install -e ".[benchmarks]"
pip install --no-deps pyFlowSOM==0.1.16  # it asks for NumPy 1, but runs on 2
python benchmarks/training.py --seed 0
"""

from timing import Job, best_seconds, chosen_seed, print_table  # isort: skip

import contextlib
import io
import itertools
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest import mock

import numbasom
import numpy as np
import pyFlowSOM
import sparse_som
from minisom import MiniSom
from scipy.sparse import csr_matrix
from xpysom import XPySom

import somcore
from somcore import Exponential, Map, Parameters
from somcore.fast import compiled

_NEW_SEEDS = itertools.count()  # a seed's draws are kept, which would spare later turns work
EPOCHS = 4
#: Side, features and rows. The seed draws two more small maps.
GRIDS = [(10, 2, 100), (10, 4, 150), (10, 13, 14), (40, 3, 6), (20, 64, 1000), (30, 784, 200)]

#: Our choices, and MiniSom's for the same map. It has no missing cells, and gets the full rows.
PATHS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Hexagons": ({"topology": "hexagonal"}, {"topology": "hexagonal"}),
    "Bubble": ({"neighborhood": "bubble"}, {"neighborhood_function": "bubble"}),
    "Mexican hat": (
        {"neighborhood": "mexican-hat", "learning_rate": 0.002},  # or it diverges
        {"neighborhood_function": "mexican_hat", "learning_rate": 0.002},
    ),
    "Manhattan": ({"metric": "manhattan"}, {"activation_distance": "manhattan"}),
    "Chebyshev": ({"metric": "chebyshev"}, {"activation_distance": "chebyshev"}),
    "Cosine": ({"metric": "cosine"}, {"activation_distance": "cosine"}),
    "Missing cells": ({}, {}),
}

# What `somlab train` does, as a user of MiniSom would write it.
MINISOM_SCRIPT = """
import sys, numpy, minisom
rows = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
side, steps = map(int, sys.argv[2:])
som = minisom.MiniSom(side, side, rows.shape[1], side / 2, 0.25)
som.random_weights_init(rows)
som.train_random(rows, steps)
print(som.quantization_error(rows), som.topographic_error(rows))
"""


@dataclass(frozen=True)
class Case:
    """A square map, on random rows."""

    side: int
    dimension: int
    rows: int = 300
    seed: int = 0
    ours: dict[str, Any] = field(default_factory=dict)
    theirs: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.side} × {self.side} × {self.dimension}"

    @property
    def steps(self) -> int:
        """In whole passes over the rows, since pyFlowSOM takes no others."""
        wanted = min(5000, 300_000_000 // (self.side**2 * self.dimension))
        return max(wanted // self.rows, 1) * self.rows

    def data(self) -> np.ndarray:
        return np.random.default_rng(self.seed).random((self.rows, self.dimension))

    def som(self, **more: Any) -> Map:
        shape = (self.side, self.side)
        return Map(Parameters(shape, self.dimension, **{"seed": self.seed} | self.ours | more))

    def minisom(self) -> MiniSom:
        choices = {"sigma": self.side // 2, "learning_rate": 0.25} | self.theirs
        return MiniSom(self.side, self.side, self.dimension, random_seed=self.seed, **choices)


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.{1 if theirs < 20 * ours else 0}f}"


def online_jobs(case: Case, data: np.ndarray) -> tuple[Job, Job, Job]:
    """MiniSom, our NumPy loop and our Numba loop."""
    full = case.data()

    def ours() -> None:
        case.som(seed=next(_NEW_SEEDS)).train(data, case.steps)

    without_numba = mock.patch.object(compiled, "kernels", None)(ours)
    return lambda: case.minisom().train_random(full, case.steps), without_numba, ours


def gaussian_grid(case: Case) -> list[str]:
    """Each makes a map and takes as many steps, with a radius that starts at half the side."""
    data, side, steps = case.data(), case.side, case.steps
    by_column, sparse = np.asfortranarray(data), csr_matrix(data, dtype=np.float32)

    def numba_som() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            numbasom.SOM((side, side)).train(data, steps)

    def flow_som() -> None:
        start = np.random.default_rng(case.seed).random((case.dimension, side**2)).T
        pyFlowSOM.som(
            by_column, side, side, steps // case.rows, (0.25, 0.02), (side / 2, 0), 2, start
        )

    def sparse_online() -> None:
        sparse_som.Som(side, side, case.dimension).train(sparse, steps, r0=side / 2, a0=0.25)

    *peers, plain, fast = best_seconds(numba_som, flow_som, sparse_online, *online_jobs(case, data))
    both = [f"{ratio(peer, fast)} ({ratio(peer, plain)})" for peer in peers]
    return [str(case), f"{steps:,}", f"{1000 * fast:.2f}", *both]


def other_path(name: str, draw: random.Random, seed: int) -> list[str]:
    cells = [name]
    for features in (draw.randint(2, 20), draw.randint(21, 100)):
        case = Case(draw.randint(6, 30), features, 300, seed, *PATHS[name])
        data = case.data()
        if name == "Missing cells":
            data[:, 1:][data[:, 1:] < 0.1] = np.nan
        mini, plain, fast = best_seconds(*online_jobs(case, data))
        cells += [str(case), ratio(mini, plain), ratio(mini, fast)]
    return cells


def batch(case: Case) -> list[str]:
    data, start = case.data(), case.side / 2
    down_to_one = Exponential(start, EPOCHS / math.log(start))  # as XPySom's σ goes
    peer, ours = best_seconds(
        lambda: XPySom(case.side, case.side, case.dimension, xp=np).train(data, EPOCHS),
        lambda: case.som(neighborhood_size=down_to_one).train_batch(data, EPOCHS),
    )
    return [f"{case.rows:,} rows, {case}", ratio(peer, ours)]


def other_calls(case: Case) -> list[str]:
    data, som, peer = case.data(), case.som(), case.minisom()
    som.train(data, case.steps)
    peer.train_random(data, case.steps)
    some = data[:500]

    def update_each() -> None:
        for t, x in enumerate(some):
            peer.update(x, peer.winner(x), t, len(some))

    def learn_each() -> None:
        for x in some:
            som.learn(x)

    pairs: list[tuple[Job, Job]] = [
        (lambda: [peer.winner(x) for x in data], lambda: somcore.winners(som, data)),
        (lambda: peer.quantization_error(data), lambda: somcore.quantization_error(som, data)),
        (lambda: peer.topographic_error(data), lambda: somcore.topographic_error(som, data)),
        (peer.distance_map, lambda: somcore.u_matrix(som)),
        (update_each, learn_each),
    ]
    return [
        f"{case.rows:,} rows, {case}",
        *(ratio(*best_seconds(*pair)) for pair in pairs),
        command(case),
    ]


def command(case: Case) -> str:
    """From the start of Python to the errors of a CSV file's map."""
    with tempfile.TemporaryDirectory() as folder:
        file, side, steps = Path(folder, "rows.csv"), str(case.side), str(case.steps)
        names = ",".join(f"feature{index}" for index in range(case.dimension))
        np.savetxt(file, case.data(), "%.5f", ",", header=names, comments="")
        options = ["--rows", side, "--columns", side, "--steps", steps]
        # Installed packages come with their bytecode. A source tree may lack it, and must not pay.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}

        def python(*arguments: str | Path) -> Job:
            line = [sys.executable, *arguments]
            return lambda: subprocess.run(line, check=True, capture_output=True, env=environment)

        theirs = python("-c", MINISOM_SCRIPT, file, side, steps)
        return ratio(*best_seconds(theirs, python("-m", "somlab", "train", file, *options)))


def drawn_tables(draw: random.Random, seed: int) -> Iterator[Case]:
    yield Case(draw.randint(6, 14), draw.randint(2, 20), draw.randint(100, 1000), seed)
    yield Case(draw.randint(15, 30), draw.randint(10, 64), draw.randint(2000, 10_000), seed)


def main() -> None:
    seed = chosen_seed(__doc__)
    draw = random.Random(seed)
    compiled.load()
    if compiled.kernels is None:
        raise SystemExit("The compiled loop is switched off. Unset SOMCORE_NUMBA.")
    grids = [Case(*size) for size in GRIDS]
    grids += [Case(draw.randint(5, 15), draw.randint(2, 20), 200) for _ in range(2)]
    peers = ["÷ NumbaSOM", "÷ pyFlowSOM", "÷ sparse-som", "÷ MiniSom"]
    print_table(
        ["Numba (NumPy alone)", "Steps", "Ours, ms", *peers],
        (gaussian_grid(replace(case, seed=seed)) for case in grids),
    )
    print_table(
        ["÷ MiniSom", "Few features", "NumPy", "Numba", "Many features", "NumPy", "Numba"],
        (other_path(name, draw, seed) for name in PATHS),
    )
    print_table(
        ["Batch rule", "÷ XPySom"],
        map(batch, [Case(20, 10, 50_000, seed), Case(30, 784, 5000, seed)]),
    )
    calls = ["`winners`", "Quantization error", "Topographic error", "U-matrix", "`learn`"]
    print_table(["÷ MiniSom", *calls, "`somlab train`"], map(other_calls, drawn_tables(draw, seed)))


if __name__ == "__main__":
    main()
