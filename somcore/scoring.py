"""Using a trained map: naming new rows after its units, and counting how often that is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from somcore import analysis
from somcore.checks import Floats, Indices
from somcore.data import Dataset
from somcore.fast import search
from somcore.helpers import limits
from somcore.map import Map
from somcore.measures import clustering

_MOST_CLASSES = 1000


def votes(som: Map, rows: Floats, classes: Indices) -> Indices:
    """How many rows of each class (across) each unit (down) wins."""
    counts = np.zeros((som.lattice.size, classes.max() + 1), np.intp)
    np.add.at(counts, (analysis.winners(som, rows), classes), 1)
    return counts


def deciding_units(som: Map, has_votes: ArrayLike, rows: Floats) -> Indices:
    """For each row, the nearest unit that has any votes."""
    units = np.flatnonzero(has_votes)
    return units[search.best_units(som.parameters.metric, som.w[:, units], rows)[:, 0]]


def has_classes(labels: Sequence[str]) -> bool:
    """Whether rows share their labels, as species do, or have their own, as names."""
    return 0 < len(set(labels)) <= len(labels) / 3


def class_column(data: Dataset, preferred: str = "") -> str:
    """The preferred column of labels if it holds classes, or else the first that does, or ""."""
    for name in sorted(data.labels, key=lambda name: name != preferred):
        if has_classes(data.labels[name]) and len(set(data.labels[name])) <= _MOST_CLASSES:
            return name
    return ""


def label_to_score(data: Dataset, preferred: str = "") -> str:
    """A column of classes. A small table may have one row of each, and then any column does."""
    is_small = len(data) <= _MOST_CLASSES
    return class_column(data, preferred) or (next(iter(data.labels), "") if is_small else "")


def unit_labels(som: Map, data: Dataset, label: str, learned: str = "") -> list[str]:
    """Each unit's commonest label among the training rows that it wins; "" without any.

    Units that have learned this column's classes keep their own. Two columns may use the same
    words, such as yes and no, so `learned` can name the one that they have learned.
    """
    texts, own = data.labels.get(label), som.parameters.classes
    if texts and own and learned in ("", label) and set(own) <= set(texts):
        return list(map(str, own))
    voters = [row for row in data.training if texts and texts[row]]
    if not texts or not voters:
        return [""] * som.lattice.size
    names, classes = np.unique([texts[row] for row in voters], return_inverse=True)
    counts = votes(som, data.inputs[voters], classes)
    return np.where(counts.any(axis=1), names[counts.argmax(axis=1)], "").tolist()


def predict(som: Map, labels: Sequence[str], rows: Floats) -> list[str]:
    """The label that the map gives each row, from the `unit_labels`. None if no unit has one."""
    if not any(labels):
        return []
    return [labels[unit] for unit in deciding_units(som, np.not_equal(labels, ""), rows)]


@dataclass(frozen=True, eq=False)
class Confusion:
    """How often each true label (down) met each label or cluster that the map gave (across)."""

    true: list[str]
    given: list[str]
    counts: Indices

    @classmethod
    def of(cls, true: Sequence[str], given: Sequence[str]) -> "Confusion":
        """Rows without a true label are left out."""
        pairs = [pair for pair in zip(true, given, strict=True) if pair[0]]
        down, across = (_numbered({pair[side] for pair in pairs}) for side in (0, 1))
        limits.check("different labels", len(down), 2 * _MOST_CLASSES)
        counts = np.zeros((len(down), len(across)), np.intp)
        for is_true, was_given in pairs:
            counts[down[is_true], across[was_given]] += 1
        return cls(list(down), list(across), counts)

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def mistakes(self) -> list[tuple[str, str, int]]:
        """A true label, the one given in its place, and how often. The commonest come first."""
        cells = [
            (self.true[down], self.given[across], int(self.counts[down, across]))
            for down, across in np.argwhere(self.counts)
        ]
        return sorted((cell for cell in cells if cell[0] != cell[1]), key=lambda cell: -cell[2])

    def mistakes_in_words(self, most: int = 5) -> str:
        return ", ".join(f"{true} as {given} ({n})" for true, given, n in self.mistakes[:most])

    @property
    def right(self) -> int:
        return self.total - sum(count for _, _, count in self.mistakes)

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def purity(self) -> float:
        """The share of rows that have the commonest label of their cluster."""
        return float(self.counts.max(axis=0).sum() / self.total)

    @property
    def v_measure(self) -> float:
        """1 if labels and clusters tell each other, 0 if not (Rosenberg and Hirschberg 2007)."""
        apart = _entropy(self.counts.sum(axis=0)) + _entropy(self.counts.sum(axis=1))
        shared = max(apart - _entropy(self.counts), 0)
        return 2 * shared / apart if apart else 1.0


def _numbered(labels: set[str]) -> dict[str, int]:
    """Whole numbers go by their value, so that 10 follows 9."""
    ordered = sorted(labels, key=lambda it: it.zfill(20) if it.isdecimal() else it)
    return {label: at for at, label in enumerate(ordered)}


def _entropy(counts: Indices) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


@dataclass(frozen=True, eq=False)
class Placement:
    """Rows on a map. `true` and `given` are their labels. These and `clusters` may be empty."""

    table: Dataset  # that the rows come from
    rows: Indices  # in that table
    inputs: Floats  # scaled as the training rows were
    winners: Indices
    distances: Floats
    true: list[str]
    given: list[str]
    clusters: list[str]  # numbered from 1, as on the map
    unit_labels: list[str]  # one for each unit

    @cached_property
    def numbers(self) -> Indices:
        return self.table.row_numbers[self.rows]

    @cached_property
    def names(self) -> list[str]:
        """Each row's first label."""
        texts = next(iter(self.table.labels.values()), ())
        return [texts[row] if texts else "" for row in self.rows.tolist()]

    @property
    def confusion(self) -> Confusion | None:
        return Confusion.of(self.true, self.given) if any(self.true) and self.given else None

    @property
    def by_cluster(self) -> Confusion | None:
        """True labels against clusters, from which purity and the V-measure follow."""
        return Confusion.of(self.true, self.clusters) if any(self.true) and self.clusters else None

    def worst(self, count: int) -> Indices:
        """The positions of the rows that lie farthest from their winners."""
        return np.argsort(-self.distances, kind="stable")[:count]


def place(
    som: Map,
    data: Dataset,
    label: str = "",
    new: Dataset | None = None,
    clusters: int = 0,
    learned: str = "",
) -> Placement:
    """Place the `new` rows, or else those held out of `data`, or else its training rows.

    `data` is what the map learned. With its column `label`, each row is given a label too, and
    with a number of `clusters`, a cluster. `learned` is as in `unit_labels`.
    """
    if new is not None:
        table, rows, inputs = new, np.arange(len(new)), data.scale.apply(new.columns(data.features))
    else:
        table, rows = data, data.testing if len(data.testing) else data.training
        inputs = data.inputs[rows]
    won, labels = analysis.winners(som, inputs), unit_labels(som, data, label, learned)
    groups = clustering.clusters(som, clusters).ravel()[won].tolist() if clusters else []
    return Placement(
        table=table,
        rows=rows,
        inputs=inputs,
        winners=won,
        distances=analysis.winner_distances(som, inputs, won),
        true=[table.labels[label][row] for row in rows] if label in table.labels else [],
        given=predict(som, labels, inputs),
        clusters=[str(group + 1) for group in groups],
        unit_labels=labels,
    )
