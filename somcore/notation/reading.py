"""Numbers and lists of numbers as people type them."""

import re
from decimal import Decimal

from somcore import checks
from somcore.checks import Refusal
from somcore.helpers import limits

DASHES = "-−–—‐‑‒－"
#: Room for any float in full, with its separator.
CHARACTERS_PER_NUMBER = 30

_DASH = re.compile(rf"[{DASHES}]\s*")
_EQUALS = re.compile("[=≈]")
# In print, a vector may be followed by a sign for "transposed" and by punctuation.
_BRACKETED = re.compile(r"[(\[{](.*)[)\]}] ?(?:\^?[ᵀT⊤]|['′])?[.,;]?")
_DECIMAL = r"(?:\d{1,120}(?:[.,]\d{1,120}|\.)?|\.\d{1,120})(?:[eE][-+]?\d{1,3})?"
_ROOT = r"[*·]?(?:√|sqrt)"
_FACTOR = rf"(?:{_DECIMAL}|(?:{_DECIMAL}[*·]?)?(?:√|sqrt)(?:{_DECIMAL}|\({_DECIMAL}\)))"
_NUMBER = re.compile(rf"([-+]?)({_FACTOR})(?:/({_FACTOR}))?", re.ASCII)


def read_number(text: str) -> Decimal:
    """One number: −0.5, −0,5, 1/2, 3√5 or √45 ≈ 6.71. A Decimal remembers the places typed."""
    *forms, result = map(_value, _EQUALS.split(text.strip().lstrip("=≈")))
    for form in forms:
        last_place = Decimal(10) ** -min(places(form), places(result))
        if abs(form - result) >= last_place:
            raise Refusal(f"The two sides of {checks.shown(text.strip())} are not equal.")
    return result


def places(number: Decimal) -> int:
    """How many digits follow the decimal point."""
    return -int(number.as_tuple().exponent)


def read_whole(text: str) -> int:
    """Digits alone, since `read_number` would take 1,000 for one."""
    if not re.fullmatch(r"[0-9]{1,20}", text.strip()):
        raise Refusal(f"Enter a whole number in digits alone, not {checks.shown(text)}.")
    return int(text)


def readings(text: str) -> list[list[str]]:
    """The one or two ways to cut a list into numbers. The likelier one comes first."""
    text = _DASH.sub("-", " ".join(text.split())).lstrip("=≈ ")
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[1].strip()
    text = re.sub(r"(?<![,;]) ?([=≈]) ?", r"\1", text.replace("≈ ", "≈")).removesuffix(",")
    if ";" in text:
        return [re.split(r",?[; ]+", text.strip("; "))]
    at_commas = re.split(r" ?, ?| ", text)
    at_spaces = re.split(r" ?, | ,?", text)
    if at_spaces == at_commas or not all(map(is_number, at_spaces)):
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
        raise Refusal(
            f"{checks.shown(text.strip())} could be one number or two. "
            f"Write {'.'.join(ways[1])} or {'; '.join(ways[1])}."
        )
    if any(set(item) & set("()[]{}") and not is_number(item) for item in ways[0]):
        raise Refusal(f"{checks.shown(text.strip())} is not one list of numbers, like (2, −4).")
    return [read_number(item) for item in ways[0]]


def is_number(text: str) -> bool:
    return all(map(_NUMBER.fullmatch, _EQUALS.split(text.lstrip("=≈"))))


def _value(text: str) -> Decimal:
    text = text.strip()
    match = _NUMBER.fullmatch(_DASH.sub("-", text))
    if not match:
        raise Refusal(f"{checks.shown(text)} is not a number." if text else "Enter a number.")
    sign, numerator, divisor = match.groups()
    value = _factor(numerator)
    if divisor:
        if _factor(divisor) == 0:
            raise Refusal(f"{checks.shown(text)} divides by zero.")
        value /= _factor(divisor)
    return -value if sign == "-" else value


def _factor(text: str) -> Decimal:
    """A decimal, a root, or a decimal times a root."""
    times, *root = re.split(_ROOT, text.replace(",", "."))
    if not root:
        return Decimal(times)
    return Decimal(times or 1) * Decimal(root[0].strip("()")).sqrt()
