"""From a text file's bytes to its numbered lines."""

import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from somcore.checks import Refusal
from somcore.helpers.text import encoding_of
from somcore.tables.cells.raw_table import SAMPLE_SIZE

NumberedLine = tuple[int, str]

_PADDING = "\0\x1a"  # what data loggers and DOS leave at a file's end
_PACKED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!")
_MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|table|meta)|(\[\s*)?\{\s*")', re.IGNORECASE)


def decoded(content: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if content.startswith(_PACKED):
        raise Refusal("The file is a compressed archive. If the table is inside, unpack it first.")
    encoding = encoding_of(content.rstrip(_PADDING.encode()))
    if encoding is None:
        raise Refusal("The file is binary, not a table. Save it as CSV or as a workbook.")
    try:
        text = content.decode(encoding).rstrip(_PADDING).replace("\0", "")
    except UnicodeDecodeError:
        raise Refusal(f"The file's {encoding} text is damaged or cut short.") from None
    if _MARKUP.match(text):
        raise Refusal("The file is HTML, XML or JSON. Save the table as CSV or as a workbook.")
    return unicodedata.normalize("NFC", text), encoding


def numbered_lines(text: str, comment: str | None = None) -> Iterator[NumberedLine]:
    """The lines that hold more than separators, and do not start with `comment`."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip(",;\t\n ").strip() and not (comment and line.lstrip().startswith(comment)):
            yield number, line


def first_lines(text: str, comment: str | None = None) -> list[str]:
    """Enough of the start to tell the format by."""
    return [line.strip() for _, line in islice(numbered_lines(text, comment), SAMPLE_SIZE)]
