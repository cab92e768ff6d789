"""Numbers as people type them, and as the working writes them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

from somcore import checks, limits
from somcore.checks import Refusal

DASHES = "-−–—‐‑‒－"
_DASH = re.compile(rf"[{DASHES}]\s*")
# In print, a vector may be followed by a sign for "transposed" and by punctuation.
_BRACKETED = re.compile(r"[(\[{](.*)[)\]}] ?[ᵀT]?[.,;]?")
_DECIMAL = r"(?:\d{1,120}(?:[.,]\d{1,120}|\.)?|\.\d{1,120})(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(
    rf"(?P<value>[-+]?{_DECIMAL})(?:/(?P<divisor>{_DECIMAL}))?"
    rf"|(?:√|sqrt)\(?(?P<square>{_DECIMAL})\)?",
    re.ASCII,
)
#: Room for any float in full, with its separator.
CHARACTERS_PER_NUMBER = 30
_EXACT_PLACES = 6
_ROUNDED_PLACES = 4
# Anything smaller is what floats leave of a zero.
_ZERO = 1e-12


def read_number(text: str) -> Decimal:
    """One number: −0.5, −0,5, 1/2 or √45. A Decimal remembers how many places were typed."""
    match = _NUMBER.fullmatch(_DASH.sub("-", text.strip()))
    if not match:
        raise Refusal(
            f"{checks.shown(text.strip())} is not a number." if text.strip() else "Enter a number."
        )
    part = {
        name: Decimal(found.replace(",", ".")) for name, found in match.groupdict().items() if found
    }
    if part.get("divisor") == 0:
        raise Refusal(f"{checks.shown(text.strip())} divides by zero.")
    if "square" in part:
        return part["square"].sqrt()
    return part["value"] / part["divisor"] if "divisor" in part else part["value"]


def read_whole(text: str) -> int:
    """Digits alone, since `read_number` would take 1,000 for one."""
    if not re.fullmatch(r"[0-9]{1,20}", text.strip()):
        raise Refusal(f"Enter a whole number in digits alone, not {checks.shown(text)}.")
    return int(text)


def readings(text: str) -> list[list[str]]:
    """The one or two ways to cut a list into numbers. The likelier one comes first."""
    text = _DASH.sub("-", " ".join(text.split()))
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[1].strip()
    if ";" in text:
        return [text.removesuffix(";").split(";")]
    text = text.removesuffix(",")
    at_commas = re.split(r" ?, ?| ", text)
    at_spaces = re.split(r" ?, | ,?", text)
    if at_spaces == at_commas or not all(map(_NUMBER.fullmatch, at_spaces)):
        return [at_commas]
    if bracketed and len(at_spaces) == 1:  # (2,4), as one number would need no brackets
        return [at_commas, at_spaces]
    spaces_alone_separate = len(at_spaces) > 1 and ", " not in text
    return [at_spaces] if spaces_alone_separate else [at_spaces, at_commas]


def read_list(text: str, length: int | None = None) -> list[Decimal]:
    """Numbers apart by semicolons, commas or spaces. The expected length decides what 2,4 is."""
    limits.check("characters", len(text), CHARACTERS_PER_NUMBER * limits.COLUMNS)
    ways = readings(text)
    ways = [way for way in ways if len(way) == length] or ways
    if len(ways) > 1 and len(ways[0]) == 1:
        whole, fraction = ways[1]
        raise Refusal(
            f"{checks.shown(text.strip())} could be one number or two. "
            f"Write {whole}.{fraction} or {whole}; {fraction}."
        )
    if any(set(item) & set("()[]{}") and not _NUMBER.fullmatch(item.strip()) for item in ways[0]):
        raise Refusal(f"{checks.shown(text.strip())} is not one list of numbers, like (2, −4).")
    return [read_number(item) for item in ways[0]]


def plain(value: float) -> float:
    """2 rather than 2.0, for a saved file."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def in_full(value: float) -> str:
    """Every digit, so that reading it gives the same number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("-", "−")


def is_exact(*values: float) -> bool:
    """Whether `written` loses nothing of these values."""
    return all(
        math.isclose(value, round(value, _EXACT_PLACES), rel_tol=1e-14, abs_tol=_ZERO)
        for value in values
    )


def written(value: float) -> str:
    """Exact if it is short, or else rounded to four places and at least three figures."""
    if is_exact(value):
        return in_full(float(f"{round(value, _EXACT_PLACES):.14g}"))
    return in_full(round(value, _ROUNDED_PLACES) if abs(value) >= 0.01 else float(f"{value:.3g}"))


def written_vector(values: Iterable[float]) -> str:
    return f"({', '.join(map(written, values))})"


def vector_in_full(values: Iterable[float]) -> str:
    return f"({', '.join(map(in_full, values))})"
