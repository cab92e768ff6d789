"""A random table, in any dialect that we read, comes back cell for cell or raises a question."""

import csv
import io
import random

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from somcore.tables import Choices, read_table

NAMES = ["Åsa", "Bo Ek", "Lee, J.", "O'Neil", 'the "big" one', "a;b", "Room 12", "x|y", "R2D2"]
SEPARATORS = [",", ";", "\t", "|", " "]


def random_table(rng):
    """Its column names, its rows' names and its values. Either kind of name may be absent."""
    rows, columns = rng.randint(2, 25), rng.randint(2, 7)
    values = np.empty((rows, columns))
    for column in values.T:
        size, digits = 10 ** rng.randint(1, 6), rng.choice([0, 0, 1, 2, 3, 5])
        low = rng.choice([0, -size])
        column[:] = [round(rng.uniform(low, size), digits) + 0.0 for _ in range(rows)]
    values[np.isin(values, [999, 9999, -99, -999, -9999])] = 7  # these would mean "missing"
    if rows > 3 and rng.random() < 0.4:
        values[rng.randrange(rows), rng.randrange(columns)] = np.nan
    header = [f"{rng.choice(['mass', 'v', 'size (cm)', 'a, b'])}{i}" for i in range(columns)]
    names = [f"{rng.choice(NAMES)} {chr(97 + i)}" for i in range(rows)]
    return rng.choice([header, header, []]), rng.choice([names, []]), values


def spelled(value, mark, grouped, missing):
    if np.isnan(value):
        return missing
    text = f"{value:{',' if grouped else ''}.5f}".rstrip("0").rstrip(".")
    return text if mark == "." else text.translate(str.maketrans(".,", ",."))


def laid_out(rng, header, names, cells):
    rows = [[name, *row] for name, row in zip(names, cells, strict=True)] if names else cells
    if header:
        title = rng.choice([[], [], [["Field survey"]], [["Survey 2024, spring"], []]])
        rows = [*title, ["name", *header] if names else header, *rows]
    return rows + rng.choice([[], [], [[], ["Source: our class"]]])


def as_text(rng, header, names, values):
    separator, mark, grouped = rng.choice(SEPARATORS), rng.choice("..,"), rng.random() < 0.2
    if mark == "," and separator != ";":
        values[-1, -1] = 0.5  # with nothing to show otherwise, 1.234 has a decimal point
    missing = rng.choice(["NA", "?", "NaN"] if separator == " " else ["", "NA", "-"])
    cells = [[spelled(value, mark, grouped, missing) for value in row] for row in values]
    text = io.StringIO()
    quoting, end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows(laid_out(rng, header, names, cells))
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def as_workbook(rng, header, names, values):
    book, content = openpyxl.Workbook(), io.BytesIO()
    cells = [[None if np.isnan(value) else value for value in row] for row in values.tolist()]
    margin = [None] * rng.choice([0, 0, 2])
    for row in laid_out(rng, header, names, cells):
        book.active.append(margin + row)
    book.save(content)
    return content.getvalue()


def outcomes(content, choices):
    """The table after each way to answer its questions, with every column of numbers a feature."""
    table = read_table(content, "t", choices)
    if table.questions:
        for reading in table.questions[0].readings:
            yield from outcomes(content, choices.changed(**reading.change))
    else:
        roles = {column.name: "feature" for column in table.columns if column.low is not None}
        yield read_table(content, "t", choices.changed(roles=roles))


def check(seed, write):
    """Whether the table raised a question."""
    rng = random.Random(seed)
    header, names, values = random_table(rng)
    content = write(rng, header, names, values)
    tables = [table for table in outcomes(content, Choices()) if not table.problem]
    found = [np.column_stack([column.values for column in it.features()]) for it in tables]
    at = next((i for i, it in enumerate(found) if np.array_equal(it, values, equal_nan=True)), 0)
    assert_array_equal(found[at], values, f"seed {seed}")
    assert [list(it.texts) for it in tables[at].with_role("label")] == ([names] if names else [])
    if header:
        assert [column.name for column in tables[at].features()] == header
    return bool(read_table(content, "t").questions)


@pytest.mark.parametrize(("write", "count"), [(as_text, 400), (as_workbook, 60)])
def test_a_random_table_comes_back_cell_for_cell(write, count):
    asked = sum(check(seed, write) for seed in range(count))
    assert asked < count / 10
