"""Distances between inputs and weight vectors.

Features run along the first axis and the other axes broadcast, so one function serves an input
against every unit as well as pairs of vectors. An input's missing cells (NaN) are left out.
"""

from collections.abc import Callable

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal

Metric = Callable[[Floats, Floats], Floats]
MetricChoice = str | Callable[[Floats, Floats], float]


def difference(x: Floats, w: Floats) -> Floats:
    """x − w, and 0 where x is missing."""
    missing = np.isnan(x)
    return np.where(missing, 0.0, x - w) if np.count_nonzero(missing) else x - w


def euclidean(x: Floats, w: Floats) -> Floats:
    gaps = difference(x, w)
    return np.sqrt(np.add.reduce(np.square(gaps, out=gaps)))


def manhattan(x: Floats, w: Floats) -> Floats:
    gaps = difference(x, w)
    return np.abs(gaps, out=gaps).sum(axis=0)


def chebyshev(x: Floats, w: Floats) -> Floats:
    gaps = difference(x, w)
    return np.abs(gaps, out=gaps).max(axis=0)


def dot(x: Floats, w: Floats) -> Floats:
    return -(np.where(np.isnan(x), 0.0, x) * w).sum(axis=0)


def cosine(x: Floats, w: Floats) -> Floats:
    """1 − cos of the angle. A unit of zero length counts as being at a right angle."""
    if (missing := np.isnan(x)).any():
        x, w = np.where(missing, 0.0, x), np.where(missing, 0.0, w)
    lengths = np.sqrt((x**2).sum(axis=0)) * np.sqrt((w**2).sum(axis=0))
    return np.clip(1 + dot(x, w) / np.where(lengths > 0, lengths, 1), 0, 2)


METRICS: dict[str, Metric] = {
    metric.__name__: metric for metric in (euclidean, manhattan, chebyshev, cosine, dot)
}


def resolve(metric: MetricChoice) -> Metric:
    """The named metric, or a user's function of two vectors made to work like one."""
    if not callable(metric):
        return METRICS[checks.one_of("metric", metric, METRICS)]

    def of_one_pair(x: Floats, w: Floats) -> float:
        known = ~np.isnan(x)
        return metric(x[known], w[known])

    of_each_pair = np.vectorize(of_one_pair, signature="(n),(n)->()", otypes=[float])
    return lambda x, w: checks.floats("The metric's results", of_each_pair(x.T, w.T).T)


def for_reports(metric: MetricChoice) -> Metric:
    """The metric that errors and the U-matrix are given in: a dot product is not a length."""
    return euclidean if metric == "dot" else resolve(metric)


def check_inputs(metric: MetricChoice, rows: Floats) -> None:
    if metric == "cosine" and (zero := np.nansum(rows**2, axis=1) == 0).any():
        raise Refusal(
            f"Input {zero.argmax()} is a zero vector, which has no direction for the cosine "
            "metric to compare. Leave it out or choose another metric."
        )
