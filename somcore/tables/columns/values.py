"""Turning each column's cells into values: decimal marks, units, and codes for "missing"."""

from itertools import compress

import numpy as np

from somcore.checks import shown
from somcore.data import Dataset
from somcore.tables.cells import numbers
from somcore.tables.cells.raw_table import RawTable, Row, unique
from somcore.tables.choices import Choices, codes_of, column_of
from somcore.tables.columns.column import PREVIEW_ROWS, Cells, ColumnDraft, tidy
from somcore.tables.columns.missing import drop_certain_codes
from somcore.tables.remarks import Reading, Remark, some, with_role

_OTHER_MARK = {".": ",", ",": "."}


def draft_columns(
    raw: RawTable, headings: Row, unnamed: str, taken: Cells = ()
) -> list[ColumnDraft]:
    """The columns of a squared-up table, under names that are not `taken`."""
    width = len(headings)
    rows = (row if len(row) == width else (row + [""] * width)[:width] for row in raw.rows)
    drafts = [
        ColumnDraft("", tidy(headings[position]), position, cells)
        for position, cells in enumerate(zip(*rows, strict=True))
        if headings[position] or any(cells)
    ]
    wanted = [draft.heading or f"{unnamed} {i}" for i, draft in enumerate(drafts, 1)]
    if taken and len(drafts) == 1:
        wanted = [drafts[0].heading or unnamed]
    for draft, name in zip(drafts, unique([*taken, *wanted])[len(taken) :], strict=True):
        draft.name = name
    return drafts


def drafts_of(
    data: Dataset, rows: np.ndarray, raw: RawTable, choices: Choices
) -> list[ColumnDraft]:
    """The columns of a data set, with the `rows` that are marked true. `raw` gets their roles."""
    drafts = [
        ColumnDraft(name, name, position, list(compress(texts, rows)))
        for position, (name, texts) in enumerate(data.labels.items())
    ]
    read_values(drafts, raw, choices)  # a label may be made a feature
    for draft in drafts:
        if draft.name in data.label_values:  # the texts no longer say how they were read
            draft.values = data.label_values[draft.name][rows]
            drop_codes(draft, codes_of(choices.missing_code, draft.name))
    raw.declared = dict.fromkeys(range(len(drafts)), "label")
    for name, values in zip(data.features, np.asarray(data.values)[rows].T, strict=True):
        written = values if choices.roles.get(name) == "label" else values[:PREVIEW_ROWS]
        draft = ColumnDraft(name, name, len(drafts), list(numbers.written(written)), values)
        drop_codes(draft, codes_of(choices.missing_code, name))
        draft.kind, raw.declared[draft.position] = "numbers", "feature"
        drafts.append(draft)
    return drafts


def read_values(
    drafts: list[ColumnDraft], raw: RawTable, choices: Choices, usual_mark: str | None = None
) -> None:
    """`usual_mark` is an earlier file's, which holds unless this one's features show another."""
    splits = [_without_units(draft.cells) for draft in drafts]
    evidence = [{it: numbers.evident_marks(cells, it) for it in ".,"} for cells, _ in splits]
    marks_in_file = {mark for by_sign in evidence for found in by_sign.values() for mark in found}
    chosen = choices.decimal
    if usual_mark and not chosen:
        of_features = (it for it, draft in zip(evidence, drafts, strict=True) if draft.learned.size)
        marks_in_file = {usual_mark}.union(*(it["."] | it[","] for it in of_features))
        chosen = usual_mark if usual_mark == "both" or len(marks_in_file) == 1 else None
    for draft, (cells, units), by_sign in zip(drafts, splits, evidence, strict=True):
        if numbers.are_truths(cells):
            draft.values = np.array([numbers.TRUTHS.get(cell.lower(), np.nan) for cell in cells])
            draft.kind = "truths"
            continue
        mark = chosen or _decimal_mark(draft, cells, by_sign, marks_in_file, raw)
        draft.values = numbers.numbers(cells, mark)
        _find_strays(draft, codes_of(choices.missing_code, draft.name), mark)
        if draft.kind == "numbers":
            _weigh_units(draft, units, choices)
            if not raw.declares_missing:
                drop_certain_codes(draft, choices)
        elif own := [it for it in choices.missing_code if column_of(it) == draft.name]:
            codes = codes_of(own)  # in text, only a code that names the column counts
            draft.cells = ["" if cell in codes else cell for cell in draft.cells]


def drop_codes(draft: ColumnDraft, codes: set[str], mark: str = ".") -> None:
    for code in codes:
        draft.values[draft.values == numbers.number(code, mark)] = np.nan


