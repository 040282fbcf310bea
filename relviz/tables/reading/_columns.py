"""Which columns of text hold numbers, and which words. Every change to a cell adds a note."""

import re
from collections.abc import Mapping
from contextlib import suppress
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from relviz.tables.reading._cell import GAPS, MISSING, PAD, read_cell
from relviz.tables.reading._names import counted, listing

LOSS = "other cell"  # in a note on words that became missing
_MAGNITUDE = re.compile(r"\W?([kKMB]|bn|thousand|million|billion)")
_ADDRESS = re.compile(r"\d+(\.[12]\d\d){3}|\+\d+( \d+){2,}")  # of a computer or a telephone

Styles = dict[str, tuple[str, str]]  # a column's decimal mark and unit; "" if it shows none


def type_columns(
    columns: Mapping[str, np.ndarray], decimals: Mapping, numeric: set, text: set, notes: list[str]
) -> tuple[dict[str, pd.Series], Styles]:
    """Each column of cells as floats or as words, by any decimal mark that is given for it."""
    if wrong := [mark for mark in decimals.values() if mark not in (None, ".", ",")]:
        raise ValueError(f"decimal must be '.' or ',', not {wrong[0]!r}.")
    typed, marks, worded = dict[str, Any](), {}, {}
    for name, cells in ((name, cells) for name, cells in columns.items() if name not in text):
        digits = (bare := np.strings.lstrip(cells, "+-"))[np.strings.isdecimal(bare)]
        long = digits[np.strings.str_len(digits) > 15]
        if not (asked := name in numeric) and any(f"{float(cell):.0f}" != cell for cell in long):
            notes.append(f"Kept {name!r} as text, to keep all its digits (option: numeric).")
        elif plain := _plain_numbers(cells, decimals[name]):
            typed[name], marks[name] = plain
        elif (column := _Column(name, cells, decimals[name], asked)).holds_numbers:
            worded[name], marks[name] = column, column.proofs
        elif odd := column.odd_unit:
            notes.append(f"Kept {name!r} as text, as {odd!r} has another unit (option: numeric).")
        if name in marks and (padded := digits[(digits < "1") & (digits != "0")]).size:
            notes.append(f"In {name!r}, {padded[0]!r} lost its leading zero (option: text).")
    proofs = "".join(set("".join(marks.values())))
    for name, column in worded.items():
        marks[name] = decimals[name] or column.decimal_mark(proofs, notes)
        typed[name] = column.values(marks[name] or ".", notes)
    if commas := [name for name, mark in marks.items() if mark == ","]:
        notes.append(f"Read decimal commas in {listing(commas)} (option: decimal, text).")
    for name in (name for name in columns if name not in marks):
        typed[name] = as_words(name, columns[name], set() if name in text else MISSING, notes)
    usual, units = proofs * (len(proofs) == 1), {name: k.unit for name, k in worded.items()}
    styles = {name: (marks[name] or decimals[name] or usual, units.get(name, "")) for name in marks}
    return {name: pd.Series(typed[name]) for name in columns}, styles


def as_words(name: str, cells: np.ndarray, missing: set[str], notes: list[str]) -> pd.Series:
    """A column of text, with NaN for blanks and for `missing`."""
    cells = np.strings.replace(np.strings.replace(cells, PAD, ""), "\xa0", " ")
    words = pd.Series(cells.astype(object)).str.normalize("NFC")
    if (gaps := words[words.isin(missing - {""})]).size:
        what = f"{listing(gaps.unique())} in {name!r} as missing"
        notes.append(f"Took {what}, in {counted(gaps.size, 'cell')} (option: text).")
    return words.mask(words.isin(missing | {""}))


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

    def __init__(self, name: str, cells: np.ndarray, decimal: str | None, asked: bool) -> None:
        self.name, (self.codes, self.cells) = name, pd.factorize(cells.astype(object))
        readings = map(np.array, zip(*map(read_cell, self.cells), strict=True))
        point, comma, value, units, signs = readings
        self.by = {".": point if decimal else value, ",": np.where(np.isnan(comma), point, comma)}
        self.read = ~np.isnan(self.by[decimal or "."])
        self.unit = mode(units[self.read].tolist() or [""])
        foreign = self.read & (units != self.unit) & (value != 0)
        self.read &= ~foreign
        # Among a few small whole numbers, "1-" is a grade and ">3" a category.
        small = self.read.sum() <= 20 and not re.search(r"\d[.,\d]\d", " ".join(self.cells))
        if small and not asked:
            self.read &= signs == ""
        self.bounds = self.read & (signs == "bound")
        self.gaps = np.array([cell.lower() in GAPS for cell in self.cells])
        self.strays = ~self.read & ~self.gaps
        self.doubtful = self.cells[self.read & (self.by["."] != self.by[","])]
        self.proofs = "." * any(np.isnan(comma[self.read])) + "," * any(np.isnan(point[self.read]))
        # All numbers; or many different ones, with rare words or a few words such as "n.d.".
        share = self.strays[self.codes].sum() / max(1, (~self.gaps)[self.codes].sum())
        few = self.read.sum() > 10 and (share <= 0.1 or (share <= 0.75 and self.strays.sum() <= 3))
        exact = self.cells[self.read & ~self.bounds]
        likely = (share == 0 or few) and not all(map(_ADDRESS.fullmatch, exact))
        scaled = any(map(_MAGNITUDE.fullmatch, set(units)))  # or else a slip costs only its cell
        self.odd_unit = self.cells[foreign][0] if likely and scaled and foreign.any() else ""
        self.holds_numbers = asked or (likely and not self.odd_unit)

    def decimal_mark(self, table_proofs: str, notes: list[str]) -> str:
        """A cell such as "1,234" follows the rest of its column, or else of the table."""
        proofs = self.proofs if len(self.proofs) == 1 else "." * (self.unit in ("$", "£", "¥"))
        if proofs or not self.doubtful.size or len(table_proofs) == 1:
            return proofs or table_proofs * bool(self.doubtful.size)
        doubt = f"In column {self.name!r}, {self.doubtful[0]!r} may have decimals or thousands"
        if table_proofs or "," in self.doubtful[0]:
            raise ValueError(f"{doubt}. Set the option decimal to the file's mark, ',' or '.'.")
        notes.append(f"{doubt}, and was read as decimals (option: decimal).")
        return "."

    def values(self, mark: str, notes: list[str]) -> np.ndarray:
        if self.unit:
            notes.append(f"Read {self.name!r} as numbers in {self.unit!r} (option: text).")
        for which, noun, fate in [
            (self.bounds, "bound", "the number named"),
            (self.gaps & [cell not in MISSING for cell in self.cells], "cell", "missing"),
            (self.strays, LOSS, "missing"),
        ]:
            if count := which[self.codes].sum():
                what = f"{counted(count, noun)} became {fate}: {listing(self.cells[which], 3)}"
                notes.append(f"{self.name!r} holds numbers, so {what} (option: text).")
        return np.where(self.read, self.by[mark], np.nan)[self.codes]
