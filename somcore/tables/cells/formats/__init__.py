"""Formats that declare their columns. Each reader returns None for the text of another."""

from somcore.tables.cells.formats.arff import read_arff
from somcore.tables.cells.formats.esom import read_esom
from somcore.tables.cells.formats.som_pak import read_som_pak, read_somtoolbox
from somcore.tables.cells.formats.tsplib import read_tsplib
from somcore.tables.cells.raw_table import RawTable


def read_declared(text: str, limited: bool) -> RawTable | None:
    for read in (read_arff, read_esom, read_somtoolbox, read_tsplib, read_som_pak):
        if raw := read(text, limited):
            return raw
    return None
