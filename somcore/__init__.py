"""Kohonen's self-organizing maps in NumPy. The learning rule itself is in `rule.py`."""

from somcore.analysis import (
    component_planes,
    errors,
    has_converged,
    hits,
    labels_per_unit,
    nearest_inputs,
    quantization_error,
    topographic_error,
    tour,
    tour_length,
    u_matrix,
    winner_distances,
    winners,
)
from somcore.batch import Epoch
from somcore.checks import Refusal
from somcore.fast.training import Diverged
from somcore.lattice import Graph
from somcore.map import Map
from somcore.measures.clustering import clusters, row_clusters
from somcore.measures.means import unit_means
from somcore.measures.outliers import outliers
from somcore.parameters import Parameters
from somcore.rule import Step
from somcore.schedules import Constant, Exponential, InverseTime, Linear, PerEpoch

__all__ = [
    "Constant",
    "Diverged",
    "Epoch",
    "Exponential",
    "Graph",
    "InverseTime",
    "Linear",
    "Map",
    "Parameters",
    "PerEpoch",
    "Refusal",
    "Step",
    "clusters",
    "component_planes",
    "errors",
    "has_converged",
    "hits",
    "labels_per_unit",
    "nearest_inputs",
    "outliers",
    "quantization_error",
    "row_clusters",
    "topographic_error",
    "tour",
    "tour_length",
    "u_matrix",
    "unit_means",
    "winner_distances",
    "winners",
]
