"""Which line names the columns, what they are called, and where the data start."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count, takewhile
from typing import Literal

import numpy as np

from relviz.tables.reading._cell import GAPS, PAD, numbers_in
from relviz.tables.reading._file import COMMENT, Line

Header = int | Sequence[int] | Literal["auto", "none"] | None
_TRACE = re.compile(r"(?i)n\.?d\.?|n/[^m]|bdl|trace|< ?[a-z]{2,3}")  # stands for a measurement
_UNIT = re.compile(r"[(\[].*[)\]]|[-=–—:]+|(?!n/a)\D*[%°/$€£]\D*[23]?|[kcmµμ]?[mgsl][23²³]?|years")


def split_head(head: list[Line], width: int, header: Header) -> tuple[Line | None, int]:
    """The header among a file's first lines, if it has one, and the index of the first data."""
    wide = [i for i, (_, c) in enumerate(head) if 2 * len(c) > width and not COMMENT.match(c[0])]
    if header == "auto":
        return _find_header(head, wide, width) if len(wide) > 1 else (head[-1], len(head))
    if header in (None, "none") or header is False:
        return None, min(wide, default=0)
    wanted = header if isinstance(header, list | tuple) and header else [header]
    places = [i for number in wanted for i, line in enumerate(head) if line[0] == number]
    if len(places) < len(wanted):
        raise ValueError(f"header must be 'auto', none or a line counted from 1, not {header!r}.")
    return head[places[0]], max(places) + 1


def distinct_names(names: Iterable[object]) -> list[str]:
    """A name of its own for each column: "column 3" for a blank, "age (2)" for a repeat."""
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        stem = " ".join(unicodedata.normalize("NFC", str(given)).split()) or f"column {position}"
        copies = (f"{stem} ({copy})" if copy > 1 else stem for copy in count(1))
        taken[next(name for name in copies if name not in taken)] = None
    return list(taken)


def _find_header(head: list[Line], wide: list[int], width: int) -> tuple[Line | None, int]:
    """A header has words where the lines below have numbers. In doubt, a line is data."""
    rows = [cells + [""] * (width - len(cells)) for _, cells in head]
    body = [rows[i] for i in wide[len(wide) // 2 :][:50]]
    filled = [[row[j] for row in body if row[j].lower() not in GAPS] for j in range(width)]
    numeric = {j for j, cells in enumerate(filled) if len(numbers_in(cells)) > 0.7 * len(cells)}
    usual = np.median([sum(map(bool, row)) for row in body])

    def words(i: int) -> list[str]:
        cells = (rows[i][j] for j in numeric if rows[i][j].lower() not in GAPS)
        return [cell for cell in cells if not (numbers_in([cell]) or _TRACE.fullmatch(cell))]

    def are_units(i: int) -> bool:
        """Whether a line is mostly units, one of them above numbers; or a rule of dashes."""
        known = [bool(_UNIT.fullmatch(cell)) for cell in rows[i] if cell]
        units = any(map(_UNIT.fullmatch, words(i))) and 2 * sum(known) >= len(known)
        return (units and not numbers_in(rows[i])) or not "".join(rows[i]).strip("-=–—:")

    def recurs(i: int) -> list[bool]:
        """For each column of categories, whether this line's cell is one of them."""
        below = [row for row in rows[i + 1 :] if row != rows[i] or not numeric]
        seen = {j: {row[j] for row in below} for j in set(range(width)) - numeric if rows[i][j]}
        return [rows[i][j] in cells for j, cells in seen.items() if len(cells) <= len(below) / 2]

    full = [i for i in wide if sum(map(bool, rows[i])) >= max(min(2, usual), usual / 2)]
    title = [0] * (head[1][0] > head[0][0] + 1)  # a first line that stands apart
    top = takewhile(lambda i: words(i) or sum(map(bool, rows[i])) < usual or i in title, full)
    worded = [i for i in top if 2 * len(words(i)) >= len(numeric) > 0]
    worded = worded[:1] + [i for i in worded[1:] if not any(recurs(i))]
    # Beside a title or the names of groups, the header has the most different cells.
    at = max(worded or full[:1], key=lambda i: (len(set(rows[i]) - {""}), head[i][0] - i, -i))
    rivals = [i for i in worded if i > at and not are_units(i)]
    if any(len(set(words(i))) > 1 or len(words(i)[0]) > 15 or recurs(i) for i in rivals):
        first, *others = lines = [head[i][0] for i in [at, *rivals]]
        options = f"{lines} to skip it, to {others[0]} if it names the columns, or else to {first}"
        raise _unclear(head[rivals[0]], options)
    if not numeric and 2 * sum(recurs(at)) > len(recurs(at)):
        return None, at
    if numeric and not worded and not _numbers_name(head[at], body, words(at), recurs(at)):
        at = next(i for i in wide if i == at or numbers_in(rows[i]))
        commented = at > 0 and at - 1 not in wide and len(head[at - 1][1]) == width
        return head[at - 1] if commented else None, at  # as numpy.savetxt writes names
    units = at + 2 < len(rows) and are_units(at + 1) and any(rows[at + 1][1:])
    return head[at], at + 1 + bool(units and not any(recurs(at + 1)))


def _in_order(cells: list[str], least: int = 6) -> bool:
    """Whether numbers go one way, in equal steps or for longer than chance has it."""
    steps = np.diff(np.nan_to_num(numbers_in(cells)) / 2)
    even = len(set(steps.round(9))) == 1 and (len(steps) > 1 or steps[0] == 0.5)
    return abs(np.sign(steps).sum()) == len(steps) and (even or len(steps) + 1 >= least)


def _numbers_name(line: Line, body: list[list[str]], words: list[str], recurs: list[bool]) -> bool:
    """Whether a first line of numbers is a header, as years and wavelengths are."""
    named = bool(words) or (bool(recurs) and not any(recurs))
    ordered = _in_order(line[1]) and not any(map(_in_order, body)) and (named or not any(recurs))
    if ordered and (named or len(line[1]) >= 6):
        return True
    if words or (ordered and len(line[1]) > 2) or (named and _in_order(line[1], 2)):
        raise _unclear(line, f"{line[0]} if it is a header, or else to none")
    return False


def _unclear(line: Line, options: str) -> ValueError:
    doubt = f"Line {line[0]} may be a header or data: it starts {line[1][:4]}".replace(PAD, "")
    return ValueError(f"{doubt}. Set the option header to {options}.")
