"""When a chain or a ring makes a tour of the rows, and how its stops are written out."""

from collections.abc import Sequence

from somcore import analysis, scoring
from somcore.data import Dataset
from somcore.lattice import Lattice, Rectangular
from somcore.map import Map

MOST_WRITTEN = 1000  # nobody reads a longer list; a file may hold one


def is_line(lattice: Lattice) -> bool:
    """Whether it is a chain or a ring."""
    return isinstance(lattice, Rectangular) and len(lattice.shape) == 1


def fits_a_tour(data: Dataset, units: int) -> bool:
    """Whether the rows are places, and so many units can visit each."""
    return data.kind == "points" and 2 < len(data) <= units


def is_tour(data: Dataset, lattice: Lattice) -> bool:
    return is_line(lattice) and fits_a_tour(data, lattice.size)


def stop_names(data: Dataset, lattice: Lattice, label: str = "") -> Sequence[str]:
    """What each row is called in the order, or nothing if the rows have no order worth listing.

    Rows with names of their own have one, and so have the stops of a tour. `label` is the column
    of names, by default the first.
    """
    if not is_line(lattice):
        return ()
    labels = data.labels.get(label) or next(iter(data.labels.values()), ())
    if labels and not scoring.has_classes(labels):
        return [text or str(number) for number, text in zip(data.row_numbers, labels, strict=True)]
    return [str(number) for number in data.row_numbers] if is_tour(data, lattice) else ()


def in_order(names: Sequence[str], som: Map, data: Dataset) -> list[str]:
    return [names[row] for row in analysis.tour(som, data.inputs)]


def length(som: Map, data: Dataset) -> float | None:
    """Of the path through all rows, if they are places."""
    if data.kind != "points":
        return None
    return analysis.tour_length(som, data.inputs, data.values, data.tour_distance)
