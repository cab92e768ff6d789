"""The probe on a bench. It lasts as long as its data set, whatever happens to the runs."""

from dataclasses import replace

import numpy as np
import param

from somcore import Refusal
from somcore.data import Dataset
from somlab.bench.state import Bench
from somlab.views.snapshot import Probe

NO_DIRECTION = "A zero vector has no direction for the cosine metric to compare."


class Probing(param.Parameterized):
    probe = param.Parameter(None, doc="The input that is shown to the maps and never learned.")
    hidden = param.Parameter(None, doc="A probe that the runs cannot measure, until they can.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._key, self._data = bench.key, bench.data if bench.histories else None
        bench.param.watch(self._follow_bench, ["histories", "changed"])

    @property
    def chosen(self) -> Probe | None:
        return self.probe or self.hidden

    def place(self, probe: Probe | None) -> None:
        if probe and not self._can_measure(probe):
            raise Refusal(NO_DIRECTION)
        self.restore(probe)

    def restore(self, probe: Probe | None) -> None:
        """As `place`, but one that cannot be measured waits instead of being refused."""
        if probe and not self._can_measure(probe):
            self.param.update(probe=None, hidden=probe)
        elif probe is not self.probe or self.hidden:
            self.param.update(probe=probe, hidden=None)

    def _can_measure(self, probe: Probe) -> bool:
        metrics = {period.metric for run in self._bench.runs for period in run.periods.values()}
        return "cosine" not in metrics or np.nansum(probe.vector**2) > 0

    def _follow_bench(self, *_: object) -> None:
        bench, before = self._bench, self._data
        probe = self.chosen if bench.key == self._key else None
        self._key, self._data = bench.key, bench.data
        if probe and before and before is not bench.data:
            probe = _carried_over(probe, before, bench.data)
        self.restore(probe)


def _carried_over(probe: Probe, before: Dataset, now: Dataset) -> Probe | None:
    """The same input, for data that may have another scaling, other rows or other features."""
    if probe.row is not None and _is_same_row(probe.row, before, now):
        return replace(probe, vector=now.inputs[probe.row])
    known = dict(zip(before.features, before.scale.undo(probe.vector), strict=True))
    values = np.array([known.get(feature, np.nan) for feature in now.features])
    if np.isnan(values).all():
        return None
    name = probe.name if probe.row is None else f"the earlier {probe.name}"
    return Probe(name, now.scale.apply(values))


def _is_same_row(row: int, before: Dataset, now: Dataset) -> bool:
    shared = [feature for feature in now.features if feature in before.features]
    if row >= len(now) or not shared:
        return False
    was, is_now = (data.values[row, [*map(data.features.index, shared)]] for data in (before, now))
    return np.array_equal(was, is_now, equal_nan=True)
