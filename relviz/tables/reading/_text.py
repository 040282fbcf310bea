"""Delimited text as lines of cells. chardet names the encoding, and `csv` splits and unquotes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from statistics import fmean, mode
from typing import Any

import chardet

from ._file import COMMENT, HEAD, Line

# What spreadsheets write. Given every code page, a detector takes a lone "ö" for Chinese.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_UNSPLIT = re.compile(r"[\t;|]|(?<!\d),|,(?!\d+\b[^,]*$)|^[-\d.]+ +(?!\d{3}\b)[-\d. ]+$")


def text_lines(data: bytes, encoding: str | None, separator: str | None) -> tuple[Iterator, str]:
    """The lines, and the separator that they were split at."""
    if separator is not None and len(separator) != 1:
        raise ValueError(f"The separator must be one character, not {separator!r}.")
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            raise ValueError("The file is not text. Save it as CSV, TSV or xlsx.")
    filled = (x for x in _decoded(data, encoding) if x.strip() and not COMMENT.match(x))
    sample = [line[:100_000] for line in islice(filled, HEAD // 5)]
    text = "".join(sample)
    if re.match(r'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html|table)|(%.*\n)*@relation)', text):
        raise ValueError("The file is JSON, XML, HTML or ARFF. Save it as CSV, TSV or xlsx.")
    single = '"' not in text and 2 * len(re.findall(r"(?m)(^|[,;\t])'.*'", text)) > len(sample)
    quoting = {
        "quotechar": "'" if single else '"',
        "escapechar": "\\" if re.search(r'\\"[^,;\t|\r\n"]', text) else None,
    }
    separator = separator or max(",\t;| ", key=lambda mark: _fit(_split(sample, mark, **quoting)))
    top = len(list(takewhile(COMMENT.match, _decoded(data, encoding))))  # where quotes are prose
    lines = (x.replace('"', "") if i < top else x for i, x in enumerate(_decoded(data, encoding)))
    return _numbered(_split(lines, separator, strict=True, **quoting)), separator


def _decoded(data: bytes, encoding: str) -> Iterator[str]:
    try:
        for line in io.TextIOWrapper(io.BytesIO(data), encoding):
            yield line.lstrip("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError) as error:
        message = f"The file cannot be read as {encoding}. Name its own with the option encoding."
        raise ValueError(message) from error


def _split(lines: Iterable[str], separator: str, **quoting: Any) -> Any:
    if separator == " ":  # stands for any run of spaces and tabs
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **quoting)


def _fit(reader: Any) -> float:
    """How many lines a separator splits to one width, with no other separator left in a cell."""
    rows = []
    with suppress(csv.Error):  # is reported, with its line, when the file is read
        rows.extend(cells for cells in reader if len(cells) > 1)
    width = mode(map(len, rows[-25:])) if rows else 0
    left = [fmean(bool(_UNSPLIT.search(c)) for c in row[:20]) for row in rows if len(row) == width]
    fit = sum(0.1 * (1 - share) + 0.001 if share else 1 for share in left)
    return fit * (0.15 if reader.dialect.delimiter == " " else 1)  # prose has spaces too


def _numbered(reader: Any) -> Iterator[Line]:
    done = 0
    try:
        for cells in reader:
            yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        raise ValueError(f"Check the quotation marks from line {done + 1} on: {error}.") from error
