"""The methods. All take the step in `rule.py`, and each has its own influence h.

To add one, write its file and list it here.
"""

from somcore.methods.k_means import KMeans
from somcore.methods.lvq import LVQ
from somcore.methods.method import Method, Stage
from somcore.methods.neural_gas import NeuralGas
from somcore.methods.som import SOM
from somcore.methods.winner_only import WinnerOnly

METHODS: dict[str, Method] = {
    "som": SOM(),
    "winner-only": WinnerOnly(),
    "k-means": KMeans(),
    "lvq": LVQ(),
    "neural-gas": NeuralGas(),
}

__all__ = ["METHODS", "Method", "Stage"]
