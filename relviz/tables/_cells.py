"""From bytes to rows of text cells. Libraries do the work."""

import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import chardet
import clevercsv
import openpyxl

from ._names import listing

# What spreadsheets write. Given every code page, a detector takes a lone "ö" for Chinese.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class Line(NamedTuple):
    """A row of the file, with its number as an editor or a spreadsheet shows it."""

    number: int
    cells: list[str]


def text_lines(data: bytes, encoding: str | None, separator: str | None) -> Iterator[Line]:
    """The rows of delimited text."""
    if separator is not None and len(separator) != 1:
        raise ValueError(f"The separator must be one character, not {separator!r}.")
    if encoding is None:
        encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)[
            "encoding"
        ]
    if encoding is None:
        raise ValueError("The file is not text. Save it as CSV, TSV or xlsx.")
    done = 0
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding)
        sample = "".join(itertools.islice(text, 60))[:100_000].replace("\0", "")
        dialect = clevercsv.Sniffer().sniff(sample, delimiters=separator or ",;\t| ")
        if dialect is None:
            raise ValueError("The file's separator is unclear. Name it with the option separator.")
        text.seek(0)
        reader = csv.reader(
            text,
            delimiter=separator or dialect.delimiter or ",",
            quotechar=dialect.quotechar or '"',
            escapechar=dialect.escapechar or None,
            skipinitialspace=True,
            strict=True,
        )
        for cells in reader:
            yield Line(done + 1, cells)
            done = reader.line_num
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as {encoding}. Name its encoding with the option encoding."
        ) from error
    except (csv.Error, clevercsv.Error) as error:
        raise ValueError(f"Check the quotation marks from line {done + 1} on: {error}.") from error


def sheet_lines(data: bytes, sheet: str | None, notes: list[str]) -> Iterator[Line]:
    """The rows of one sheet of an xlsx workbook, by default the first that holds a table."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        names = [page.title for page in book.worksheets]
        if sheet is not None and sheet not in names:
            raise ValueError(f"There is no sheet {sheet!r}. The workbook has {listing(names)}.")
        for page in book.worksheets:
            page.reset_dimensions()  # some programs record a wrong size
        name = sheet or next((name for name in names if _holds_table(book[name])), names[0])
        if sheet is None and len(names) > 1:
            others = listing(other for other in names if other != name)
            notes.append(f"Read the sheet {name!r}, not {others} (option: sheet).")
        for number, row in enumerate(book[name].iter_rows(values_only=True), 1):
            yield Line(number, [_written(cell) for cell in row])
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError("The file is not an xlsx workbook, or it is damaged.") from error


def _holds_table(page: Any) -> bool:
    rows = page.iter_rows(max_row=100, values_only=True)
    return sum(len(row) - row.count(None) > 1 for row in rows) > 5


def _written(cell: object) -> str:
    """A cell as text. The number 1.234 gets a fourth decimal, so that it is never 1234."""
    text = "" if cell is None else str(cell)
    return text + "0" if isinstance(cell, float) and text[-4:-3] == "." else text
