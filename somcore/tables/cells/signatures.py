"""How files of tables are known."""

#: The bytes with which workbooks begin.
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
#: The usual endings, for picking tables out of a folder. The reader goes by the content alone.
SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data"),
    *(".arff", ".tab", ".lrn", ".vec", ".tsp"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
)
