"""A file as people save it, as a DataFrame."""

import os
import re
import warnings
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from relviz.tables.reading._columns import LOSS, type_columns
from relviz.tables.reading._file import HEAD, MAX_ROWS, File, check_size
from relviz.tables.reading._header import Header
from relviz.tables.reading._layout import text_columns
from relviz.tables.reading._names import Names, find_columns, listing
from relviz.tables.reading._text import text_lines
from relviz.tables.reading._workbook import sheet_lines

READING = ("header", "numeric", "text", "decimal", "separator", "encoding", "sheet")
_UNSPLIT = re.compile(r"[\t;|]|(?<!\d),|,(?!\d)|^[-\d.]+ +(?!\d{3}\b)[-\d.]+( |$)")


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

    `attrs["notes"]` of the result lists all that was decided or skipped. Words that became missing
    in a column of numbers also raise a warning.

    header : the line, from 1, that names the columns; a list, whose others are skipped; or None
    numeric, text : columns (names, patterns or positions) to read as numbers, or as written
    decimal : "." or ","; by default the cells show it
    separator, encoding : for text files; detected by default
    sheet : for workbooks; by default the first visible one that holds a table
    """
    values = header, numeric, text, decimal, separator, encoding, sheet
    frame = parse(File.at(path), dict(zip(READING, values, strict=True)))[0]
    for loss in (note for note in frame.attrs["notes"] if LOSS in note):
        warnings.warn(loss, stacklevel=2)
    return frame


def parse(file: File, options: Mapping[str, Any]) -> tuple[pd.DataFrame, np.ndarray, dict]:
    """The frame of `read_table`, each row's line in the file, and the columns' decimal marks."""
    _, numeric, text, decimal, named, encoding, sheet = map(options.get, READING)
    if not file.content or file.content.isspace():
        raise ValueError("The file is empty.")
    notes: list[str] = []
    for name in ["separator", "encoding"] if file.is_workbook else ["sheet"]:
        if options.get(name) is not None:
            raise ValueError(f"The option {name} does not apply to a file of this kind.")
    if file.is_workbook:
        lines, separator = sheet_lines(file, sheet, notes), None
    else:
        if file.content.count(b"\n") > MAX_ROWS + HEAD and b'"' not in file.content:
            filled = re.finditer(rb"(?m)^[^\w\n]*\w", file.content)  # quicker than reading them
            check_size(rows=sum(1 for _ in islice(filled, 2 * MAX_ROWS)) - HEAD)
        lines, separator = text_lines(file.content, encoding, named)
    columns, where = text_columns(lines, options.get("header", "auto"), separator == " ", notes)
    for name, cells in columns.items() if separator != named else ():
        some = [*cells[:50], *[name] * (not name.startswith("column "))]
        if all(_UNSPLIT.search(cell.replace(str(separator), "")) for cell in some):
            raise ValueError(f"{cells[0]!r} may be one cell or several. Set the option separator.")
    as_text, as_numbers = (set(find_columns(names, list(columns))) for names in (text, numeric))
    if both := as_text & as_numbers:
        raise ValueError(f"{listing(sorted(both))} cannot be both text and numeric.")
    typed, marks = type_columns(columns, decimal, as_numbers, as_text, notes)
    whole = [name for name in marks if ((typed[name].abs() < 2**63) & (typed[name] % 1 == 0)).all()]
    frame = pd.DataFrame(typed | {name: typed[name].astype(np.int64) for name in whole})
    frame.attrs["notes"] = notes
    return frame, where, marks
