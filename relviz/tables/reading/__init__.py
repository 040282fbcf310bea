"""From a user's file or DataFrame to a typed table, with a note of all that was assumed."""

from relviz.tables.reading._file import File, Note
from relviz.tables.reading._names import (
    Names,
    counted,
    distinct_names,
    find_columns,
    listing,
    plain,
)
from relviz.tables.reading._table import READING, Source, Table, load_table, read_table
from relviz.tables.reading._workbook import sheet_names

__all__ = [
    "READING",
    "File",
    "Names",
    "Note",
    "Source",
    "Table",
    "counted",
    "distinct_names",
    "find_columns",
    "listing",
    "load_table",
    "plain",
    "read_table",
    "sheet_names",
]
