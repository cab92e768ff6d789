"""Users' own tables: reading them as people save them, and writing a map's results back.

`reading.py` leads through the three stages:

- `cells/` turns the file into a `RawTable` of texts;
- `rows/` finds the header and the rows of data among them;
- `columns/` settles each column's values, and whether a map learns from it.

A doubt at any stage becomes a `Remark`, whose readings are changes to the user's `Choices`.
"""

from somcore.tables.choices import ROLES, Choices
from somcore.tables.columns.column import Column
from somcore.tables.downloads import codebook_cod, codebook_csv, rows_csv, rows_dat
from somcore.tables.file_kinds import SUFFIXES, file_kind
from somcore.tables.reading import read_table
from somcore.tables.remarks import Reading, Remark
from somcore.tables.suggestions import suggest_settings
from somcore.tables.table import Table

__all__ = [
    "ROLES",
    "SUFFIXES",
    "Choices",
    "Column",
    "Reading",
    "Remark",
    "Table",
    "codebook_cod",
    "codebook_csv",
    "file_kind",
    "read_table",
    "rows_csv",
    "rows_dat",
    "suggest_settings",
]
