"""Checks at the library's boundary. Each error says what is wrong and what is valid."""

import math
from collections.abc import Collection, Hashable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from somcore.helpers import containers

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
    if isinstance(value, np.float32 | np.float16):  # LARGEST would overflow in these
        value = float(value)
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


def is_ordinary(array: Floats) -> bool:
    """A quick proof that no cell is missing or too large. What fails it needs a closer look."""
    return bool(np.vdot(array, array) < LARGEST)


def floats(name: str, values: ArrayLike, missing: bool = False) -> Floats:
    """`values` as an array of finite floats. With `missing`, NaN may mark an absent cell."""
    try:
        array = containers.as_array(values)
        if array.dtype.kind in "cmM":
            raise TypeError("they are complex" if array.dtype.kind == "c" else "they are times")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        _check_columns(name, values)
        raise Refusal(f"{name} must be real numbers in rows of one length: {error}") from None
    if is_ordinary(array):
        return array
    bad = np.abs(array) > LARGEST if missing else ~(np.abs(array) <= LARGEST)
    if bad.any():
        where = tuple(np.argwhere(bad)[0].tolist())
        hint = " (NaN marks a missing cell)" if missing else ""
        raise Refusal(
            f"{name} must be finite numbers no larger than {LARGEST:g}{hint}; "
            f"found {array[where]} at index {where}."
        )
    return array


def _check_columns(name: str, table: Any) -> None:
    """Name a column that holds something other than numbers."""
    if not containers.column_names(table):
        return
    for column in containers.column_keys(table):
        try:
            cells = containers.as_array(table[column])
            if cells.dtype.kind in "mM":
                raise TypeError
            cells.astype(np.float64)
        except (TypeError, ValueError):
            raise Refusal(
                f"{name} must be real numbers, but the column {shown(column)} holds others. "
                "Leave it out, or give it as labels."
            ) from None


def by_name(data: Any, names: Sequence[str]) -> Any:
    """The named columns of `data`, in that order. Without names on both sides, all of it."""
    given = containers.column_names(data, names)
    if not given or not names or given == tuple(names):
        return data
    keys = containers.column_keys(data)
    return data[[keys[place] for place in places_of(names, given)]]


def places_of(names: Sequence[str], given: Sequence[str]) -> list[int]:
    """Where each of `names` is among the columns that are given."""
    if tuple(names) == tuple(given):
        return list(range(len(names)))
    for name in names:
        if name not in given:
            raise Refusal(f"The data has no column {shown(name)}. It has {shown(given)}.")
        if given.count(name) > 1 or names.count(name) > 1:
            raise Refusal(f"Two columns are named {shown(name)}, so they cannot be matched.")
    return [given.index(name) for name in names]


def labels(given: Any, rows: int) -> list[Hashable]:
    """One label for each row, from a list or from a single column. A missing one is None."""
    found = np.asanyarray(given).tolist() if hasattr(given, "shape") else list(given)
    if len(found) != rows:
        raise Refusal(f"There are {rows} rows but {len(found)} labels. Give one per row.")
    found = [it[0] if isinstance(it, list) and len(it) == 1 else it for it in found]
    if not all(isinstance(it, Hashable) for it in found):
        raise Refusal("The labels must be a single column, with one label per row.")
    return [None if containers.is_missing(it) else it for it in found]


def classes(given: Any, rows: int) -> list[Hashable]:
    """As `labels`, but an empty text is missing too: a row without a class."""
    return [None if it == "" else it for it in labels(given, rows)]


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
    check_rows(rows, dimension)
    return rows


def check_rows(rows: Floats, dimension: int | None) -> None:
    if dimension is not None and rows.shape[1] != dimension:
        raise Refusal(
            f"The input has length {rows.shape[1]}, but the map's dimension is {dimension}."
        )
    if not is_ordinary(rows[:, 0]) and (blank := np.isnan(rows).all(axis=1)).any():
        raise Refusal(
            f"Every cell of input {blank.argmax()} is missing (NaN). It needs at least one number."
        )
