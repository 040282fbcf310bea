"""Delimited text as lines of cells. chardet names the encoding, and `csv` does the rest."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import compress, islice

import chardet
import numpy as np

from relviz.tables.reading._file import COMMENT, HEAD, Line

# What spreadsheets write. Given every code page, a detector takes a lone "ö" for Chinese.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_QUOTED = re.compile('"[^"]*"| \'|\' ')
_OTHER_FORMAT = re.compile(r'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html)|(%.*\n)*@relation)')


def text_lines(data: bytes, encoding: str | None, separator: str | None) -> tuple[Iterator, str]:
    """The lines, and the separator at which they are split."""
    if separator is not None and len(separator) != 1:
        raise ValueError(f"The separator must be one character, not {separator!r}.")
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            raise ValueError("The file is not text. Save it as CSV, TSV or xlsx.")
    filled = (x for x in _decoded(data, encoding) if x.strip() and not COMMENT.match(x))
    if _OTHER_FORMAT.match(head := "".join(islice(filled, HEAD))):
        raise ValueError("The file is JSON, XML, HTML or ARFF. Save it as CSV, TSV or xlsx.")
    separator, quote = (separator, '"') if separator else _sniff(head)
    return _split(_decoded(data, encoding), separator, quote), separator


def _decoded(data: bytes, encoding: str) -> Iterator[str]:
    top = True  # in the comments at the top, quotation marks are prose
    try:
        for line in io.TextIOWrapper(io.BytesIO(data), encoding):
            line = line.strip("\ufeff\x1a").replace("\0", "")
            top = top and bool(COMMENT.match(line))
            yield line.replace('"', "") if top else line
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding}. Set the option encoding.") from error


def _sniff(head: str) -> tuple[str, str]:
    """The separator and quotation mark. Titles, notes and ragged lines would mislead `Sniffer`."""
    lines = [re.sub(" +", " ", x).strip(" ") for x in _QUOTED.sub("x", head).splitlines() or [""]]
    widths = np.array([len(re.findall("[\t;|,]", x)) or x.count(" ") / 1e6 for x in lines])
    least, width = np.quantile(widths, [0.5, 0.8], method="nearest")
    usual = list(compress(lines, widths == width))[:-100:-1]
    shared = set("\t;|,").intersection(*compress(lines, widths >= min(1, least)))
    sniffer = csv.Sniffer()
    sniffer.preferred = list("\t;|, ")  # the last two are the likeliest to stand in a cell
    try:
        found = sniffer.sniff("\n".join(usual), "".join(shared) or "\t;|, ") if width else csv.excel
    except csv.Error as error:
        raise ValueError("No mark splits the lines evenly. Set the option separator.") from error
    habit = sum("'" in line for line in usual) > 0.6 * len(usual)  # a few are apostrophes
    return found.delimiter, str(found.quotechar) if habit else '"'


def _split(lines: Iterator[str], mark: str, quote: str) -> Iterator[Line]:
    if mark == " ":  # stands for any run of spaces and tabs, but not after a comment's #
        lines = (re.sub("(?<=^[#%]) +", "\xa0", x.replace("\t", " ").strip()) + "\n" for x in lines)
    reader = csv.reader(lines, delimiter=mark, quotechar=quote, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            yield done + 1, cells
            done = reader.line_num
    except csv.Error as e:
        cure = f". Inside a cell, write {quote * 2} for {quote}, not \\{quote}"
        cure += ". If ' is an apostrophe, set the option separator" * (quote == "'")
        raise ValueError(f"Check the quotation marks from line {done + 1} on: {e}{cure}.") from e
