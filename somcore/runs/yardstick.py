"""One measure for maps that differ in their metric or in how their data is scaled."""

from copy import copy

from somcore.data import Dataset
from somcore.map import Map


def on_yardstick(som: Map, data: Dataset, yardstick: Dataset) -> Map:
    """The map of `data`, but Euclidean, and with its weights scaled as `yardstick` is."""
    if som.parameters.metric == "euclidean" and data.scaling == yardstick.scaling:
        return som
    plain = copy(som)
    plain.tune(metric="euclidean")
    if data.scaling != yardstick.scaling:
        plain.restore(som.step, yardstick.scale.apply(data.scale.undo(som.w.T)).T)
    return plain
