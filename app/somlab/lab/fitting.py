"""Changes that need other settings to go with them. The user's own wait, and come back."""

from dataclasses import replace
from typing import Any

from somcore.runs import Settings
from somcore.tables import suggest_settings
from somlab.bench.state import Bench
from somlab.ui.tab import Tab
from somlab.views import wording

_FITTED_TO_A_LATTICE = (
    *("rows", "columns", "length"),
    *("learning_factor", "distance_factor", "distance_floor", "time_constant"),
)


def _situation(settings: Settings) -> str:
    """From one of these to another, neither the size nor the factors are sure to suit."""
    shape = "sheet" if len(settings.shape) == 2 else "line"
    return f"{'graph' if settings.lattice == 'graph' else shape} {settings.rule}"


class Fitting:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._tab, self._bench = tab, bench

    def change_lattice(self, lattice: str) -> None:
        self._change({"lattice": lattice}, _FITTED_TO_A_LATTICE)

    def change_rule(self, rule: str) -> None:
        """A batch step sees every input, so a run takes far fewer steps."""
        self._change({"rule": rule}, ("time_constant",))

    def _change(self, change: dict[str, Any], dependent: tuple[str, ...]) -> None:
        bench, work = self._bench, self._tab.work
        now, after = bench.settings, replace(bench.settings, **change)
        key, fitted = f"set aside {bench.key} {bench.active}", dict[str, Any]()
        aside = work.get(key, {}) | {_situation(now): vars(now)}
        theirs = aside.get(_situation(after))
        if _situation(after) != _situation(now):
            values = theirs or vars(suggest_settings(bench.data, after.lattice, rule=after.rule))
            fitted = {name: values[name] for name in dependent if name not in bench.pinned}
        after = replace(after, **fitted)
        if after.lattice == "hexagonal-torus" and after.rows % 2:  # or its edges would not meet
            after, theirs = replace(after, rows=after.rows + 1), None
        bench.restart(**after.differences(now))
        work.put(key, aside)

        names = [name for name in dependent if after.matters(name)]
        others = [wording.setting(*it) for it in after.differences(now).items() if it[0] in names]
        if others and theirs:
            self._tab.notify(f"Your earlier settings are back: {', '.join(others)}.")
        elif others:
            self._tab.notify(f"To suit that, these changed too: {', '.join(others)}.")
