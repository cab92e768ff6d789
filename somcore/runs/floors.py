"""Links of version 1, saved runs of formats 1 and 2 and experiments hold σ at its floor even
where the distance factor is lower. Elsewhere the factor counts.
"""

from dataclasses import replace

from somcore.runs.edits import Edit
from somcore.runs.run import Run
from somcore.runs.settings import Settings


def starts_below_floor(run: Run) -> bool:
    """Whether the two readings differ for this run."""
    return any(_lifted(it) != it.distance_factor for it in run.periods.values())


def lifted_to_floor(run: Run) -> Run:
    """The run that such a file means: wherever the distance factor is lower, it is the floor."""
    if not starts_below_floor(run):
        return run
    edits = [edit for edit in run.edits if edit.name != "distance_factor"]
    first = factor = _lifted(run.periods[0])
    for step, settings in run.periods.items():
        if _lifted(settings) != factor:
            edits.append(Edit(step, "distance_factor", factor := _lifted(settings)))
    edits.sort(key=lambda edit: edit.step)
    return replace(run, settings=replace(run.settings, distance_factor=first), edits=tuple(edits))


def _lifted(settings: Settings) -> float:
    floor = settings.distance_floor if settings.matters("distance_floor") else 0
    return max(settings.distance_factor, floor)
