"""What a worker finds out for the Lab's tasks. It starts quickly, since this needs no Panel."""

from dataclasses import dataclass

from somcore import Map, scoring
from somcore.data import Dataset, photos
from somcore.helpers import limits
from somcore.measures import repainting
from somcore.scoring import Confusion, Placement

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
    placed = scoring.place(som, data, label, new, k if k > 1 else 0)
    return Score(som.step, label, placed, placed.confusion, placed.clusters, placed.by_cluster)


def scores(maps: list[tuple[Map, Dataset]], label: str, new: Dataset | None, k: int) -> list[Score]:
    """Of compared maps, each with its data as it scales them. The rows are the same for both."""
    return [_score(som, data, label, new, min(k, som.lattice.size)) for som, data in maps]


def repainted_png(som: Map, data: Dataset, photo: bytes | None) -> bytes:
    """`photo` is the file that the data came from, which may have more pixels."""
    limits.check("colors", som.lattice.size, _MOST_COLORS)
    pixels = photos.read_pixels(photo) if photo else photos.pixels_of(data)
    return repainting.repaint(som, data, pixels).png()
