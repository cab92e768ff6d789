"""An experiment: its question, its two maps or its sweep, and what it claims of them."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from somcore import Map, Refusal, checks
from somcore.catalog import CATALOG
from somcore.runs import Run
from somcore.runs.edits import DRAG, Drag, Edit
from somcore.runs.floors import lifted_to_floor
from somcore.runs.sweeps import varied
from somcore.runs.yardstick import on_yardstick
from somlab.course import folder
from somlab.experiments.measures import MEASURES, OF_A_LATTICE, ON_ONE_YARDSTICK
from somlab.views import VIEWS


@dataclass(frozen=True)
class Side:
    """One of the two maps."""

    label: str
    settings: dict[str, Any] = field(default_factory=dict)  # its `seed` is added to the run's
    scaling: str = ""


@dataclass(frozen=True)
class Claim:
    """The bounds within which a measure ends, for each of the two maps."""

    measure: str
    a: tuple[float, float]
    b: tuple[float, float]


@dataclass(frozen=True)
class Sweep:
    """Counts the nets that end untwisted, at each value of one setting."""

    setting: str
    values: list[float]
    seeds: int
    expected: list[float]  # the share claimed for each value


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    options: list[str]
    answer: int  # the right option, counted from 1
    explanation: str
    net: str
    view: str = "space"
    steps: int = 5000
    settings: dict[str, Any] = field(default_factory=dict)  # for both maps
    maps: tuple[Side, ...] = ()
    claims: tuple[Claim, ...] = ()
    sweep: Sweep | None = None
    labels: dict[str, str] = field(default_factory=dict)  # other words for the data's labels
    placed: tuple[tuple[float, ...], ...] = ()  # where the first units of both maps start

    def __post_init__(self) -> None:
        checks.one_of("net", self.net, CATALOG)
        checks.one_of("view", self.view, VIEWS)
        checks.whole("answer", self.answer, 1, len(self.options))
        checks.whole("steps", self.steps, 1)
        checks.whole("The number of maps", len(self.maps), *((0, 0) if self.sweep else (2, 2)))
        for run in self.runs(0):
            run.check_limits(self.steps)
            method = run.settings.learning_method
            for claim in self.claims:
                if claim.measure in OF_A_LATTICE and not method.has_lattice:
                    raise Refusal(
                        f"{method.title} has no lattice for '{claim.measure}' to measure."
                    )

    @cached_property
    def edition(self) -> str:
        """A checksum of what is asked and run. Students' entries hold it, so keep its recipe."""
        is_of_course = self.net.startswith(folder.PREFIX)
        recipe = [
            [text.split() for text in (self.question, *self.options)],
            [self.answer, self.net, self.steps, self.settings],
            [[side.settings, side.scaling] for side in self.maps],
            self.sweep and [self.sweep.setting, self.sweep.values, self.sweep.seeds],
            CATALOG[self.net].load(0).checksum if is_of_course else "",
            *self.placed,
        ]
        return sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:8]

    def runs(self, seed: int) -> list[Run]:
        """The two maps' runs, or the sweep's run for each of its values."""
        base, runs = CATALOG[self.net].run(seed), []
        if self.labels:
            labels = {
                column: tuple(self.labels.get(text, text) for text in texts)
                for column, texts in base.data.labels.items()
            }
            base = replace(base, data=replace(base.data, labels=labels))
        for side in self.maps or [Side("")]:
            changes = self.settings | side.settings | {"seed": seed + side.settings.get("seed", 0)}
            data = replace(base.data, scaling=side.scaling) if side.scaling else base.data
            starting = CATALOG[self.net].link_settings
            if "method" in changes:
                given = {name: it for name, it in changes.items() if name != "method"}
                starting = starting.for_method(changes["method"], data, **given)
            runs.append(Run(data, replace(starting, **changes)))
        if self.sweep:
            runs = varied(runs[0], self.sweep.setting, self.sweep.values)
        drags = tuple(Edit(0, DRAG, Drag(unit, to)) for unit, to in enumerate(self.placed))
        return [lifted_to_floor(replace(run, edits=drags)) for run in runs]

    def measured(self, runs: list[Run], maps: list[Map]) -> dict[str, list[float]]:
        """Each claimed measure, for each map."""
        own = [(som, run.data) for run, som in zip(runs, maps, strict=True)]
        common = own
        if len({(som.parameters.metric, data.scaling) for som, data in own}) > 1:
            common = [(on_yardstick(som, data, runs[0].data), runs[0].data) for som, data in own]
        found = {}
        for claim in self.claims:
            measure = MEASURES[claim.measure]
            sides = common if claim.measure in ON_ONE_YARDSTICK else own
            found[claim.measure] = [measure.of(som, data, maps[0]) for som, data in sides]
        return found

    def came_true(self, measured: dict[str, list[float]]) -> bool:
        """Whether these measures bear out the answer. With a rare seed they do not."""
        return all(
            low <= value <= high
            for claim in self.claims
            for value, (low, high) in zip(measured[claim.measure], (claim.a, claim.b), strict=True)
        )
