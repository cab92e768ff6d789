"""The line under the map, in plain words."""

from collections.abc import Callable, Sequence

import numpy as np

from somcore import Step
from somcore.data import Dataset
from somcore.lattice import Lattice
from somcore.measures.diagnosis import diagnose, is_in_order
from somcore.runs.history import History
from somlab.bench.screen import remedies
from somlab.templating import number
from somlab.views import wording
from somlab.views.drawing.lettering import shortened
from somlab.views.snapshot import Backdrop, Snapshot

_FAULTS = {
    "twisted": "is twisted: its parts found their order separately.",
    "torn": "is torn: for many inputs, the two best units are not neighbors.",
    "unordered": "has no order: neighbors are hardly more alike than any two units.",
    "frozen": "froze before it was finished.",
    "brief": "is in order. A longer run would fit the inputs more closely.",
    "dead": "has many dead units, which win no input.",
    "flying": "is flying apart: negative influence pushes units away from the inputs.",
}
_NEGLIGIBLE_ALPHA = 0.01
_NEGLIGIBLE_SIGMA = 0.15  # the Gaussian then gives a neighbor less than a billionth


def input_shown(data: Dataset, row: int) -> str:
    return f"Input: {shortened(data.row_name(row), 24)}."


def step_taken(data: Dataset, lattice: Lattice, row: int, record: Step) -> str:
    return f"{input_shown(data, row)} Winner: {lattice.name(record.winner)}. Neighborhood: h ≥ ½."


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


def _fault(history: History, backdrop: Backdrop) -> str | None:
    settings, som = history.replay.settings, history.map
    if settings.neighborhood in ("mexican-hat", "table"):  # only these can be negative
        bound = max(np.nanmax(np.abs(backdrop.rows)), np.abs(history.checkpoints[0]).max())
        if np.abs(som.w).max() > 3 * bound:
            return "flying"
    if backdrop.data.photo_width:  # a palette gives up its order to fit the pixels
        return None
    fault = diagnose(som, backdrop.rows) if cooling(history)[0] else None
    # A short run that ends when it was meant to has not got stuck.
    if fault == "frozen" and history.step <= settings.duration and is_in_order(som, backdrop.rows):
        return "brief"
    return fault


def _advice(fault: str, history: History, is_on_page: Callable[[str], bool]) -> str:
    """What to do about the fault, if that can be done on this page."""
    if fault == "brief":
        return ""
    run, settings = history.run, history.replay.settings
    changes = remedies.changes_for(fault, settings, run.data)
    if changes and all(map(is_on_page, changes)):
        words = (wording.setting(name, value) for name, value in changes.items())
        return f"Try {' and '.join(words)}, then Run again."
    if not changes and settings != run.settings:
        return "Run again, to use the present settings from the start."
    if not changes and fault == "twisted" and is_on_page("seed"):
        return "Another seed may do better."
    return ""


def verdict(
    histories: Sequence[History], backdrops: Sequence[Backdrop], is_on_page: Callable[[str], bool]
) -> str:
    """`is_on_page` says whether the user has a control for the named setting."""
    names = ["The map"] if len(histories) == 1 else ["Map A", "Map B"]
    sentences = []
    for name, history, backdrop in zip(names, histories, backdrops, strict=True):
        if fault := _fault(history, backdrop):
            sentences += [name, _FAULTS[fault], _advice(fault, history, is_on_page)]
    if all(cooling(history)[1] for history in histories):
        sentences.append("Learning has effectively ended.")
    return " ".join(filter(None, sentences))
