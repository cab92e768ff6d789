"""Which columns a map learns from, and which label its rows."""

import math
import re

import numpy as np

from somcore.checks import Floats, shown
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable
from somcore.tables.choices import Choices
from somcore.tables.columns.values import ColumnDraft, tidy
from somcore.tables.remarks import some, with_role

ACROSS, UP = ("x", "lon", "lng", "long", "longitude"), ("y", "lat", "latitude")
_MOST_CATEGORIES = 50

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|no\.?|nr\.?|#|row|unnamed: 0)|.*[a-z]I[dD]")
_COUNTER_NAME = re.compile(r"(?i)n|num(ber)?|obs(ervation)?|sample|case|item|subject|key|rank")
_DATE_NAME = re.compile(r"(?i)^(born|day)$|(?<![a-z])(date|datum|birthday|dob|timestamp)(?![a-z])")
_CLASS_NAME = re.compile(
    r"(?i)(.*[ _.-])?(class|label|target|species|category|cluster|group|type|outcome|diagnosis)"
)
_PADDED_CODE = re.compile(r"0\d+")
_NEARLY_A_NUMBER = re.compile(r"\W{0,3}\d[\d,:]*(\.\d*)?\D{0,3}")  # 50k, (1.5 or 5:30
_EARLIEST_DATE = 10_000  # 1927 in a spreadsheet's count of days; 20240301 and Unix time are larger
_LONG_RUN = 10
_SMALLEST_PICTURE = 8 * 8
_NO_CATEGORY = ("", "?")  # "none" and "NA" may well be categories


def assign_roles(drafts: list[ColumnDraft], raw: RawTable, choices: Choices) -> None:
    numeric = [draft for draft in drafts if draft.kind == "numbers"]
    for draft in drafts:
        draft.categories = _categories(draft, raw)
        draft.role, draft.reason = _own_role(draft, raw, len(numeric))
    if not raw.declared and len(numeric) > 1:
        _weigh_outer_columns(numeric, raw, choices)
    _use_categories_if_alone(drafts)
    if len(numeric) == 1 and not raw.declared and all(it.role != "feature" for it in drafts):
        numeric[0].role = "feature"  # whatever it is called, there is nothing else
    for draft in drafts:
        chosen = choices.roles.get(draft.name, draft.role)
        if chosen == "feature":
            _make_feature(draft, raw)
        elif chosen != draft.role:
            draft.role, draft.reason = chosen, "your choice"
        elif draft.kind != "text" and not raw.declared and draft.name not in choices.roles:
            undo = [with_role(draft.name, "feature", "Make it one")] if draft.known.size else []
            raw.note(f"{shown(draft.name)} is no feature: {draft.reason}.", *undo)
        elif draft.reason == "text" and draft.name not in choices.roles:
            _note_unread_numbers(draft, raw)


def _note_unread_numbers(draft: ColumnDraft, raw: RawTable) -> None:
    words = [draft.cells[at] for at in draft.strays[:SAMPLE_SIZE]]
    near = [word for word in words if _NEARLY_A_NUMBER.fullmatch(word[:SAMPLE_SIZE])]
    if 2 * len(near) > len(words):
        raw.note(f"{shown(draft.name)} is no feature: {shown(near[0])} is not read as a number.")


def _categories(draft: ColumnDraft, raw: RawTable) -> tuple[str, ...]:
    """The column's categories, if it holds a few different texts or is declared to."""
    if raw.declared.get(draft.position) != "category" or draft.kind == "truths":
        # One word among numbers, such as "unknown", stands for a missing number.
        has_gaps = draft.known.size and len({draft.cells[i] for i in draft.strays}) == 1
        if draft.kind != "text" or has_gaps:
            return ()
    found = [text for text in dict.fromkeys(draft.cells) if text not in _NO_CATEGORY]
    return tuple(dict.fromkeys(map(tidy, found))) if len(found) <= _MOST_CATEGORIES else ()


def _own_role(draft: ColumnDraft, raw: RawTable, numeric: int) -> tuple[str, str]:
    """The role and its reason, from the column's declaration, name and cells."""
    declared = raw.declared.get(draft.position)
    if declared in ("label", "ignore"):
        return declared, "as its file says"
    if draft.kind == "empty":
        return "ignore", "no values"
    if declared == "category" and draft.kind != "truths":
        return "label", "categories"
    if draft.kind == "text":
        return "label", "text"
    if declared:
        return "feature", ""
    is_index = draft.position == 0 and not draft.heading and raw.names is not None
    reason = _why_a_label(draft, is_index, numeric)
    return ("label", reason) if reason else ("feature", "")


