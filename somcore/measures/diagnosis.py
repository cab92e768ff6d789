"""Telling what went wrong with a map that has finished learning."""

from copy import copy

import numpy as np

from somcore import analysis, batch
from somcore.checks import Floats, Refusal
from somcore.lattice import Graph
from somcore.map import Map
from somcore.starts import filled

# Each lies between what the catalog's runs reach and what spoiled versions of them reach.
_FROZEN_SHORTFALL, _FROZEN_GAIN = 0.115, 0.2
_DEAD_SHARE, _BUNCHED_SHARE = 0.4, 0.6
_FOLDED_SHARE, _FOLDED_ERROR = 0.03, 0.02
_BOW_TIE_SHARE = 0.25  # a twist between clumps of inputs adds almost no topographic error
_TORN_ERROR = 0.3
_DISORDER = 0.85
_LIVELY_RATE = 0.01
_FEWEST_UNITS = 16  # with fewer, any two units are nearly neighbors, and order says little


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
    distinct = set()
    for row in rows:
        distinct.add(row.tobytes())
        if len(distinct) == som.lattice.size:
            break
    return 1 - len(np.unique(analysis.winners(som, rows))) / len(distinct)


def spread(rows: Floats) -> float:
    """The mean distance of the rows from their mean."""
    rows = filled(rows)
    return float(np.linalg.norm(rows - rows.mean(axis=0), axis=1).mean())


def disorder(som: Map) -> float:
    """How much neighbors differ, against any two units: about 1 for noise, and less in order."""
    ends = som.lattice.edges
    typical = 2 * som.w.var(axis=1).sum()  # the mean squared distance of two units
    if not len(ends) or not typical:
        return 0.0
    squared = np.square(som.w[:, ends[:, 0]] - som.w[:, ends[:, 1]]).sum(axis=0)
    return float(np.sqrt(squared.mean() / typical))


def _is_frozen(som: Map, rows: Floats, quantization: float) -> bool:
    """Whether the winners would yet move far, to a better fit, if learning went on at this σ."""
    parameters, enough = som.parameters, _FROZEN_SHORTFALL * spread(rows)
    # The batch rule says where a map is heading only if means are what it moves toward.
    averages = parameters.metric == "euclidean" and parameters.neighborhood != "mexican-hat"
    if not averages or not 0 < enough < quantization:
        return False
    if som.lattice.size < _FEWEST_UNITS and parameters.alpha(som.step) > _LIVELY_RATE:
        return False  # so few units are still thrown about by every input
    settled = copy(som)
    for _ in range(3):
        settled.restore(som.step, batch.epoch(parameters, settled.w, rows, som.step + 1).after.T)
    moves = np.linalg.norm(settled.w - som.w, axis=0)[analysis.winners(som, rows)]
    # Units that only jitter about their places move too, but the fit gains little by it.
    gain = 1 - analysis.quantization_error(settled, rows) / quantization
    return bool(moves.mean() > enough and gain > _FROZEN_GAIN)


def diagnose(som: Map, rows: Floats) -> str | None:
    """A cooled map's fault: "frozen", "dead", "unordered", "twisted" or "torn"; or None."""
    if not som.parameters.learning_method.has_lattice:  # then no unit is a border between clusters
        return "dead" if dead_share(som, rows) > _DEAD_SHARE else None
    quantization, topographic = analysis.errors(som, rows)
    if _is_frozen(som, rows, quantization):
        return "frozen"
    return _misshapen(som, rows, topographic)


def is_in_order(som: Map, rows: Floats) -> bool:
    """Whether the map has no fault but, at most, that of being frozen."""
    return _misshapen(som, rows, analysis.errors(som, rows)[1]) is None


def _misshapen(som: Map, rows: Floats, topographic: float) -> str | None:
    # In an ordered map that spans its data, idle units are the borders between clusters.
    bunched = spread(som.w.T) < _BUNCHED_SHARE * spread(rows)
    if (bunched or topographic > _TORN_ERROR) and dead_share(som, rows) > _DEAD_SHARE:
        return "dead"
    has_room = som.lattice.size >= _FEWEST_UNITS
    if has_room and disorder(som) > _DISORDER:
        return "unordered"
    if isinstance(som.lattice, Graph):
        return None  # its edges need not suit the data, however well it has learned
    if som.lattice.wrap and len(som.shape) > 1:
        return None  # a torus has to fold to cover flat data
    sheet = som.parameters.dimension == len(som.shape) == 2 and min(som.shape) > 1
    if sheet and (folded := folded_share(som)) > _FOLDED_SHARE:
        return "twisted" if topographic > _FOLDED_ERROR or folded > _BOW_TIE_SHARE else None
    return "torn" if has_room and topographic > _TORN_ERROR else None
