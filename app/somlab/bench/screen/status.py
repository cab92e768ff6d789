"""The line under the map, in plain words."""

from collections.abc import Callable, Sequence

from somcore import Step
from somcore.data import Dataset
from somcore.lattice import Lattice, Unconnected
from somcore.measures.diagnosis import diagnose, is_in_order
from somcore.runs.history import History
from somlab.bench.screen import remedies
from somlab.templating import number
from somlab.views import wording
from somlab.views.drawing.lettering import shortened
from somlab.views.snapshot import Snapshot, side_by_side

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
    words = f"{input_shown(data, row)} Winner: {lattice.name(record.winner)}"
    if isinstance(lattice, Unconnected):
        return f"{words}, with h = {number(record.influence[record.winner])}."
    return f"{words}. Neighborhood: h ≥ ½."


def probed(snapshots: Sequence[Snapshot]) -> str:
    probe = snapshots[0].probe
    if probe is None:
        return ""
    landings = []
    for snapshot in side_by_side(snapshots):
        unit = int(snapshot.som.distances(probe.vector).argmin())
        distance = number(snapshot.comparable.distances(probe.vector).flat[unit])
        measure = "Euclidean distance" if snapshot.needs_yardstick else "distance"
        landings.append(f"unit {snapshot.som.lattice.name(unit)}, at {measure} {distance}")
    where = "; in B on ".join(landings)
    return f"Probe: {shortened(probe.name, 30)} lands on {where}. {probe.note}".strip()


def has_cooled(history: History, step: int) -> bool:
    """Whether, after this step, the map's order can no longer change."""
    parameters, settings, coming = history.map.parameters, history.settings, step + 1
    if settings.learning_method.converges:
        return step == history.step and history.has_converged
    if settings.learning_rule.has_rate:
        return step > 0 and parameters.alpha(coming) <= parameters.alpha(0) / 10
    sigma = parameters.sigma(coming)
    is_settled = sigma < _NEGLIGIBLE_SIGMA or sigma == parameters.sigma(coming + 1)
    return is_settled and step >= settings.duration


def _has_ended(history: History) -> bool:
    """Whether the map's learning is as good as over."""
    has_rate = history.settings.learning_rule.has_rate
    still_moves = has_rate and history.map.parameters.alpha(history.step + 1) >= _NEGLIGIBLE_ALPHA
    return has_cooled(history, history.step) and not still_moves


def _fault(history: History, snapshot: Snapshot) -> str | None:
    settings, som, backdrop = history.settings, history.map, snapshot.backdrop
    if snapshot.flies_apart:
        return "flying"
    if backdrop.data.photo_width:  # a palette gives up its order to fit the pixels
        return None
    fault = diagnose(som, backdrop.rows) if has_cooled(history, history.step) else None
    # A short run that ends when it was meant to has not got stuck.
    if fault == "frozen" and history.step <= settings.duration and is_in_order(som, backdrop.rows):
        return "brief"
    return fault


def _advice(fault: str, history: History, is_on_page: Callable[[str], bool]) -> str:
    """What to do about the fault, if that can be done on this page."""
    if fault == "brief":
        return ""
    run, settings = history.run, history.settings
    changes = remedies.changes_for(fault, settings, run.data)
    if changes and all(map(is_on_page, changes)):
        words = (wording.setting(name, value) for name, value in changes.items())
        return f"Try {' and '.join(words)}, then Run again."
    if not changes and settings != run.settings:
        return "Run again, to use the present settings from the start."
    if not changes and fault == "twisted" and is_on_page("seed"):
        return "Another seed may do better."
    return ""


def _epochs_beside_inputs(histories: Sequence[History]) -> str:
    """Of compared maps at one step: how much each has seen, if a step means more to one."""
    rows = len(histories[0].run.data.training)
    each = [history.settings.learning_rule.rows_per_step(rows) for history in histories]
    if len(set(each)) < 2 or any(it.is_finished or it.is_waiting for it in histories):
        return ""
    batch, online = "AB" if each[0] > each[1] else "BA"
    return f"A step shows map {batch} all {rows:,} inputs, and map {online} only one."


def lengths(histories: Sequence[History]) -> str:
    """Of compared maps: which one waits, and which is unfinished beside a finished one."""
    steps, sentences = [history.step for history in histories], []
    is_any_finished = any(history.is_finished for history in histories)
    for letter, history in zip("AB", histories, strict=False):
        step, run = history.step, history.run
        if history.is_waiting and step < max(steps) and not history.has_converged:
            why = ", its limit" if step == run.last_step else ""
            sentences.append(f"Map {letter} waits at step {step:,}{why}.")
        if is_any_finished and not history.is_finished:
            converges = run.settings.learning_method.converges
            why = "has not converged" if converges else f"ends at step {run.end:,}"
            sentences.append(f"Map {letter} is unfinished: it {why}.")
    return " ".join(sentences) or _epochs_beside_inputs(histories)


def verdict(
    histories: Sequence[History], snapshots: Sequence[Snapshot], is_on_page: Callable[[str], bool]
) -> str:
    """`is_on_page` says whether the user has a control for the named setting."""
    names = ["The map"] if len(histories) == 1 else ["Map A", "Map B"]
    sentences = []
    for name, history, snapshot in zip(names, histories, snapshots, strict=True):
        if history.has_converged:
            subject = name if len(histories) > 1 else history.settings.learning_method.title
            sentences.append(f"{subject} has converged: no further step will move a unit.")
        if fault := _fault(history, snapshot):
            sentences += [name, _FAULTS[fault], _advice(fault, history, is_on_page)]
    if all(map(_has_ended, histories)) and not all(it.has_converged for it in histories):
        sentences.append("Learning has effectively ended.")
    return " ".join(filter(None, sentences))