def _find_strays(draft: ColumnDraft, codes: set[str], mark: str) -> None:
    cells, others = draft.cells, np.flatnonzero(np.isnan(draft.values)).tolist()
    drop_codes(draft, codes, mark)
    words = {it for it in {cells[i] for i in others} - codes if not numbers.is_missing(it)}
    draft.strays = [i for i in others if cells[i] in words]
    if len(draft.known) > len(draft.strays):
        draft.kind = "numbers"
    elif not draft.strays:
        draft.kind = "empty"


def _decimal_mark(
    draft: ColumnDraft, cells: Cells, by_sign: dict[str, set[str]], in_file: set[str], raw: RawTable
) -> str:
    """The mark that the column or the file gives away. If a value hangs on a guess, ask."""
    own = by_sign["."] | by_sign[","]
    marks = own or in_file
    if len(marks) == 1:
        (mark,) = marks
        other = _OTHER_MARK[mark]
        # Thousands are certain where a cell such as 1.234,5 groups them with the other mark.
        at = None if by_sign[other] else numbers.ambiguous(cells, other)
        is_doubtful = bool(own) and raw.separator != other
    else:
        mark, at = ".", numbers.ambiguous(cells, ",")
        is_doubtful = bool(marks) or raw.separator == ";"
        if at is not None:
            # Quoted between commas, it is as doubtful, unless it is an amount such as $1,200.
            is_doubtful = is_doubtful or raw.separator != "," or not {*cells[at]} & {*"$£"}
        elif is_doubtful or raw.separator not in (",", " "):
            at = numbers.ambiguous(cells, ".")
    if at is None:
        return mark

    cell = cells[at]
    sign = "," if "," in cell else "."
    small, large = numbers.number(cell, sign), numbers.number(cell, _OTHER_MARK[sign])
    as_decimal = Reading(f"It is {small:g}", {"decimal": "both" if in_file - {sign} else sign})
    as_thousands = Reading(f"It is {large:g}", {"decimal": _OTHER_MARK[sign]})
    where = f"{shown(cell)} in row {raw.lines[at]} of {shown(draft.name)}"
    if is_doubtful:
        text = f"{where} may mean {small:g} or {large:g}."
        draft.questions.append(Remark(text, (as_decimal, as_thousands)))
    elif mark == sign:
        draft.notes.append(Remark(f"Read {where} as {small:g}.", (as_thousands,)))
    else:
        draft.notes.append(Remark(f"Read {where} as {large:g}.", (as_decimal,)))
    return mark


def _without_units(cells: Cells) -> tuple[Cells, set[str]]:
    """The cells with "60" for "60 kg", and their units and symbols; "" for a bare number."""
    odd = numbers.not_plain(cells)
    symbols: set[str] = set()
    for cell in odd:
        symbol = numbers.SYMBOL.search(cell)
        if symbol and symbol[0] not in symbols and numbers.is_number(cell):
            symbols.add(symbol[0])
    measures = {cell: found for cell in odd if (found := numbers.measure(cell)) and found[1]}
    units = {unit for _, unit in measures.values()}
    if units and any(cell not in measures and numbers.is_number(cell) for cell in cells):
        units.add("")
    has_words = any(unit.isalpha() and not numbers.UNIT.fullmatch(unit) for unit in units)
    if not units or (has_words and len(units) > 1):  # such as "3 May" and "1 June"
        return cells, symbols
    return [measures[cell][0] if cell in measures else cell for cell in cells], units | symbols


def _weigh_units(draft: ColumnDraft, units: set[str], choices: Choices) -> None:
    """One unit changes nothing. Numbers in several cannot be compared."""
    name = shown(draft.name)
    draft.unit = min(units) if len(units) == 1 else ""
    if "%" in units:
        _weigh_percents(draft, choices.percent)
    if len(units) > 1 and draft.name not in choices.roles:
        kinds = some([shown(unit) if unit else "bare numbers" for unit in sorted(units)])
        readings = (
            with_role(draft.name, "label", "No, it is a label"),
            with_role(draft.name, "feature", "Yes, use the numbers as they stand"),
        )
        draft.questions.append(Remark(f"{name} mixes {kinds}. Can they be compared?", readings))
    elif len(units) == 1 and not numbers.SYMBOL.fullmatch(unit := min(units)):
        draft.notes.append(Remark(f"Read {name} as numbers, without {shown(unit)}."))


def _weigh_percents(draft: ColumnDraft, percent: str | None) -> None:
    are_percents = np.array(["%" in cell for cell in draft.cells])
    bare = np.abs(draft.values[~are_percents])
    if percent == "fraction":
        draft.values[are_percents] /= 100
    elif percent is None and ((bare > 0) & (bare < 2)).any():
        readings = (
            Reading("40% is 0.4", {"percent": "fraction"}),
            Reading("40% is 40", {"percent": "number"}),
        )
        text = f"{shown(draft.name)} mixes percents with numbers that may be fractions."
        draft.questions.append(Remark(text, readings))
