"""From a user's file or DataFrame to a typed table, with a note of all that was assumed."""

from relviz.tables.reading._file import File
from relviz.tables.reading._header import distinct_names
from relviz.tables.reading._names import Names, counted, find_columns, listing, plain
from relviz.tables.reading._table import READING, Decision, Table, load_table, read_table
from relviz.tables.reading._workbook import sheet_names

__all__ = ["READING", "Decision", "File", "Names", "Table", "load_table", "read_table"]
__all__ += ["counted", "distinct_names", "find_columns", "listing", "plain", "sheet_names"]
