"""A file as people save it, as a DataFrame."""

import os
import unicodedata
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from ._cells import sheet_lines, text_lines
from ._layout import Header, text_columns
from ._limits import check_size
from ._names import Names, find_columns, listing
from ._numbers import MISSING, find_numbers


def read_table(
    path: str | os.PathLike[str],
    *,
    header: Header = "auto",
    numeric: Names = None,
    text: Names = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file.

    Parameters
    ----------
    header : "auto", a line number counted from 1, or None
        The line that names the columns. With None they are "column 1", "column 2" and so on.
    numeric, text : names, patterns or positions counted from 1
        Columns to read as numbers, or to keep just as they are written.
    decimal : "." or ","
        The decimal mark. By default the cells show it.
    separator, encoding : str
        For text files. Detected by default.
    sheet : str
        For workbooks. By default the first that holds a table.

    Returns
    -------
    DataFrame
        Its `attrs["notes"]` lists, in sentences, all that was decided or skipped.
        Words that became missing in a column of numbers also raise a warning.
    """
    frame, losses = parse_table(
        load_bytes(path),
        os.fspath(path),
        header=header,
        numeric=numeric,
        text=text,
        decimal=decimal,
        separator=separator,
        encoding=encoding,
        sheet=sheet,
    )
    for loss in losses:
        warnings.warn(loss, stacklevel=2)
    return frame


def load_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file that is within the limit."""
    file = Path(path).expanduser()
    check_size(size=file.stat().st_size)
    return file.read_bytes()


def parse_table(
    data: bytes,
    name: str,
    *,
    header: Header = "auto",
    numeric: Names = None,
    text: Names = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """`read_table` for a file's content. Returns the frame and those notes that tell of a loss."""
    if not data or data.isspace():
        raise ValueError("The file is empty.")
    notes: list[str] = []
    if name.lower().endswith((".xlsx", ".xlsm")):
        lines = sheet_lines(data, sheet, notes)
    else:
        check_size(rows=data.count(b"\n") - 1)
        lines = text_lines(data, encoding, separator)
    columns = text_columns(lines, header, notes)
    as_text, as_numbers = find_columns(text, list(columns)), find_columns(numeric, list(columns))
    if both := [name for name in as_text if name in as_numbers]:
        raise ValueError(f"{listing(both)} cannot be both text and numeric.")
    open_to_doubt = {name: cells for name, cells in columns.items() if name not in as_text}
    numbers, remarks, losses = find_numbers(open_to_doubt, decimal, as_numbers)
    frame = pd.DataFrame(
        {
            name: _whole(numbers[name])
            if name in numbers
            else _words(cells, {""} if name in as_text else MISSING)
            for name, cells in columns.items()
        }
    )
    frame.attrs["notes"] = notes + remarks + losses
    return frame, losses


def _whole(values: np.ndarray) -> np.ndarray:
    """Integers, if all the values are."""
    exact = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return values.astype(np.int64) if exact else values


def _words(cells: np.ndarray, missing: set[str]) -> pd.Series:
    codes, distinct = pd.factorize(cells.astype(object))
    words = [
        np.nan if c in missing else unicodedata.normalize("NFC", c).replace("\xa0", " ")
        for c in distinct
    ]
    return pd.Series(np.array(words, dtype=object)[codes])
