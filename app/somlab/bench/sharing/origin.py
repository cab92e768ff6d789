"""Where the data of a saved run came from, so that it can be linked to or drawn on again."""

import numpy as np

from somcore.catalog import CATALOG
from somcore.data import Dataset
from somcore.data.examples import hex_code
from somcore.runs import Run
from somlab.bench.sharing import links


def source_of(run: Run) -> str:
    for name, example in CATALOG.items():
        if _same(run.data, example.load(run.settings.seed)):
            return name
    if _is_picked(run.data):
        return links.PICKED
    return links.DRAWN if _is_drawn(run.data) else links.OWN


def _same(ours: Dataset, theirs: Dataset) -> bool:
    words = [(data.title, data.features, data.labels, data.photo_width) for data in (ours, theirs)]
    return words[0] == words[1] and ours.values.tobytes() == theirs.values.tobytes()


def _is_picked(data: Dataset) -> bool:
    if data.photo_width:
        return False
    if data.kind != "colors" or len(data) > links.MOST_PICKED_COLORS or np.isnan(data.values).any():
        return False
    return np.array_equal(links.picked_colors([*map(hex_code, data.values)]).values, data.values)


def _is_drawn(data: Dataset) -> bool:
    in_the_square = data.kind == "points" and 0 <= data.values.min() <= data.values.max() <= 1
    if not in_the_square or len(data) > links.MOST_DRAWN_POINTS or data.scaling != "none":
        return False
    return _same(data, links.drawn_points(data.values.tolist()))
