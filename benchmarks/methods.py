"""k-means beside scikit-learn, and LVQ beside UniLVQ, as ratios of CPU time in one run.

pip install -e ".[test,fast]"
pip install --no-deps unilvq==0.2.0 permetrics
python benchmarks/methods.py --seed 0
"""

from timing import best_seconds, chosen_seed, print_table  # isort: skip

import sys
from importlib.util import find_spec, module_from_spec
from unittest import mock

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from somcore import Map, Parameters
from somcore.fast import compiled

# UniLVQ's own __init__ loads PyTorch, which its LVQ1 does not use.
sys.modules["unilvq"] = module_from_spec(find_spec("unilvq"))
from unilvq.core.classic_lvq import Lvq1Classifier  # noqa: E402

#: Rows, features and units.
K_MEANS = [(150, 4, 3), (2000, 2, 8), (1800, 64, 10), (50_000, 10, 20), (60_000, 3, 16)]
LVQ = [(2000, 4, 6), (5000, 64, 40), (3000, 784, 100)]
MOST_EPOCHS = 300


def clumps(seed: int, rows: int, features: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows in clumps that overlap, and each row's clump."""
    draw = np.random.default_rng(seed)
    centers, which = 2 * draw.normal(size=(count, features)), draw.integers(count, size=rows)
    return centers[which] + draw.normal(size=(rows, features)), which


def k_means(seed: int, rows: int, features: int, units: int) -> list[str]:
    """Both go from the same start until they have converged."""
    data, _ = clumps(seed, rows, features, 2 * units)
    peer = KMeans(units, init=data[:units], n_init=1, max_iter=MOST_EPOCHS, tol=0)

    def ours() -> None:
        som = Map(Parameters((units,), features, method="k-means"))
        som.neurons = data[:units]
        som.train(data, MOST_EPOCHS)

    theirs, plain, fast = best_seconds(
        lambda: peer.fit(data), mock.patch.object(compiled, "kernels", None)(ours), ours
    )
    size = f"{rows:,} × {features}, {units} units"
    return [size, str(peer.n_iter_), f"{theirs / plain:.1f}", f"{theirs / fast:.1f}"]


def lvq(seed: int, rows: int, features: int, units: int) -> list[str]:
    """Both start from rows of each of two classes, and take one pass in order."""
    data, labels = clumps(seed, rows, features, 2)
    classes = [0, 1] * (units // 2)
    parameters = Parameters(
        (units,), features, 0.1, order="sequential", method="lvq", classes=classes
    )

    def ours() -> None:
        som = Map(parameters)
        som.start_from(data, labels=labels)
        som.train(data, rows, labels)

    theirs, plain, fast = best_seconds(
        lambda: Lvq1Classifier(units // 2, 0.1, seed).fit(data, labels),
        mock.patch.object(compiled, "kernels", None)(ours),
        ours,
    )
    return [
        f"{rows:,} × {features}, {units} units",
        f"{theirs / plain:.1f}",
        f"{theirs / fast:.1f}",
    ]


def main() -> None:
    seed = chosen_seed(__doc__)
    compiled.load()
    if compiled.kernels is None:
        raise SystemExit("The compiled loop is switched off. Unset SOMCORE_NUMBA.")
    with threadpool_limits(1):
        header = ["k-means ÷ scikit-learn", "Epochs", "NumPy", "Numba"]
        print_table(header, (k_means(seed, *size) for size in K_MEANS))
        print_table(["LVQ1 ÷ UniLVQ", "NumPy", "Numba"], (lvq(seed, *size) for size in LVQ))


if __name__ == "__main__":
    main()
