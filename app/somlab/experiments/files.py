"""The experiments' TOML files: those that are shipped, and the course's. See docs/formats.md."""

from functools import cache
from pathlib import Path
from typing import Any

from somcore import Refusal, checks
from somcore.measures.diagnosis import folded_share
from somcore.runs import SETTINGS, map_at
from somlab.course import folder, keys
from somlab.experiments.experiment import Claim, Experiment, Side, Sweep
from somlab.experiments.measures import MEASURES
from somlab.templating import PACKAGE

FORMAT = 1
FOLDER = PACKAGE / "experiments" / "shipped"
_NEEDED = ("title", "question", "options", "answer", "explanation", "net")
_OPTIONAL = ("view", "steps", "settings", "maps", "claims", "sweep", "labels", "placed")


def read(path: Path) -> Experiment:
    given = keys.parse(path.read_bytes())
    if given.pop("format", None) != FORMAT:
        raise Refusal(f"It needs the line: format = {FORMAT}")
    keys.having(given, _NEEDED, _OPTIONAL)
    given["title"] = keys.text("title", given["title"])
    for name in ("question", "explanation"):
        given[name] = keys.markdown_text(name, given[name])
    options = keys.listed("options", given["options"], at_least=1)
    given["options"] = [keys.markdown_text("An option", option) for option in options]
    given["settings"] = _settings(given.get("settings", {}))
    labels = keys.table("labels", given.get("labels", {}))
    given["labels"] = {old: keys.text("A label", new) for old, new in labels.items()}
    given["placed"] = tuple(map(_place, keys.listed("placed", given.get("placed", []))))
    for name, word, read_one in (("maps", "map", _side), ("claims", "claim", _claim)):
        found = []
        for number, table in enumerate(keys.listed(f"[[{name}]]", given.get(name, [])), 1):
            with keys.within(f"{word} {number}"):
                found.append(read_one(table))
        given[name] = tuple(found)
    if "sweep" in given:
        with keys.within("the sweep"):
            given["sweep"] = _sweep(given["sweep"])
    return Experiment(**given)


def _settings(given: Any) -> dict[str, Any]:
    for name, value in keys.table("settings", given).items():
        SETTINGS[checks.one_of("setting", name, SETTINGS)].check(value)
    return given


def _place(given: Any) -> tuple[float, ...]:
    weights = keys.listed("Each entry of placed", given, at_least=1)
    return tuple(checks.number("A placed unit's weight", weight) for weight in weights)


def _side(given: Any) -> Side:
    keys.having(given, ["label"], ["settings", "scaling"])
    scaling = keys.text("scaling", given.get("scaling", ""))
    return Side(keys.text("label", given["label"]), _settings(given.get("settings", {})), scaling)


def _claim(given: Any) -> Claim:
    keys.having(given, ["measure", "a", "b"])
    measure = checks.one_of("measure", given["measure"], MEASURES)
    return Claim(measure, keys.bounds("a", given["a"]), keys.bounds("b", given["b"]))


def _sweep(given: Any) -> Sweep:
    keys.having(given, ["setting", "values", "seeds", "expected"])
    values = keys.listed("values", given["values"], at_least=1)
    for value in values:
        checks.number("Each of the values", value)
    seeds = checks.whole("seeds", given["seeds"], 1)
    return Sweep(given["setting"], values, seeds, keys.listed("expected", given["expected"]))


def _try_measures(experiment: Experiment) -> None:
    """Measure the untrained maps, so that a measure that does not suit them is found now."""
    runs = experiment.runs(0)
    maps = [map_at(run, 0) for run in runs]
    if experiment.sweep:
        with keys.within("the sweep, which counts untwisted nets"):
            for som in maps:
                folded_share(som)
    else:
        with keys.within("the claims"):
            experiment.measured(runs, maps)


def _without_number(path: Path) -> str:
    return folder.stem(path).lstrip("0123456789-") or folder.stem(path)


def _shipped_paths() -> dict[str, Path]:
    return {_without_number(path): path for path in FOLDER.glob("*.toml")}


@cache
def course_experiments() -> dict[str, tuple[Path, Experiment]]:
    """Those that can be used, by their names in links. An earlier file never loses its name."""
    taken = {name: f"SOM Lab's own {path.name}" for name, path in _shipped_paths().items()}
    found = {}
    for path in folder.current().experiments:
        name, whole_name = _without_number(path), folder.stem(path)
        try:
            experiment = read(path)
            _try_measures(experiment)
            if name in taken and whole_name in taken:
                raise Refusal(f"Links could not tell it from {taken[name]}. Rename it.")
        except (Refusal, OSError) as problem:
            folder.report_left_out(path, problem)
            continue
        if name in taken:
            folder.report(
                path,
                f"has the same name as {taken[name]}, so its link keeps the number: "
                f"experiment={whole_name}",
            )
            name = whole_name
        taken[name], found[name] = path.name, (path, experiment)
    return found


@cache
def experiments() -> dict[str, Experiment]:
    """All of them by name, in the order of their files."""
    course = course_experiments()  # first, since it adds the course's data to the catalog
    found = {name: (path, read(path)) for name, path in _shipped_paths().items()} | course
    return {name: found[name][1] for name in sorted(found, key=lambda it: found[it][0].name)}


def number_of(name: str) -> int:
    return list(experiments()).index(name) + 1


def numbered_title(name: str) -> str:
    return f"{number_of(name)}. {experiments()[name].title}"


def following(name: str) -> str:
    """The name of the next experiment, or "" after the last."""
    return [*experiments(), ""][number_of(name)]
