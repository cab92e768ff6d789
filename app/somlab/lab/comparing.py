"""Turning a comparison on and off. Map B is set aside meanwhile, and comes back as it was."""

from dataclasses import astuple, replace
from typing import Any

from somcore import Refusal
from somcore.runs import Edit, Run, Settings
from somcore.runs.edits import INPUT
from somlab.bench.deriving import rescaled, scale_of
from somlab.bench.state import Bench
from somlab.ui.tab import Tab
from somlab.views import wording

_SET_ASIDE = "map b "  # in the work, before the data's key


class Comparing:
    def __init__(self, tab: Tab, bench: Bench) -> None:
        self._tab, self._bench = tab, bench

    @property
    def _key(self) -> str:
        return _SET_ASIDE + self._bench.key

    def turn(self, on: bool) -> None:
        if not on:
            self._set_aside()
        elif kept := self._tab.work.get(self._key):
            self._bring_back(kept)
        else:
            self._bench.copy_first()

    def _set_aside(self) -> None:
        bench = self._bench
        first, second = bench.intended_runs[0], bench.intended_runs[-1]
        steps = [run.step_at(bench.destination) for run in (first, second)]
        bench.put_beside_first()
        if (first.settings, first.edits) == (second.settings, second.edits):
            self._tab.work.remove(self._key)
            return
        edits = [astuple(edit) for edit in second.edits if edit.name != INPUT]
        kept = {"settings": vars(second.settings), "edits": edits, "steps": steps}
        self._tab.work.put(self._key, kept | {"scale": scale_of(second.data)})
        self._tab.notify("Map B is set aside. Tick Compare two maps to bring it back.")

    def _bring_back(self, kept: dict[str, Any]) -> None:
        bench, first = self._bench, self._bench.intended_runs[0]
        settings = Settings(**kept["settings"] | bench.pinned)
        settings = replace(settings, seed=first.settings.seed)
        edits = [Edit(*edit) for edit in kept["edits"]]
        if settings.learning_rule.has_one_input:  # compared maps keep to the same inputs
            edits += [edit for edit in first.edits if edit.name == INPUT]
        try:
            in_order = rescaled(sorted(edits, key=_step), kept["scale"], first.data)
            bench.put_beside_first(Run(first.data, settings, in_order))
        except Refusal as refusal:  # the data has changed meanwhile
            bench.copy_first()
            self._tab.warn(
                f"Map B begins as a copy of A, since your earlier one does not fit. {refusal}"
            )
            return
        if 0 < bench.destination == kept["steps"][0]:
            bench.train_for(kept["steps"])
        self._tab.work.remove(self._key)
        self._tab.notify(f"Map B is back: {wording.differences(bench.runs)[1]}.")


def _step(edit: Edit) -> int:
    return edit.step
