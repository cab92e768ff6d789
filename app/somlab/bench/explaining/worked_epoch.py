"""One unit's part in a step that takes all inputs at once, as tables of numbers."""

import numpy as np

from somcore import metrics
from somcore.batch import Epoch
from somcore.notation.writing import written
from somcore.parameters import Parameters
from somlab.bench.explaining.worked_unit import Columns


class WorkedEpoch:
    def __init__(self, parameters: Parameters, record: Epoch, unit: int | None) -> None:
        """Without a `unit`, the one that moves farthest is worked out."""
        self._parameters, self._record = parameters, record
        self.counts = np.bincount(record.winners, minlength=len(record.before))
        self.moves = np.linalg.norm(record.after - record.before, axis=1)
        self.unit = int(self.moves.argmax()) if unit is None else unit
        #: The unit's first input, or else any, counted among the training rows.
        self.example = int((record.winners == self.unit).argmax())

    def distances(self) -> np.ndarray:
        """From the example to each unit."""
        measure = metrics.resolve(self._parameters.metric)
        return measure(self._record.inputs[self.example][:, None], self._record.before.T)

    def mean_columns(self) -> Columns:
        """A missing cell counts neither in its feature's sum nor in its number."""
        record = self._record
        rows = record.inputs[record.winners == self.unit]
        sums, counts = np.nansum(rows, axis=0), np.isfinite(rows).sum(axis=0)
        return {
            "w before": [written(it) for it in record.before[self.unit]],
            "sum / count": [f"{written(a)} / {n}" for a, n in zip(sums, counts, strict=True)],
            "w after": [written(it) for it in record.after[self.unit]],
        }
