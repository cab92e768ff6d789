"""Checks at the library's boundary. Each error says what is wrong and what is valid."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Squares of numbers up to this size, and their sums, still fit in a float.
LARGEST = 1e100


class Refusal(ValueError):
    """Bad input. Its text is meant for the user, and names the cause."""


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 40 else text[:39] + "…"


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Refusal(f"Unknown {name} {shown(value)}. Choose from: {', '.join(choices)}.")
    return value


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and abs(value) <= LARGEST and low <= value <= high):
        raise Refusal(f"{name} must be a finite number{_span(low, high)}, not {shown(value)}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    if number(name, value) <= 0:
        raise Refusal(f"{name} must be greater than 0, not {shown(value)}.")
    return float(value)


def whole(name: str, value: Any, low: float = 0, high: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise Refusal(f"{name} must be a whole number{_span(low, high)}, not {shown(value)}.")
    return int(value)


def _span(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low:,.10g} to {high:,.10g}"
    return f" of at least {low:,.10g}" if low > -math.inf else ""


def floats(name: str, values: ArrayLike, missing: bool = False) -> Floats:
    """`values` as an array of finite floats. With `missing`, NaN may mark an absent cell."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise Refusal(f"{name} must be real numbers in rows of one length: {error}") from None
    bad = np.abs(array) > LARGEST if missing else ~(np.abs(array) <= LARGEST)
    if bad.any():
        where = tuple(np.argwhere(bad)[0].tolist())
        hint = " (NaN marks a missing cell)" if missing else ""
        raise Refusal(
            f"{name} must be finite numbers no larger than {LARGEST:g}{hint}; "
            f"found {array[where]} at index {where}."
        )
    return array


def shaped(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = floats(name, values)
    if array.shape != shape:
        raise Refusal(f"{name} must have shape {shape}, not {array.shape}.")
    return array


def table(data: ArrayLike, dimension: int | None = None) -> Floats:
    """`data` as one input per row, each with at least one known cell."""
    rows = floats("The data", data, missing=True)
    if rows.size == 0:
        raise Refusal("The data is empty. Give at least one row with one number.")
    if rows.ndim == 1 and dimension == 1:
        rows = rows[:, None]
    if rows.ndim != 2:
        raise Refusal(f"The data must be a table of one input per row, not shape {rows.shape}.")
    if dimension is not None and rows.shape[1] != dimension:
        raise Refusal(
            f"The input has length {rows.shape[1]}, but the map's dimension is {dimension}."
        )
    if (blank := np.isnan(rows).all(axis=1)).any():
        raise Refusal(
            f"Every cell of input {blank.argmax()} is missing (NaN). It needs at least one number."
        )
    return rows
