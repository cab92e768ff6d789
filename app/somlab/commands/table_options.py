"""The options that say how to read a table, and the reader's questions in their terms."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from somcore import checks, tables
from somcore.checks import Refusal
from somcore.data import SCALINGS
from somcore.tables.choices import DECIMAL_MARKS, PERCENTS, SEPARATORS, row_numbers
from somcore.tables.remarks import spans

_QUESTIONS_AT_ONCE = 3


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (worked out unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", choices=SEPARATORS, help="what parts the cells; 'tabs' is one or more")
    add("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    add("--transpose", action="store_true", help="the file has a column for each input")
    for name, help in (("keep", "take back rows"), ("skip", "leave out rows")):
        help += ", such as 2,5-7"
        add(f"--{name}-rows", action="append", default=[], metavar="ROWS", help=help)
    add("--decimal", choices=DECIMAL_MARKS, metavar="MARK", help="the decimal mark: . or , or both")
    add("--percent", choices=PERCENTS, help="whether 40%% is the number 40 or the fraction 0.4")
    add("--missing-code", default="", metavar="CODE", help="also means missing, as -1 may")
    add("--keep-codes", action="store_true", help="-9999 and its kin are values, not missing")
    add("--row-width", type=int, metavar="N", help="values per row of a flat list")
    help = "a file with a label for each row; may be repeated"
    add("--labels", type=Path, action="append", default=[], metavar="FILE", help=help)
    add("--scaling", choices=SCALINGS, help="how the features are scaled")
    for role in tables.ROLES:
        help = f"give a column the role '{role}'; may be repeated"
        add(f"--{role}", action="append", default=[], metavar="COLUMN", help=help)


def choices(options: Namespace) -> tables.Choices:
    roles = {name: role for role in tables.ROLES for name in getattr(options, role)}
    given: dict[str, Any] = vars(options) | {"roles": roles}
    given |= {name: row_numbers(",".join(given[name])) for name in ("keep_rows", "skip_rows")}
    return tables.Choices(**{field.name: given[field.name] for field in fields(tables.Choices)})


def label_files(paths: list[Path]) -> list[tuple[bytes, str]]:
    return [(path.read_bytes(), path.name) for path in paths]


def read(options: Namespace, content: bytes) -> tables.Table:
    """The table, unless a question about it is open."""
    labels, chosen = label_files(options.labels), choices(options)
    table = tables.read_table(content, options.file.name, chosen, labels, limited=False)
    if table.columns:
        for name in chosen.roles:
            checks.one_of("column", name, [column.name for column in table.columns])
    check_answered(table)
    return table


def check_answered(table: tables.Table) -> None:
    if table.questions:
        text = " ".join(map(with_options, table.questions[:_QUESTIONS_AT_ONCE]))
        needs_width = table.flat_length and not table.questions[0].readings
        raise Refusal(f"{text} Add --row-width N." if needs_width else text)


def with_options(remark: tables.Remark) -> str:
    """A note or a question, followed by the option for each of its readings."""
    readings = [f"[{reading.text}: {_option(reading)}]" for reading in remark.readings]
    return " ".join([remark.text, *readings])


def _option(reading: tables.Reading) -> str:
    ((name, value),) = reading.change.items()
    flag = name.replace("_", "-")
    if name == "roles":
        ((column, role),) = value.items()
        # Double quotes work in every shell, and = lets a name start with a dash.
        joint = "=" if column.startswith("-") else " "
        return f"--{role}{joint}{column}" if column.isalnum() else f'--{role}{joint}"{column}"'
    if name in ("keep_rows", "skip_rows"):
        return f"--{flag} {','.join(spans(value))}"
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag} {value}"
