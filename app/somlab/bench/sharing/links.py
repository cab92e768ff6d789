"""A bench as the query of an address, and back. docs/formats.md lists the keys."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

import numpy as np

from somcore import checks
from somcore.catalog import CATALOG, Example
from somcore.checks import Refusal
from somcore.data import Dataset, examples
from somcore.helpers import limits
from somcore.runs import SETTINGS, Edit, Run, Settings
from somcore.runs.floors import lifted_to_floor, starts_below_floor
from somcore.runs.run import final_step
from somcore.runs.settings import Value
from somcore.runs.sweeps import Grid
from somlab import views
from somlab.bench.clock import BLANK
from somlab.bench.speeds import DEFAULT_SPEED, SPEEDS, implied_speed
from somlab.bench.state import Bench, new_seed
from somlab.views.heat import plane_choices
from somlab.views.snapshot import MOST_CLUSTERS, Backdrop, Display

VERSION = "1"
#: Only a link whose distance factor lies below its floor needs this version.
NEWEST_VERSION = "2"
LONGEST = 2000  # characters; mail programs and proxies cut longer addresses
LONG = "long"  # the key of an address that stands for a link too long to be one
PICKED, DRAWN, OWN = "picked", "drawn", "own"  # the sources of data that are not in the catalog
DRAWING_TITLE = "Your drawing"
MOST_PICKED_COLORS = 24
MOST_DRAWN_POINTS = 2000
ANOTHERS_DATA = (
    "The link names data that only its author's browser holds. Ask for the saved run, and open "
    "that in the Lab, under Download."
)

HIDEABLE = {
    "data": "Choice of data",
    "speed": "Speed",
    "learning_factor": "Learning factor",
    "distance_factor": "Distance factor",
    "time_constant": "Time constant",
    "seed": "Seed",
    "timeline": "Timeline",
    "explain": "Explain this step",
    "charts": "Charts",
    "more": "Further settings",
    "share": "Sharing",
    "header": "Header",
}
_MOST_PROBLEMS_SHOWN = 6
_DISPLAY_KEYS = tuple(asdict(Display()))
_DATA_KEYS = ("net", "data", "colors", "scaling", "held_out")
_OTHER_KEYS = (*_DATA_KEYS, "edits", "step", "speed", "hide", "task", "compare")


@dataclass
class Link:
    source: str
    runs: list[Run]
    step: int = 0
    display: Display = field(default_factory=Display)
    speed: int = DEFAULT_SPEED
    hidden: tuple[str, ...] = ()


def _example(source: str) -> Example:
    return CATALOG.get(source) or CATALOG["color" if source == PICKED else "square"]


def starting_settings(source: str) -> Settings:
    """The settings that the data opens with."""
    return _example(source).settings


def _implied_settings(source: str) -> Settings:
    """The settings that a link need not spell out."""
    return _example(source).link_settings


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def address(page: str, link: str) -> str:
    return link if len(link) <= LONGEST else f"page={page}&{LONG}={checksum(link)}"


def is_as_shipped(source: str, data: Dataset) -> bool:
    return source in CATALOG and data.scaling == CATALOG[source].load(0).scaling


def picked_colors(codes: Sequence[str]) -> Dataset:
    limits.check("colors", len(codes), MOST_PICKED_COLORS)
    return examples.colors("Your colors", [examples.from_hex(code) for code in codes])


def drawn_points(points: Sequence[Sequence[float]]) -> Dataset:
    limits.check("drawn points", len(points), MOST_DRAWN_POINTS)
    return examples.points(DRAWING_TITLE, points) if points else BLANK


def hidden_names(hidden: Sequence[str]) -> set[str]:
    """The settings that have no control while these parts are hidden."""
    names = SETTINGS.keys() & set(hidden)
    return names | (SETTINGS.keys() - HIDEABLE.keys()) if "more" in hidden else names


def hidden_settings(link: Link) -> dict[str, Value]:
    """What the link's author has changed and then hidden."""
    changed = link.runs[0].settings.differences(_implied_settings(link.source))
    return {name: changed[name] for name in (changed.keys() & hidden_names(link.hidden)) - {"seed"}}


def write(page: str, bench: Bench, hidden: Sequence[str] = ()) -> str:
    """Everything but the step, which the browser adds as it plays."""
    keys = {"page": page, "v": VERSION} | map_keys(bench.source, bench.intended_runs, bench.display)
    if bench.speed != implied_speed(bench.runs):
        keys["speed"] = str(bench.speed)
    if hidden:
        keys["hide"] = ",".join(hidden)
    return urlencode(keys, safe=":,")


