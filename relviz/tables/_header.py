"""Which line is the header, and where the data start."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ._cells import Line
from ._numbers import is_gap, read_cell


def find_header(lines: Sequence[Line], width: int) -> tuple[Line | None, int]:
    """The header among a file's first lines, if it has one, and the index of its first data.

    A header has words where the rows below have numbers. Of several such lines (a title, group
    names, units), it is the one with the most different cells.
    """
    later = [line.cells for line in lines[len(lines) // 2 :]]
    columns = [[cells[j] for cells in later if j < len(cells)] for j in range(width)]
    units = {
        j: unit for j, cells in enumerate(columns) if (unit := _common_unit(cells)) is not None
    }
    used = sum(any(cells) for cells in columns)

    def is_wide(line: Line) -> bool:
        return sum(map(bool, line.cells)) >= max(min(2, used), used / 2)

    def words(line: Line) -> int:
        cells = [(line.cells[j], unit) for j, unit in units.items() if j < len(line.cells)]
        return sum(not is_gap(cell) and _unit(cell) != unit for cell, unit in cells)

    wide = [i for i, line in enumerate(lines) if is_wide(line)] or [0]
    start = next((i for i in wide if not words(lines[i])), len(lines))
    above = [i for i in wide if i < start]
    if not above:
        named = _names_like_data(lines[start], lines[start + 1 :], set(units))
        return (lines[start], start + 1) if named else (None, start)

    def merit(i: int) -> tuple[int, int, int]:
        blank_lines_above = lines[i].number - i
        return len(set(filter(None, lines[i].cells))), blank_lines_above, -i

    # A line with numbers where they belong is data with a slip in it, if any other will do.
    best = max([i for i in above if 2 * words(lines[i]) >= len(units)] or above[:1], key=merit)
    if 2 * words(lines[best]) < len(units) and not _is_ordered(_numbers(lines[best])):
        raise _unclear(lines[best])
    first = best + 1
    if first < len(lines) and _is_units(lines[first], first < start):
        first += 1
    return lines[best], first


def _is_units(line: Line, has_words: bool) -> bool:
    """Whether a line under the header has no number, and words or dashes in their place."""
    return not _numbers(line).size and (has_words or all(map(is_gap, line.cells)))


def _unit(cell: str) -> str | None:
    """The unit of a number, "" for a bare number, or None for any other text."""
    reading = read_cell(cell)
    return reading.unit if reading.is_number else None


def _common_unit(cells: list[str]) -> str | None:
    units = Counter(_unit(cell) for cell in cells[:50] if not is_gap(cell))
    unit, count = units.most_common(1)[0] if units else (None, 0)
    return unit if count >= 0.75 * units.total() else None


def _numbers(line: Line) -> np.ndarray:
    readings = [read_cell(cell) for cell in line.cells]
    return np.array([np.fmin(r.point, r.comma) for r in readings if r.is_number and not r.unit])


def _is_ordered(numbers: np.ndarray) -> bool:
    """Whether numbers run one way, as years and wavelengths do."""
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())


def _is_counting(numbers: np.ndarray) -> bool:
    """Whether three or more numbers go in equal steps."""
    if len(numbers) < 3 or not np.isfinite(numbers).all() or not _is_ordered(numbers):
        return False
    return bool(np.allclose(np.diff(numbers), numbers[1] - numbers[0]))


def _names_like_data(line: Line, below: Sequence[Line], numeric: set[int]) -> bool:
    """Whether a first line that has no word above a number is a header all the same."""
    strangers = []  # for each column of categories: is this line's cell found nowhere else?
    for j, cell in enumerate(line.cells):
        others = [row.cells[j] for row in below if j < len(row.cells)]
        if j not in numeric and not is_gap(cell) and 2 * len(set(others)) <= len(others):
            strangers.append(cell not in others)
    if not numeric:
        return 2 * sum(strangers) >= len(strangers)
    numbers, rows = _numbers(line), [_numbers(row) for row in below[:30]]
    if not (numbers.size and rows and all(strangers) and _is_ordered(numbers)):
        return False
    alike = np.array([row for row in rows if row.size == numbers.size]).reshape(-1, numbers.size)
    outside = ((numbers < alike).all(axis=0) | (numbers > alike).all(axis=0)).mean() > 0.5
    counting = _is_counting(numbers) and not any(map(_is_counting, rows))
    unlike = numbers.size >= 6 and not any(map(_is_ordered, rows))
    signs = sum([bool(strangers), counting, unlike, bool(outside and (strangers or counting))])
    if signs == 1 or (signs == 2 and not (strangers or unlike)):
        raise _unclear(line)
    return signs > 1


def _unclear(line: Line) -> ValueError:
    return ValueError(
        f"Line {line.number} may be a header or data: it starts {line.cells[:4]}. "
        f"Set the option header to {line.number} if it is the header, or else to none."
    )
