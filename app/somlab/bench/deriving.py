"""What is derived from the runs on the bench: new runs, and what those keep of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from somcore import Refusal
from somcore.data import Dataset
from somcore.runs import SETTINGS, Run
from somcore.runs.edits import DRAG, INPUT, Edit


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


def placed_units(run: Run) -> tuple[Edit, ...]:
    """The drags at step 0, which are part of the start."""
    return tuple(edit for edit in run.edits if edit.name == DRAG and edit.step == 0)


def begun_again(
    run: Run, step: int, changes: Mapping[str, Any], data: Dataset | None = None
) -> Run:
    """With the settings in force at `step`, these changes to them, and perhaps other data.

    Units that were placed by hand stay, unless a change makes another start.
    """
    settings = replace(run.settings_at(run.step_at(step)), **changes)
    has_same_start = data is None and all(SETTINGS[name].live for name in changes)
    return Run(
        run.data if data is None else data, settings, placed_units(run) if has_same_start else ()
    )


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
