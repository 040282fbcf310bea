"""Which line names the columns, and where the data start."""

import re
from itertools import islice, zip_longest
from statistics import median, mode

import numpy as np

from relviz.tables.reading._file import SAMPLE, Header
from relviz.tables.reading._numbers import is_gap, read_number

Head = dict[int, list[str]]  # a file's first filled lines as cells, by line number

IN_ORDER = 7  # fewer numbers than this may be in order by chance
REMARK = re.compile(r"(#+|%+|\*+|//|!)(\s|$)|##|```|[†©]|\(\d+ rows|(?i:sources?|notes?):")


def split_head(head: Head, header: Header) -> tuple[int | None, int, int]:
    """The header's line if there is one, the line where the data start, and the table's width."""
    lines = {line: cells for line, cells in head.items() if not REMARK.match(cells[0])} or head
    # Titles stand at the top, so the lower half shows what a row is like.
    lower_half = list(lines.values())[len(lines) // 2 :]
    sample = lower_half[:: 1 + len(lower_half) // SAMPLE]
    width = mode([len(cells) for cells in sample if len(cells) > 1] or [1])
    # A title fills few cells. A header may leave the first one empty.
    usual = median(sum(map(bool, cells)) for cells in sample)
    rows = {n: cells for n, cells in lines.items() if 2 * sum(map(bool, cells[1:]), 1) > usual}
    start = next((line for line in rows if len(rows[line]) >= width), min(rows))
    if header == "auto":
        header = _find_header(rows, sample, start)
        if header is None and (above := head.get(start - 1)):
            if start - 1 in lines:  # a short line of words, which is no comment
                raise _unclear(
                    head, start - 1, "none to skip it. For a single column, set separator to ';'"
                )
            if width in (len(above), len(above) - (above[0] in "#%")):
                header = start - 1  # numpy.savetxt writes the names as a comment
    if header in (None, "none") or header is False:
        return None, start, width
    wanted = np.ravel(header).tolist()
    if not wanted or wanted[0] not in head:
        raise ValueError(f"header must be 'auto', none or a line counted from 1, not {header!r}.")
    return wanted[0], max(wanted) + 1, width


def _find_header(rows: Head, sample: list[list[str]], start: int) -> int | None:
    """A header has words above the columns of numbers. `start` is the first line of full width."""
    columns = [[c for c in cells if not is_gap(c)] for cells in zip_longest(*sample, fillvalue="")]
    numeric = {k for k, cells in enumerate(columns) if 2 * len(_numbers(cells)) > len(cells)}

    # What each of the first lines has above those columns: how many numbers, and how many words.
    n_numbers, n_words = {}, {}
    for line, row in islice(rows.items(), SAMPLE + list(rows).index(start)):
        cells = [cell for k, cell in enumerate(row) if k in numeric and not is_gap(cell)]
        n_numbers[line] = len(_numbers(cells))
        n_words[line] = len(cells) - n_numbers[line]
    only_words = [line for line in n_words if n_words[line] and not n_numbers[line]]

    # An empty line sets titles and details apart from the header.
    first = max((line for line in only_words if line - 1 not in rows), default=start)
    if n_words[first] > n_numbers[first]:
        end = next((n for n in n_numbers if n > first and n_numbers[n]), max(n_numbers))
        if rival := next((n for n in only_words if first < n < end), None):
            raise _unclear(
                rows,
                rival,
                f"{list(range(first, end))} to skip it, to {rival} if it names the columns, "
                f"or to {first} if it is data",
            )
        return first
    if not numeric:  # categories recur below, and names do not
        below = zip_longest(*(cells for line, cells in rows.items() if line > first))
        recurs = sum(cell in cells for cell, cells in zip(rows[first], below, strict=False))
        return None if 2 * recurs > len(columns) > 1 else first
    # Numbers may be names if they are in better order than other lines', as years or wavelengths.
    order = _order(rows[first])
    in_order = order > max(map(_order, sample))
    is_named_series = order == 2 and 2 < len(numeric) < len(columns)  # as "land,2019,2020,2021"
    if in_order and (is_named_series or len(numeric) >= IN_ORDER):
        return first
    if in_order or n_words[first]:
        raise _unclear(rows, first, f"{first} if it names the columns, or else to none")
    return None


def _numbers(cells: list[str]) -> list[float]:
    return [number.value() for number in map(read_number, cells) if number]


def _order(cells: list[str]) -> int:
    """2 if a line's numbers go in equal steps, 1 if they only go one way, and else 0."""
    steps = np.diff(_numbers(cells))
    if len(steps) < 2:
        return 2 if list(steps) == [1] and len(cells) > 2 else 0
    if abs(np.sign(steps).sum()) < len(steps):
        return 0
    return 1 if np.ptp(steps) else 2


def _unclear(lines: Head, line: int, options: str) -> ValueError:
    return ValueError(
        f"Line {line} may be a header or data: it has {list(filter(None, lines[line]))[:4]}. "
        f"Set the option header to {options}."
    )
