"""The options that say how to read a table, and the reader's questions in their terms."""

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from somcore import checks, tables
from somcore.checks import Refusal
from somcore.data import SCALINGS
from somcore.tables.choices import (
    DECIMAL_MARKS,
    LABELS_BY,
    PERCENTS,
    SEPARATORS,
    column_of,
    row_numbers,
)
from somcore.tables.new_rows import alike
from somcore.tables.remarks import spans

_PLAIN = re.compile(r"[-+\w.,=]+")
_QUESTIONS_AT_ONCE = 10
# The choices that --test's file has options of its own for.
_OF_TEST = ("sheet", "separator", "header", "decimal", "labels_by", "keep_rows", "skip_rows")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (worked out unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", choices=SEPARATORS, help="what parts the cells; 'tabs' is one or more")
    add("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    add("--transpose", action=BooleanOptionalAction, help="the file has a column for each input")
    for name, help in (("keep", "take back rows"), ("skip", "leave out rows")):
        help += ", such as 2,5-7"
        add(f"--{name}-rows", action="append", default=[], metavar="ROWS", help=help)
    add("--decimal", choices=DECIMAL_MARKS, metavar="MARK", help="the decimal mark: . or , or both")
    add("--percent", choices=PERCENTS, help="whether 40%% is the number 40 or the fraction 0.4")
    for name, help in (
        ("missing-code", "also means missing, as -1 may"),
        ("real-value", "is a value, though it looks like a missing code"),
    ):
        help += "; may be repeated"
        add(f"--{name}", action="append", default=[], metavar="[COLUMN=]CODE", help=help)
    add("--keep-codes", action="store_true", help="-9999 and its kin are values, not missing")
    add("--row-width", type=int, metavar="N", help="values per row of a flat list")
    help = "a file with a label for each row; may be repeated"
    add("--labels", type=Path, action="append", default=[], metavar="FILE", help=help)
    add("--labels-by", choices=LABELS_BY, help="where the order of --labels is in doubt")
    add("--scaling", choices=SCALINGS, help="how the features are scaled")
    for role in tables.ROLES:
        help = f"give a column the role '{role}'; may be repeated"
        add(f"--{role}", action="append", default=[], metavar="COLUMN", help=help)

    add = parser.add_argument_group(
        "reading --test's file (as the first unless given)"
    ).add_argument
    add("--test-sheet", metavar="NAME")
    add("--test-separator", choices=SEPARATORS)
    add("--test-header", action=BooleanOptionalAction)
    add("--test-decimal", choices=DECIMAL_MARKS, metavar="MARK")
    add("--test-labels-by", choices=LABELS_BY)
    for name in ("keep", "skip"):
        add(f"--test-{name}-rows", action="append", metavar="ROWS")


def choices(options: Namespace) -> tables.Choices:
    roles = {name: role for role in tables.ROLES for name in getattr(options, role)}
    given: dict[str, Any] = vars(options) | {"roles": roles}
    given |= {name: row_numbers(",".join(given[name])) for name in ("keep_rows", "skip_rows")}
    return tables.Choices(**{field.name: given[field.name] for field in fields(tables.Choices)})


def choices_for_test(options: Namespace) -> tables.Choices:
    own = {name: it for name in _OF_TEST if (it := getattr(options, f"test_{name}")) is not None}
    own |= {name: row_numbers(",".join(it)) for name, it in own.items() if name.endswith("_rows")}
    return alike(choices(options)).changed(**own)


def label_files(paths: list[Path]) -> list[tuple[bytes, str]]:
    return [(path.read_bytes(), path.name) for path in paths]


def check_columns(table: tables.Table, chosen: tables.Choices) -> None:
    """Refuse an option that names a column which the table lacks."""
    coded = filter(None, map(column_of, (*chosen.missing_code, *chosen.real_value)))
    for name in (*chosen.roles, *coded) if table.columns else ():
        checks.one_of("column", name, [column.name for column in table.columns])


def check_answered(table: tables.Table, of_test: bool = False) -> None:
    if table.questions:
        asked, later = table.questions[:_QUESTIONS_AT_ONCE], table.questions[_QUESTIONS_AT_ONCE:]
        text = " ".join(with_options(question, of_test) for question in asked)
        if later:
            text += f" Then {checks.counted(len(later), 'more question')}."
        needs_width = table.flat_length and not table.questions[0].readings
        raise Refusal(f"{text} Add --row-width N." if needs_width else text)


def with_options(remark: tables.Remark, of_test: bool = False) -> str:
    """A note or a question, followed by the option for each of its readings."""
    readings = [f"[{reading.text}: {_option(reading, of_test)}]" for reading in remark.readings]
    return " ".join([remark.text, *readings])


def _option(reading: tables.Reading, of_test: bool) -> str:
    ((name, value),) = reading.change.items()
    flag = ("test-" if of_test and name in _OF_TEST else "") + name.replace("_", "-")
    if name == "roles":
        ((value, flag),) = value.items()
    elif name in ("keep_rows", "skip_rows"):
        value = ",".join(spans(value))
    elif name in ("missing_code", "real_value"):
        (value,) = value
    elif isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    # Double quotes work in every shell, and = lets a value start with a dash.
    text = str(value)
    joint = "=" if text.startswith("-") else " "
    return f"--{flag}{joint}{text}" if _PLAIN.fullmatch(text) else f'--{flag}{joint}"{text}"'
