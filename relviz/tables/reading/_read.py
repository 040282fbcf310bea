"""A file as people save it, as a DataFrame."""

import os
import re
import unicodedata
import warnings
from itertools import islice

import numpy as np
import pandas as pd

from ._cell import MISSING
from ._file import HEAD, MAX_ROWS, File, check_size
from ._header import Header
from ._layout import text_columns
from ._names import Names, counted, find_columns, listing
from ._numbers import Numbers, find_numbers
from ._text import text_lines
from ._workbook import sheet_lines

READING = ("header", "numeric", "text", "decimal", "separator", "encoding", "sheet")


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
    """Read a CSV or TSV file, or a workbook.

    Parameters
    ----------
    header : "auto", a line number counted from 1, a list of them, or None
        The line that names the columns. Of a list, the first does and the others are skipped.
        With None the names are "column 1", "column 2" and so on.
    numeric, text : names, patterns or positions counted from 1
        Columns to read as numbers, or to keep just as they are written.
    decimal : "." or ","
        The decimal mark. By default the cells show it.
    separator, encoding : str
        For text files. Detected by default.
    sheet : str
        For workbooks. By default the first visible one that holds a table.

    Returns
    -------
    DataFrame
        Its `attrs["notes"]` lists, in sentences, all that was decided or skipped.
        Words that became missing in a column of numbers also raise a warning.
    """
    reading = header, numeric, text, decimal, separator, encoding, sheet
    frame, _, numbers = parse(File.at(path), *reading)
    for loss in numbers.losses:
        warnings.warn(loss, stacklevel=2)
    return frame


def parse(
    file: File,
    header: Header = "auto",
    numeric: Names = None,
    text: Names = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, np.ndarray, Numbers]:
    """The frame of `read_table`, each row's line in the file, and how the numbers were read."""
    if not file.content or file.content.isspace():
        raise ValueError("The file is empty.")
    notes: list[str] = []
    if file.is_workbook:
        if separator or encoding:
            raise ValueError("The options separator and encoding are for text, not for a workbook.")
        lines = sheet_lines(file, sheet, notes)
    else:
        if sheet is not None:
            raise ValueError("The option sheet is for workbooks, and this file is text.")
        if file.content.count(b"\n") > MAX_ROWS + HEAD and b'"' not in file.content:
            filled = re.finditer(rb"(?m)^[^\w\n]*\w", file.content)  # quicker than reading them
            check_size(rows=sum(1 for _ in islice(filled, 2 * MAX_ROWS)) - HEAD)
        lines, separator = text_lines(file.content, encoding, separator)
    columns, line_numbers = text_columns(lines, header, separator == " ", notes)
    as_text, as_numbers = find_columns(text, list(columns)), find_columns(numeric, list(columns))
    if both := [name for name in as_text if name in as_numbers]:
        raise ValueError(f"{listing(both)} cannot be both text and numeric.")
    open_to_doubt = {name: cells for name, cells in columns.items() if name not in as_text}
    numbers = find_numbers(open_to_doubt, decimal, as_numbers)
    frame = pd.DataFrame(
        {
            name: _whole(numbers.values[name])
            if name in numbers.values
            else words(name, cells, set() if name in as_text else MISSING, notes)
            for name, cells in columns.items()
        }
    )
    frame.attrs["notes"] = notes + numbers.notes + numbers.losses
    return frame, line_numbers, numbers


def _whole(values: np.ndarray) -> np.ndarray:
    """Integers, if all the values are."""
    exact = (np.abs(values) < 2**63).all() and (values == np.round(values)).all()
    return values.astype(np.int64) if exact else values


def words(name: str, cells: np.ndarray, missing: set[str], notes: list[str]) -> pd.Series:
    """A column of text, with NaN for blanks and for `missing`."""
    codes, distinct = pd.factorize(cells.astype(object))
    gaps = [cell for cell in distinct if cell and cell in missing]
    if gaps:
        some = counted(pd.Series(distinct).isin(gaps).to_numpy()[codes].sum(), "cell")
        notes.append(f"Took {listing(gaps)} in {name!r} as missing, in {some} (option: text).")
    spelled = [
        unicodedata.normalize("NFC", c).replace("\xa0", " ") if c and c not in gaps else np.nan
        for c in distinct
    ]
    return pd.Series(np.array(spelled, dtype=object)[codes])
