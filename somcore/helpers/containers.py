"""Getting numbers and names out of DataFrames and masked, sparse and structured arrays.

They are known by what they can do, so that the library needs neither pandas nor SciPy.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np


def as_array(values: Any) -> np.ndarray:
    """A plain array, with NaN for each cell that is masked or NA."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    if hasattr(values, "toarray"):
        return values.toarray()
    if isinstance(values, list | tuple) and any(map(_has_mask, values)):
        return np.array([as_array(it) for it in values])
    array = np.asanyarray(values)
    if array.dtype.names:
        from numpy.lib.recfunctions import structured_to_unstructured  # slow to load

        array = structured_to_unstructured(array)
    if _has_mask(array) and np.ma.is_masked(array):
        array = np.where(np.ma.getmaskarray(array), np.nan, np.asarray(array))
    if array.dtype == object and (pandas := sys.modules.get("pandas")):
        array = np.where(pandas.isna(array), np.nan, array)
    return np.asarray(array)


def is_missing(cell: Any) -> bool:
    """Whether a cell is None, or differs from itself as NaN and NaT do, or is `pd.NA`."""
    is_itself = cell == cell
    return cell is None or not (is_itself is True or is_itself is np.True_)


def _has_mask(values: Any) -> bool:
    """Known without `numpy.ma`, which is slow to load."""
    return isinstance(values, np.ndarray) and hasattr(values, "mask")


def column_names(values: Any, known: Sequence[str] = ()) -> tuple[str, ...]:
    """The names of a table's columns, or of one row's cells, as text. 0, 1, 2… are no names.

    A Series may be a row or a column, so its numbers count only if they are the `known` names.
    """
    if not (keys := column_keys(values)):
        return ()
    names = tuple(map(str, keys))
    if all(isinstance(key, int | np.integer) and key == at for at, key in enumerate(keys)):
        return ()
    if hasattr(values, "columns") or all(isinstance(key, str) for key in keys):
        return names
    return names if len(known) > 1 and set(known) <= set(names) else ()


def column_keys(values: Any) -> tuple[Any, ...]:
    """What picks each column out of `values`: a name, but maybe a year or a tuple."""
    if isinstance(values, np.ndarray | np.void):
        return values.dtype.names or ()
    if hasattr(values, "columns"):
        return tuple(values.columns)
    return tuple(values.index) if hasattr(values, "iloc") else ()
