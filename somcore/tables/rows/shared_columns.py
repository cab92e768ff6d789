"""A column such as id, which a file of labels shares with its table, says whose label is whose."""

import re
from collections.abc import Sequence

from somcore.checks import counted, shown
from somcore.tables.cells.raw_table import RawTable, Row
from somcore.tables.remarks import Reading

Key = tuple[str, ...]
Columns = Sequence[tuple[str, Sequence[str]]]  # of the table: each one's heading and cells

_WHOLE = re.compile(r"0*([1-9]\d*|0)(?:\.0+)?")
_LOOKED_AT = 2  # row names stand among the first columns
_MISTYPED = 0.1  # up to this share of the ids may differ in two files that are in the same order
_IN_ORDER = Reading("Attach them in their order", {"labels_by": "order"})


class SharedColumns:
    def __init__(self, labels: RawTable, headings: Row, table: RawTable, columns: Columns) -> None:
        self._labels, self._headings, self._table = labels, headings, table
        columns = columns if len(headings) > 1 else []  # a lone column is the label itself
        by_heading = {heading.casefold(): cells for heading, cells in columns if heading}
        #: The table's cells, by the column's position among the labels.
        self._shared = {
            at: list(map(_plain, by_heading[heading.casefold()]))
            for at, heading in enumerate(headings)
            if heading.casefold() in by_heading
        }
        self._is_guessed = not self._shared
        if self._is_guessed:
            self._shared = self._by_cells(columns)

    def _by_cells(self, columns: Columns) -> dict[int, list[str]]:
        """Under another heading, or none as in pandas' files, only its cells give it away."""
        for _, cells in columns[:_LOOKED_AT]:
            names = list(map(_plain, cells))
            for at in range(min(len(self._headings), _LOOKED_AT)):
                own = {key for (key,) in self._own([at])}
                if len(own) == len(names) > 2 and own == set(names):
                    return {at: names}
        return {}

    def match(self, name: str, labels_by: str | None) -> Row:
        """Put the labels in the table's order if that can be done, and return their headings."""
        singly = [[at] for at in self._shared]
        for places in [*singly, list(self._shared)] if self._shared else []:
            own, wanted = self._own(places), self._wanted(places)
            row_of = dict(zip(own, self._labels.rows, strict=True))
            is_key = len(row_of) == len(own) and row_of.keys() >= set(wanted)
            if not is_key or len(places) == len(self._headings):
                continue
            if own == wanted:
                self._shared = {}
                break
            by = " and ".join(shown(self._headings[at] or f"column {at + 1}") for at in places)
            if self._is_guessed and not labels_by:  # it may be a new count of the rows, or a rank
                self._table.ask(
                    f"In {shown(name)}, {by} holds the table's row names in another order. "
                    "Does it say which row each label is for?",
                    Reading("Yes, match by it", {"labels_by": "column"}),
                    _IN_ORDER,
                )
            else:
                self._table.note(f"The labels in {shown(name)} are matched by {by}.", _IN_ORDER)
            self._labels.rows = [_without(row_of[key], places) for key in wanted]
            self._labels.lines, self._shared = self._table.lines, {}
            return _without(self._headings, places)
        return self._headings

    def check_order(self, name: str) -> None:
        """Of labels that could not be matched, once they are lined up with the table's rows."""
        for at in self._shared:
            own, wanted = self._own([at]), self._wanted([at])
            are_ids = 2 * len(set(wanted)) > len(wanted) and not set(own).isdisjoint(wanted)
            rows = zip(self._table.lines, own, wanted, strict=True)
            others = [line for line, one, other in rows if one != other]
            if not (are_ids and others):
                continue
            text = (
                f"{shown(name)} has another {shown(self._headings[at])} than the "
                f"table for {counted(len(others), 'row')}, first for row {others[0]}."
            )
            if len(others) <= max(1, _MISTYPED * len(wanted)):
                self._table.note(f"{text} Its labels are attached in their order.")
            else:
                self._table.ask(f"{text} To be matched, each must be in it once.", _IN_ORDER)
            return

    def _own(self, places: list[int]) -> list[Key]:
        rows = self._labels.rows
        return [tuple(_plain(row[at]) if at < len(row) else "" for at in places) for row in rows]

    def _wanted(self, places: list[int]) -> list[Key]:
        return list(zip(*(self._shared[at] for at in places), strict=True))


def _plain(cell: str) -> str:
    """The same for 7, 007 and 7.0, and whatever the case."""
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell.casefold()


def _without(row: Row, places: list[int]) -> Row:
    return [cell for at, cell in enumerate(row) if at not in places]
