"""Which columns a map learns from, and which label its rows."""

import math
import re

import numpy as np

from somcore.checks import shown
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable, extent
from somcore.tables.choices import Choices
from somcore.tables.columns.column import MOST_CATEGORIES, NO_CATEGORY, ColumnDraft, tidy
from somcore.tables.columns.doubts import LONG_RUN, are_whole, counts_up, may_be_class, may_be_id
from somcore.tables.remarks import some, with_role

ACROSS, UP = ("x", "lon", "lng", "long", "longitude"), ("y", "lat", "latitude")

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|no\.?|nr\.?|#|row|unnamed: 0)|.*[a-z]I[dD]")
_COUNTER_NAME = re.compile(r"(?i)n|num(ber)?|obs(ervation)?|sample|case|item|subject|key|rank")
_DATE_NAME = re.compile(r"(?i)^(born|day)$|(?<![a-z])(date|datum|birthday|dob|timestamp)(?![a-z])")
_CLASS_NAME = re.compile(
    r"(?i)(.*[ _.-])?(class|label|target|species|category|cluster|group|type|outcome|diagnosis)"
)
_PADDED_CODE = re.compile(r"0\d+")
_NEARLY_A_NUMBER = re.compile(r"\W{0,3}\d[\d,:]*(\.\d*)?\D{0,3}")  # 50k, (1.5 or 5:30
_EARLIEST_DATE = 10_000  # 1927 in a spreadsheet's count of days; 20240301 and Unix time are larger
_SMALLEST_PICTURE = 8 * 8
_CLASS_CODES = "codes of classes"


def assign_roles(drafts: list[ColumnDraft], raw: RawTable, choices: Choices) -> None:
    numeric = [draft for draft in drafts if draft.kind == "numbers"]
    for draft in drafts:
        draft.categories = _categories(draft, raw)
        draft.role, draft.reason = _own_role(draft, raw, len(numeric))
    if not raw.declared:
        _weigh_doubts(drafts, raw, choices)
    _use_categories_if_alone(drafts)
    has_features = any(draft.role == "feature" for draft in drafts)
    if len(numeric) == 1 and not (raw.declared or has_features or numeric[0].name in choices.roles):
        if numeric[0].reason == _CLASS_CODES and len(drafts) > 1:
            _ask_if_label(numeric[0], "a class", raw, choices, is_alone=True)
        numeric[0].role = "feature"  # whatever it is called, there is nothing else
    for draft in drafts:
        chosen = choices.roles.get(draft.name, draft.role)
        if chosen == "feature":
            _make_feature(draft, raw)
        elif chosen != draft.role:
            draft.role, draft.reason = chosen, "your choice"
        elif draft.kind != "text" and not raw.declared and draft.name not in choices.roles:
            undo = [with_role(draft.name, "feature", "Make it one")] if draft.known.size else []
            raw.note(
                f"{shown(draft.name)} is no feature: {draft.reason}.", *undo, column=draft.name
            )
        elif draft.reason == "text" and draft.name not in choices.roles:
            _note_unread_numbers(draft, raw)


def _note_unread_numbers(draft: ColumnDraft, raw: RawTable) -> None:
    words = [draft.cells[at] for at in draft.strays[:SAMPLE_SIZE]]
    near = [word for word in words if _NEARLY_A_NUMBER.fullmatch(word[:SAMPLE_SIZE])]
    if 2 * len(near) > len(words):
        raw.note(f"{shown(draft.name)} is no feature: {shown(near[0])} is not read as a number.")


def _categories(draft: ColumnDraft, raw: RawTable) -> tuple[str, ...]:
    """The column's categories, if it holds a few different texts or is declared to."""
    declared = raw.declared.get(draft.position)
    is_flag = declared == "discrete" and set(draft.cells) <= {"0", "1", *NO_CATEGORY}
    if declared not in ("category", "discrete") or draft.kind == "truths" or is_flag:
        # One word among numbers, such as "unknown", stands for a missing number.
        has_gaps = draft.known.size and len({draft.cells[i] for i in draft.strays}) == 1
        if draft.kind != "text" or has_gaps:
            return ()
    found = [text for text in dict.fromkeys(draft.cells) if text not in NO_CATEGORY]
    return tuple(dict.fromkeys(map(tidy, found))) if len(found) <= MOST_CATEGORIES else ()


def _own_role(draft: ColumnDraft, raw: RawTable, numeric: int) -> tuple[str, str]:
    """The role and its reason, from the column's declaration, name and cells."""
    declared = raw.declared.get(draft.position)
    if declared in ("label", "ignore"):
        return declared, "as its file says"
    if draft.kind == "empty":
        return "ignore", "no values"
    if not declared and _is_stray(draft, raw):
        return "ignore", "a stray cell beyond the header"
    if declared == "discrete":
        return "feature", ""
    if declared == "category" and draft.kind != "truths":
        return "label", "categories"
    if draft.kind == "text":
        return "label", "text"
    if declared:
        return "feature", ""
    is_index = draft.position == 0 and not draft.heading and raw.names is not None
    reason = _why_a_label(draft, is_index, numeric)
    return ("label", reason) if reason else ("feature", "")


