"""The changes of settings that cure a map's fault."""

from somcore.data import Dataset
from somcore.runs import Settings
from somcore.runs.settings import Value
from somcore.tables import suggest_settings

_RADII = (*range(1, 20), *range(20, 51, 5))  # those that the slider stops at
_SMALLEST_GOOD_RATE = 0.1
_GOOD_CONSCIENCE = 10.0
_NEAR_ENOUGH = 0.75  # of a good value


def _without_a_lattice(fault: str, now: Settings, data: Dataset) -> dict[str, Value]:
    """The method's defaults, where the present settings fall short of them."""
    good = now.for_method(now.method, data, units=now.units, class_column=now.class_column)
    if now.metric == "dot":
        return {"metric": "euclidean"}
    if fault == "flying":
        names = ["learning_factor", "learning_law"]
    elif now.matters("conscience") and not now.conscience:
        return {"conscience": _GOOD_CONSCIENCE}
    else:
        names = ["start", "distance_factor", "distance_law"]
    off = good.differences(now)
    return {name: off[name] for name in names if name in off and now.matters(name)}


def changes_for(fault: str, now: Settings, data: Dataset) -> dict[str, Value]:
    """Good values for those settings that are off in a way that can cause the fault."""
    if not now.learning_method.has_lattice:
        return _without_a_lattice(fault, now, data)
    if fault == "flying":
        return {"neighborhood": "gaussian"}
    shape = {name: getattr(now, name) for name in ("rows", "columns", "length", "edges", "rule")}
    good = suggest_settings(data, now.lattice, **shape)
    radius = next((it for it in _RADII if it >= good.distance_factor), _RADII[-1])
    changes: dict[str, Value] = {}
    if now.neighborhood in ("table", "mexican-hat"):
        changes["neighborhood"] = "gaussian"
    if now.metric == "dot":
        changes["metric"] = "euclidean"
    if now.temperature:
        changes["temperature"] = 0.0
    if now.distance_factor < _NEAR_ENOUGH * radius:
        changes["distance_factor"] = float(radius)
    if now.learning_factor < _SMALLEST_GOOD_RATE:
        changes["learning_factor"] = good.learning_factor
    if now.time_constant < _NEAR_ENOUGH * min(good.time_constant, 1000):
        changes["time_constant"] = min(good.time_constant, 1000.0)
    if fault == "dead":  # a radius that stays wide bunches the units
        if now.distance_law != "exponential":
            changes["distance_law"] = "exponential"
        if now.distance_floor > 2 * max(good.distance_floor, 0.5):
            changes["distance_floor"] = good.distance_floor
        if now.distance_factor > 3 * radius:
            changes["distance_factor"] = float(radius)
    if fault == "torn" and not changes and now.distance_floor < 1:
        changes["distance_floor"] = 1.0
    return {name: value for name, value in changes.items() if now.matters(name)}
