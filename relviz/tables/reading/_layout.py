"""From a file to named columns of text, without what stands above and below them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from statistics import mode

import numpy as np

from relviz.tables.reading._cell import PAD, numbers_in, read_cell
from relviz.tables.reading._file import COMMENT, HEAD, MAX_ROWS, TEXT, File, Line, check_size
from relviz.tables.reading._header import Header, distinct_names, split_head
from relviz.tables.reading._names import counted, listing
from relviz.tables.reading._text import text_lines
from relviz.tables.reading._workbook import sheet_lines

_SUMMARY = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|mean|average)\b\W*")
_PROSE = re.compile(r"[*`†©]|\(\d+ rows|.*(: |(\s+\S+){3})")
_UNSPLIT = re.compile(r"[\t;|]|(?<!\d),(?! )|,(?![\d ])|\d, |^[-\d.]+ +(?!\d{3}\b)[-\d.]+( |$)")


def file_columns(file: File, options: Mapping, notes: list[str]) -> tuple[dict, np.ndarray]:
    """Each column's cells under its name, and each row's line."""
    named, encoding, sheet = map(options.get, ("separator", "encoding", "sheet"))
    for name in ["separator", "encoding"] if file.is_workbook else ["sheet"]:
        if options.get(name) is not None:
            raise ValueError(f"The option {name} does not apply to a file of this kind.")
    if file.is_workbook:
        lines, separator = sheet_lines(file, sheet, notes), None
    else:
        if file.content.count(b"\n") > MAX_ROWS + HEAD and b'"' not in file.content:
            filled = re.finditer(rb"(?m)^[^\w\n]*\w", file.content)  # quicker than reading them
            check_size(rows=sum(1 for _ in islice(filled, 2 * MAX_ROWS)) - HEAD)
        lines, separator = text_lines(file.content, encoding, named)
    columns, where = _arrange(lines, options.get("header", "auto"), separator == " ", notes)
    guessed = separator != named and b'" "' not in file.content[:10_000]  # quotes leave no doubt
    if guessed and _may_split_otherwise(columns, str(separator), where[0]):
        advice = "Set the option separator; to a comma if there is only one column."
        raise ValueError(f"Line {where[0]} may be split into cells in two ways. {advice}")
    return columns, where


def _may_split_otherwise(columns: dict, separator: str, start: int) -> bool:
    """Whether a column's cells all hold another separator, or spaces may only part words."""
    some = ([*c[:50], *[name] * (not name.startswith("column "))] for name, c in columns.items())
    unsplit = any(all(_UNSPLIT.search(cell.replace(separator, "")) for cell in c) for c in some)
    words = [not numbers_in(cells[:50]) for cells in columns.values() if separator == " "]
    under_one_name = start == 2 and "column 2" in columns
    return unsplit or (any(words) and (all(words) or under_one_name))


def _arrange(lines: Iterator[Line], header: Header, spaced: bool, notes: list[str]) -> tuple:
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
    end = _end_of_data(cells, [number in misfits for number in numbers])
    for number, count in misfits.items():
        if number <= numbers[end - 1]:
            if count > width or spaced:
                raise ValueError(
                    f"Line {number} has {counted(count, 'cell')}, but the table has {width}. Quote "
                    "any cell that holds the separator, or set the option separator or header."
                )
            odd["Too few cells, so the last are missing,"].append(number)
    labels = cells[np.arange(end), (cells[:end, :5] != "").argmax(axis=1)].tolist()
    if doubts := {numbers[k]: label for k, label in enumerate(labels) if _SUMMARY.match(label)}:
        odd[f"Kept as data what may be totals: {listing(sorted({*doubts.values()}))}"] = [*doubts]
    odd["Skipped totals or notes below the data"] = numbers[end:]
    notes += [f"{what} in line {listing(at)}." for what, at in odd.items() if at]
    titles = [re.sub(rf"^#\s(?!of )|^%\xa0|{PAD}", "", title) for title in titles]
    titles += [""] * (width - len(titles))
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


def _end_of_data(cells: np.ndarray, short: list[bool]) -> int:
    """Where remarks and totals start. A total is one only if arithmetic bears its label out."""

    def is_remark(k: int) -> bool:
        """Prose with no value beside it. The separator may cut a sentence into a few cells."""
        first, *rest = cells[k]
        cut = re.match(r"(?i)(source|note)s?:", first) or (short[k] and not numbers_in(rest))
        beside = rest[(len(rest) - 1) // 2 :] if cut else rest
        return bool(rest and _PROSE.match(first) and not any(beside))

    top = end = len(cells)
    while top > 1 and (is_remark(top - 1) or _SUMMARY.fullmatch(cells[top - 1, 0])):
        top -= 1
    prose = np.mean([bool(_PROSE.match(cell)) for cell in cells[:top, 0][-99:]]) >= 0.5
    new = (k for k in range(top, end) if not prose and cells[k, 0] not in cells[:top, 0])
    return next((k for k in new if is_remark(k) or _adds_up(cells[: k + 1, :20])), end)


def _adds_up(cells: np.ndarray) -> bool:
    """Whether the last row holds sums or means beyond coincidence, or nothing but its label."""
    values = np.ma.masked_invalid([[read_cell(cell).value for cell in row] for row in cells])
    above, last = values[:-1], values[-1]
    sums, means = ((abs(last - x) < abs(x) / 200).filled(0) for x in (above.sum(0), above.mean(0)))
    most = 2 * (sums | means).sum() > last.count()
    telling = means.sum() > 1 and any(x % 1 or abs(x) >= 100 for x in last[means])
    proved = (most or len(above) > 4) if sums.any() else (most and telling)
    return bool(proved or not any(cells[-1, 1:]))
