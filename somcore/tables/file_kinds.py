"""Telling a table from a photo or a saved run."""

from typing import Literal

from somcore.data import photos
from somcore.runs import saved

#: The bytes with which workbooks begin.
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
#: The usual endings, for picking tables out of a folder. The reader goes by the content alone.
SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data"),
    *(".arff", ".tab", ".lrn", ".vec", ".tsp"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
)
_ZIP_NAME_AT = 30  # where a ZIP file names its first member


def file_kind(content: bytes, name: str = "") -> Literal["table", "photo", "run"]:
    """By the content. The name tells only a saved run that is damaged or was zipped again."""
    starts_as_run = content.startswith(ZIP) and content.startswith(b"run.json", _ZIP_NAME_AT)
    if starts_as_run or name.lower().endswith(saved.SUFFIX):
        return "run"
    return "photo" if photos.is_photo(content) else "table"