def map_keys(source: str, runs: Sequence[Run], display: Display) -> dict[str, str]:
    """The keys that say what the maps are, and how they are shown."""
    (first, *others), data = runs, runs[0].data
    keys = {"net": source}
    if source == PICKED:
        keys["colors"] = ",".join(examples.hex_code(rgb)[1:] for rgb in data.values)
    elif source not in CATALOG:
        keys["data"] = data.checksum
    if not is_as_shipped(source, data):
        keys["scaling"] = data.scaling
    if data.held_out:
        keys["held_out"] = str(data.held_out)
    keys["seed"] = str(first.settings.seed)
    if any(map(starts_below_floor, runs)):
        keys["v"] = NEWEST_VERSION
    starting = replace(_implied_settings(source), seed=first.settings.seed)
    keys |= _run_keys(first, starting, starting, "")
    for other in others:
        keys |= {"compare": "1"} | _run_keys(other, first.settings, starting, "b.")
    return keys | display_keys(display)


def _run_keys(run: Run, base: Settings, starting: Settings, prefix: str) -> dict[str, str]:
    changed = run.settings.differences(base)
    if "method" in changed:
        changed["units"] = run.settings.units
        changed |= run.settings.differences(_with_method(starting, run.data, changed))
    keys = {name: SETTINGS[name].spell(it) for name, it in changed.items()}
    if run.edits:
        keys["edits"] = ",".join(edit.spell() for edit in run.edits)
    if run.waits_at is not None:
        keys["waits_at"] = str(run.waits_at)
    return {prefix + name: value for name, value in keys.items()}


def _with_method(starting: Settings, data: Dataset, values: Mapping[str, Any]) -> Settings:
    """The settings that a link need not spell out once it names another method."""
    given = {name: values[name] for name in ("units", "class_column") if name in values}
    return starting.for_method(values["method"], data, **given)


def display_keys(display: Display) -> dict[str, str]:
    keys = asdict(display) | {
        "views": ",".join(display.views),
        "turn": ",".join(map(str, display.turn)),
        "outliers": int(display.outliers),
    }
    return {key: str(value) for key, value in keys.items() if value}


