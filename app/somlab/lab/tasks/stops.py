"""Which rows get their order along a chain or a ring written out, in the Lab and the terminal."""

from collections.abc import Sequence

import somcore
from somcore import scoring
from somcore.data import Dataset
from somcore.runs import Settings

MOST_WRITTEN = 1000  # nobody reads a longer list; a file may hold one


def names(data: Dataset, settings: Settings, label: str = "") -> Sequence[str]:
    """What each row is called in the order, or nothing if the rows have no order worth listing.

    Rows with names of their own have one, and so have the stops of a tour. `label` is the column
    of names, by default the first.
    """
    if settings.lattice not in ("chain", "ring"):
        return ()
    labels = data.labels.get(label) or next(iter(data.labels.values()), ())
    if labels and not scoring.has_classes(labels):
        return [text or str(row) for row, text in enumerate(labels, 1)]
    is_tour = data.kind == "points" and 2 < len(data) <= settings.length
    return [str(row + 1) for row in range(len(data))] if is_tour else ()


def in_order(names: Sequence[str], som: somcore.Map, data: Dataset) -> list[str]:
    return [names[row] for row in somcore.tour(som, data.inputs)]


def length(som: somcore.Map, data: Dataset) -> float | None:
    """Of the path through all rows, if they are places."""
    if data.kind != "points":
        return None
    return somcore.tour_length(som, data.inputs, data.values, data.tour_distance)
