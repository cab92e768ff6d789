"""A run's settings as plain values. Each is declared here once, with its bounds and its help."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any

from somcore import checks, scoring
from somcore.checks import Refusal
from somcore.data.dataset import Dataset
from somcore.helpers import limits
from somcore.lattice import Graph
from somcore.methods import METHODS, Method, Stage
from somcore.notation.edges import read_paths
from somcore.notation.reading import read_list
from somcore.parameters import Parameters
from somcore.runs.learning_rules import LEARNING_RULES, LearningRule
from somcore.schedules import Constant, Exponential, InverseTime, Linear, PerEpoch, Schedule

Value = str | int | float

#: A default run is as good as over after this many time constants.
TIME_CONSTANTS_PER_RUN = 5

_COLORS_IN_A_PALETTE = 16
_POINTS_IN_A_SKETCH, _POINTS_TO_COME = 9, 25
_LAWS = {
    "exponential": "Exponential",
    "constant": "Constant",
    "linear": "Linear",
    "inverse-time": "Inverse time",
    "per-epoch": "Per epoch",
}


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    kind: type
    bounds: tuple[float, float] = (0, math.inf)
    choices: Mapping[str, str] | None = None  # value → the words shown for it
    live: bool = True  # whether it can change in the middle of a run

    def check(self, value: Any) -> Value:
        if self.choices:
            return checks.one_of(self.label.lower(), value, self.choices)
        if self.kind is not str:
            check = checks.whole if self.kind is int else checks.number
            return check(self.label, value, *self.bounds)
        if not isinstance(value, str) or len(value) > 1000:
            raise Refusal(f"{self.label} must be a text of at most 1,000 characters.")
        return value

    def spell(self, value: Value) -> str:
        """The shortest text that `parse` turns back into exactly this value."""
        return str(value).removesuffix(".0") if self.kind is float else str(value)

    def parse(self, text: str) -> Value:
        """The value that a link or a command line spells out."""
        try:
            value = self.kind(text)
        except ValueError:
            value = text
        return self.check(value)


def _setting(default: Any, label: str, help: str, **details: Any) -> Any:
    declared = Setting(label, help, type(default), **details)
    return field(default=default, metadata={"setting": declared})


@dataclass(frozen=True)
class Settings:
    learning_factor: float = _setting(
        0.25, "Learning factor", "How far the winner moves toward an input.", bounds=(0, 1)
    )
    distance_factor: float = _setting(
        5.0, "Distance factor", "The radius in which other units follow.", bounds=(0, 10_000)
    )
    time_constant: float = _setting(
        1000.0, "Time constant", "How many steps learning takes to fade.", bounds=(1, 1_000_000)
    )
    seed: int = _setting(
        0, "Seed", "Fixes the start and the order of inputs.", bounds=(0, 2**32 - 1), live=False
    )
    lattice: str = _setting(
        "grid",
        "Lattice",
        "How the units are joined.",
        choices={
            "grid": "Grid",
            "hexagons": "Hexagons",
            "torus": "Torus",
            "hexagonal-torus": "Torus of hexagons",
            "chain": "Chain",
            "ring": "Ring",
            "graph": "Graph",
        },
        live=False,
    )
    rows: int = _setting(10, "Rows", "Units from top to bottom.", bounds=(1, 10**6), live=False)
    columns: int = _setting(10, "Columns", "Units side by side.", bounds=(1, 10**6), live=False)
    length: int = _setting(40, "Units", "Units along the line.", bounds=(1, 10**6), live=False)
    edges: str = _setting(
        "A-B-C-D-E-F-A, A-G-D", "Edges", "Paths through named nodes, as in A-B-C, B-D.", live=False
    )
    start: str = _setting(
        "random",
        "Initial weights",
        "Where the units stand at step 0.",
        choices={
            "random": "Random",
            "samples": "Random inputs",
            "pca": "Principal components",
            "spread": "Inputs far apart",
        },
        live=False,
    )
    rule: str = _setting(
        "online",
        "Rule",
        "Whether a step learns from one input or from all at once.",
        choices={name: rule.title for name, rule in LEARNING_RULES.items()},
        live=False,
    )
    order: str = _setting(
        "random",
        "Order of inputs",
        "How each step picks its input.",
        choices={"random": "At random", "shuffled": "Shuffled by epoch", "sequential": "In order"},
        live=False,
    )
    metric: str = _setting(
        "euclidean",
        "Metric",
        "How the distance from an input to a unit is measured.",
        choices={
            "euclidean": "Euclidean",
            "manhattan": "Manhattan",
            "chebyshev": "Chebyshev",
            "cosine": "Cosine",
            "dot": "Dot product",
        },
    )
    temperature: float = _setting(
        0.0, "Temperature", "Above 0, a farther unit sometimes wins.", bounds=(0, 1000)
    )
    neighborhood: str = _setting(
        "gaussian",
        "Neighborhood",
        "How influence falls with distance from the winner.",
        choices={
            "gaussian": "Gaussian",
            "gaussian-narrow": "Narrow Gaussian",
            "bubble": "Bubble",
            "mexican-hat": "Mexican hat",
            "table": "Table",
        },
    )
    table: str = _setting("1 0.5", "Influence table", "h for the winner, 1 edge away, 2 away, …")
    learning_law: str = _setting(
        "exponential",
        "Schedule of α",
        "How α changes with time.",
        choices=_LAWS | {"exponential-fast": "Exponential, as fast as σ"},
    )
    learning_floor: float = _setting(0.0, "Floor of α", "α never falls below this.", bounds=(0, 1))
    distance_law: str = _setting(
        "exponential", "Schedule of σ", "How σ changes with time.", choices=_LAWS
    )
    distance_floor: float = _setting(
        0.0, "Floor of σ", "σ stops falling here, unless it starts lower.", bounds=(0, 10_000)
    )
    epoch_factor: float = _setting(
        0.9, "Epoch factor", "The multiplier after each pass through the data.", bounds=(0, 1)
    )
    method: str = _setting(
        "som",
        "Method",
        "Which units move, and how.",
        choices={name: method.title for name, method in METHODS.items()},
        live=False,
    )
    units: int = _setting(12, "Units", "How many units there are.", bounds=(1, 10**6), live=False)
    conscience: float = _setting(
        0.0, "Conscience", "Holds back a unit that wins often. Try 10.", bounds=(0, 1000)
    )
    class_column: str = _setting(
        "", "Classes", "The column of labels that LVQ learns; by default the first.", live=False
    )

    def __post_init__(self) -> None:
        vars(self).update({name: it.check(getattr(self, name)) for name, it in SETTINGS.items()})
        _graph(self.edges)
        _table(self.table)

    @property
    def shape(self) -> tuple[int, ...]:
        if not self.learning_method.has_lattice:
            return (self.units,)
        if self.lattice == "graph":
            return _graph(self.edges).shape
        return (self.length,) if self.lattice in ("chain", "ring") else (self.rows, self.columns)

    @property
    def learning_rule(self) -> LearningRule:
        rules = self.learning_method.rules
        return LEARNING_RULES[self.rule if self.rule in rules else rules[0]]

    @property
    def learning_method(self) -> Method:
        return METHODS[self.method]

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Those of an explained step. A method has them only for its usual rule."""
        method = self.learning_method
        return method.stages if self.learning_rule is LEARNING_RULES[method.rules[0]] else ()

    @property
    def sigma_floor(self) -> float:
        """The floor in force. It never lifts σ above its start, so a factor of 0 means 0."""
        return min(self.distance_floor, self.distance_factor)

    def for_method(self, name: str, data: Dataset, **given: Any) -> "Settings":
        """These settings, with a method that has no lattice and its defaults for the data.

        The `given` settings are kept, and the others fitted to them. Links rely on the result.
        """
        chosen = replace(self, method=name, **given)
        method, count = chosen.learning_method, 0
        if method.has_lattice:
            return chosen
        if method.has_classes or scoring.class_column(data):
            count = len(chosen.class_names(data))
        rows = expected_rows(data)
        usual = _COLORS_IN_A_PALETTE if data.photo_width else method.usual_units(rows, count)
        units = chosen.units if "units" in given else usual
        plain = {it: getattr(Settings, it) for it in method.settings - {"seed", "metric", "order"}}
        plain["units"] = units
        return replace(chosen, **plain | method.defaults(units) | given)

    def classes_column(self, data: Dataset) -> str:
        """The column of labels that gives each row its class."""
        if self.class_column:
            if self.class_column not in data.labels:
                raise Refusal(
                    f"{self.learning_method.title} learns the classes in "
                    f"{checks.shown(self.class_column)}, so that must be a column of labels. "
                    "Make it one, or choose other classes."
                )
            return self.class_column
        small = (name for name, texts in data.labels.items() if len(set(texts)) < len(texts))
        if column := scoring.class_column(data) or next(small, ""):
            return column
        lack = "gives every row a label of its own" if data.labels else "has no labels"
        raise Refusal(
            f"{self.learning_method.title} learns from rows that are labeled with their class, and "
            f"this data {lack}. Choose data with classes, such as Iris, or another method."
        )

    def class_names(self, data: Dataset) -> list[str]:
        """The classes among the training rows, in order."""
        texts = data.labels[self.classes_column(data)]
        names = {texts[row] for row in data.training.tolist()} if data.held_out else set(texts)
        if not names - {""}:
            raise Refusal("No row that the map learns from has a class.")
        return sorted(names - {""})

    @property
    def duration(self) -> int:
        """The number of steps after which the default laws have little left to do."""
        return round(TIME_CONSTANTS_PER_RUN * self.time_constant)

    def differences(self, other: "Settings") -> dict[str, Value]:
        """Our values, where they are not the other's."""
        return {name: value for name, value in vars(self).items() if value != getattr(other, name)}

    def matters(self, name: str) -> bool:
        """Whether the named setting has any effect, given the others."""
        offered = self.learning_method.settings
        if name != "method" and name not in offered:
            return False
        has_alpha, has_sigma = self.learning_rule.has_rate, "distance_factor" in offered
        if "neighborhood" in offered and self.neighborhood == "table":
            has_sigma = False
        laws = {self.learning_law} if has_alpha else set()
        laws |= {self.distance_law} if has_sigma else set()
        return {
            "rows": len(self.shape) == 2,
            "columns": len(self.shape) == 2,
            "length": self.lattice in ("chain", "ring"),
            "edges": self.lattice == "graph",
            "order": self.learning_rule.has_one_input,
            "temperature": self.learning_rule.has_one_input,
            "learning_factor": has_alpha,
            "learning_law": has_alpha,
            "learning_floor": has_alpha and self.learning_law != "constant",
            "table": not has_sigma,
            "distance_factor": has_sigma,
            "distance_law": has_sigma,
            "distance_floor": has_sigma and self.distance_law != "constant",
            "time_constant": bool(laws - {"constant", "per-epoch"}),
            "epoch_factor": "per-epoch" in laws,
        }.get(name, True)

    def parameters(self, data: Dataset) -> Parameters:
        epoch = self.learning_rule.steps_per_epoch(len(data.training))
        slower = 2 if self.learning_law == "exponential" else 1  # by default α fades over 2λ
        return Parameters(
            shape=self.shape,
            dimension=len(data.features),
            learning_rate=self._schedule(
                self.learning_law, self.learning_factor, self.learning_floor, epoch, slower
            ),
            neighborhood_size=self._schedule(
                self.distance_law, self.distance_factor, self.sigma_floor, epoch
            ),
            metric=self.metric,
            seed=self.seed,
            order=self.order,
            method=self.method,
            conscience=self.conscience if self.matters("conscience") else 0.0,
            classes=self._unit_classes(data) if self.learning_method.has_classes else (),
            **self._lattice_parameters() if self.learning_method.has_lattice else {},
        )

    def _lattice_parameters(self) -> dict[str, Any]:
        topology = "hexagonal" if self.lattice.startswith("hexagon") else "rectangular"
        return {
            "topology": _graph(self.edges) if self.lattice == "graph" else topology,
            "wrap": self.lattice in ("ring", "torus", "hexagonal-torus"),
            "neighborhood": _table(self.table)
            if self.neighborhood == "table"
            else self.neighborhood,
            "temperature": self.temperature,
        }

    def _unit_classes(self, data: Dataset) -> list[str]:
        """The classes take turns, so that each has about as many units."""
        names = self.class_names(data)
        if self.units < len(names):
            raise Refusal(
                f"{self.learning_method.title} needs a unit for each of the {len(names):,} "
                f"classes, and has only {self.units:,}."
            )
        return [names[unit % len(names)] for unit in range(self.units)]

    def _schedule(
        self, law: str, start: float, floor: float, epoch: int, slower: int = 1
    ) -> Schedule:
        match law:
            case "constant":
                return Constant(start)
            case "linear":
                return Linear(max(start, floor), floor, self.duration)
            case "inverse-time":
                return InverseTime(start, self.time_constant, floor)
            case "per-epoch":
                return PerEpoch(start, self.epoch_factor, epoch, floor)
        return Exponential(start, slower * self.time_constant, floor)


