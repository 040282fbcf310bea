"""Users' own tables: reading a file, deciding what each column is, and analysing it."""

from .reading import read_table

__all__ = ["read_table"]