def _is_stray(draft: ColumnDraft, raw: RawTable) -> bool:
    """Such as a remark or a sum typed beside the table."""
    if draft.heading or not 0 < extent(raw.names or []) <= draft.position:
        return False
    filled = len(draft.cells) - draft.cells.count("")
    return len(draft.cells) > 2 and filled <= max(1, len(draft.cells) / 10)


def _why_a_label(draft: ColumnDraft, is_index: bool, numeric: int) -> str:
    """Why these numbers name their rows instead of measuring them, or ""."""
    values, name = draft.known, draft.heading[:SAMPLE_SIZE]
    if name.lower() in ACROSS + UP or not are_whole(values):
        return ""
    distinct = len(np.unique(values))
    if is_index and distinct == len(values):
        return "the names of the rows"
    if _DATE_NAME.search(name) and values.min() > _EARLIEST_DATE:
        return "dates written as numbers"
    if _CLASS_NAME.fullmatch(name) and distinct <= min(MOST_CATEGORIES, len(values) / 2):
        return _CLASS_CODES
    if _ID_NAME.fullmatch(name) and 2 * distinct > len(values):
        return "an id"
    # Beside a single other column it may be a dose or a time, so that is asked.
    is_long = len(values) >= LONG_RUN and (numeric != 2 or not name)
    if counts_up(values) and (is_long or _COUNTER_NAME.fullmatch(name)):
        return "a running number"
    if any(map(_PADDED_CODE.fullmatch, draft.cells[:SAMPLE_SIZE])):
        return "codes with leading zeros"
    return ""


def _weigh_doubts(drafts: list[ColumnDraft], raw: RawTable, choices: Choices) -> None:
    """Ask about numbers that may be ids, and about those at either end that may be classes."""
    numeric = [draft for draft in drafts if draft.kind == "numbers"]
    features = [draft for draft in numeric if draft.role == "feature" and draft.known.size]
    open_ = [draft for draft in features if draft.heading.lower() not in ACROSS + UP]
    ids = [draft for draft in open_ if may_be_id(draft, is_first=draft is numeric[0])]
    if len(numeric) == 1 or len(ids) > max(2, len(features) / 2):  # a table of large amounts
        ids = []
    for draft in ids:
        _ask_if_label(draft, "an id or a code", raw, choices)

    rest = [draft for draft in features if draft not in ids]
    has_class = any(draft.reason == _CLASS_CODES for draft in drafts) or any(
        1 < len(draft.categories) <= len(draft.cells) / 3 for draft in drafts
    )
    for draft in dict.fromkeys(rest[:1] + rest[-1:]):
        others = [other for other in rest if other is not draft]
        # Beside x and y, a y is a coordinate. Elsewhere it is the usual name of a class.
        is_place = draft not in open_ and any(other not in open_ for other in others)
        if is_place or len(drafts) == 1 or not may_be_class(draft, others, has_class):
            continue
        side = math.isqrt(len(others))
        if side**2 == len(others) >= _SMALLEST_PICTURE and not draft.heading:
            draft.role, draft.reason = "label", f"the class of {side} × {side} pixels"
            return
        _ask_if_label(draft, "a class", raw, choices, is_alone=not others)


def _ask_if_label(
    draft: ColumnDraft, likeness: str, raw: RawTable, choices: Choices, is_alone: bool = False
) -> None:
    if chosen := choices.roles.get(draft.name):
        draft.role, draft.reason = chosen, "your choice"
        return
    examples = some(list(dict.fromkeys(draft.cells)), 3)
    alone = ", and no other column holds measurements" if is_alone else ""
    raw.ask(
        f"{shown(draft.name)} holds {examples}{alone}. Is it {likeness}, or a measurement?",
        with_role(draft.name, "label", f"{likeness.capitalize()}: make it a label"),
        with_role(draft.name, "feature", "A measurement: train on it"),
        column=draft.name,
    )


def _use_categories_if_alone(drafts: list[ColumnDraft]) -> None:
    """A table without measurements has nothing else to learn from."""
    if len(drafts) == 1 or any(it.kind == "numbers" and it.role == "feature" for it in drafts):
        return
    for draft in drafts:
        named = _CLASS_NAME.fullmatch(draft.heading[:SAMPLE_SIZE])
        # In the middle of a table, a name such as ring_type is one attribute among others.
        is_class = named and (not named[1] or draft in (drafts[0], drafts[-1]))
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
            f"nor up to {MOST_CATEGORIES} categories."
        )
