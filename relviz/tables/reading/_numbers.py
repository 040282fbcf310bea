"""Which columns of text hold numbers, and which numbers."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from statistics import mode
from typing import NamedTuple

import numpy as np
import pandas as pd

from ._cell import MISSING, is_gap, read_cell
from ._names import counted, listing


class Numbers(NamedTuple):
    values: dict[str, np.ndarray]  # of the columns that hold numbers
    marks: dict[str, str]  # the decimal mark of each, or "" if it has none
    notes: list[str]
    losses: list[str]  # notes on words that became missing


def find_numbers(
    columns: Mapping[str, np.ndarray], decimal: str | None = None, numeric: Collection[str] = ()
) -> Numbers:
    """The columns that hold numbers, and those named in `numeric`, as floats."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    found, worded = Numbers({}, {}, [], []), []
    for name, cells in columns.items():
        digits = cells[np.strings.isdecimal(cells)]
        long = [c for c in digits[np.strings.str_len(digits) > 15] if f"{float(c):.0f}" != c]
        if long and name not in numeric:
            found.notes.append(f"Kept {name!r} as text, to keep all its digits (option: numeric).")
            continue
        if plain := _plain_numbers(cells, decimal):
            found.values[name], found.marks[name] = plain
        elif (column := _Column(name, cells, decimal)).holds_numbers or name in numeric:
            worded.append(column)
        else:
            continue
        if (padded := digits[np.strings.startswith(digits, "0") & (digits != "0")]).size:
            found.notes.append(f"In {name!r}, {padded[0]!r} lost its leading zero (option: text).")
    proofs = set("".join(found.marks.values())).union(*(column.proofs for column in worded))
    for column in worded:
        column.add_to(found, decimal or column.decimal_mark(proofs, found.notes))
    if commas := [name for name, mark in found.marks.items() if mark == ","]:
        found.notes.append(f"Read decimal commas in {listing(commas)} (option: decimal, text).")
    return found


def _plain_numbers(cells: np.ndarray, decimal: str | None) -> tuple[np.ndarray, str] | None:
    """The quick way, for bare numbers of which one proves the decimal mark. Also that mark."""
    proof = re.search(r"(?m)(\b0|\d{4}|\d(?![.,]\d{3}$))([.,])\d", "\n".join(cells[:200]))
    mark = proof[2] if proof and (proof[2], decimal) != (",", ".") else ""
    if not any((np.strings.find(cells, sign) >= 0).any() for sign in set("_.,") - {mark}):
        cells = np.where((cells == "") | (cells == "NA") | (cells == "?"), "nan", cells)
        with suppress(ValueError):
            return np.strings.replace(cells, ",", ".").astype(float), mark
    return None


class _Column:
    """The distinct cells of a column, each read with a decimal point and with a decimal comma."""

    def __init__(self, name: str, cells: np.ndarray, decimal: str | None) -> None:
        self.name, (self.codes, self.cells) = name, pd.factorize(cells.astype(object))
        point, comma, units, signs = map(np.array, zip(*map(read_cell, self.cells), strict=True))
        self.point, self.comma = point, comma * (np.nan if decimal == "." else 1)
        by_point, by_comma = ~np.isnan(self.point), ~np.isnan(self.comma)
        self.unit = str(mode(units[by_point | by_comma].tolist() or [""]))
        self.read = (by_point | by_comma) & ((units == self.unit) | (point == 0))
        # Among a few small whole numbers, "1-" is a grade and ">3" a category.
        if self.read.sum() <= 20 and not re.search(r"\d[.,\d]\d", " ".join(self.cells[self.read])):
            self.read &= signs == ""
        self.bounds = self.read & (signs == "bound")
        self.gaps = np.array([is_gap(cell) for cell in self.cells])
        self.strays = ~self.read & ~self.gaps
        self.doubtful = self.cells[self.read & by_point & by_comma & (point != comma)]
        self.proofs = {m for m, by in [(".", by_comma), (",", by_point)] if (self.read & ~by).any()}
        # All numbers; or many different ones, with rare words or a few words such as "n.d.".
        share = self.strays[self.codes].sum() / max(1, (~self.gaps)[self.codes].sum())
        few = self.read.sum() > 10 and (share <= 0.1 or (share <= 0.75 and self.strays.sum() <= 3))
        self.holds_numbers = (self.read & ~self.bounds).any() and (share == 0 or few)

    def decimal_mark(self, table_proofs: set[str], notes: list[str]) -> str:
        """A cell such as "1,234" follows the rest of its column, or else of the table."""
        if len(self.proofs) == 1 or not self.doubtful.size or self.unit in ("$", "£", "¥"):
            return "," if self.proofs == {","} else "."
        if len(table_proofs) == 1 and ("," in table_proofs or "," in self.doubtful[0]):
            return next(iter(table_proofs))
        doubt = f"In column {self.name!r}, {self.doubtful[0]!r} may have decimals or thousands"
        if "," in table_proofs or "," in self.doubtful[0]:
            raise ValueError(f"{doubt}. Set the option decimal to the file's mark, ',' or '.'.")
        if not table_proofs:
            notes.append(f"{doubt}, and was read as decimals (option: decimal).")
        return "."

    def add_to(self, found: Numbers, mark: str) -> None:
        """Add the values, and a note on each kind of cell that was not a bare number."""
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        values = np.where(self.read, np.where(np.isnan(first), second, first), np.nan)
        found.values[self.name], found.marks[self.name] = values[self.codes], mark
        if self.unit:
            found.notes.append(f"Read {self.name!r} as numbers in {self.unit!r} (option: text).")
        worded_gaps = self.gaps & [cell not in MISSING for cell in self.cells]
        for which, noun, fate, notes in [
            (self.bounds, "bound", "became the number named", found.notes),
            (worded_gaps, "cell", "became missing", found.notes),
            (self.strays, "other cell", "became missing", found.losses),
        ]:
            if count := which[self.codes].sum():
                what = f"{counted(count, noun)} {fate}: {listing(self.cells[which], 3)}"
                notes.append(f"{self.name!r} holds numbers, so {what} (option: text).")
