"""From a file to its cells under their names, without what stands above and below them."""

import re
from itertools import compress, count, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from relviz.tables.reading._columns import type_columns
from relviz.tables.reading._file import SAMPLE, File, Note, ReadOptions, check_size
from relviz.tables.reading._header import REMARK, split_head
from relviz.tables.reading._names import counted, distinct_names, find_columns, listing
from relviz.tables.reading._text import TextFile
from relviz.tables.reading._workbook import Worksheet

ROUNDING = 0.005  # the share by which a written total may differ from the true one
_RULE = re.compile(r"(?=.*[-=:]{2})(-\+-|[-=: ])+")  # unlike a row of "+" and "-"
_TOTAL = re.compile(r"(?i)(grand |sub-?)?(total[es]?|totaal|sum|summ[ae]|gesamt|mean|average|sd)\b")


class Layout(NamedTuple):
    cells: pd.DataFrame  # the data, by line number
    lines: list[int]  # of every row that `pandas.read_csv` would give, empty ones included
    header: int | None
    mark: str | None  # the decimal mark, if it is known by now


def read_layout(file: File, options: ReadOptions, notes: list[Note]) -> Layout:
    source = (Worksheet if file.is_workbook else TextFile)(file, options, notes)
    head = {n: list(map(str.strip, row)) for n, row in source.head.items() if "".join(row).strip()}
    if not head:
        raise ValueError(" ".join(["The table is empty.", *map(str, notes)]))
    check_size(columns=max(map(len, head.values())))
    header, start, width = split_head(head, options.header)
    if header is None:
        notes.append(Note("No header: the columns are named by position", "header"))
    if above := [line for line in head if line < start and line != header]:
        notes.append(Note(f"Skipped above the data: line {listing(above)}", "header"))
    rows = [row for line, row in head.items() if line >= start]
    titles = _titles(head[header] if header else [], rows, width, notes)
    # "# time" is a name in a comment, but "# of legs" is a name.
    names = distinct_names(re.sub(r"^# (?!of )", "", title) for title in titles)

    data, others = _sort_lines(source, start, titles, notes)
    text = [names.index(name) for name in find_columns(options.text, names)]
    cells = source.frame(data, len(names), text)
    cells.columns, cells.index = names, pd.Index(np.array(data), name="line")
    # A separator at the end of every line leaves a column with no name and no values.
    unused = [n for n, title in zip(names, titles, strict=True) if not (title or cells[n].count())]
    return Layout(cells.drop(columns=unused), sorted(data + others), header, source.mark)


def _titles(cells: list[str], rows: list[list[str]], width: int, notes: list[Note]) -> list[str]:
    """The header's cells, each above its own column."""
    if len(cells) > width and cells[0] in ("#", "%"):  # the mark of a comment names nothing
        cells = cells[1:]
    # R writes no name above its row names, which all differ and have no decimals.
    row_names = {row[0] for row in rows if row[-1] and not re.match(r"-?\d*\.\d", row[0])}
    if 0 < len(cells) == width - 1 and len(row_names) == len(rows):
        cells = ["", *cells]
        notes.append(Note("The header is one name short, so column 1 has none"))
    return cells + [""] * (width - len(cells))


def _sort_lines(
    source: TextFile | Worksheet, start: int, titles: list[str], notes: list[Note]
) -> tuple[list[int], list[int]]:
    """The lines of the rows that hold data, and of those that hold none. A blank line is no row."""
    width = len(titles)
    empty, remarks, short = [], [], []
    skipped: set[int] = set()
    for line in source.doubtful_lines(start, width):
        if not source.lines[line]:
            continue
        cells = source.cells(line)
        follows_gap = line - 1 in skipped or not source.lines[line - 1]
        if not "".join(cells).strip():
            skipped.add(line)
            if len(cells) >= width:
                empty.append(line)
        elif cells == titles or _is_remark(cells, width, follows_gap):
            skipped.add(line)
            remarks.append(line)
        elif any(cells[width:]) or (len(cells) < width and source.separator == " "):
            raise ValueError(
                f"Line {line} has {counted(len(cells), 'cell')}, but the table has {width}. Quote "
                "any cell that holds the separator, or set the option separator or header."
            )
        elif len(cells) < width:
            short.append(line)
    filled = compress(count(start), source.lines[start:])
    if not (data := [line for line in filled if line not in skipped]):
        raise ValueError("The table has a header but no rows (option: header).")
    check_size(rows=len(data))
    if remarks:
        notes.append(Note(f"Skipped remarks or repeats of the header: line {listing(remarks)}"))
    if short:
        notes.append(Note(f"Too few cells, so the last are missing: line {listing(short)}"))
    return data, empty + remarks


def _is_remark(cells: list[str], width: int, follows_gap: bool) -> bool:
    """Whether a line is a comment, a footnote or a rule of dashes."""
    if REMARK.match(cells[0]):
        return len(cells) != width or not cells[-1] or cells[0] == "#"
    is_footnote = follows_gap and width > 1 and " " in cells[0] and not any(cells[1:])
    return is_footnote or bool(_RULE.fullmatch(" ".join(cells)))


def without_totals(cells: pd.DataFrame, mark: str | None, notes: list[Note]) -> pd.DataFrame:
    """Without the last rows that are called totals, from one that adds up. In doubt, all stay."""
    labels = (str(next(iter(row.dropna()), "")) for _, row in cells[:0:-1][:SAMPLE].iterrows())
    if not (totals := set(takewhile(_TOTAL.match, labels))):
        return cells
    numbers = type_columns(cells, [], [], mark or ".", []).frame.select_dtypes("number")
    for end in range(-len(totals), 0):
        above = numbers[:end]
        # Among a few rows, a class called "average" may hold the mean by chance.
        summaries = [above.sum(), above.mean()] if len(above) > SAMPLE else [above.sum()]
        matches = np.isclose(numbers.iloc[end], summaries, rtol=ROUNDING, atol=0)
        if np.any(matches, where=np.not_equal(summaries, 0)):
            notes.append(Note(f"Skipped totals: line {listing(cells.index[end:].tolist())}"))
            return cells[:end]
    notes.append(Note(f"Kept as data what may be totals: line {cells.index[-1]}"))
    return cells
