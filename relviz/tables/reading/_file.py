"""A file, the options that say how to read it, and the notes that say how it was read."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

from relviz.tables.reading._names import Names

LIMITS = {"rows": 1_000_000, "columns": 5_000, "bytes": 2_000_000_000}
HEAD = 1000  # the lines from which a file's separator, header and decimal mark are told
SAMPLE = 10  # the lines, or different cells, that show whether a column may hold numbers

Header = int | Sequence[int] | Literal["auto", "none"] | None


class File(NamedTuple):
    name: str
    content: bytes

    @classmethod
    def at(cls, path: object) -> Self:
        if isinstance(path, cls):
            return path
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"A table is a path or a DataFrame, not {type(path).__name__}.")
        file = Path(path).expanduser()
        check_size(bytes=file.stat().st_size)
        return cls(file.name, file.read_bytes())

    @property
    def is_workbook(self) -> bool:
        is_archive = self.content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        return is_archive or self.name.lower().endswith((".xlsx", ".xlsm"))


class ReadOptions(NamedTuple):
    """The keywords of `read_table`."""

    header: Header = "auto"
    numeric: Names = None
    text: Names = None
    decimal: str | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def refuse(self, names: list[str], source: str) -> None:
        """Raise if one of these options is set, as it cannot apply to `source`."""
        for name in names:
            if getattr(self, name) != self._field_defaults[name]:
                raise ValueError(f"The option {name} does not apply to {source}.")


class Note(NamedTuple):
    """Something that the reader did, and the option that overrides it.

    Only a note about a column quotes cells, and only that column's.
    """

    text: str
    option: str = ""
    column: str | None = None
    is_loss: bool = False  # whether words became missing values

    def __str__(self) -> str:
        return f"{self.text} (option: {self.option})." if self.option else f"{self.text}."


def check_size(**counts: int) -> None:
    """Refuse a table with too many rows, columns or bytes."""
    for unit, count in counts.items():
        if count > (limit := LIMITS[unit]):
            raise ValueError(f"The table is past the limit of {limit:,} {unit}. Use a part of it.")