SETTINGS: dict[str, Setting] = {it.name: it.metadata["setting"] for it in fields(Settings)}


def expected_rows(data: Dataset) -> int:
    """A drawing may be given its units before it has its points, so a sketch gets room to grow."""
    is_sketch = data.kind == "points" and len(data) <= _POINTS_IN_A_SKETCH
    return _POINTS_TO_COME if is_sketch else len(data)


def time_constant_for(steps: int) -> float:
    """The time constant with which a run is over after so many steps."""
    low, high = SETTINGS["time_constant"].bounds
    return min(max(steps / TIME_CONSTANTS_PER_RUN, low), high)


@lru_cache(maxsize=64)
def _graph(text: str) -> Graph:
    paths = read_paths(text)
    nodes = dict.fromkeys(name for path in paths for name in path)
    if not nodes:
        raise Refusal("Edges must be paths through named nodes, as in A-B-C, B-D.")
    limits.check("nodes", len(nodes), limits.GRAPH_NODES)
    return Graph(nodes, [edge for path in paths for edge in itertools.pairwise(path)])


@lru_cache(maxsize=64)
def _table(text: str) -> tuple[float, ...]:
    if not text.strip():
        return ()  # refused only by a map that uses the table
    try:
        return tuple(map(float, read_list(text, length=1)))  # a bare 0,5 is one half
    except Refusal as error:
        raise Refusal(f"The influence table must be numbers, as in 1 0.5. {error}") from None
