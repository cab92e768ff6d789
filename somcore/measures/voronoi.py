"""Voronoi cells in a plane: where one unit stops winning and another starts."""

from typing import NamedTuple

import numpy as np

from somcore.checks import Floats, Indices
from somcore.fast import search
from somcore.metrics import MetricChoice

_SAMPLES = 100  # along each side, where borders are found by trying


class Borders(NamedTuple):
    """Straight pieces, within a box that reaches from `low` to `high`."""

    starts: Floats
    ends: Floats
    pairs: Indices  # the two units that each piece lies between


def exact_borders(units: Floats, low: Floats, high: Floats) -> Borders:
    """For the Euclidean metric. Of units in one place, the first has the cell.

    A border ends where a third unit takes over, and there that unit's two borders begin.
    """
    _, distinct = np.unique(units @ (1, 1j), return_index=True)
    units, center, reach = units[distinct], (low + high) / 2, float(np.hypot(*high - low))
    some = _first_pairs(units)
    tried, pieces, pairs = set[tuple[int, ...]](), [np.empty((0, 2, 2))], [some[:0]]
    while len(some):
        ends, thirds, exists = _bisectors(units, some, center, reach)
        pieces.append(ends[exists])
        pairs.append(some[exists])
        tried |= set(map(tuple, some.tolist()))
        beside = {
            (min(a, b), max(a, b))
            for pair, beyond in zip(some[exists].tolist(), thirds[exists].tolist(), strict=True)
            for a in pair
            for b in beyond
            if a != b
        }
        some = np.array(sorted(beside - tried))
    starts, stops = np.concatenate(pieces).transpose(1, 0, 2)
    return _cut_off(Borders(starts, stops, distinct[np.concatenate(pairs)]), low, high)


def corners(units: Floats, borders: Borders, low: Floats, high: Floats) -> tuple[Floats, Indices]:
    """The corners of the cells that have these exact borders, and the unit of each corner.

    They come cell by cell, and in their order around each.
    """
    of_box = np.array([low, (low[0], high[1]), high, (high[0], low[1])]) @ (1, 1j)
    nearest = np.abs(of_box[:, None] - units @ (1, 1j)).argmin(axis=1)
    starts, ends, (one, other) = borders.starts @ (1, 1j), borders.ends @ (1, 1j), borders.pairs.T
    points = np.concatenate([starts, ends, starts, ends, of_box])
    owners = np.concatenate([one, one, other, other, nearest])
    sums = np.zeros(len(units), complex)
    np.add.at(sums, owners, points)
    middles = sums[owners] / np.bincount(owners)[owners]  # a cell is convex, so this is inside it
    order = np.lexsort([np.angle(points - middles), owners])
    return points[order].view(float).reshape(-1, 2), owners[order]


def _first_pairs(units: Floats) -> Indices:
    each = np.arange(len(units))
    if len(units) < 2:
        return np.empty((0, 2), np.intp)
    # The units are sorted, so these pairs hold every border of units that lie on one line.
    following = np.column_stack([each[:-1], each[1:]])
    nearest = np.sort(search.best_units("euclidean", units.T, units, 2))  # these share a border
    return np.unique(np.vstack([following, nearest]), axis=0)


def _cut_off(borders: Borders, low: Floats, high: Floats) -> Borders:
    start = borders.starts
    way = borders.ends - start + 1e-12 * (high - low)  # none is then quite parallel to a side
    crossings = np.sort([(low - start) / way, (high - start) / way], axis=0)
    enters, leaves = crossings[0].max(axis=1).clip(0), crossings[1].min(axis=1).clip(max=1)
    inside = enters < leaves
    first, last = start + enters[:, None] * way, start + leaves[:, None] * way
    return Borders(first[inside], last[inside], borders.pairs[inside])


def _bisectors(
    units: Floats, pairs: Indices, center: Floats, reach: float
) -> tuple[Floats, Indices, np.ndarray]:
    """For each pair: its border's ends, the units that end it, and whether it has a border."""
    a, b = units[pairs.T]
    along = (b - a)[:, ::-1] * (1, -1) / np.hypot(*(b - a).T)[:, None]
    middle = (a + b) / 2
    middle += along * ((center - middle) * along).sum(axis=1, keepdims=True)
    # At middle + t · along, a unit is farther than the pair as long as slope · t < room.
    slope = 2 * (along @ units.T - (along * a).sum(axis=1, keepdims=True))
    squares = (units**2).sum(axis=1) - 2 * middle @ units.T
    each = np.arange(len(pairs))[:, None]
    room = squares - squares[each, pairs[:, :1]]
    slope[each, pairs] = room[each, pairs] = 0
    limit = room / np.where(slope, slope, 1)
    lows, highs = np.where(slope < 0, limit, -np.inf), np.where(slope > 0, limit, np.inf)
    t = np.column_stack([lows.max(axis=1), highs.min(axis=1)])
    exists = (t[:, 0] <= t[:, 1]) & ~((slope == 0) & (room < 0)).any(axis=1)
    ends = middle[:, None] + t.clip(-reach, reach)[:, :, None] * along[:, None]
    return ends, np.column_stack([lows.argmax(axis=1), highs.argmin(axis=1)]), exists


def sampled_borders(
    metric: MetricChoice, units: Floats, low: Floats, high: Floats
) -> tuple[Borders, Indices]:
    """Other metrics bend the borders. These run between sampled places whose winners differ.

    Those winners come with them, by the first feature (down) and the second (across).
    """
    step = (high - low) / _SAMPLES
    places = low + (np.indices((_SAMPLES, _SAMPLES)).transpose(1, 2, 0) + 0.5) * step
    won = search.best_units(metric, units.T, places.reshape(-1, 2)).reshape(_SAMPLES, _SAMPLES)
    across, up = won[:-1] != won[1:], won[:, :-1] != won[:, 1:]
    right, top = places[:-1][across] + step / 2, places[:, :-1][up] + step / 2
    pairs = np.hstack([(won[:-1][across], won[1:][across]), (won[:, :-1][up], won[:, 1:][up])]).T
    ends = np.vstack([right - step * (0, 1), top - step * (1, 0)])
    return Borders(np.vstack([right, top]), ends, pairs), won
