"""From a file's bytes to a `Table`, in three stages: cells, rows, columns.

Each stage reads what is clear, asks about what is ambiguous, and refuses what is no table.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import PurePath

import numpy as np

from somcore.checks import Refusal, shown
from somcore.data.dataset import Conventions, Dataset, FileLayout
from somcore.helpers import limits
from somcore.tables.cells.delimited import read_delimited
from somcore.tables.cells.formats import read_declared
from somcore.tables.cells.formats.orange import take_orange_header
from somcore.tables.cells.formats.tsplib import tour_distance
from somcore.tables.cells.lines import decoded
from somcore.tables.cells.raw_table import MOST_CELLS, SAMPLE_SIZE, RawTable, Row, extent
from somcore.tables.choices import Choices, codes_of, column_of
from somcore.tables.columns import features
from somcore.tables.columns.column import PREVIEW_ROWS, ColumnDraft, finished
from somcore.tables.columns.matching import FirstFile, note_spellings
from somcore.tables.columns.roles import assign_roles
from somcore.tables.columns.values import draft_columns, drafts_of, read_values
from somcore.tables.file_kinds import OLD_EXCEL, ZIP
from somcore.tables.remarks import places
from somcore.tables.rows import label_files, shape
from somcore.tables.rows.header import take_header
from somcore.tables.rows.margins import leave_out_margins
from somcore.tables.rows.pattern import RowPattern
from somcore.tables.rows.shared_columns import SharedColumns
from somcore.tables.table import Table

LabelFile = tuple[bytes, str]  # its content and its name

_WORK_IT_OUT = Choices()
_SHEET_HEIGHT = 2**20  # a spreadsheet may export all its empty rows


def read_table(
    content: bytes,
    name: str,
    choices: Choices = _WORK_IT_OUT,
    labels: LabelFile | list[LabelFile] | None = None,
    limited: bool = True,
    first: FirstFile | None = None,
) -> Table:
    """Read a file in memory. `labels` is a file that labels its rows, or a list of such files.

    `limited` holds the file to the page's limits. A second file takes its columns from the `first`.
    """
    raw = _cells(content, choices, limited)
    if first and raw.names is None and choices.header is None and not choices.transpose:
        choices = replace(choices, header=first.has_header(raw.rows[:SAMPLE_SIZE]))
    is_one_new_row = first and len(raw.rows) == 1 and len(raw.rows[0]) in map(len, first.layouts())
    flat_length = None if is_one_new_row else shape.flat_length(raw, choices)
    table = Table(name, sheets=raw.sheets, sheet=raw.sheet, flat_length=flat_length)
    if flat_length and (choices.row_width or len(raw.rows) == 1 < flat_length):
        shape.fold(raw, flat_length, choices.row_width, limited)
    elif choices.row_width and not is_one_new_row:
        raw.note("The row width is not used: this file is no flat list of numbers.")

    headings = [] if raw.questions else _rows(raw, choices, limited)
    if choices.transpose is None and not (first or raw.questions):
        shape.ask_if_transposed(raw)
    if raw.questions:
        head = zip(raw.lines[:PREVIEW_ROWS], raw.rows, strict=False)
        rows = {line: tuple(row[:SAMPLE_SIZE]) for line, row in head}
        return _with_remarks(replace(table, first_rows=rows), raw)

    drafts = draft_columns(raw, first.headings(headings, raw) if first else headings, "column")
    if first:
        first.lend_values(drafts)
    read_values(drafts, raw, choices, first.decimal if first else None)
    if first:
        first.assign_roles(drafts, raw)
        first.compare_units(drafts, raw)
    else:
        assign_roles(drafts, raw, choices)
    files = [labels] if isinstance(labels, tuple) else labels or []
    attached = _attached(files, raw, drafts, choices, limited)
    if first:
        first.match_classes(drafts, attached, raw, choices)
    table = _with_columns(table, drafts, attached, raw, choices, limited, is_learned=not first)
    return _with_remarks(table, raw)


def table_of(data: Dataset, name: str, choices: Choices, labels: Sequence[LabelFile] = ()) -> Table:
    """Data that was read before, as a saved run holds it, so that it can be given other choices."""
    are_kept = ~np.isin(data.row_numbers, choices.skip_rows)
    raw = RawTable(lines=data.row_numbers[are_kept].tolist(), declares_missing=True)
    if not raw.lines:
        raise Refusal("Every row is left out.")
    raw.skipped, raw.kept = data.row_numbers[~are_kept].tolist(), frozenset(raw.lines)
    raw.list_left_out(
        {line: [data.row_name(data.row_at(line) or 0)] for line in raw.skipped}, "your choice"
    )
    drafts = drafts_of(data, are_kept, raw, choices)
    assign_roles(drafts, raw, choices)
    attached = _attached(labels, raw, drafts, choices, limited=False)
    choices = replace(choices, scaling=choices.scaling or data.scaling)
    table = _with_columns(Table(name), drafts, attached, raw, choices, limited=False)
    if table.layout and data.layout:
        codes = (*data.layout.missing_codes, *table.layout.missing_codes)
        columns, conventions = data.layout.columns, data.layout.conventions
        layout = FileLayout(table.row_numbers, columns, codes, conventions=conventions)
        table = replace(table, layout=layout)
    if tuple(column.name for column in table.features()) == data.features:
        distance = data.tour_distance
        if not isinstance(distance, str):
            rows = np.isin(data.row_numbers, table.row_numbers)
            distance = tuple(tuple(compress(line, rows)) for line in compress(distance, rows))
        table = replace(table, coordinates=data.kind == "points", tour_distance=distance)
    return _with_remarks(table, raw)


def _with_remarks(table: Table, raw: RawTable) -> Table:
    left_out = dict(sorted(raw.left_out.items()))
    return replace(
        table, remarks=tuple(raw.notes), questions=tuple(raw.questions), left_out=left_out
    )


def _cells(content: bytes, choices: Choices, limited: bool) -> RawTable:
    if limited:
        limits.check("bytes", len(content), limits.UPLOAD_BYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        # Imported here, since the static site fetches its packages on demand.
        from somcore.tables.cells.workbooks import read_workbook

        raw = read_workbook(content, choices.sheet, limited)
    else:
        text, encoding = decoded(content)
        if limited:
            limits.check("lines", max(map(text.count, "\r\n")), _SHEET_HEIGHT)
        raw = read_declared(text, limited) or read_delimited(text, choices, limited)
        if not (text.isascii() or encoding.lower().startswith("utf")):
            raw.note(f"Read as {encoding}. If letters look wrong, save the file as UTF-8.")
    if raw.names is None and not raw.rows:
        raise Refusal(f"The {'sheet ' + shown(raw.sheet) if raw.sheet else 'file'} is empty.")
    if raw.names is None and choices.header is not False:
        take_orange_header(raw)
    _check_for_rows(raw)
    raw.declares_missing = raw.names is not None
    return raw


def _rows(raw: RawTable, choices: Choices, limited: bool, labeled: RawTable | None = None) -> Row:
    """Reduce the table to its data, and return a heading for each column.

    A file of labels, for the rows of the `labeled` table, keeps all but its header.
    """
    if choices.transpose:
        shape.transpose(raw, limited)
    if limited:
        limits.check("columns", max(map(extent, raw.rows[:SAMPLE_SIZE])), limits.COLUMNS)
    skipped = set(choices.skip_rows)
    gone = {line: row for line, row in zip(raw.lines, raw.rows, strict=True) if line in skipped}
    raw.skipped = list(gone)
    raw.kept = frozenset(choices.keep_rows) - skipped
    raw.leave_out([i for i, line in enumerate(raw.lines) if line in skipped], "your choice")
    if not raw.rows:
        raise Refusal("Every row is left out.")

    if raw.names is None:
        pattern, header = RowPattern(raw.rows, codes_of(choices.missing_code)), choices.header
        if labeled and label_files.hides_header(raw, pattern):
            header = label_files.has_header(raw, labeled)
        take_header(raw, pattern, header)
        _check_for_rows(raw)
        # A title or a line of units that the user leaves out has no label of its own.
        below = raw.header_line or 0
        raw.skipped = [it for it, row in gone.items() if it > below and pattern.is_data(row)]
        if not labeled and not raw.questions:
            leave_out_margins(raw, pattern)
    raw.list_left_out(raw.comments, "a comment")
    if raw.questions:
        return []
    _check_for_rows(raw)
    headings = shape.square_up(raw)
    if limited:
        limits.check("rows", len(raw.rows), limits.ROWS)
        limits.check("cells", len(raw.rows) * len(headings), MOST_CELLS)
    return headings


def _check_for_rows(raw: RawTable) -> None:
    if not raw.rows:
        raise Refusal("The file has a header but no rows of data.")


def _with_columns(
    table: Table,
    own: list[ColumnDraft],
    attached: list[ColumnDraft],
    raw: RawTable,
    choices: Choices,
    limited: bool,
    is_learned: bool = True,
) -> Table:
    drafts = own + attached
    used = [draft for draft in drafts if draft.role == "feature"]
    rows = np.full(len(raw.lines), True)
    if used:
        if limited:  # categories multiply the columns
            width = sum(len(draft.categories) or 1 for draft in used)
            limits.check("features", width, limits.COLUMNS)
            limits.check("cells", len(rows) * width, MOST_CELLS)
        features.pass_on_remarks(used, raw, choices)
        if is_learned:
            features.review(used, raw, choices)
        rows = ~np.all([np.isnan(draft.values) for draft in used], axis=0)
    if not rows.any():
        raise Refusal("No row has a value in the columns that the map learned from.")
    if blank := [raw.lines[i] for i in np.flatnonzero(~rows)]:
        # These come back by themselves once a column that they fill is a feature.
        raw.left_out |= dict.fromkeys(blank, "no feature has a value there")
        raw.note(f"Left out {places(blank)}: no feature has a value there.")
    names = tuple(draft.name for draft in own)
    if is_learned:
        note_spellings(drafts, raw)
        for column in {column_of(it) for it in choices.missing_code} - {"", *names}:
            raw.note(f"There is no column {shown(column)} for a missing code to apply to.")
    codes = (*choices.missing_code, *(code for draft in own for code in draft.dropped_codes))
    units = {draft.name: draft.unit for draft in used if draft.unit}
    written = Conventions(
        choices.decimal, choices.percent, choices.transpose, choices.row_width, units
    )
    coordinates = is_learned and features.are_coordinates(used, raw)
    pixels = features.are_pixels(used)
    return replace(
        table,
        row_count=int(rows.sum()),
        columns=tuple(finished(draft, rows) for draft in drafts),
        scaling=choices.scaling or features.usual_scaling(used, coordinates or pixels),
        pixels=pixels,
        coordinates=coordinates,
        tour_distance=tour_distance(raw, rows),
        layout=FileLayout(np.array(raw.lines)[rows], names, codes, conventions=written),
    )


def _attached(
    files: Sequence[LabelFile],
    labeled: RawTable,
    own: list[ColumnDraft],
    choices: Choices,
    limited: bool,
) -> list[ColumnDraft]:
    """The columns of further files, whose rows label those of the table."""
    drafts: list[ColumnDraft] = []
    codes = [entry for entry in choices.missing_code if column_of(entry)]
    choices, labels_by = Choices(roles=choices.roles, missing_code=codes), choices.labels_by
    # A saved run keeps no texts of its features.
    cells = [(it.heading, it.cells) for it in own if len(it.cells) == len(labeled.lines)]
    for content, name in files:
        try:
            raw = _cells(content, choices, limited)
            label_files.split_single_line(raw, labeled)
            headings = _rows(raw, choices, limited, labeled)
            if raw.questions:
                raise Refusal(raw.questions[0].text)
            headings = label_files.match_keys(raw, headings, labeled)
        except Refusal as error:
            raise Refusal(f"Labels in {shown(name)}: {error}") from None
        shared = SharedColumns(raw, headings, labeled, cells, name)
        headings = shared.match(labels_by)
        label_files.line_up(raw, labeled, name, has_header=any(headings))
        shared.check_order(labels_by)
        unnamed = PurePath(name).stem if len(files) > 1 else "label"
        new = draft_columns(raw, headings, unnamed, [draft.name for draft in own + drafts])
        read_values(new, raw, choices)
        raw.declared = dict.fromkeys(range(len(headings)), "label")
        assign_roles(new, raw, choices)
        for note in raw.notes:
            labeled.note(f"Labels in {shown(name)}: {note.text}")
        drafts += new
    return drafts
