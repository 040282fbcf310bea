"""A file's content, and the largest table that is read."""

import os
import re
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

MAX_ROWS, MAX_COLUMNS, MAX_BYTES = 1_000_000, 5_000, 2_000_000_000
HEAD = 1000  # the lines from which a file's separator and header are told
COMMENT = re.compile(r"(#+|%+|//|!)(\s(?!of ))|##")
TEXT = np.dtypes.StringDType()

Line = tuple[int, list[str]]  # the number that an editor or a spreadsheet shows, and the cells


class File(NamedTuple):
    name: str
    content: bytes

    @classmethod
    def at(cls, path: object) -> Self:
        if isinstance(path, cls):
            return path
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"A table is a path or a pandas DataFrame, not {type(path).__name__}.")
        file = Path(path).expanduser()
        check_size(size=file.stat().st_size)
        return cls(file.name, file.read_bytes())

    @property
    def is_workbook(self) -> bool:
        packed = self.content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        return packed or self.name.lower().endswith((".xlsx", ".xlsm"))


def check_size(rows: int = 0, columns: int = 0, size: int = 0) -> None:
    """Refuse a table that is past a limit."""
    limits = (rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns"), (size, MAX_BYTES, "bytes")
    for count, limit, unit in limits:
        if count > limit:
            raise ValueError(f"The table is past the limit of {limit:,} {unit}. Use a part of it.")
