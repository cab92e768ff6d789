"""Data sets: inputs with their names, labels and scaling."""

from somcore.data.dataset import Dataset
from somcore.data.scaling import SCALINGS, Scaling

__all__ = ["SCALINGS", "Dataset", "Scaling"]
