"""A last look at the features: what must be said or asked about them, and how to scale them."""

import math
from dataclasses import replace

import numpy as np

from somcore.checks import Floats, counted, shown
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable
from somcore.tables.choices import Choices
from somcore.tables.columns.column import ColumnDraft
from somcore.tables.columns.missing import ask_about_codes
from somcore.tables.columns.roles import ACROSS, UP
from somcore.tables.remarks import Remark, some, with_role
from somcore.tables.rows.margins import ask_if_summary

_ROUNDING = 1e-15  # a few times the precision of a float
_SMALLEST_SIDE = 7
_MOST_OBLONG = 10  # how much wider than high points may lie, or the reverse


def pass_on_remarks(features: list[ColumnDraft], raw: RawTable, choices: Choices) -> None:
    """What was found in the cells matters once a column is a feature."""
    if not raw.declares_missing and not are_pixels(features):
        ask_about_codes([draft for draft in features if not draft.categories], choices)
    for draft in features:
        if draft.strays:
            words = [f"{shown(draft.cells[at])} in row {raw.lines[at]}" for at in draft.strays]
            raw.note(f"Not a number, so missing in {shown(draft.name)}: {some(words)}.")
    raw.notes += _merged(
        [replace(it, column=draft.name) for draft in features for it in draft.notes]
    )
    raw.questions += _merged(
        [replace(it, column=draft.name) for draft in features for it in draft.questions]
    )


def review(features: list[ColumnDraft], raw: RawTable, choices: Choices) -> None:
    """What may keep a map from learning well."""
    largest = max(np.abs(draft.known).max() for draft in features)
    for draft in features:
        if draft.name not in choices.roles and _is_rounding_noise(draft.known, largest):
            _flatten(draft, raw)
    if coded := [shown(draft.name) for draft in features if draft.categories]:
        raw.note(f"Each category in {some(coded)} is a feature of its own, 1 or 0.")
    guessed = [draft for draft in features if draft.name not in choices.roles]
    constant = [shown(draft.name) for draft in guessed if not np.ptp(draft.known)]
    if len(constant) == 1:
        raw.note(f"{constant[0]} is constant, so it tells no rows apart.")
    elif constant:
        raw.note(f"{some(constant, 3)} are constant, so they tell no rows apart.")
    _ask_about_sums([draft.values for draft in features if not draft.categories], raw)


def _merged(remarks: list[Remark]) -> list[Remark]:
    """Where one choice settles many columns, the first of them speaks for all."""
    groups: dict[str, list[Remark]] = {}
    for remark in remarks:
        changes = [reading.change for reading in remark.readings]
        groups.setdefault(repr(changes) if changes else remark.text, []).append(remark)
    merged = []
    for first, *others in groups.values():
        more = f" Likewise in {counted(len(others), 'more column')}." if others else ""
        merged.append(replace(first, text=first.text + more))
    return merged


def _is_rounding_noise(values: Floats, largest_in_table: float) -> bool:
    """Such as 0.3 beside 0.30000000000000004, or 1e-16 beside 0. Scaling would blow it up."""
    size, spread = float(np.abs(values).max()), float(np.ptp(values))
    if values.min() <= 0 <= values.max():  # what is left of a subtraction of ordinary numbers
        return _ROUNDING / 1000 < size < _ROUNDING * min(largest_in_table, 1000)
    return 0 < spread < _ROUNDING * size


def _flatten(draft: ColumnDraft, raw: RawTable) -> None:
    known = draft.known
    draft.values[~np.isnan(draft.values)] = 0 if known.min() <= 0 <= known.max() else known[0]
    raw.note(
        f"{shown(draft.name)} varies by rounding errors alone, which are dropped.",
        with_role(draft.name, "feature", "Use it as it is"),
    )


def _ask_about_sums(columns: list[Floats], raw: RawTable) -> None:
    """A total under any name. In a single column it may well be chance, so that goes unasked."""
    if len(columns) < 2:
        return
    for at in (0, -1):
        line = raw.lines[at]
        if line not in raw.kept and all(_is_sum(values, at) for values in columns):
            ask_if_summary(raw, [line], f"Row {line} holds the sum of each column.")


def _is_sum(values: Floats, at: int) -> bool:
    others = np.delete(values, at)
    is_close = math.isclose(np.nansum(others), values[at], rel_tol=1e-3)  # they may be rounded
    return is_close and int(np.count_nonzero(others > 0)) > 2


def are_coordinates(features: list[ColumnDraft], raw: RawTable) -> bool:
    if raw.tour_distance:
        return True
    if len(features) != 2 or any(it.kind != "numbers" or it.categories for it in features):
        return False
    names = {draft.heading.lower() for draft in features}
    if names != {""}:
        return not names.isdisjoint(ACROSS) and not names.isdisjoint(UP)
    narrow, wide = sorted(float(np.ptp(draft.known)) for draft in features)
    return wide <= _MOST_OBLONG * narrow


def are_pixels(features: list[ColumnDraft]) -> bool:
    """A square number of columns, in which a pixel resembles the one beneath it."""
    side = math.isqrt(len(features))
    if side**2 != len(features) or side < _SMALLEST_SIDE or any(it.categories for it in features):
        return False
    values = np.nan_to_num(np.column_stack([it.values[:SAMPLE_SIZE] for it in features]))
    if values.min() < -1 or values.max() > 255:
        return False
    # Along a spectrum or a time series, what lies a line apart differs more than half a line does.
    beneath, nearer = (np.abs(values[:, by:] - values[:, :-by]).mean() for by in (side, side // 2))
    return bool(beneath < 0.8 * nearer)


def usual_scaling(features: list[ColumnDraft], one_unit: bool) -> str:
    if one_unit:
        return "shared"
    # At deviation 1, the rarest categories would decide every distance.
    only_categories = all(draft.categories or draft.kind == "truths" for draft in features)
    return "range" if only_categories and any(it.categories for it in features) else "standard"
