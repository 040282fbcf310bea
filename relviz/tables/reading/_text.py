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

from ._file import COMMENT, Line

# What spreadsheets write. Given every code page, a detector takes a lone "ö" for Chinese.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_OTHER_FORMAT = re.compile(r'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html)|(%.*\n)*@relation)')
_SINGLE_QUOTED = re.compile(r"(?m)(^|[,;\t])'[^'\n]*'([,;\t]|$)")
# Another separator in a cell, but for the comma of "1,5" and the space of "1 234".
_UNSPLIT = re.compile(r"[\t;|]|(?<!\d),|,(?!\d+( ?[^\d\s,]*)$)|^[-\d.]+ +(?!\d{3}\b)[-\d. ]+$")


def text_lines(data: bytes, encoding: str | None, separator: str | None) -> tuple[Iterator, str]:
    """The lines, and the separator at which they are split."""
    if separator is not None and len(separator) != 1:
        raise ValueError(f"The separator must be one character, not {separator!r}.")
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            raise ValueError("The file is not text. Save it as CSV, TSV or xlsx.")
    filled = (x for x in _decoded(data, encoding) if x.strip() and not COMMENT.match(x))
    text = "".join(sample := list(islice(filled, 200)))
    if _OTHER_FORMAT.match(text):
        raise ValueError("The file is JSON, XML, HTML or ARFF. Save it as CSV, TSV or xlsx.")
    single = '"' not in text and 2 * len(_SINGLE_QUOTED.findall(text)) > len(sample)
    escaped = re.search(r'\\"[^,;\t|\n"]', text)
    quoting = {"quotechar": "'" if single else '"', "escapechar": "\\" if escaped else None}
    separator = separator or max("\t;|, ", key=lambda mark: _fit(sample, mark, quoting))
    top = len(list(takewhile(COMMENT.match, _decoded(data, encoding))))  # where quotes are prose
    lines = (x.replace('"', "") if i < top else x for i, x in enumerate(_decoded(data, encoding)))
    return _split(lines, separator, strict=True, **quoting), separator


def _decoded(data: bytes, encoding: str) -> Iterator[str]:
    try:
        for line in io.TextIOWrapper(io.BytesIO(data), encoding):
            yield line.lstrip("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding}. Set the option encoding.") from error


def _split(lines: Iterable[str], separator: str, **quoting: Any) -> Iterator[Line]:
    if separator == " ":  # stands for any run of spaces and tabs, but not after a comment's #
        lines = (re.sub(r"^# +", "#\xa0", x.replace("\t", " ").strip()) + "\n" for x in lines)
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True, **quoting), 0
    try:
        for cells in reader:
            yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        raise ValueError(f"Check the quotation marks from line {done + 1} on: {error}.") from error


def _fit(sample: list[str], separator: str, quoting: dict[str, Any]) -> float:
    """How many lines a separator splits to one width, with no other separator left in a cell."""
    rows: list[list[str]] = []
    with suppress(ValueError):  # a wrong separator can leave a cell too long for csv
        rows += (cells for _, cells in _split(sample, separator, **quoting) if len(cells) > 1)
    width = mode(len(cells) for cells in rows[-25:] or [[]])
    left = [fmean(bool(_UNSPLIT.search(c)) for c in row[:20]) for row in rows if len(row) == width]
    fit = sum(0.1 * (1.01 - share) if share else 1 for share in left)
    return fit * (0.15 if separator == " " else 1)  # prose has spaces too
