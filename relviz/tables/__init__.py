"""Users' own tables: reading a file, deciding what each column is, and analysing it."""

from ._read import read_table

__all__ = ["read_table"]
