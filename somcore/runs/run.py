"""A run is a value: data, settings and edits determine the weights at every step."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from somcore import checks, metrics
from somcore.checks import Refusal
from somcore.data.dataset import Dataset
from somcore.helpers import limits
from somcore.map import Map
from somcore.runs.edits import DRAG, EDITABLE, INPUT, Drag, Edit, EditValue
from somcore.runs.settings import SETTINGS, Settings


@dataclass(frozen=True)
class Run:
    data: Dataset
    settings: Settings  # as at step 0
    edits: tuple[Edit, ...] = ()  # in the order of their steps
    waits_at: int | None = None  # in a comparison: the step at which it waits for the other run

    def __post_init__(self) -> None:
        if self.waits_at is not None:
            checks.whole("The step at which a map waits", self.waits_at)
        earliest = 0
        for edit in self.edits:
            earliest = checks.whole("An edit's step", edit.step, earliest)
            self._check_value(edit)
        for settings in self.periods.values():
            settings.parameters(self.data)
        for metric in {settings.metric for settings in self.periods.values()}:
            metrics.check_inputs(metric, self.data.inputs)

    def _check_value(self, edit: Edit) -> None:
        if checks.one_of("edit", edit.name, EDITABLE) in SETTINGS:
            SETTINGS[edit.name].check(edit.value)
        elif edit.name == DRAG:
            checks.whole("A dragged unit", edit.value.unit, 0, math.prod(self.settings.shape) - 1)
            if len(edit.value.to) != (features := len(self.data.features)):
                raise Refusal(f"A dragged unit needs {checks.counted(features, 'weight')}.")
        elif not self.settings.learning_rule.has_one_input:
            raise Refusal("The batch rule takes all inputs at once; none can be chosen.")
        elif (
            checks.whole("The chosen input", edit.value, 0, len(self.data) - 1) in self.data.testing
        ):
            raise Refusal("That row is held out, so the map may not learn from it.")

    @cached_property
    def periods(self) -> dict[int, Settings]:
        """The settings in force between edits, by the step after which each period starts."""
        periods = {0: (settings := self.settings)}
        for edit in self.edits:
            if edit.name in SETTINGS:
                settings = replace(settings, **{edit.name: edit.value})
            periods[edit.step] = settings
        return periods

    @cached_property
    def chosen_inputs(self) -> dict[int, int]:
        """The rows picked by hand, by the number of steps before each is shown.

        They are counted among the training rows.
        """
        picked = [edit for edit in self.edits if edit.name == INPUT]
        return {it.step: int(np.searchsorted(self.data.training, int(it.value))) for it in picked}

    @cached_property
    def drags(self) -> dict[int, list[Drag]]:
        """The units moved by hand, by their step. The map at that step already shows them moved."""
        drags: dict[int, list[Drag]] = {}
        for edit in self.edits:
            if edit.name == DRAG:
                drags.setdefault(edit.step, []).append(edit.value)
        return drags

    @property
    def placed_units(self) -> tuple[Edit, ...]:
        """The drags at step 0, which are part of the start."""
        return tuple(edit for edit in self.edits if edit.name == DRAG and edit.step == 0)

    @cached_property
    def class_column(self) -> str:
        """The column of labels that the method learns from, or "" if it needs none."""
        has_classes = self.settings.learning_method.has_classes
        return self.settings.classes_column(self.data) if has_classes else ""

    @cached_property
    def labels(self) -> list[Hashable]:
        """The class of each training row, or None, if the method learns from classes."""
        if not self.settings.learning_method.has_classes:
            return []
        texts = self.data.labels[self.class_column]
        return [texts[row] or None for row in self.data.training.tolist()]

    def settings_at(self, step: int) -> Settings:
        """The settings for the step that follows `step`."""
        return self.periods[max(start for start in self.periods if start <= step)]

    def edited(self, step: int, name: str, value: EditValue) -> "Run":
        """The run that branches off at `step` with one change. Later edits are dropped."""
        new = Edit(step, name, value)
        kept = [edit for edit in self.edits if edit.step <= step and not new.replaces(edit)]
        if step == 0 and name in SETTINGS:
            settings = replace(self.settings, **{name: value})  # type: ignore[arg-type]
            return replace(self, settings=settings, edits=tuple(kept))
        return replace(self, edits=(*kept, new))

    def new_map(self) -> Map:
        """The map at step 0."""
        som = Map(self.settings.parameters(self.data))
        if self.start != "random":
            rows = self.data.training_inputs[:: self.start_stride]
            som.start_from(rows, self.start, self.labels or None)  # type: ignore[arg-type]
        som.space = self.data.space
        return som

    @property
    def start(self) -> str:
        """A method that offers no choice starts from samples."""
        return self.settings.start if self.settings.matters("start") else "samples"

    @property
    def start_stride(self) -> int:
        """A large table's principal components come from every n-th row, to keep Reset quick."""
        return 1 + self.data.inputs.size // 500_000 if self.start == "pca" else 1

    @property
    def weight_count(self) -> int:
        return math.prod(self.settings.shape) * len(self.data.features)

    @cached_property
    def step_cost(self) -> int:
        """How many weights one step visits."""
        return self.weight_count * self.settings.learning_rule.rows_per_step(len(self.data))

    @cached_property
    def last_step(self) -> int:
        """The furthest that the page lets this run go."""
        return min(limits.STEPS, limits.STEPS_TIMES_WEIGHTS // self.step_cost)

    @property
    def end(self) -> int:
        """The step by which the run is meant to have cooled. Before it, the map is unfinished."""
        return self.periods[max(self.periods)].duration

    @cached_property
    def final_step(self) -> int:
        """Where this run stays while a compared one goes on."""
        return self.last_step if self.waits_at is None else min(self.waits_at, self.last_step)

    def step_at(self, step: int) -> int:
        """This run's own step, when the comparison that it is part of has reached `step`."""
        return min(step, self.final_step)

    def check_limits(self, step: int = 0) -> None:
        """Refuse a run that is too large for the page."""
        limits.check("units", math.prod(self.settings.shape), limits.UNITS)
        limits.check("weights (units × features)", self.weight_count, limits.WEIGHTS)
        advice = "Choose a smaller map, or the rule that takes one input a step."
        if not self.settings.matters("rule"):
            advice = "Choose fewer units, or a method that takes one input a step."
        most = limits.BATCH_ROWS_TIMES_WEIGHTS
        limits.check("rows × weights in a batch", self.step_cost, most, advice)
        limits.check("edits", len(self.edits), limits.EDITS)
        limits.check("steps", step, self.last_step)


def final_step(runs: Sequence[Run]) -> int:
    """Compared runs go on for as long as one of them does."""
    return max(run.final_step for run in runs)


def check_together(runs: Sequence[Run], step: int) -> None:
    """Refuse runs that the page cannot take to `step` side by side."""
    for run in runs:
        run.check_limits()
    limits.check("steps", step, final_step(runs))
