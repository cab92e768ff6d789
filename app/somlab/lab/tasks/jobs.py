"""What a worker finds out for the Lab's tasks. It starts quickly, since this needs no Panel."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from somcore import Map, outliers, scoring
from somcore.data import Dataset, photos
from somcore.helpers import limits
from somcore.measures import repainting
from somcore.runs import Replay, Run
from somcore.scoring import Confusion, Placement

_MOST_COLORS, _MOST_FEATURES = 1024, 64
_MOST_LISTED, _RUNNERS_UP = 50, 3


class Cluster(NamedTuple):
    name: str
    size: int
    means: list[float]  # of the first features, in the data's own units


@dataclass(frozen=True, eq=False)
class Score:
    step: int
    end: int | None  # of its run, unless that ends by converging
    is_unfinished: bool
    label: str
    placed: Placement
    by_label: Confusion | None
    by_cluster: Confusion | None
    clusters: list[Cluster]


def scores(
    runs: list[Run], maps: list[Map], label: str, new: Dataset | None, clusters: int
) -> list[Score]:
    """One for each of the compared maps, all on the same rows."""
    found = []
    for run, som in zip(runs, maps, strict=True):
        k = min(clusters, som.lattice.size)
        k = k if k > 1 else 0
        placed = counted = scoring.place(som, run.data, label, new, k, run.class_column)
        if k and new is None and run.data.held_out:  # the clusters hold the training rows too
            counted = scoring.place(som, run.data, new=run.data, clusters=k)
        tables = (placed.confusion, placed.by_cluster)
        end = None if run.settings.learning_method.converges else run.end
        is_unfinished = not Replay(run, copy(som)).is_finished()
        described = _clusters(counted)
        found.append(Score(som.step, end, is_unfinished, label, placed, *tables, described))
    return found


def _clusters(placed: Placement) -> list[Cluster]:
    of_rows, found = np.array(placed.clusters), []
    for name in sorted(set(placed.clusters), key=int):
        rows = placed.rows[of_rows == name]
        means = np.ma.masked_invalid(placed.table.values[rows, :_MOST_FEATURES]).mean(axis=0)
        found.append(Cluster(name, len(rows), means.filled(np.nan).tolist()))
    return found


class Outlier(NamedTuple):
    row: int
    reason: str
    distance: float
    height: float
    feature: int  # the one in which it is most unusual


class OutlierList(NamedTuple):
    total: int
    far: int  # the rest lie only on a ridge
    lines: list[Outlier]  # the most extreme or, if there is none, those that come closest


def outlier_list(som: Map, data: Dataset) -> OutlierList:
    found = outliers(som, data)
    total, reasons = len(found.rows), found.reasons
    rows = found.rows[:_MOST_LISTED] if total else np.argsort(-found.remoteness)[:_RUNNERS_UP]
    values = np.ma.masked_invalid(np.asarray(data.values))
    scores = abs(values[rows] - values.mean(axis=0)) / values.std(axis=0)
    lines = [
        Outlier(row, reasons[row], found.distances[row], found.heights[row], feature)
        for row, feature in zip(rows.tolist(), scores.argmax(axis=1).tolist(), strict=True)
    ]
    return OutlierList(total, int(found.is_far.sum()), lines)


def repainted_png(som: Map, data: Dataset, photo: bytes | None) -> bytes:
    """`photo` is the file that the data came from, which may have more pixels."""
    limits.check("colors", som.lattice.size, _MOST_COLORS)
    pixels = photos.read_pixels(photo) if photo else photos.pixels_of(data)
    return repainting.repaint(som, data, pixels).png()
