"""What a table's rows look like, so that a title, a header or a footnote stands out."""

from collections.abc import Callable
from itertools import zip_longest
from statistics import mode

from somcore.tables.cells.numbers import (
    are_truths,
    is_missing,
    is_number,
    is_truth,
    measure,
    number,
)
from somcore.tables.cells.raw_table import SAMPLE_SIZE, Row, extent, filled


def _is_measure(cell: str) -> bool:
    return is_number(cell) or measure(cell) is not None


class RowPattern:
    def __init__(self, rows: list[Row], missing_codes: set[str]) -> None:
        self._missing_codes = missing_codes
        sample = rows[:SAMPLE_SIZE]
        body = sample[len(sample) // 2 :][::-1]  # below any title; ties go to the last
        self.width = mode(map(len, body))
        self.filled = mode(map(filled, body))
        self.extent = max(map(extent, body))
        #: The columns that hold values rather than text, each with the test that its values pass.
        self.valued: dict[int, Callable[[str], bool]] = {}
        for position, cells in enumerate(zip_longest(*body, fillvalue="")):
            known = [cell for cell in cells if not self._is_missing(cell)]
            if are_truths(known):
                self.valued[position] = is_truth
            for is_value in (is_number, _is_measure):
                if known and 2 * sum(map(is_value, known)) >= len(known):
                    self.valued[position] = is_value
                    break

    def _is_missing(self, cell: str) -> bool:
        return is_missing(cell) or cell in self._missing_codes

    def _cells(self, row: Row) -> list[tuple[str, bool]]:
        """Each cell that stands where a value belongs, and whether it is one."""
        return [
            (row[position], is_value(row[position]))
            for position, is_value in self.valued.items()
            if position < len(row) and not self._is_missing(row[position])
        ]

    def values(self, row: Row) -> list[str]:
        return [cell for cell, is_value in self._cells(row) if is_value]

    def numbers(self, row: Row) -> list[float]:
        return [number(cell, "both") for cell in self.values(row) if is_number(cell)]

    def words(self, row: Row) -> list[str]:
        """The words that stand where values belong."""
        return [cell for cell, is_value in self._cells(row) if not is_value]

    def is_wide(self, row: Row) -> bool:
        corner = 0 if row[0] else 1  # a header often leaves it empty
        return 2 * (filled(row) + corner) > self.filled

    def is_data(self, row: Row) -> bool:
        has_values = bool(self.values(row)) or not self.words(row)
        return has_values and len(row) >= self.extent and self.is_wide(row)

    def is_full_data(self, row: Row) -> bool:
        """Unlike a detail above the table, such as "Year, 2024"."""
        fits = filled(row) >= self.filled and extent(row) <= self.extent
        return fits and len(self.values(row)) >= max(1, len(self.words(row)))
