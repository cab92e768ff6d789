"""The line under the map, in plain words."""

from collections.abc import Sequence

import numpy as np

from somcore import Step
from somcore.data import Dataset
from somcore.diagnosis import diagnose
from somcore.lattice import Lattice
from somcore.runs.history import History
from somlab.templating import number
from somlab.views.lettering import shortened
from somlab.views.snapshot import Backdrop, Snapshot

_ADVICE = {
    "twisted": "is twisted: its parts found their order separately. "
    "Run again with a larger distance factor or time constant.",
    "frozen": "froze before it was finished. "
    "Raise the time constant or the learning factor and run again.",
    "dead": "has many dead units, which win no input. "
    "Run again with a distance factor that starts wide and shrinks.",
}
_PUSHED_OUT = (
    "is flying apart: negative influence pushes units away from the inputs without end. "
    "Lower the learning factor, or choose another neighborhood."
)
_ENDED = "Learning has effectively ended. To see what a change does, press Run again."
_NEGLIGIBLE_ALPHA = 0.01
_NEGLIGIBLE_SIGMA = 0.15  # the Gaussian then gives a neighbor less than a billionth


def step_taken(data: Dataset, lattice: Lattice, row: int, record: Step) -> str:
    return (
        f"Input: {shortened(data.row_name(row), 24)}. Winner: {lattice.name(record.winner)}. "
        "Neighborhood: h ≥ ½."
    )


def probed(snapshots: Sequence[Snapshot]) -> str:
    probe = snapshots[0].probe
    if probe is None:
        return ""
    landings = []
    for snapshot in snapshots:
        snapshot.compared = tuple(snapshots)
        unit = int(snapshot.som.distances(probe.vector).argmin())
        distance = number(snapshot.comparable.distances(probe.vector).flat[unit])
        measure = "Euclidean distance" if snapshot.needs_yardstick else "distance"
        landings.append(f"unit {snapshot.som.lattice.name(unit)}, at {measure} {distance}")
    where = "; in B on ".join(landings)
    return f"Probe: {shortened(probe.name, 30)} lands on {where}. {probe.note}".strip()


def cooling(history: History) -> tuple[bool, bool]:
    """Whether the map has cooled, and whether its learning has as good as ended."""
    parameters, coming = history.map.parameters, history.step + 1
    if not history.replay.settings.learning_rule.has_rate:
        sigma = parameters.sigma(coming)
        settled = sigma < _NEGLIGIBLE_SIGMA or sigma == parameters.sigma(coming + 1)
        ended = settled and history.step >= history.replay.settings.duration
        return ended, ended
    alpha = parameters.alpha(coming)
    cooled = history.step > 0 and alpha <= parameters.alpha(0) / 10
    return cooled, cooled and alpha < _NEGLIGIBLE_ALPHA


def _advice(history: History, backdrop: Backdrop) -> str:
    settings, som = history.replay.settings, history.map
    if settings.neighborhood in ("mexican-hat", "table"):  # only these can be negative
        bound = max(np.nanmax(np.abs(backdrop.rows)), np.abs(history.checkpoints[0]).max())
        if np.abs(som.planes).max() > 3 * bound:
            return _PUSHED_OUT
    fault = diagnose(som, backdrop.rows) if cooling(history)[0] else None
    return _ADVICE[fault] if fault else ""


def verdict(histories: Sequence[History], backdrops: Sequence[Backdrop]) -> str:
    names = ["The map"] if len(histories) == 1 else ["Map A", "Map B"]
    advice = map(_advice, histories, backdrops)
    sentences = [f"{name} {words}" for name, words in zip(names, advice, strict=True) if words]
    if all(cooling(history)[1] for history in histories):
        sentences.append("Learning has effectively ended." if sentences else _ENDED)
    return " ".join(sentences)
