"""What is derived from the runs on the bench: new runs, and what those keep of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from somcore import Refusal
from somcore.data import Dataset, Scaling
from somcore.runs import SETTINGS, Run
from somcore.runs.edits import DRAG, INPUT, Edit
from somlab.views.snapshot import MOST_CLUSTERS


class Moment(NamedTuple):
    runs: list[Run]
    step: int

    def edits_missing_from(self, runs: Sequence[Run]) -> int:
        return len(_edit_places(self.runs) - _edit_places(runs))


def _edit_places(runs: Sequence[Run]) -> set[tuple[int, int, str, int | None]]:
    """Which run has an edit at which step, of which setting or of which unit."""
    return {
        (at, edit.step, edit.name, edit.value.unit if edit.name == DRAG else None)
        for at, run in enumerate(runs)
        for edit in run.edits
    }


def without_chosen_inputs(run: Run, after: int = -1) -> Run:
    kept = tuple(edit for edit in run.edits if edit.name != INPUT or edit.step <= after)
    return run if kept == run.edits else replace(run, edits=kept)


def begun_again(
    run: Run, step: int, changes: Mapping[str, Any], data: Dataset | None = None
) -> Run:
    """With the settings in force at `step`, these changes to them, and perhaps other data.

    Units that were placed by hand stay, unless a change makes another start.
    """
    settings = replace(run.settings_at(run.step_at(step)), **changes)
    data = run.data if data is None else data
    has_same_space = (data.features, data.scaling) == (run.data.features, run.data.scaling)
    if not (has_same_space and all(SETTINGS[name].live for name in changes)):
        return Run(data, settings)
    return on_data(Run(run.data, settings, run.placed_units), data)


def on_data(run: Run, data: Dataset) -> Run:
    return replace(run, data=data, edits=rescaled(run.edits, scale_of(run.data), data))


def scale_of(data: Dataset) -> list[list[float]]:
    """As plain values, to be kept with edits that are set aside."""
    return [data.scale.offset.tolist(), data.scale.spread.tolist()]


def rescaled(edits: Sequence[Edit], scale: list[list[float]], data: Dataset) -> tuple[Edit, ...]:
    """Edits made on another `scale`. A dragged unit keeps its place in the table's own units."""

    def moved(edit: Edit) -> Edit:
        place = Scaling(np.array(scale[0]), np.array(scale[1])).undo(edit.value.to)
        return replace(edit, value=(edit.value.unit, data.scale.apply(place)))

    is_same = scale == scale_of(data)
    return tuple(edit if is_same or edit.name != DRAG else moved(edit) for edit in edits)


def clusters_for(runs: Sequence[Run], earlier: Sequence[Run], clusters: int) -> int:
    """If each unit without a lattice was a cluster, it stays one as their number changes."""
    methods = [[run.settings.learning_method for run in each] for each in (earlier, runs)]
    if methods[0] != methods[1] or any(method.has_lattice for method in methods[0]):
        return clusters
    before, now = (max(it.settings.units for it in each) for each in (earlier, runs))
    return min(now, MOST_CLUSTERS) if clusters == min(before, MOST_CLUSTERS) else clusters


def learned_column(runs: Sequence[Run]) -> str:
    """The column of labels that a run learns, unless that is the first, which is shown anyway."""
    columns = [run.class_column for run in runs if run.class_column]
    return columns[0] if columns and columns[0] != next(iter(runs[0].data.labels)) else ""


def with_method_of(earlier: Run, run: Run) -> Run:
    """The run on other data, with the earlier one's method if that suits this data."""
    try:
        carried = Run(run.data, run.settings.for_method(earlier.settings.method, run.data))
        carried.check_limits()
    except Refusal:
        return run
    return carried