def _why_a_label(draft: ColumnDraft, is_index: bool, numeric: int) -> str:
    """Why these numbers name their rows instead of measuring them, or ""."""
    values, name = draft.known, draft.heading[:SAMPLE_SIZE]
    if name.lower() in ACROSS + UP or not _are_whole(values):
        return ""
    distinct = len(np.unique(values))
    if is_index and distinct == len(values):
        return "the names of the rows"
    if _DATE_NAME.search(name) and values.min() > _EARLIEST_DATE:
        return "dates written as numbers"
    if _CLASS_NAME.fullmatch(name) and distinct <= min(_MOST_CATEGORIES, len(values) / 2):
        return "codes of classes"
    if _ID_NAME.fullmatch(name) and 2 * distinct > len(values):
        return "an id"
    # Beside a single other column it may be a dose or a time, so that is asked.
    is_long = len(values) >= _LONG_RUN and (numeric != 2 or not name)
    if _counts_up(values) and (is_long or _COUNTER_NAME.fullmatch(name)):
        return "a running number"
    if any(map(_PADDED_CODE.fullmatch, draft.cells[:SAMPLE_SIZE])):
        return "codes with leading zeros"
    return ""


def _weigh_outer_columns(numeric: list[ColumnDraft], raw: RawTable, choices: Choices) -> None:
    """An id or a class stands first or last. Where no name gives it away, the user must."""
    for draft in (numeric[0], numeric[-1]):
        if draft.role != "feature" or draft.name in choices.roles:
            continue
        others = [other.known for other in numeric if other is not draft and other.known.size]
        if not draft.known.size or not others:
            continue
        if not draft.heading and _is_like_a_class(draft.known, others):
            side = math.isqrt(len(others))
            if side**2 == len(others) >= _SMALLEST_PICTURE:
                draft.role, draft.reason = "label", f"the class of {side} × {side} pixels"
            else:
                _ask_if_label(draft, "a class", raw)
        elif draft is numeric[0] and _is_like_an_id(draft, others):
            _ask_if_label(draft, "an id", raw)


def _is_like_a_class(values: Floats, others: list[Floats]) -> bool:
    def are_codes(column: Floats) -> bool:
        codes = np.unique(column).tolist()
        are_few = 1 < len(codes) <= min(_MOST_CATEGORIES, len(column) / 2)
        return are_few and (codes == [-1, 1] or (codes[0] in (0, 1) and _counts_up(codes, 2)))

    def are_small(column: Floats) -> bool:
        return _are_whole(column) and np.abs(column).max() <= 2 * values.max() + 1

    varied = [other for other in others if np.ptp(other)]
    return are_codes(values) and 2 * sum(map(are_small, varied)) < len(varied)


def _is_like_an_id(draft: ColumnDraft, others: list[Floats]) -> bool:
    values = draft.known
    if draft.heading:
        return draft.heading.lower() not in ACROSS + UP and _counts_up(values, _LONG_RUN)
    if _counts_up(values, _LONG_RUN // 2):
        return True
    are_distinct = len(values) >= _LONG_RUN // 2 and len(np.unique(values)) > 0.9 * len(values)
    dwarfs_others = all(values.min() > 10 * np.median(np.abs(other)) for other in others)
    smallest = 1000 if (np.diff(values) > 0).all() else 100_000
    return _are_whole(values) and are_distinct and dwarfs_others and values.min() >= smallest


def _ask_if_label(draft: ColumnDraft, likeness: str, raw: RawTable) -> None:
    examples = some(list(dict.fromkeys(draft.cells)), 3)
    raw.ask(
        f"{shown(draft.name)} holds {examples}. Is it {likeness}, or a measurement?",
        with_role(draft.name, "label", f"{likeness.capitalize()}: make it a label"),
        with_role(draft.name, "feature", "A measurement: train on it"),
    )


def _are_whole(values: Floats) -> bool:
    return bool(values.size) and not (values % 1).any()


def _counts_up(values: Floats | list[float], shortest: int = 3) -> bool:
    return len(values) >= shortest and bool((np.diff(values) == 1).all())


def _use_categories_if_alone(drafts: list[ColumnDraft]) -> None:
    """A table without measurements has nothing else to learn from."""
    if len(drafts) == 1 or any(it.kind == "numbers" and it.role == "feature" for it in drafts):
        return
    for draft in drafts:
        is_class = _CLASS_NAME.fullmatch(draft.heading[:SAMPLE_SIZE])
        are_names = len(draft.categories) > 0.75 * len(draft.cells)
        is_open = draft.reason in ("text", "categories")
        if is_open and len(draft.categories) > 1 and not is_class and not are_names:
            draft.role = "feature"


def _make_feature(draft: ColumnDraft, raw: RawTable) -> None:
    if draft.categories:
        indices = {category: float(index) for index, category in enumerate(draft.categories)}
        draft.values = np.array([indices.get(tidy(cell), np.nan) for cell in draft.cells])
        draft.strays, draft.notes, draft.questions = [], [], []
    if draft.known.size:
        draft.role, draft.reason = "feature", ""
    else:
        if draft.role == "feature":
            draft.role, draft.reason = "ignore", "no values"
        raw.note(
            f"{shown(draft.name)} cannot be a feature: it has neither numbers "
            f"nor up to {_MOST_CATEGORIES} categories."
        )
