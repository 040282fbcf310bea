"""From bytes to rows of text cells. Libraries do the work."""

import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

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
        sample = "".join(itertools.islice(text, 60))[:100_000]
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
    except csv.Error as error:
        raise ValueError(f"Check the quotation marks from line {done + 1} on: {error}.") from error


def sheet_lines(data: bytes, sheet: str | None, notes: list[str]) -> Iterator[Line]:
    """The rows of one sheet of an xlsx workbook, by default the first."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        names = [page.title for page in book.worksheets]
        if sheet is not None and sheet not in names:
            raise ValueError(f"There is no sheet {sheet!r}. The workbook has {listing(names)}.")
        page = book[sheet or names[0]]
        if sheet is None and len(names) > 1:
            notes.append(
                f"Read the sheet {page.title!r}, not {listing(names[1:])} (option: sheet)."
            )
        page.reset_dimensions()  # some programs record a wrong size
        for number, row in enumerate(page.iter_rows(values_only=True), 1):
            yield Line(number, ["" if cell is None else str(cell) for cell in row])
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError("The file is not an xlsx workbook, or it is damaged.") from error
