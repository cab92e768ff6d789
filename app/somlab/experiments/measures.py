"""The numbers by which an experiment's claim is judged."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

import numpy as np

import somcore
from somcore import Map, Refusal, scoring
from somcore.data import Dataset
from somcore.measures import diagnosis
from somlab.templating import number


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Map, Dataset, Map], float]  # a map, its data, and the experiment's first map
    is_share: bool = True

    def spell(self, value: float) -> str:
        return f"{value:.0%}" if self.is_share else number(value)


def _reach(som: Map, data: Dataset, _: Map) -> float:
    return diagnosis.spread(som.w.T) / diagnosis.spread(data.inputs)


def _restlessness(som: Map, data: Dataset, _: Map) -> float:
    later = copy(som)
    later.train(data.inputs, 100)
    return float(np.linalg.norm(later.w - som.w, axis=0).mean())


def _purity(som: Map, data: Dataset, _: Map) -> float:
    if not data.labels:
        raise Refusal(f"The measure 'purity' needs labels, and {data.title} has none.")
    label = scoring.class_column(data) or next(iter(data.labels))
    found = somcore.labels_per_unit(som, data.inputs, data.labels[label])
    return sum(counts.total() for counts in found.values() if len(counts) == 1) / len(data)


def _accuracy(som: Map, data: Dataset, _: Map) -> float:
    label = scoring.class_column(data)
    if not label or not (table := scoring.place(som, data, label).confusion):
        raise Refusal(f"The measure 'accuracy' needs classes, and {data.title} has none.")
    return table.accuracy


def _check_same_shape(som: Map, first: Map) -> None:
    if som.shape != first.shape:
        raise Refusal("The measures 'same-unit' and 'shift' need two lattices of one shape.")


def _same_unit(som: Map, data: Dataset, first: Map) -> float:
    _check_same_shape(som, first)
    return float((somcore.winners(som, data.inputs) == somcore.winners(first, data.inputs)).mean())


def _shift(som: Map, data: Dataset, first: Map) -> float:
    """How far the rows lie from their places on the first map, against any two units."""
    _check_same_shape(som, first)
    ours, theirs = (somcore.winners(it, data.inputs) for it in (som, first))
    units = np.arange(som.lattice.size)
    apart = np.sqrt(som.lattice.squared_distances(ours, theirs)).mean()
    by_chance = np.sqrt(som.lattice.squared_distances(theirs[:, None], units)).mean()
    return float(apart / by_chance)


def _same_neighbors(som: Map, data: Dataset, first: Map) -> float:
    def three_nearest(it: Map) -> list[set[int]]:
        won = somcore.winners(it, data.inputs)
        apart = it.lattice.squared_distances(won[:, None], won)
        nearest = apart.argsort(axis=1, kind="stable")[:, :4].tolist()
        # A row that shares its unit need not come first among its own nearest.
        return [set([it for it in four if it != row][:3]) for row, four in enumerate(nearest)]

    pairs = zip(three_nearest(som), three_nearest(first), strict=True)
    return float(np.mean([len(ours & theirs) / 3 for ours, theirs in pairs]))


def _chain_length(som: Map, data: Dataset, _: Map) -> float:
    return float(np.linalg.norm(np.diff(som.w), axis=0).sum())


#: The lengths, which two maps must give in one metric and one scaling.
ON_ONE_YARDSTICK = ("quantization", "chain")
#: Those that say nothing of units without neighbors.
OF_A_LATTICE = ("topographic", "folded", "shift", "same-neighbors", "chain", "tour")
#: Those that compare a map with the first, and so say nothing of one map alone.
BETWEEN_MAPS = ("same-unit", "shift", "same-neighbors")
AT_MOST_ONE = ("topographic", "folded", "dead", "purity", "accuracy")

MEASURES = {
    "quantization": Measure(
        "Quantization error",
        lambda som, data, _: somcore.quantization_error(som, data.inputs),
        False,
    ),
    "topographic": Measure(
        "Topographic error", lambda som, data, _: somcore.topographic_error(som, data.inputs)
    ),
    "folded": Measure("Area folded over", lambda som, *_: diagnosis.folded_share(som)),
    "dead": Measure("Dead units", lambda som, data, _: diagnosis.dead_share(som, data.inputs)),
    "reach": Measure("Size, against the data's", _reach),
    "restlessness": Measure("Drift in 100 more steps", _restlessness, False),
    "purity": Measure("Rows on a unit of one label", _purity),
    "accuracy": Measure("Inputs named rightly", _accuracy),
    "same-unit": Measure("On the same unit as in A", _same_unit),
    "shift": Measure("Shift from A, against chance", _shift),
    "same-neighbors": Measure("Three nearest, as in A", _same_neighbors),
    "chain": Measure("Length of the chain", _chain_length, False),
    "tour": Measure(
        "Length of the tour",
        lambda som, data, _: somcore.tour_length(som, data.inputs, data.values),
        False,
    ),
}
