"""From a file's lines to named columns of text, without what stands above and below them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from statistics import mode

import numpy as np

from relviz.tables.reading._cell import read_cell
from relviz.tables.reading._file import COMMENT, HEAD, TEXT, Line, check_size
from relviz.tables.reading._header import Header, split_head
from relviz.tables.reading._names import counted, distinct_names, listing

_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|mean|average)\W*")
_PROSE = re.compile(r"[*`†©]|\(\d+ rows|.*(: |(\s+\S+){3})")


def text_columns(
    lines: Iterator[Line], header: Header, spaced: bool, notes: list[str]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each column's cells under its name, and each row's line. `spaced`: spaces separate cells."""
    lines = ((n, list(map(str.strip, cells))) for n, cells in lines if "".join(cells).strip())
    if not (head := list(islice(lines, HEAD))):
        raise ValueError(" ".join(["The table is empty.", *notes]))
    widths = [len(cells) for _, cells in reversed(head) if not COMMENT.match(cells[0])] or [1]
    width = mode([w for w in widths if w > 1] if widths.count(1) < 0.9 * len(widths) else [1])
    check_size(columns=width)
    names, start = split_head(head, width, header)
    if names is None:
        notes.append("No header: the columns are named by position (option: header).")
    if skipped := [line[0] for line in head[:start] if line is not names]:
        notes.append(f"Skipped above the data: line {listing(skipped)} (option: header).")
    titles = names[1] if names else []
    if len(titles) == width - 1 and any(len(c) == width and c[-1] for _, c in head[start:][:1]):
        row_names = {c[0] for _, c in head[start:] if not read_cell(c[0]).value % 1 > 0}
        from_r = len(row_names) == len(head) - start  # R writes no name above its row names
        titles = ["", *titles] if from_r else [*titles, ""]
        notes.append(f"The header is one name short: column {1 if from_r else width} has none.")
    width = max(width, len(titles))

    odd: dict[str, list[int]] = defaultdict(list)
    misfits: dict[int, int] = {}
    rows = _rows(chain(head[start:], lines), titles, width, odd, misfits)
    blocks, numbers = [], []
    while block := list(islice(rows, 1 + 200_000 // width)):
        blocks.append(np.array([cells for _, cells in block], TEXT))
        numbers += [number for number, _ in block]
        check_size(rows=len(numbers))
    if not blocks:
        raise ValueError("The table has a header but no rows (option: header).")
    cells, blocks = np.concatenate(blocks), []
    end = _end_of_data(cells, numbers, notes)
    for number, count in misfits.items():
        if number <= numbers[end - 1]:
            if count > width or spaced:
                raise ValueError(
                    f"Line {number} has {counted(count, 'cell')}, but the table has {width}. Quote "
                    "any cell that holds the separator, or set the option separator or header."
                )
            odd["Too few cells, so the last are missing,"].append(number)
    odd["Skipped totals or notes below the data"] = numbers[end:]
    notes += [f"{what} in line {listing(at)}." for what, at in odd.items() if at]
    titles = [
        re.sub(r"^#\s(?!of )|^%\xa0", "", title) for title in titles + [""] * (width - len(titles))
    ]
    columns = zip(distinct_names(titles), titles, cells[:end].T, strict=True)
    return {n: c for n, title, c in columns if title or (c != "").any()}, np.array(numbers[:end])


def _rows(lines: Iterator, titles: list[str], width: int, odd: dict, misfits: dict) -> Iterator:
    """The lines at one width. Adds line numbers to `odd` by note, and cell counts to `misfits`."""
    for number, cells in lines:
        if cells == titles or (len(cells) != width and COMMENT.match(cells[0])):
            odd["Skipped a comment or a repeat of the header"].append(number)
            continue
        if len(cells) < width or any(cells[width:]):
            parts = " ".join(cells).split()
            if len(parts) == width and all(re.fullmatch(r"-?[\d.]+", part) for part in parts):
                odd["Told the numbers apart by the spaces"].append(number)
                cells = parts
            else:
                misfits[number] = len(cells)
        yield number, cells if len(cells) == width else (cells + [""] * width)[:width]


def _end_of_data(cells: np.ndarray, numbers: list[int], notes: list[str]) -> int:
    """Where remarks and totals start. A total is one only if arithmetic bears its label out."""
    top = end = len(cells)
    while top > 1 and (_is_remark(cells[top - 1]) or _SUMMARY.fullmatch(cells[top - 1, 0])):
        top -= 1
    if top < end and np.mean([bool(_PROSE.match(cell)) for cell in cells[:top, 0][-99:]]) < 0.5:
        for k in (k for k in range(top, end) if cells[k, 0] not in cells[:top, 0]):
            if _is_remark(cells[k]) or _adds_up(cells[: k + 1, :20]):
                return k
            notes.append(f"Line {numbers[k]} starts with {cells[k, 0]!r}, and was kept as a row.")
    return end


def _is_remark(row: np.ndarray) -> bool:
    return len(row) > 1 and bool(_PROSE.match(row[0])) and not any(row[max(1, len(row) // 2) :])


def _adds_up(cells: np.ndarray) -> bool:
    """Whether the last row holds sums or means beyond coincidence, or nothing but its label."""
    values = np.ma.masked_invalid([[read_cell(cell).value for cell in row] for row in cells])
    above, last = values[:-1], values[-1]
    sums, means = ((abs(last - x) < abs(x) / 200).filled(0) for x in (above.sum(0), above.mean(0)))
    most = 2 * (sums | means).sum() > last.count()
    proved = (most or len(above) > 4) if sums.any() else (most and means.sum() > 1)
    return bool(proved or not any(cells[-1, 1:]))
