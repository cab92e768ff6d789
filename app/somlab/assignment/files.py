"""The course's NAME.assignment.toml files. See docs/formats.md."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from somcore import Refusal, checks
from somcore.exercises import LEVELS
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.helpers import limits
from somcore.runs import map_at
from somlab.assignment import maps
from somlab.assignment.tasks import (
    Assignment,
    ExerciseTask,
    ExperimentTask,
    MapTask,
    Task,
    checksum,
)
from somlab.bench.sharing.links import NEWEST_VERSION
from somlab.course import folder, keys
from somlab.experiments.files import experiments
from somlab.experiments.measures import AT_MOST_ONE, BETWEEN_MAPS, MEASURES
from somlab.worksheet.links import examples

FORMAT = 1
MOST_TASKS = 30
_MOST_POINTS = 1000
_MOST_NUMBERS_A_STEP = 200
_OF_ANY_TASK = ("text", "ask", "points", "written_points")
#: The key that gives a task its kind, and the further keys that this kind takes.
_KINDS = {"exercise": ["steps"], "level": ["steps"], "experiment": [], "map": ["goal"]}
_ANY_STUDENT = "0"
# Between double quotes, TOML reads the start of \tau, \beta, \frac or \rho as a control character.
_SWALLOWED_BACKSLASH = re.compile(r"(?<![\n\t])[\t\x08\f\r][a-z]")


def name_of(path: Path) -> str:
    return folder.composed(path.name[: -len(folder.ASSIGNMENT)])


@cache
def assignments() -> dict[str, Assignment]:
    """Those that can be used, by their names in links."""
    found = {}
    for path in folder.current().assignments:
        try:
            found[name_of(path)] = read(name_of(path), path.read_bytes())
        except (Refusal, OSError) as problem:
            folder.report_left_out(path, problem)
    return found


def read(name: str, content: bytes) -> Assignment:
    given = keys.parse(content)
    if given.pop("format", None) != FORMAT:
        raise Refusal(f"It needs the line: format = {FORMAT}")
    keys.having(given, ["title", "tasks"], ["text"])
    title, text = keys.text("title", given["title"]), _markdown(given, "text")
    tables = keys.listed("[[tasks]]", given["tasks"], at_least=1)
    limits.check("tasks", len(tables), MOST_TASKS)
    tasks, problems, seen = [], [], Counter[str]()
    for position, table in enumerate(tables, 1):
        try:
            task = _task(table, assignment=name, position=position)
        except Refusal as problem:
            problems.append(f"In task {position}: {problem}")
            continue
        # Several maps often share their data, and a count would pass one's answer on to another.
        key = (
            f"{task.key} {task.start_edition} {task.edition}"
            if isinstance(task, MapTask)
            else task.key
        )
        seen[key] += 1
        tasks.append(replace(task, key=f"{key} {seen[key]}"))
    if problems:
        raise Refusal(" ".join(problems))
    return Assignment(name, title, text, tuple(tasks))


def _markdown(given: dict[str, Any], name: str) -> str:
    text = keys.markdown_text(name, given.get(name, ""))
    if "$" in text and _SWALLOWED_BACKSLASH.search(text):
        raise Refusal(f"{name} has a backslash between double quotes. Put it in single quotes.")
    return text.strip()


def _task(given: Any, **common: Any) -> Task:
    kinds = [kind for kind in _KINDS if kind in keys.table("A task", given)]
    if len(kinds) > 1:
        raise Refusal(f"It has both '{kinds[0]}' and '{kinds[1]}'. Make two tasks of it.")
    keys.having(given, kinds, [*_OF_ANY_TASK, *(_KINDS[kinds[0]] if kinds else _KINDS)])
    common |= {name: _markdown(given, name) for name in ("text", "ask")}
    for name in given.keys() & {"points", "written_points"}:
        common[name] = checks.number(name, given[name], 0, _MOST_POINTS)
    match kinds:
        case ["exercise"] | ["level"]:
            task: Task = _exercise(given, common)
        case ["experiment"]:
            name = folder.composed(keys.text("experiment", given["experiment"]))
            checks.one_of("experiment", name, experiments())
            task = ExperimentTask(key=f"experiment {name}", name=name, **common)
        case ["map"]:
            task = _map(given, common)
        case _ if common["ask"]:
            task = Task(key=f"question {checksum(common['ask'].split())}", **common)
        case _:
            raise Refusal(f"It needs one of the keys: {', '.join(_KINDS)}, ask.")
    if task.written_points and not (task.ask and task.is_checked):
        raise Refusal(
            "written_points is for a task with both an 'ask' and an exercise, an experiment or a "
            "goal. Here, use points."
        )
    return task


def _exercise(given: dict[str, Any], common: dict[str, Any]) -> ExerciseTask:
    steps = checks.whole("steps", given.get("steps", STEPS_BY_HAND), 1, STEPS_BY_HAND)
    if "level" in given:
        level = checks.one_of("level", given["level"], LEVELS)
        return ExerciseTask(key=f"level {level}", source=level, most_steps=steps, **common)
    # The course's come last, and so win a name that a shipped one has too.
    known = {name.removeprefix(folder.PREFIX): it for name, it in examples().items()}
    name = folder.composed(keys.text("exercise", given["exercise"])).lower()
    name = checks.one_of("exercise", name.removeprefix(folder.PREFIX), known)
    limits.check("numbers in one step", known[name].numbers_per_step, _MOST_NUMBERS_A_STEP)
    return ExerciseTask(key=f"exercise {name}", source=known[name], most_steps=steps, **common)


def _map(given: dict[str, Any], common: dict[str, Any]) -> MapTask:
    """The link may be a whole address, as Copy link gives it."""
    query = keys.text("map", given["map"]).rpartition("?")[2]
    link = dict(parse_qsl(query.strip(), keep_blank_values=True))
    link = {key: value for key, value in link.items() if key not in ("page", "seed")}
    if "net" not in link:
        raise Refusal('map must name its data, as in "net=iris&rows=6&columns=6".')
    link["net"] = folder.composed(link["net"]).lower()
    link.setdefault("v", NEWEST_VERSION)
    goal = {}
    for name, bounds in keys.table("goal", given.get("goal", {})).items():
        checks.one_of("measure", name, [it for it in MEASURES if it not in BETWEEN_MAPS])
        goal[name] = keys.bounds(name, bounds)
        if name in AT_MOST_ONE and any(1 < bound < math.inf for bound in goal[name]):
            raise Refusal(f"{name} is a share from 0 to 1. For 5%, write 0.05.")
    task = MapTask(key=f"map {link['net']}", link=link, goal=goal, **common)
    first = task.start(_ANY_STUDENT).runs[0]
    with keys.within("the goal"):  # so that a measure that does not suit the map is found now
        for found in maps.measured(goal, first, map_at(first, 0), first):
            if found.value == maps.UNDEFINED:
                raise Refusal(f"This kind of map has no {found.title.lower()}.")
    return task