class Reader:
    """Reads each key on its own. A bad one is named in `problems`, and the others still apply."""

    def __init__(self, query: Mapping[str, str]) -> None:
        self.query = query
        self.problems: list[str] = []

    @contextmanager
    def trying(self, key: str) -> Iterator[None]:
        try:
            yield
        except Refusal as error:
            self.problems.append(f"The link's “{key[:40]}” was left out. {error}")

    def whole(self, key: str, default: int, low: int, high: int) -> int:
        with self.trying(key):
            return checks.whole(f"The {key}", _number(self.query.get(key, default)), low, high)
        return default

    def report(self) -> str:
        lines = self.problems[:_MOST_PROBLEMS_SHOWN]
        if more := len(self.problems) - len(lines):
            lines.append(f"And {more} more.")
        return "\n".join(lines)

    def read(self, sources: Sequence[str], kept: Dataset | None = None) -> Link:
        """`sources` are those that the page offers, its default first; `kept` is the tab's data."""
        second = [f"b.{name}" for name in (*SETTINGS, "edits", "waits_at") if name != "seed"]
        known = [*_OTHER_KEYS, *_DISPLAY_KEYS, *SETTINGS]
        self.check_keys([*known, "waits_at", *second] if "compare" in self.query else known)
        source, data = sources[0], None
        with self.trying("net"):
            source, data = self._source(sources, kept)
        base = replace(_implied_settings(source), seed=new_seed())
        if "seed" in self.query:
            with self.trying("seed"):
                base = replace(base, seed=int(SETTINGS["seed"].parse(self.query["seed"])))
        data = CATALOG[source].load(base.seed) if data is None else data
        with self.trying("scaling"):
            data = data.rescaled(self.query.get("scaling", data.scaling))
        with self.trying("held_out"):
            data = data.holding_out(_number(self.query.get("held_out", 0), float))
        runs = [self._run(data, base, base, "")]
        if "compare" in self.query:
            runs.append(self._run(data, runs[0].settings, base, "b."))
            runs = [self._waiting(runs[0], "waits_at"), self._waiting(runs[1], "b.waits_at")]
        if self.query.get("v") != NEWEST_VERSION:
            runs = [lifted_to_floor(run) for run in runs]
        link = Link(source, runs, display=self.display(runs[0]))
        link.step = self.whole("step", 0, 0, final_step(runs))
        link.speed = self.whole("speed", implied_speed(runs), SPEEDS[0], SPEEDS[-1])
        for part in filter(None, self.query.get("hide", "").split(",")):
            with self.trying("hide"):
                link.hidden += (checks.one_of("control", part, HIDEABLE),)
        return link

    def check_keys(self, known: Sequence[str]) -> None:
        with self.trying("v"):
            checks.one_of("link version", self.query.get("v", VERSION), (VERSION, NEWEST_VERSION))
        self.problems += [
            f"The link's “{key[:40]}” was left out. It has no meaning here."
            for key in self.query
            if key not in ("page", "v", *known)
        ]

    def _source(self, sources: Sequence[str], kept: Dataset | None) -> tuple[str, Dataset | None]:
        source = checks.one_of("net", self.query.get("net", sources[0]).lower(), sources)
        if source == PICKED:
            return source, picked_colors(self.query.get("colors", "").split(","))
        if source in CATALOG:
            return source, None
        if kept is None or kept.checksum != self.query.get("data"):
            raise Refusal(ANOTHERS_DATA)
        return source, kept

    def _run(self, data: Dataset, base: Settings, starting: Settings, prefix: str) -> Run:
        values: dict[str, Any] = {}
        for name, setting in SETTINGS.items():
            if prefix + name in self.query and name != "seed":
                with self.trying(prefix + name):
                    values[name] = setting.parse(self.query[prefix + name])

        def fitting(settings: Settings, edits: Sequence[Edit] = ()) -> Run:
            run = Run(data, settings, tuple(edits))
            run.check_limits()
            return run

        if (method := values.pop("method", base.method)) != base.method:
            with self.trying(prefix + "method"):
                base = fitting(_with_method(starting, data, values | {"method": method})).settings
        try:
            base = fitting(replace(base, **values)).settings
        except Refusal:  # some do not go together: find out which
            for name, value in values.items():
                with self.trying(prefix + name):
                    base = fitting(replace(base, **{name: value})).settings

        edits: list[Edit] = []
        quick = replace(base, metric="euclidean")  # under cosine, each Run would scan the data
        with self.trying(prefix + "edits"):
            texts = [text for text in self.query.get(prefix + "edits", "").split(",") if text]
            limits.check("edits", len(texts), limits.EDITS)
            for text in texts:
                with self.trying(f"{prefix}edits: {text}"):
                    edits += fitting(quick, [Edit.parse(text)]).edits
            return fitting(base, sorted(edits, key=lambda edit: edit.step))
        return Run(data, base)

    def _waiting(self, run: Run, key: str) -> Run:
        if key in self.query:
            with self.trying(key):
                return replace(run, waits_at=_number(self.query[key]))
        return run

    def display(self, run: Run) -> Display:
        data, query, choices = run.data, self.query, dict[str, Any]()
        backdrop = Backdrop(data, run.settings.parameters(data).lattice, np.arange(0))
        readers: dict[str, Callable[[str], object]] = {
            "views": lambda text: tuple(
                checks.one_of("view", name, views.offered(backdrop)) for name in text.split(",")[:2]
            ),
            "label": lambda text: checks.one_of("label", text, data.labels),
            "features": lambda text: checks.one_of("features", text, plane_choices(data)),
            "clusters": lambda text: checks.whole("Clusters", _number(text), 0, MOST_CLUSTERS),
            "shade": lambda text: checks.one_of("column of numbers", text, data.label_values),
            "outliers": lambda text: checks.one_of("value", text, ("0", "1")) == "1",
            "turn": _turn,
            "grid": lambda text: Grid.parse(text).spell(),
            "grid_of": str,  # the grid reads it
        }
        for key in query.keys() & readers:
            with self.trying(key):
                choices[key] = readers[key](query[key])
        return Display(**choices)


def _number(text: str | int, kind: type = int) -> Any:
    """The number, or the text itself for a check to refuse in its own words."""
    try:
        return kind(text)
    except ValueError:
        return text


def _turn(text: str) -> tuple[int, ...]:
    right, _, forward = text.partition(",")
    return tuple(checks.whole("An angle", _number(it), -360, 360) for it in (right, forward))
