"""Whether a first row that looks like the others is a header all the same."""

from enum import Enum, auto
from itertools import pairwise

from somcore.tables.cells.raw_table import Row
from somcore.tables.rows.pattern import RowPattern

_YEARS = range(1800, 2101)
#: Fewer numbers than this are often in order by chance.
_LONG_SERIES = 5


class Verdict(Enum):
    HEADER = auto()
    DATA = auto()
    UNSURE = auto()


def judge(row: Row, below: list[Row], pattern: RowPattern) -> Verdict:
    if not pattern.valued:
        return _judge_text(row, below)
    numbers, others = pattern.numbers(row), [pattern.numbers(other) for other in below]
    # A word where the rows below have numbers, or an empty corner, hints at a header.
    has_odd_word = bool(set(pattern.words(row)).difference(*map(pattern.words, below)))
    lacks_corner = not row[0] and all(other[0] for other in below)
    if (has_odd_word or lacks_corner) and (_is_even(numbers) or _is_long_series(numbers)):
        return Verdict.HEADER
    verdict = _judge_numbers(numbers, others) if numbers and any(others) else Verdict.DATA
    return Verdict.UNSURE if verdict is Verdict.DATA and has_odd_word else verdict


def _judge_text(row: Row, below: list[Row]) -> Verdict:
    """A category comes again in its column, and the column's name does not."""
    others = [other for other in below if other != row]
    recurring = [
        cell for i, cell in enumerate(row) if cell and any(it[i : i + 1] == [cell] for it in others)
    ]
    if not recurring:
        return Verdict.HEADER
    return Verdict.DATA if 2 * len(recurring) >= len(row) else Verdict.UNSURE


def _judge_numbers(numbers: list[float], others: list[list[float]]) -> Verdict:
    """Numbers that name columns form a series, such as years, weeks or wavelengths.

    A series that is also unlike the data is a header. With less to go by, the user is asked.
    """
    data = [value for other in others for value in other]
    are_apart = max(numbers) < min(data) or min(numbers) > max(data)
    mostly_fractions = 2 * sum(not value.is_integer() for value in data) > len(data)
    are_wholes_above_fractions = mostly_fractions and all(it.is_integer() for it in numbers)

    are_years = all(map(_is_year, numbers)) and not any(map(_is_year, data))
    if are_years and len(set(numbers)) == len(numbers) > 1:
        return Verdict.HEADER
    if are_years and are_wholes_above_fractions:
        return Verdict.UNSURE
    if _in_order(numbers) and len(numbers) > 2 and min(numbers) > 2 * max(map(abs, data)):
        return Verdict.HEADER

    if _is_even(numbers) and not any(len(other) > 2 and _is_even(other) for other in others):
        counts_from_zero = numbers[:2] == [0, 1]  # as pandas names columns
        if len(numbers) >= _LONG_SERIES:
            return Verdict.HEADER if are_apart or are_wholes_above_fractions else Verdict.UNSURE
        if counts_from_zero and are_wholes_above_fractions:
            return Verdict.HEADER if len(numbers) > 2 else Verdict.UNSURE
        if len(numbers) > 2 and (counts_from_zero or are_wholes_above_fractions):
            return Verdict.UNSURE
    if _is_long_series(numbers) and not any(map(_in_order, others)):
        return Verdict.UNSURE
    return Verdict.DATA


def _is_year(number: float) -> bool:
    return number.is_integer() and int(number) in _YEARS


def _in_order(numbers: list[float]) -> bool:
    rising = sorted(set(numbers))
    return numbers in (rising, rising[::-1])


def _is_long_series(numbers: list[float]) -> bool:
    return len(numbers) >= _LONG_SERIES and _in_order(numbers)


def _is_even(numbers: list[float]) -> bool:
    """Whether they rise in equal steps."""
    steps = {round(after - number, 9) for number, after in pairwise(numbers)}
    return len(steps) == 1 and steps.pop() > 0
