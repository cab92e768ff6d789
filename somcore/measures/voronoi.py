"""The borders of Voronoi cells in a plane: where one unit stops winning and another starts."""

import numpy as np

from somcore.checks import Floats, Indices
from somcore.fast import search
from somcore.metrics import MetricChoice

_SAMPLES = 100  # along each side, where borders are found by trying


def borders(
    metric: MetricChoice, units: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """The starts and the ends of straight pieces that cover the box from `low` to `high`."""
    if metric == "euclidean":
        return _exact(np.unique(units, axis=0), (low + high) / 2, float(np.hypot(*high - low)))
    return _sampled(metric, units, low, high)


def _exact(units: Floats, center: Floats, reach: float) -> tuple[Floats, Floats]:
    """A border ends where a third unit takes over, and there that unit's two borders begin."""
    # The units are sorted, so these pairs hold every border of units that lie on one line.
    pairs = {(unit, unit + 1) for unit in range(len(units) - 1)}
    if pairs:  # and each unit shares a border with its nearest
        nearest = search.best_units("euclidean", units.T, units, 2)
        pairs |= set(map(tuple, np.sort(nearest).tolist()))
    tried, pieces = set[tuple[int, ...]](), [np.empty((0, 2, 2))]
    while untried := pairs - tried:
        tried |= untried
        some = np.array(sorted(untried))
        ends, thirds, exists = _bisectors(units, some, center, reach)
        pieces.append(ends[exists])
        for pair, beyond in zip(some[exists].tolist(), thirds[exists].tolist(), strict=True):
            pairs |= {(min(a, b), max(a, b)) for a in pair for b in beyond if a != b}
    starts, ends = np.concatenate(pieces).transpose(1, 0, 2)
    return starts, ends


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


def _sampled(
    metric: MetricChoice, units: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """Other metrics bend the borders. These run between sampled places whose winners differ."""
    step = (high - low) / _SAMPLES
    places = low + (np.indices((_SAMPLES, _SAMPLES)).transpose(1, 2, 0) + 0.5) * step
    won = search.best_units(metric, units.T, places.reshape(-1, 2)).reshape(_SAMPLES, _SAMPLES)
    across = places[:-1][won[:-1] != won[1:]] + step / 2
    up = places[:, :-1][won[:, :-1] != won[:, 1:]] + step / 2
    return np.vstack([across, up]), np.vstack([across - step * (0, 1), up - step * (1, 0)])
