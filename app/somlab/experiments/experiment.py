"""An experiment as its TOML file describes it. docs/formats.md has the format."""

import logging
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from somcore import Map, checks
from somcore.catalog import CATALOG
from somcore.checks import Refusal
from somcore.measures.diagnosis import folded_share
from somcore.runs import SETTINGS, Run, map_at
from somcore.runs.sweeps import varied
from somcore.runs.yardstick import on_yardstick
from somlab.course import folder
from somlab.experiments.measures import MEASURES, ON_ONE_YARDSTICK
from somlab.templating import PACKAGE
from somlab.views import VIEWS

FORMAT = 1
FOLDER = PACKAGE / "experiments" / "shipped"
TEACHERS_FOLDER = PACKAGE / "content" / "experiments"


@dataclass(frozen=True)
class Side:
    """One of the two maps."""

    label: str
    settings: dict[str, Any] = field(default_factory=dict)  # its `seed` is added to the run's
    scaling: str | None = None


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

    def __post_init__(self) -> None:
        checks.one_of("net", self.net, CATALOG)
        checks.one_of("view", self.view, VIEWS)
        checks.whole("answer", self.answer, 1, len(self.options))
        checks.whole("steps", self.steps, 1)
        checks.whole("The number of maps", len(self.maps), *((0, 0) if self.sweep else (2, 2)))
        for claim in self.claims:
            checks.one_of("measure", claim.measure, MEASURES)
        for run in self.runs(0):
            run.check_limits(self.steps)

    def runs(self, seed: int) -> list[Run]:
        """The two maps' runs, or the sweep's run for each of its values."""
        base, runs = CATALOG[self.net].run(seed), []
        for side in self.maps or [Side("")]:
            changes = self.settings | side.settings | {"seed": seed + side.settings.get("seed", 0)}
            for name in changes:
                checks.one_of("setting", name, SETTINGS)
            data = replace(base.data, scaling=side.scaling) if side.scaling else base.data
            runs.append(Run(data, replace(base.settings, **changes)))
        return varied(runs[0], self.sweep.setting, self.sweep.values) if self.sweep else runs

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


def read(path: Path) -> Experiment:
    try:
        keys = tomllib.loads(path.read_text("utf-8-sig"))
        if keys.pop("format", None) != FORMAT:
            raise Refusal(f"It needs the line: format = {FORMAT}")
        keys["maps"] = tuple(Side(**side) for side in keys.get("maps", ()))
        keys["claims"] = tuple(Claim(**claim) for claim in keys.get("claims", ()))
        keys["sweep"] = Sweep(**keys["sweep"]) if "sweep" in keys else None
        return Experiment(**keys)
    except (TypeError, ValueError) as error:
        raise Refusal(f"The experiment {path.name} cannot be used. {error}") from None


def name_of(path: Path) -> str:
    return path.stem.lstrip("0123456789-") or path.stem


def _readable(paths: Iterable[Path]) -> dict[Path, Experiment]:
    found = {}
    for path in paths:
        try:
            found[path] = read(path)
        except (Refusal, OSError) as error:
            logging.getLogger("somlab").warning("%s", error)
    return found


@cache
def course_experiments() -> dict[Path, Experiment]:
    return _readable(folder.current().experiments)


@cache
def experiments() -> dict[str, Experiment]:
    """All that can be read, in the order of their files, by file name without its number."""
    found = course_experiments()
    found = _readable([*FOLDER.glob("*.toml"), *TEACHERS_FOLDER.glob("*.toml")]) | found
    return {name_of(path): found[path] for path in sorted(found, key=lambda path: path.name)}


@lru_cache(maxsize=1024)
def untwisted(name: str, seeds: range) -> list[int]:
    """For each value of the named sweep, how many of these seeds end untwisted."""
    experiment = experiments()[name]
    ends = [[map_at(run, experiment.steps) for run in experiment.runs(seed)] for seed in seeds]
    return [sum(folded_share(som) == 0 for som in maps) for maps in zip(*ends, strict=True)]
