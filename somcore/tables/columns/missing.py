"""Numbers that stand for "missing", such as -9999 or a 99 among ratings."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from somcore.checks import Floats, shown
from somcore.tables.cells.numbers import number
from somcore.tables.choices import Choices, codes_of
from somcore.tables.columns.column import ColumnDraft
from somcore.tables.remarks import Reading, Remark

_NINES = [999, 9999, 99999, 999999, 9999999, 999.9, 9999.9, 999.99, 9999.99]
_USUAL_CODES = [*_NINES, *(-code for code in _NINES), -99, -99.9, -99.99]
_FAR = 10  # times the column's largest value
_FEWEST_ROWS = 5  # among fewer, any value lies apart
_WIDE_GAP = 3  # times the range of the other values
_MOST_AT_ONE_END = 4
_NEGATIVE_CODES = (-1, -7, -8, -9)
# A survey's, such as 99, 98 and 77, or the ends of the whole numbers that a machine stores.
_LIKE_A_CODE = re.compile(r"-[789]|-?(9+[6-9](\.9+)?|77+|88+|3276[78]|65535|214748364[78])")
_HUGE = 1e20  # as netCDF's and GIS programs' fill values are


def drop_certain_codes(draft: ColumnDraft, choices: Choices) -> None:
    """-9999 and its kin are missing where they lie far outside the column's range."""
    known = np.append(draft.known, draft.learned)
    are_codes = np.isin(known, _USUAL_CODES)
    others = known[~are_codes]
    for code in np.unique(known[are_codes]).tolist():
        if others.size:
            is_far = abs(code) > _FAR * np.abs(others).max() or code < 0 <= others.min()
        else:
            is_far = code <= -999
        if is_far and not _is_real(code, draft, choices):
            draft.values[draft.values == code] = np.nan
            draft.dropped_codes.append(f"{draft.name}={_written(code)}")
            text = f"{code:.10g} is far outside the range of {shown(draft.name)}, so it is missing."
            undo = Reading("It is a value", {"real_value": [_written(code)]})
            draft.notes.append(Remark(text, (undo,)))


def ask_about_codes(features: list[ColumnDraft], choices: Choices) -> None:
    """An extreme that a gap parts from the rest may be a code."""
    found = [
        (draft, code)
        for draft in features
        if len(draft.values) + len(draft.learned) >= _FEWEST_ROWS
        for code in _suspects(np.append(draft.known, draft.learned))
        if not _is_real(code, draft, choices)
    ]
    codes = [code for _, code in found]
    for draft, code in found:
        text = _written(code)
        here = [f"{draft.name}={text}"]
        readings = [Reading("It means missing", {"missing_code": here})]
        if codes.count(code) > 1:
            readings.append(Reading("It does in every column", {"missing_code": [text]}))
        readings.append(Reading("It is a value", {"real_value": here}))
        question = f"{text} lies apart from the rest of {shown(draft.name)}. Does it mean missing?"
        draft.questions.append(Remark(question, tuple(readings)))


def _is_real(code: float, draft: ColumnDraft, choices: Choices) -> bool:
    """The user says so, or the map has learned from values on both sides of it."""
    was_learned = bool((draft.learned <= code).any() and (draft.learned >= code).any())
    said = map(number, codes_of(choices.real_value, draft.name))
    return choices.keep_codes or was_learned or code in said


def _suspects(values: Floats) -> list[float]:
    """Each end is judged without the other, since a column may have codes at both."""
    if not values.size:
        return []
    ends = [_outermost(values, np.min), _outermost(values, np.max)]
    found = []
    for codes, opposite in (ends, ends[::-1]):
        rest = values
        for other in filter(_is_like_a_code, opposite):
            rest = rest[rest != other]
        for depth, code in enumerate(codes, 1):
            count, rest = np.count_nonzero(values == code), rest[rest != code]
            if len(rest) > 2 and _stands_apart(code, int(count), rest):
                found += [it for it in codes[:depth] if it not in found]
    return found


def _outermost(values: Floats, end: Callable[[Floats], Any]) -> list[float]:
    """The value at that end. A code may have more beside it, as 98 stands beside 99."""
    found = [float(end(values))]
    while _is_like_a_code(found[-1]) and len(found) < _MOST_AT_ONE_END:
        values = values[values != found[-1]]
        if not values.size or not (_is_like_a_code(value := float(end(values))) or value == -1):
            break
        found.append(value)
    return found


def _stands_apart(end: float, count: int, rest: Floats) -> bool:
    low, high = float(rest.min()), float(rest.max())
    if end in _NEGATIVE_CODES and low > 0 and (count > 1 or not (rest % 1).any()):
        return len(np.unique(rest)) > 2  # fewer would be classes such as -1 and 1
    if low == high or max(low - end, end - high) <= _WIDE_GAP * (high - low):
        return False
    # Among counts that are mostly 0, any other count stands apart.
    is_sparse = 2 * np.count_nonzero(rest) < len(rest)
    is_repeated = 1 < count < len(rest) and not is_sparse and len(np.unique(rest)) > 2
    return _is_like_a_code(end) or (is_repeated and end != 0)  # 0 is an ordinary amount


def _is_like_a_code(value: float) -> bool:
    return abs(value) >= _HUGE or bool(_LIKE_A_CODE.fullmatch(_written(value)))


def _written(code: float) -> str:
    return repr(code).removesuffix(".0")
