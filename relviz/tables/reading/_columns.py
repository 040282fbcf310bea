"""Which columns hold numbers, and which words. Every change to a cell adds a note."""

import re
from collections.abc import Collection
from math import nan
from statistics import mode
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from relviz.tables.reading._file import SAMPLE, Note
from relviz.tables.reading._names import counted, listing
from relviz.tables.reading._numbers import (
    MISSING,
    Cell,
    Number,
    as_text,
    decimal_mark,
    is_gap,
    read_number,
)

NUMBERS_PER_WORD = 10  # a column holds numbers if it has more different ones for each word


class Typed(NamedTuple):
    frame: pd.DataFrame  # each column as numbers, text or dates
    mark: str | None  # the table's decimal mark, if any cell shows it
    units: dict[str, str]  # of each column of numbers that was text


def type_columns(
    cells: pd.DataFrame,
    numeric: Collection[str],
    text: Collection[str],
    mark: str | None,
    notes: list[Note],
) -> Typed:
    """Turn the columns of text that hold numbers into numbers. A table has one decimal mark."""
    if mark not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {mark!r}.")
    if both := set(numeric) & set(text):
        raise ValueError(f"{listing(sorted(both))} cannot be both text and numeric.")
    columns = [
        TextColumn(cells[name], name in numeric, name in text)
        for name, kind in cells.dtypes.items()
        if name in text or kind.kind not in "iufM"  # numbers and dates are typed already
    ]
    mark = mark or decimal_mark(n for column in columns for n in column.numbers.values())
    if mark == ",":
        notes.append(Note("Read commas as decimal marks", "decimal"))
    typed, units = {}, {}
    for column in columns:
        name = column.name
        if name in numeric or column.holds_numbers(mark, notes):
            units[name] = mode(column.units() or [""])
            typed[name] = column.as_numbers(mark, units[name], notes)
        else:
            typed[name] = column.as_words({""} if name in text else MISSING, notes)
    parts = [cells.drop(columns=list(typed)), pd.DataFrame(typed, cells.index)]
    return Typed(pd.concat(parts, axis=1)[cells.columns], mark, units)


class TextColumn:
    """A column by its different cells, so that each is read once."""

    def __init__(self, column: pd.Series, is_numeric: bool = False, is_text: bool = False) -> None:
        values = column.to_numpy(object)
        if types.infer_dtype(values) != "string":
            values = np.array([c if isinstance(c, float) else str(c) for c in values], object)
            values[column.isna()] = nan
        self.name, self.column = str(column.name), pd.Series(values, column.index, object)
        self.codes, self.cells = pd.factorize(values)  # a missing cell has the code -1
        self.numbers: dict[Cell, Number] = {}
        if is_numeric or (not is_text and any(map(read_number, self.cells[:SAMPLE]))):
            self.numbers = {cell: n for cell in self.cells if (n := read_number(cell))}

    def units(self) -> list[str]:
        return [number.unit for number in self.numbers.values() if number.point != 0]

    def words(self) -> list[str]:
        """The cells that are neither numbers nor gaps."""
        return [c for c in self.cells if c not in self.numbers and not is_gap(as_text(c))]

    def holds_numbers(self, mark: str | None, notes: list[Note]) -> bool:
        """Whether exact numbers outweigh the other cells, and nothing is lost by reading them."""
        if not self.numbers:
            return False
        exact = sum(not number.is_bound for number in self.numbers.values())
        if exact <= NUMBERS_PER_WORD * len(self.words()):
            return False
        cells = "\n".join(map(as_text, self.numbers))
        if re.search(r"\d[-+)]|[<>]", cells) and not re.search(r"\d[.,]?\d", cells):
            return False  # among single digits, "1-" is a grade and ">3" a band
        other_mark = sum(number.mark not in (None, mark) for number in self.numbers.values())
        reasons = {
            "a float would lose digits": re.search(r"(?m)^-?\d{16,}$", cells),
            "its numbers have several units": len(set(self.units())) > 1,
            "its decimal mark is not the table's": exact <= NUMBERS_PER_WORD * other_mark,
        }
        for reason, applies in reasons.items():
            if applies:
                notes.append(Note(f"Kept {self.name!r} as text, as {reason}", "numeric", self.name))
                return False
        return True

    def as_numbers(self, mark: str | None, unit: str, notes: list[Note]) -> np.ndarray:
        """The values in `unit`. A word, or a number in another unit, is missing."""
        numbers = {c: n for c, n in self.numbers.items() if n.unit in (unit, "") or n.point == 0}
        for cell, number in numbers.items():
            if not (mark or number.mark or number.point == number.comma):
                place = self.column.eq(cell).idxmax()
                raise ValueError(
                    f"In column {self.name!r}, {self.column.index.name} {place}, {cell!r} may have "
                    "decimals or thousands. Set the option decimal to ',' or '.'."
                )
        if unit:
            notes.append(Note(f"Read {self.name!r} as numbers in {unit!r}", "text", self.name))
        self._note([c for c, n in numbers.items() if n.is_bound], "the number named", notes)
        self._note([c for c in numbers if re.match(r"0\d", str(c))], "a number", notes)
        lost = self.words() + [cell for cell in self.numbers if cell not in numbers]
        self._note(lost, "missing", notes, is_loss=True)
        values = [numbers[cell].value(mark) if cell in numbers else nan for cell in self.cells]
        column = np.array([*values, nan])[self.codes]
        is_whole = (column == column.round()) & (abs(column) < 2**53)  # a float's exact range
        return column.astype(int) if is_whole.all() else column

    def as_words(self, missing: set[str], notes: list[Note]) -> np.ndarray:
        """The cells as text, with NaN for those in `missing`."""
        words = [nan if text in missing else text for text in map(as_text, self.cells)]
        self._note(sorted(missing.intersection(self.cells) - {""}), "missing", notes)
        return np.array([*words, nan], object)[self.codes]

    def _note(self, cells: list[Cell], fate: str, notes: list[Note], is_loss: bool = False) -> None:
        if cells:
            count = counted(self.column.isin(cells).sum(), "cell")
            text = f"In {self.name!r}, {count} became {fate}: {listing(cells, 3)}"
            notes.append(Note(text, "text", self.name, is_loss))
