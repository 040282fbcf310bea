"""From a file's lines to named columns of text, without what stands above and below them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from statistics import mode

import numpy as np

from ._cell import TEXT, read_cell
from ._file import COMMENT, HEAD, Line, check_size
from ._header import Header, split_head
from ._names import counted, distinct_names, listing

_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|mean|average)\W*")
_PROSE = re.compile(r"[*`†©]|.*(: |(\s+\S+){3})")
_SHORT, _LONG = "Too few cells, so the last are missing,", "Too many cells"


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
    titles = titles[1:] if len(titles) == width + 1 and titles[0] in ("#", "%") else titles
    if len(titles) == width - 1 and any(len(c) == width and c[-1] for _, c in head[start:][:1]):
        titles = ["", *titles]  # R writes no name above its row names
        notes.append("The header is one name short, so the first column has none.")
    width = max(width, len(titles))

    odd: dict[str, list[int]] = defaultdict(list)
    rows = _rows(chain(head[start:], lines), titles, width, odd)
    blocks, numbers = [], []
    while block := list(islice(rows, 1 + 200_000 // width)):
        blocks.append(np.array([cells for _, cells in block], TEXT))
        numbers += [number for number, _ in block]
        check_size(rows=len(numbers))
    if not blocks:
        raise ValueError("The table has a header but no rows (option: header).")
    cells, blocks = np.concatenate(blocks), []
    end = _end_of_data(cells, numbers, notes)
    odd = {what: [n for n in at if n <= numbers[end - 1]] for what, at in odd.items()}
    if wrong := odd.get(_LONG) or (spaced and odd.get(_SHORT)):
        raise ValueError(
            f"Line {wrong[0]} does not have the table's {counted(width, 'cell')}. Quote any cell "
            "that holds the separator, or set the option separator or header."
        )
    odd["Skipped totals or notes below the data"] = numbers[end:]
    notes += [f"{what} in line {listing(at)}." for what, at in odd.items() if at]
    titles = [re.sub(r"^# (?!of )", "", title) for title in titles + [""] * (width - len(titles))]
    columns = zip(distinct_names(titles), titles, cells[:end].T, strict=True)
    return {n: c for n, title, c in columns if title or (c != "").any()}, np.array(numbers[:end])


def _rows(lines: Iterator[Line], titles: list[str], width: int, odd: dict) -> Iterator[Line]:
    """The lines, all of one width. `odd` gathers those that were not, by what was wrong."""
    for number, cells in lines:
        whole = len(cells) == width and cells[-1]
        if cells == titles or (not whole and COMMENT.match(cells[0]) and len(cells) != width):
            odd["Skipped a comment or a repeat of the header"].append(number)
            continue
        if not whole:
            parts = " ".join(cells).split()
            slip = len(parts) == width and not any(re.search(r"\d \d{3}\b", c) for c in cells)
            if slip and all(read_cell(part).is_number for part in parts) and parts != cells[:width]:
                odd["Told the numbers apart by the spaces"].append(number)
                cells = parts
            elif any(cells[width:]) or len(cells) < width:
                odd[_SHORT if len(cells) < width else _LONG].append(number)
            cells = (cells + [""] * width)[:width]
        yield number, cells


def _end_of_data(cells: np.ndarray, numbers: list[int], notes: list[str]) -> int:
    """Where remarks and totals start. A total is one only if arithmetic bears its label out."""
    end = top = len(cells)
    while top > 1 and (_is_remark(cells[top - 1]) or _SUMMARY.fullmatch(cells[top - 1, 0])):
        top -= 1
    openings = set(cells[:top, 0]) if top < end else set()
    if 2 * sum(bool(_PROSE.match(cell)) for cell in openings) > top:
        return end
    for k in range(top, end):
        if cells[k, 0] not in openings and (_is_remark(cells[k]) or _adds_up(cells[: k + 1, :20])):
            return k
    if top < end and cells[-1, 0] not in openings:
        notes.append(f"Line {numbers[-1]} starts with {cells[-1, 0]!r}, and was kept as a row.")
    return end


def _is_remark(row: np.ndarray) -> bool:
    others = [cell for cell in row[1:] if cell]
    prose = _PROSE.match(row[0]) and not any(read_cell(cell).is_number for cell in others[1:])
    return bool(len(row) > 1 and prose and 2 * len(others) < len(row) - 1 + (not others))


def _adds_up(cells: np.ndarray) -> bool:
    """Whether the last row holds a column's sum, two columns' means, or no number at all."""
    values = np.ma.masked_invalid([[read_cell(cell).value for cell in row] for row in cells])
    above, last = values[:-1], values[-1]
    sums, means = (abs(last - x) <= 0.005 * abs(x) for x in (above.sum(0), above.mean(0)))
    return bool(sums.filled(0).any() or means.filled(0).sum() > 1 or not any(cells[-1, 1:]))
