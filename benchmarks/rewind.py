"""Replays from the start, and jumps back in a long run, in CPU time.

python benchmarks/rewind.py --seed 0
"""

from timing import best_seconds, chosen_seed, cpu_seconds, print_table  # isort: skip

import random
from unittest import mock

from somcore.catalog import CATALOG
from somcore.fast import compiled
from somcore.runs import map_at
from somcore.runs.history import History

without_numba = mock.patch.object(compiled, "kernels", None)


def replays(name: str, seed: int) -> list[str]:
    """To the run's end: the weights alone, and with the error curve and the checkpoints."""
    run = CATALOG[name].run(seed)
    jobs = [lambda: map_at(run, run.end), lambda: History(run).move(run.end)]
    seconds = best_seconds(*jobs, *map(without_numba, jobs))
    return [CATALOG[name].title, f"{run.end:,}", *(f"{1000 * it:.1f}" for it in seconds)]


@without_numba
def jumps(name: str, seed: int) -> list[str]:
    history, slowest = History(CATALOG[name].run(seed)), 0.0
    history.move(1_000_000)
    for step in random.Random(seed).sample(range(10_000), 100):
        start = cpu_seconds()
        history.move(step)
        slowest = max(slowest, cpu_seconds() - start)
    (replay,) = best_seconds(lambda: map_at(history.run, 10_000))
    kept = sum(state.nbytes for state in history.checkpoints.values()) + history.errors.nbytes
    figures = [f"{1000 * slowest:.0f} ms", f"{slowest / replay:.2f}", f"{kept / 1e6:.1f} MB"]
    return [CATALOG[name].title, *figures]


def main() -> None:
    seed = chosen_seed(__doc__)
    compiled.load()
    if compiled.kernels is None:
        raise SystemExit("The compiled loop is switched off. Unset SOMCORE_NUMBA.")
    print_table(
        ["ms", "Steps", "`map_at`", "`History.move`", "`map_at`, NumPy", "`History.move`, NumPy"],
        (replays(name, seed) for name in ("color", "space", "iris", "photo", "digits")),
    )
    print_table(
        ["Data", "Slowest jump", "÷ replaying 10,000 steps", "History kept"],
        (jumps(name, seed) for name in ("color", "space", "animals")),
    )


if __name__ == "__main__":
    main()
