"""Checks of what a teacher writes in a TOML file. Each refusal says where the mistake is."""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from somcore import Refusal, checks
from somlab.templating import markdown


def parse(content: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal("It is not plain text in UTF-8. Save it as that.") from None
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"It is not valid TOML: {error}.") from None


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place, such as "claim 2", before any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"In {place}: {refusal}") from None


def table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(f"{name} must be keys with values, not {checks.shown(value)}.")
    return value


def having(value: Any, needed: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    """A table with all the needed keys, and no unknown one."""
    for key in table("This", value):
        checks.one_of("key", key, [*needed, *optional])
    for key in needed:
        if key not in value:
            raise Refusal(f"The key '{key}' is missing.")
    return value


def listed(name: str, value: Any, at_least: int = 0) -> list[Any]:
    if not isinstance(value, list):
        raise Refusal(f"{name} must be a list in square brackets, not {checks.shown(value)}.")
    if len(value) < at_least:
        raise Refusal(f"{name} must list at least {checks.counted(at_least, 'value')}.")
    return value


def text(name: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise Refusal(f"{name} must be a text in quotes, not {checks.shown(value)}.")
    return str(value)


def markdown_text(name: str, value: Any) -> str:
    words = text(name, value)
    try:
        markdown(words)
    except Exception:  # latex2mathml's errors have no common base
        raise Refusal(f"{name} has a formula between $ signs that cannot be typeset.") from None
    return words


def bounds(name: str, value: Any) -> tuple[float, float]:
    match value:
        case [int() | float() as low, int() | float() as high] if low <= high:
            return low, high
    raise Refusal(
        f"{name} must be a lowest and a highest value, such as [0, 0.075], "
        f"not {checks.shown(value)}."
    )
