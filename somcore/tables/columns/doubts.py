"""Columns of whole numbers that may be ids or classes instead of measurements."""

import re

import numpy as np

from somcore.checks import Floats
from somcore.tables.cells.raw_table import SAMPLE_SIZE
from somcore.tables.columns.column import MOST_CATEGORIES, ColumnDraft

#: Numbers that count up for this long do not do so by chance.
LONG_RUN = 10
_SHORTEST_ID = 6  # digits
_FEWEST_IDS = 5
_MOST_NAMED_CLASSES = 12
_WELL_EXPLAINED = 0.6  # the share of a measurement's variance that lies between the classes

# Values cannot tell a postal code from an income, or a count from a class. There the name does.
_CODE_NAME = re.compile(r"(?i)(?<![a-z])(zip|plz|postal|phone)(?![a-z])|code$")
_AMOUNT_NAME = re.compile(
    r"(?i)(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"  # a word may begin as in SalePrice
    r"(n|num|number|count|age|rating|score|children|income|salary|price|population)"
    r"(?![a-z])|[a-z]{2}[^siu\W\d](?<!ie)s$"  # or a plural, such as rooms
)
_EMPTY_NAME = re.compile(r"(?i)[a-z]{0,2}|(v|x|col|column|var|field)[ _.]?\d+")
_LETTERS_THEN_DIGITS = re.compile(r"[^\W\d].*\d")


def are_whole(values: Floats) -> bool:
    return bool(values.size) and not (values[:SAMPLE_SIZE] % 1).any() and not (values % 1).any()


def counts_up(values: Floats, shortest: int = 3) -> bool:
    return len(values) >= shortest and bool((np.diff(values) == 1).all())


def may_be_id(draft: ColumnDraft, is_first: bool) -> bool:
    values, name = draft.known, draft.heading[:SAMPLE_SIZE]
    if not are_whole(values):
        return False
    if is_first and counts_up(values, LONG_RUN if name else _FEWEST_IDS):
        return True
    if _CODE_NAME.search(name) or _has_lettered_codes(draft):
        return True
    shortest, longest = (len(f"{value:.0f}") for value in (values.min(), values.max()))
    if values.min() < 0 or not shortest == longest >= _SHORTEST_ID or _AMOUNT_NAME.search(name):
        return False
    are_rounded = 2 * np.count_nonzero(values % 10) < len(values)
    return not are_rounded and len(np.unique(values)) >= max(_FEWEST_IDS, len(values) / 10)


def _has_lettered_codes(draft: ColumnDraft) -> bool:
    """As tickets are numbered: 17044 beside AB 1204."""
    words = {draft.cells[at][:SAMPLE_SIZE] for at in draft.strays[:SAMPLE_SIZE]}
    return len(words) > 1 and all(map(_LETTERS_THEN_DIGITS.fullmatch, words))


def may_be_class(draft: ColumnDraft, others: list[ColumnDraft], has_class: bool) -> bool:
    """A few whole codes, beside measurements or with nothing else to learn from.

    `has_class` says whether another column is known to hold the classes.
    """
    values, name = draft.known, draft.heading[:SAMPLE_SIZE]
    if not are_whole(values) or values.min() < -1 or _AMOUNT_NAME.search(name):
        return False
    codes, counts = np.unique(values, return_counts=True)
    most = min(_MOST_NAMED_CLASSES if name else MOST_CATEGORIES, len(values) / 2)
    if not 1 < len(codes) <= most or codes[-1] > 2 * len(codes):
        return False
    if np.count_nonzero(counts > 1) < 2:
        return False
    if not others:
        return True
    varied = [other for other in others if np.ptp(other.known)]
    measurements = [other for other in varied if _is_finer(other.known, codes)]
    if 2 * len(measurements) <= len(varied):
        return False
    if _EMPTY_NAME.fullmatch(name):
        return True
    # Under a name it is as likely a count or a rating, unless it behaves as classes do.
    is_sorted = np.count_nonzero(np.diff(values)) < len(codes)
    is_balanced = counts.min() == counts.max() >= LONG_RUN
    explains = (_explained(it.values, draft.values) > _WELL_EXPLAINED for it in measurements)
    return not has_class and bool(is_sorted or is_balanced or any(explains))


def _is_finer(values: Floats, codes: Floats) -> bool:
    """Whether these are measured on a finer scale than the codes."""
    if not are_whole(values) or np.abs(values).max() > 2 * codes[-1] + 1:
        return True
    return len(np.unique(values)) > 2 * len(codes)


def _explained(values: Floats, classes: Floats) -> float:
    """The share of the variance that lies between the classes, less what chance would give."""
    step = len(values) // (10 * SAMPLE_SIZE) + 1
    values, classes = values[::step], classes[::step]
    are_known = ~np.isnan(values + classes)
    values, (codes, groups) = values[are_known], np.unique(classes[are_known], return_inverse=True)
    if len(values) < max(LONG_RUN, 2 * len(codes)) or not np.ptp(values):
        return 0
    means = np.bincount(groups, values) / np.bincount(groups)
    within = ((values - means[groups]) ** 2).sum() / (len(values) - len(codes))
    return float(1 - within / values.var(ddof=1))
