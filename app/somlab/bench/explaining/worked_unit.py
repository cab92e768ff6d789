"""One unit's part in a step, as lines of arithmetic and as tables of its features."""

from collections.abc import Iterable

import numpy as np

from somcore.notation import lines
from somcore.notation.calculation import Calculation, calculate, stated
from somcore.notation.terms import Pen
from somcore.notation.writing import written
from somcore.parameters import Parameters
from somcore.rule import Step

#: A heading → a text for each feature.
Columns = dict[str, list[str]]

_MOST_FEATURES_IN_A_LINE = 2
_PART_HEADINGS = {"euclidean": "(x − w)²", "cosine": "x · w", "dot": "x · w"}


class WorkedUnit:
    def __init__(self, parameters: Parameters, record: Step, unit: int) -> None:
        self._parameters, self._record, self._unit = parameters, record, unit
        self._known = ~np.isnan(record.input)  # a missing cell plays no part in the step
        self._x, self._w = record.input[self._known], record.before[unit][self._known]
        self._squared = parameters.lattice.squared_distances(record.winner)[unit]
        self.fits_a_line = self._known.all() and len(self._x) <= _MOST_FEATURES_IN_A_LINE
        self.is_connected = np.isfinite(self._squared)

    def input_column(self, unscaled: np.ndarray | None = None) -> list[str]:
        return self._column(Pen(), self._x if unscaled is None else unscaled[self._known])

    def distance(self) -> Calculation:
        metric, recorded = str(self._parameters.metric), self._record.distances[self._unit]
        return lines.distance(metric, self._x, self._w, recorded)

    def distance_columns(self, pen: Pen) -> Columns:
        metric = str(self._parameters.metric)
        parts = (pen.worked_out(part).text for part in lines.parts(metric, self._x, self._w, pen))
        return {
            "x": self._column(pen, self._x),
            "w": _texts(pen, self._record.before[self._unit]),
            _PART_HEADINGS.get(metric, "|x − w|"): self._among_missing(parts, "left out"),
        }

    def handicapped(self, competing: float) -> Calculation:
        """The unit's distance, and what is added to it to give the number that competes."""
        distance = self._record.distances[self._unit]
        return calculate(
            competing, lambda pen: [pen.number(distance) + pen.number(competing - distance)]
        )

    def reason(self) -> str:
        method = self._parameters.learning_method
        return method.reason(self._parameters, self._record, self._unit, written)

    def sigma(self) -> Calculation:
        return lines.schedule(self._parameters.sigma, self._record.t, self._record.sigma)

    def alpha(self) -> Calculation:
        return lines.schedule(self._parameters.alpha, self._record.t, self._record.alpha)

    def lattice_distance(self) -> Calculation:
        if isinstance(self._parameters.neighborhood, str):
            return lines.lattice_distance(self._squared)
        return stated(self._parameters.lattice.hops(self._record.winner)[self._unit])

    def influence(self) -> Calculation:
        kernel, h = self._parameters.neighborhood, self._record.influence[self._unit]
        if isinstance(kernel, str) and self._parameters.learning_method.has_lattice:
            return lines.influence(kernel, self._squared, self._record.sigma, h)
        return stated(h)

    def move(self) -> Calculation:
        record, unit = self._record, self._unit
        moved = record.after[unit][self._known]
        return lines.update(self._x, self._w, record.alpha, record.influence[unit], moved)

    def move_rule(self, pen: Pen) -> str:
        """The update with its α and h, which holds for each row of `move_columns`."""
        share = pen.number(self._record.alpha) * pen.number(self._record.influence[self._unit])
        return f"w + {share.text} · (x − w)"

    def move_columns(self, pen: Pen) -> Columns:
        return {
            "x": self._column(pen, self._x),
            "w before": _texts(pen, self._record.before[self._unit]),
            "w after": _texts(Pen(), self._record.after[self._unit]),
        }

    def _column(self, pen: Pen, known_values: Iterable[float]) -> list[str]:
        return self._among_missing(_texts(pen, known_values), "missing")

    def _among_missing(self, texts: Iterable[str], gap: str) -> list[str]:
        remaining = iter(texts)
        return [next(remaining) if known else gap for known in self._known]


def _texts(pen: Pen, values: Iterable[float]) -> list[str]:
    return [pen.number(value).text for value in values]
