"""From a file's lines to named columns of text, without what stands above and below them."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np

from ._cells import Line
from ._header import find_header
from ._limits import check_size
from ._names import counted, distinct_names, listing
from ._numbers import read_cell

Header = int | Literal["auto", "none"] | None
TEXT = np.dtypes.StringDType()
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average)\W*", re.IGNORECASE)


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    for number, cells in lines:
        if any(cells := [cell.strip("\0").strip() for cell in cells]):
            yield Line(number, cells)


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next(j for j in range(len(cells), 0, -1) if cells[j - 1])


def text_columns(lines: Iterator[Line], header: Header, notes: list[str]) -> dict[str, np.ndarray]:
    """The cells of each column, under its name."""
    lines = _filled(lines)
    head = list(itertools.islice(lines, 1000))
    if not head:
        raise ValueError(" ".join(["The table is empty.", *notes]))
    width = Counter(len(line.cells) for line in reversed(head)).most_common(1)[0][0]
    check_size(columns=width)
    names, start = _split_head(head, width, header)
    if start == len(head):
        raise ValueError("The table has a header but no rows (option: header).")
    if names is None:
        notes.append("No header: the columns are named by position (option: header).")
    if skipped := [line.number for line in head[:start] if line is not names]:
        notes.append(f"Skipped above the data: line {listing(skipped)} (option: header).")
    titles = names.cells if names else []
    if len(titles) == width - 1 and all(
        len(x.cells) == width == _reach(x.cells) for x in head[start:]
    ):
        titles = ["", *titles]  # R writes no name above its row names
        notes.append("The header is one name short, so the first column has none.")
    width = max(width, len(titles))
    rows = _rows(itertools.chain(head[start:], lines), width, titles, notes)
    blocks: list[np.ndarray] = []
    while block := list(itertools.islice(rows, 1 + 200_000 // width)):
        blocks.append(np.array(block, dtype=TEXT))
        check_size(rows=sum(map(len, blocks)))
    if not blocks:
        raise ValueError("The table has a header but no rows (option: header).")
    cells = np.concatenate(blocks).T
    titles = [unicodedata.normalize("NFC", title) for title in titles] + [""] * (
        width - len(titles)
    )
    return {
        name: column
        for name, title, column in zip(distinct_names(titles), titles, cells, strict=True)
        if title or (column != "").any()
    }


def _split_head(head: list[Line], width: int, header: Header) -> tuple[Line | None, int]:
    if header == "auto":
        return find_header(head, width) if len(head) > 1 else (head[0], 1)
    if header is None or header is False or header == "none":
        return None, next(i for i, line in enumerate(head) if 2 * len(line.cells) > width)
    for index, line in enumerate(head):
        if line.number == header:
            return line, index + 1
    raise ValueError(
        f"header must be 'auto', none, or the number of a filled line counted from 1, "
        f"not {header!r}."
    )


def _rows(
    lines: Iterable[Line], width: int, titles: list[str], notes: list[str]
) -> Iterator[list[str]]:
    """The rows of data, all of one width, without repeated headers, totals and footnotes."""
    seen: dict[str, list[int]] = {}

    def fitted(line: Line) -> list[str]:
        cells = line.cells
        if len(cells) == width and cells[-1]:
            return cells
        if numbers := _spaced_numbers(cells, width):
            seen.setdefault("Told the numbers apart by the spaces", []).append(line.number)
            cells = numbers
        if _reach(cells) > width:
            raise ValueError(
                f"Line {line.number} has {counted(_reach(cells), 'cell')}, but the table has "
                f"{counted(width, 'column')}. Quote any cell that holds the separator, or set "
                "the option separator or header."
            )
        if len(cells) < width:
            seen.setdefault("Too few cells, so the last are missing,", []).append(line.number)
        return (cells + [""] * width)[:width]

    held: list[Line] = []  # a footer, unless more data follow
    openings: set[str] = set()  # a word that has opened a row of data is a category
    for line in lines:
        if line.cells == titles:
            seen.setdefault("Skipped a repeat of the header", []).append(line.number)
        elif line.cells[0] not in openings and _is_footer(line.cells, width):
            held.append(line)
        else:
            for row in [*held, line]:
                openings.add(row.cells[0] or "?")
                yield fitted(row)
            held = []
    if held:
        seen["Skipped totals or notes below the data"] = [line.number for line in held]
    notes += [f"{what} in line {listing(numbers)}." for what, numbers in seen.items()]


def _spaced_numbers(cells: list[str], width: int) -> list[str] | None:
    """A line of numbers in which spaces or a second tab were typed for one separator."""
    parts = " ".join(cells).split()
    if len(cells) != width and len(parts) == width != _reach(cells):
        fitted = parts
    elif any(" " in cell and not read_cell(cell).is_number for cell in cells):
        fitted = [part for cell in cells for part in cell.split() or [""]]
    else:
        return None
    return (
        fitted if _reach(fitted) <= width and all(read_cell(p).is_number for p in parts) else None
    )


def _is_footer(cells: list[str], width: int) -> bool:
    """Whether a line is a total, or one remark with nothing beside it."""
    first = next(filter(None, cells))
    remark = width > 2 and not any(cells[1:]) and not read_cell(first).is_number
    return remark or bool(_TOTAL.fullmatch(first))
