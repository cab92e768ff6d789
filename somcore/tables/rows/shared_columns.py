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
    def __init__(
        self, labels: RawTable, headings: Row, table: RawTable, columns: Columns, name: str
    ) -> None:
        """`name` is that of the file of labels."""
        self._labels, self._headings, self._table, self._name = labels, headings, table, shown(name)
        columns = columns if len(headings) > 1 else []  # a lone column is the label itself
        by_heading = {heading.casefold(): cells for heading, cells in columns if heading}
        named = {
            at: list(map(_plain, by_heading[heading.casefold()]))
            for at, heading in enumerate(headings)
            if heading.casefold() in by_heading
        }
        guessed = {at: it for at, it in self._by_cells(columns).items() if at not in named}
        #: The table's cells, by the column's position among the labels.
        self._shared = named | guessed
        self._guessed = list(guessed)
        self._possible_keys = [*([at] for at in named), list(named), self._guessed]

    def _by_cells(self, columns: Columns) -> dict[int, list[str]]:
        """Under another heading, or none as in pandas' files, only its cells give it away."""
        for _, cells in columns[:_LOOKED_AT]:
            names = list(map(_plain, cells))
            for at in range(min(len(self._headings), _LOOKED_AT)):
                found = {key for (key,) in self._own([at])} & set(names)
                if len(found) > 2 and len(found) >= (1 - _MISTYPED) * len(names):
                    return {at: names}
        return {}

    def match(self, labels_by: str | None) -> Row:
        """Put the labels in the table's order if that can be done, and return their headings."""
        for places in filter(None, self._possible_keys):
            own, wanted = self._own(places), self._wanted(places)
            row_of = dict(zip(own, self._labels.rows, strict=True))
            is_key = len(row_of) == len(own) and row_of.keys() >= set(wanted)
            if not is_key or len(places) == len(self._headings):
                continue
            is_guessed, kept = places is self._guessed, set(wanted)
            is_in_order = [key for key in own if key in kept] == wanted
            self._shared = {}
            if own == wanted or (is_guessed and (is_in_order or labels_by == "order")):
                break
            by = " and ".join(map(self._title, places))
            if is_guessed and not labels_by:  # it may be a new count of the rows, or a rank
                self._table.ask(
                    f"In {self._name}, {by} holds the table's row names in another order. "
                    "Does it say which row each label is for?",
                    Reading("Yes, match by it", {"labels_by": "column"}),
                    _IN_ORDER,
                )
            else:
                self._table.note(f"The labels in {self._name} are matched by {by}.")
            self._labels.rows = [_without(row_of[key], places) for key in wanted]
            self._labels.lines = self._table.lines
            return _without(self._headings, places)
        return self._headings

    def check_order(self, labels_by: str | None) -> None:
        """Of labels that could not be matched, once they are lined up with the table's rows."""
        for at in self._shared:
            own, wanted = self._own([at]), self._wanted([at])
            rows = zip(self._table.lines, own, wanted, strict=True)
            others = [line for line, one, other in rows if one != other]
            if not others or set(own).isdisjoint(wanted) or self._counts_anew(at):
                continue
            text = (
                f"In {self._name}, {self._title(at)} differs from the table in "
                f"{counted(len(others), 'row')}, first in row {others[0]}."
            )
            if labels_by == "order" or len(others) <= max(1, _MISTYPED * len(wanted)):
                self._table.note(f"{text} Its labels are attached in their order.")
            else:
                self._table.ask(f"{text} To be matched, each must be in it once.", _IN_ORDER)
            return

    def _counts_anew(self, at: int) -> bool:
        """As where one file numbers its rows from 0, and the other from 1."""
        columns = ([key for (key,) in self._own([at])], self._shared[at])
        return at in self._guessed and all(map(_rises, columns))

    def _title(self, at: int) -> str:
        return shown(self._headings[at] or f"column {at + 1}")

    def _own(self, places: list[int]) -> list[Key]:
        rows = self._labels.rows
        return [tuple(_plain(row[at]) if at < len(row) else "" for at in places) for row in rows]

    def _wanted(self, places: list[int]) -> list[Key]:
        return list(zip(*(self._shared[at] for at in places), strict=True))


def _plain(cell: str) -> str:
    """The same for 7, 007 and 7.0, and whatever the case."""
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell.casefold()


def _rises(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and cells == sorted(cells, key=float)


def _without(row: Row, places: list[int]) -> Row:
    return [cell for at, cell in enumerate(row) if at not in places]
