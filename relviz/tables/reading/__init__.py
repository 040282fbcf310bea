"""From a user's file or DataFrame to a typed table, with a note of all that was assumed.

A file becomes lines of cells (`_text`, `_workbook`), the lines named columns (`_layout`,
`_header`), and the columns numbers or words (`_columns`, `_cell`).
"""

from ._file import MAX_BYTES, File, check_size
from ._header import Header
from ._names import Names, counted, distinct_names, find_columns, listing, plain
from ._read import READING, read_table
from ._table import Decision, Table, load_table
from ._workbook import sheet_names

__all__ = [
    "MAX_BYTES",
    "READING",
    "Decision",
    "File",
    "Header",
    "Names",
    "Table",
    "check_size",
    "counted",
    "distinct_names",
    "find_columns",
    "listing",
    "load_table",
    "plain",
    "read_table",
    "sheet_names",
]
