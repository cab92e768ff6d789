"""The questions that a link can name: an example, one of the course, or a generated one."""

from collections.abc import Mapping
from functools import cache
from urllib.parse import urlencode

from somcore import Refusal, checks
from somcore.exercises import PRESETS, Exercise, generate, preset
from somcore.notation.reading import read_whole
from somlab.course import folder

KEYS = ("page", "v", "exercise", "question", "level", "seed", "mode")


@cache
def examples() -> dict[str, Exercise]:
    return {name: preset(name) for name in PRESETS} | folder.current().exercises


def generated(level: str, seed: str) -> tuple[Exercise, str]:
    """The question, and its keys in a link."""
    number = read_whole(seed)
    return generate(level, number), urlencode({"level": level, "seed": number})


def of_example(name: str) -> str:
    return urlencode({"exercise": name}, safe=":")


def example_in(query: Mapping[str, str]) -> str:
    if "level" in query or "seed" in query:
        raise Refusal("A link names an exercise, or a level and a seed, but not both.")
    return checks.one_of("exercise", query["exercise"].lower(), examples())
