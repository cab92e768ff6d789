"""Runs and their settings in words, for captions and for the line over a picture."""

import math
from collections.abc import Sequence
from typing import Any

from somcore.checks import counted
from somcore.data import SCALINGS
from somcore.runs import SETTINGS, Run, Settings
from somcore.runs.edits import DRAG, INPUT
from somlab.templating import number
from somlab.views.drawing.lettering import shortened

_ALWAYS_NAMED = ("learning_factor", "distance_factor", "time_constant", "seed")
_SIZE = ("lattice", "rows", "columns", "length", "method", "units")


def setting(name: str, given: Any) -> str:
    if name in (DRAG, INPUT):
        return "unit dragged" if name == DRAG else "input chosen"
    label, words = SETTINGS[name].label, value(name, given)
    return f"{label} “{words}”" if SETTINGS[name].choices else f"{label} {words}"


def value(name: str, given: Any) -> str:
    words = number(given, 6) if isinstance(given, float) else str(given)
    return (SETTINGS[name].choices or {}).get(given, words)


def differences(runs: Sequence[Run]) -> list[str]:
    """For each of two compared runs, the settings in which it ends up differing from the other."""
    if len(runs) < 2:
        return []
    latest = [run.settings_at(max([0, *(edit.step for edit in run.edits)])) for run in runs]
    if latest[0].method != latest[1].method:  # then nearly every setting differs
        return [_method_and_size(it) for it in latest]
    names = latest[0].differences(latest[1])
    fallback = "Same settings" if runs[0].edits == runs[1].edits else "Different edits"
    if not names and runs[0].settings != runs[1].settings:
        fallback = "Different edits"
    return [
        ", ".join(setting(name, getattr(it, name)) for name in names if it.matters(name))
        or fallback
        for it in latest
    ]


def _size(settings: Settings) -> str:
    if not settings.learning_method.has_lattice:
        return f"{settings.learning_method.title}, {counted(settings.units, 'unit')}"
    return f"{value('lattice', settings.lattice)} of {' × '.join(map(str, settings.shape))}"


def _method_and_size(settings: Settings) -> str:
    method = settings.learning_method
    return f"{method.title}, {_size(settings).lower()}" if method.has_lattice else _size(settings)


def topographic(error: float, decimals: int = 0) -> str:
    """A map without a lattice has no such error."""
    return "–" if math.isnan(error) else f"{error:.{decimals}%}"


def about(runs: Sequence[Run], varying: Sequence[str] = ()) -> str:
    """The data and the first run's settings at step 0: the main ones, and any that are unusual."""
    data, settings = runs[0].data, runs[0].settings
    parts = [shortened(data.title, 40)]
    if data.scaling != "none":
        parts.append(f"Scaling: {SCALINGS[data.scaling].lower()}")
    if data.held_out:
        parts.append(f"{counted(len(data.testing), 'row')} held out")
    if set(varying).isdisjoint(_SIZE):
        parts.append(f"{'A: ' if len(runs) > 1 else ''}{_size(settings)}")
    elif not settings.learning_method.has_lattice:
        parts.append(settings.learning_method.title)
    parts += _named(settings, varying)
    if edits := len(runs[0].edits):
        parts.append(f"{counted(edits, 'change')} on the way")
    return ". ".join(parts) + "."


def about_b(runs: Sequence[Run]) -> list[str]:
    """What `about` leaves to be said of a second run."""
    if len(runs) < 2 or runs[0].settings.method == runs[1].settings.method:
        return [f"B: {words}." for words in differences(runs)[1:]]
    settings = runs[1].settings
    return [f"B: {'. '.join([_method_and_size(settings), *_named(settings, ['seed'])])}."]


def _named(settings: Settings, left_out: Sequence[str]) -> list[str]:
    names = dict.fromkeys([*_ALWAYS_NAMED, *settings.differences(Settings())])
    return [
        setting(name, getattr(settings, name))
        for name in names
        if settings.matters(name) and name not in (*_SIZE, *left_out)
    ]
