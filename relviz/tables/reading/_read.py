"""A file as people save it, as a DataFrame."""

import os
import re
import warnings
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ._cell import MISSING
from ._columns import LOSS, as_words, find_numbers
from ._file import HEAD, MAX_ROWS, File, check_size
from ._header import Header
from ._layout import text_columns
from ._names import Names, find_columns, listing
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
    values = header, numeric, text, decimal, separator, encoding, sheet
    frame = parse(File.at(path), dict(zip(READING, values, strict=True)))[0]
    for loss in (note for note in frame.attrs["notes"] if LOSS in note):
        warnings.warn(loss, stacklevel=2)
    return frame


def parse(file: File, options: Mapping[str, Any]) -> tuple[pd.DataFrame, np.ndarray, dict]:
    """The frame of `read_table`, each row's line in the file, and the columns' decimal marks."""
    _, numeric, text, decimal, separator, encoding, sheet = map(options.get, READING)
    if not file.content or file.content.isspace():
        raise ValueError("The file is empty.")
    notes: list[str] = []
    for name in ["separator", "encoding"] if file.is_workbook else ["sheet"]:
        if options.get(name) is not None:
            raise ValueError(f"The option {name} does not apply to a file of this kind.")
    if file.is_workbook:
        lines = sheet_lines(file, sheet, notes)
    else:
        if file.content.count(b"\n") > MAX_ROWS + HEAD and b'"' not in file.content:
            filled = re.finditer(rb"(?m)^[^\w\n]*\w", file.content)  # quicker than reading them
            check_size(rows=sum(1 for _ in islice(filled, 2 * MAX_ROWS)) - HEAD)
        lines, separator = text_lines(file.content, encoding, separator)
    columns, where = text_columns(lines, options.get("header", "auto"), separator == " ", notes)
    as_text, as_numbers = find_columns(text, list(columns)), find_columns(numeric, list(columns))
    if both := [name for name in as_text if name in as_numbers]:
        raise ValueError(f"{listing(both)} cannot be both text and numeric.")
    doubtful = {name: cells for name, cells in columns.items() if name not in as_text}
    numbers, marks = find_numbers(doubtful, decimal, as_numbers, notes)
    for name, cells in columns.items():
        if (values := numbers.get(name)) is None:
            columns[name] = as_words(name, cells, set() if name in as_text else MISSING, notes)
        else:
            whole = (np.abs(values) < 2**63).all() and (values == np.round(values)).all()
            columns[name] = values.astype(np.int64) if whole else values
    frame = pd.DataFrame(columns)
    frame.attrs["notes"] = notes
    return frame, where, marks
