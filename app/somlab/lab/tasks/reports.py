"""What a worker finds out for the Lab's tasks. It starts quickly, since this needs no Panel."""

from dataclasses import dataclass, replace

from somcore import Map, clusters, scoring, tables
from somcore.data import Dataset, photos
from somcore.helpers import limits
from somcore.measures import repainting
from somcore.runs import saved
from somcore.scoring import Confusion, Placement
from somcore.tables import new_rows

_MOST_COLORS = 1024


@dataclass(frozen=True, eq=False)
class Score:
    step: int
    label: str
    placed: Placement
    by_label: Confusion | None
    clusters: list[str]  # each placed row's, if the map has any
    by_cluster: Confusion | None


def _score(som: Map, data: Dataset, label: str, new: Dataset | None, k: int) -> Score:
    placed, groups = scoring.place(som, data, label, new), []
    if k > 1:
        groups = scoring.cluster_names(clusters(som, k), placed.winners)
    by_cluster = Confusion.of(placed.true, groups) if groups and any(placed.true) else None
    return Score(som.step, label, placed, placed.confusion, groups, by_cluster)


def scores(maps: list[tuple[Map, Dataset]], label: str, new: Dataset | None, k: int) -> list[Score]:
    """Of compared maps, each with its data as it scales them. The rows are the same for both."""
    return [_score(som, data, label, new, min(k, som.lattice.size)) for som, data in maps]


def second_file(
    data: Dataset,
    name: str,
    content: bytes,
    choices: tables.Choices,
    labels: list[tuple[bytes, str]],
    is_saved_run: bool,
) -> tuple[tables.Table | None, Dataset | None]:
    """The reader's notes and questions, and the rows unless a question is open."""
    if is_saved_run:
        return None, saved.unpack(content).new_rows
    table = new_rows.read_like(data, content, name, choices, labels=labels)
    return replace(table, columns=()), None if table.questions else new_rows.matched(data, table)


def repainted_png(som: Map, data: Dataset, photo: bytes | None) -> bytes:
    """`photo` is the file that the data came from, which may have more pixels."""
    limits.check("colors", som.lattice.size, _MOST_COLORS)
    pixels = photos.read_pixels(photo) if photo else photos.pixels_of(data)
    return repainting.repaint(som, data, pixels).png()
