"""A map task's runs: as links, whose they are, and whether they meet the goal."""

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace

from somcore import Map, Refusal
from somcore.catalog import CATALOG
from somcore.runs import SETTINGS, Run
from somcore.runs.edits import DRAG
from somcore.runs.yardstick import on_yardstick
from somlab.bench.sharing import links
from somlab.experiments.measures import MEASURES, OF_A_LATTICE, ON_ONE_YARDSTICK
from somlab.templating import number
from somlab.views.snapshot import Display

#: For each measure, the lowest and the highest value that meet the goal.
Goal = dict[str, tuple[float, float]]
UNDEFINED = "none, without a lattice"


@dataclass(frozen=True)
class Measured:
    """How a map fares on one measure of a goal."""

    title: str
    wanted: str
    value: str
    is_met: bool


def read_link(keys: Mapping[str, str]) -> links.Link:
    """Unlike on the page, any bad key refuses the whole link. The page's limits hold."""
    reader = links.Reader(keys)
    link = reader.read([*CATALOG, links.PICKED])
    if reader.problems:
        raise Refusal(reader.problems[0].replace(" was left out.", " cannot be used."))
    return link


def link_keys(source: str, run: Run, step: int, display: Display) -> dict[str, str]:
    """With every setting spelled out, since a table's own may differ in a later release."""
    keys = links.map_keys(source, [replace(run, waits_at=None)], Display(display.views))
    keys |= {name: it.spell(getattr(run.settings, name)) for name, it in SETTINGS.items()}
    return keys | {"v": links.NEWEST_VERSION, "data": run.data.checksum, "step": str(step)}


def check_own(run: Run, start: links.Link, goal: Goal) -> None:
    """Refuse a run that did not come from this student's start, or came to a goal by hand."""
    first = start.runs[0]
    if run.settings.seed != first.settings.seed:
        raise Refusal(
            f"The map has the seed {run.settings.seed}, and the student number gives "
            f"{first.settings.seed}."
        )
    if run.data.checksum != first.data.checksum:
        raise Refusal("The map has learned other data than the task's.")
    for name in sorted(links.hidden_names(start.hidden) - {"seed"}):
        allowed = {getattr(it, name) for given in start.runs for it in given.periods.values()}
        if not {getattr(it, name) for it in run.periods.values()} <= allowed:
            raise Refusal(f"The map has changed “{SETTINGS[name].label}”, which the task fixes.")
    if "tour" in goal and run.settings.lattice != first.settings.lattice:
        raise Refusal("The tour has to be on the task's lattice: a chain lacks a ring's way back.")
    placed = {edit for given in start.runs for edit in given.edits}
    if goal and any(edit.name == DRAG and edit not in placed for edit in run.edits):
        raise Refusal("A unit was dragged, and the goal has to be reached by training.")


def wanted(name: str, bounds: tuple[float, float]) -> str:
    low, high = (_spell(name, bound) for bound in bounds)
    if bounds[0] == bounds[1]:
        return low
    if MEASURES[name].is_share and bounds[0] > 0 and bounds[1] == 1:
        return f"at least {low}"
    return f"at most {high}" if bounds[0] == 0 else f"from {low} to {high}"


def measured(goal: Goal, run: Run, som: Map, first: Run) -> list[Measured]:
    """Lengths are in the metric and scaling of the `first` run, so no other shrinks them."""
    data = first.data
    is_alike = run.data.is_scaled_as(data) and som.parameters.metric == first.settings.metric
    found = []
    for name, (low, high) in goal.items():
        measure, title = MEASURES[name], MEASURES[name].title
        if name in OF_A_LATTICE and not run.settings.learning_method.has_lattice:
            value = math.nan
        elif name in ON_ONE_YARDSTICK and not is_alike:
            as_first = copy(on_yardstick(som, run.data, data))
            as_first.tune(metric=first.settings.metric)
            value = measure.of(as_first, data, som)
            title += ", in the metric and scaling of the start"
        else:
            value = measure.of(som, run.data, som)
        words = (title, wanted(name, (low, high)), _spell(name, value))
        found.append(Measured(*words, is_met=bool(low <= value <= high)))
    return found


def _spell(name: str, value: float) -> str:
    """Finer than in an experiment, so that a near miss does not look like a hit."""
    if math.isnan(value):
        return UNDEFINED
    return f"{number(100 * value, 4)}%" if MEASURES[name].is_share else number(value, 4)
