"""Telling what went wrong with a map that has finished learning."""

import numpy as np

from somcore import analysis, batch
from somcore.checks import Floats, Refusal
from somcore.map import Map
from somcore.starts import filled

# Each lies between what the catalog's runs reach and what spoiled versions of them reach.
_FROZEN_SHORTFALL = 0.115
_DEAD_SHARE, _BUNCHED_SHARE = 0.4, 0.6
_FOLDED_SHARE, _FOLDED_ERROR = 0.03, 0.02
_TORN_ERROR = 0.3


def folded_share(som: Map) -> float:
    """For a sheet in a plane, the share of its cells' area that is wound the other way.

    It is 0 exactly when the net is untwisted, and at most ½.
    """
    if len(som.shape) != 2 or min(som.shape) < 2 or som.parameters.dimension != 2:
        raise Refusal("Only a two-dimensional lattice over two features has cells to wind.")
    corner = som.neurons @ (1, 1j)
    areas = (
        (corner[1:, 1:] - corner[:-1, :-1]).conj() * (corner[1:, :-1] - corner[:-1, 1:])
    ).imag  # the cross product of each cell's diagonals
    total = np.abs(areas).sum()
    return float(min(areas[areas > 0].sum(), abs(areas[areas < 0].sum())) / total) if total else 0.0


def dead_share(som: Map, rows: Floats) -> float:
    """The share of units that win nothing, among as many as the distinct inputs could keep busy."""
    distinct = len({row.tobytes() for row in rows})
    return 1 - len(np.unique(analysis.winners(som, rows))) / min(som.lattice.size, distinct)


def spread(rows: Floats) -> float:
    """The mean distance of the rows from their mean."""
    rows = filled(rows)
    return float(np.linalg.norm(rows - rows.mean(axis=0), axis=1).mean())


def _still_to_move(som: Map, rows: Floats) -> float:
    """How far the winners would yet move, on average, if learning went on at the present σ."""
    settled = som.planes
    for _ in range(3):
        settled = batch.epoch(som.parameters, settled, rows, som.step + 1)
    return float(np.linalg.norm(settled - som.planes, axis=0)[analysis.winners(som, rows)].mean())


def diagnose(som: Map, rows: Floats) -> str | None:
    """A cooled map's fault: "frozen", "dead" or "twisted". None if it is healthy."""
    quantization, topographic = analysis.errors(som, rows)
    data_spread = spread(rows)
    enough = _FROZEN_SHORTFALL * data_spread
    parameters = som.parameters
    # The batch rule says where a map is heading only if means are what it moves toward.
    averages = parameters.metric == "euclidean" and parameters.neighborhood != "mexican-hat"
    if averages and 0 < enough < quantization and _still_to_move(som, rows) > enough:
        return "frozen"
    # In an ordered map that spans its data, idle units are the borders between clusters.
    bunched = spread(som.planes.T) < _BUNCHED_SHARE * data_spread
    if (bunched or topographic > _TORN_ERROR) and dead_share(som, rows) > _DEAD_SHARE:
        return "dead"
    if som.lattice.wrap and len(som.shape) > 1:
        return None  # a torus has to fold to cover flat data
    sheet = parameters.dimension == len(som.shape) == 2 and min(som.shape) > 1
    if sheet and folded_share(som) > _FOLDED_SHARE:
        return "twisted" if topographic > _FOLDED_ERROR else None
    return "twisted" if topographic > _TORN_ERROR else None
