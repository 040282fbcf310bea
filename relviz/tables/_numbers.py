"""Which columns of text hold numbers, and which numbers."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ._names import counted, listing

MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Among words these may be categories. Among numbers they are gaps.
NO_NUMBER = {cell.lower() for cell in MISSING} | {"-", "--", "–", "—", ".", "..", "none", "missing"}

_QUANTITY = re.compile(r"([$€£¥]?) ?([-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?) ?(.*)")
_DEBIT = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")  # how accounts write a negative number
_UNIT = re.compile(r"|[$€£¥%‰]|°?[^\W\d_]{0,7}(?:/[^\W\d_]{1,4}[23]?|(?<=m)[23])?")
_NUMERAL = {
    mark: re.compile(rf"[-+]?([1-9]\d?\d?([{group}' ]\d{{3}})+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, group in [(".", ","), (",", ".")]
}


class Reading(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, or NaN, and its unit."""

    point: float = np.nan
    comma: float = np.nan
    unit: str = ""

    @property
    def is_number(self) -> bool:
        return self.point == self.point or self.comma == self.comma


def read_cell(cell: str) -> Reading:
    """Both readings of a cell such as "1,5", "1 234.5" or "12 kg"."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    if cell.lower().lstrip("+-") in ("inf", "infinity"):
        return Reading(float(cell), float(cell))
    cell = _DEBIT.sub(r"-\1\2", cell)
    parts = _QUANTITY.fullmatch(cell)
    if not parts or not _UNIT.fullmatch(parts[3]):
        return Reading()
    return Reading(_value(parts[2], "."), _value(parts[2], ","), parts[1] + parts[3])


def _value(numeral: str, mark: str) -> float:
    if not _NUMERAL[mark].fullmatch(numeral):
        return np.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", numeral).replace(",", "."))


def is_gap(cell: str) -> bool:
    """Whether a cell among numbers says that there is no value."""
    return cell.lower() in NO_NUMBER


class _Column:
    """The distinct cells of a column, each read both ways."""

    def __init__(self, cells: np.ndarray) -> None:
        self.codes, self.cells = pd.factorize(cells.astype(object))
        self.counts = np.bincount(self.codes)
        self.comma = _plain_commas(self.cells.astype(cells.dtype))
        self.point, self.units = (
            np.full_like(self.comma, np.nan),
            np.full(len(self.cells), "", object),
        )
        self.filled = np.ones(len(self.cells), dtype=bool)
        for k in np.flatnonzero(np.isnan(self.comma)):
            self.point[k], self.comma[k], self.units[k] = read_cell(self.cells[k])
            self.filled[k] = not is_gap(self.cells[k])
        read = ~(np.isnan(self.point) & np.isnan(self.comma))
        by_unit = pd.Series(self.counts[read]).groupby(self.units[read]).sum()
        self.unit = by_unit.idxmax() if read.any() else ""
        self.read = read & (self.units == self.unit)

    def holds_numbers(self) -> bool:
        """All numbers, or many different ones with a few stray words among them."""
        strays = self.counts[self.filled & ~self.read].sum()
        varied = self.read.sum() > 10 and strays <= 0.1 * self.counts[self.filled].sum()
        return bool(varied or (strays == 0 and self.read.any()))

    def marks(self) -> set[str]:
        """The decimal marks that some cell leaves no doubt about."""
        proofs = {".": np.isnan(self.comma), ",": np.isnan(self.point)}
        return {mark for mark, proof in proofs.items() if (proof & self.read).any()}

    def doubtful(self) -> list[str]:
        """The cells, such as "1,234", whose value depends on the decimal mark."""
        both = self.read & ~np.isnan(self.point) & ~np.isnan(self.comma)
        return list(self.cells[both & (self.point != self.comma)])

    def values(self, mark: str) -> np.ndarray:
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(self.read, np.where(np.isnan(first), second, first), np.nan)[self.codes]


def _plain_numbers(cells: np.ndarray) -> np.ndarray | None:
    """The quick way, for a column that is written as Python writes numbers."""
    gaps = (cells == "") | (cells == "NA") | (cells == "?")
    try:
        values = np.where(gaps, "nan", cells).astype(float)
    except ValueError:
        return None
    return None if (np.strings.find(cells, "_") >= 0).any() else values


def _plain_commas(cells: np.ndarray) -> np.ndarray:
    """The quick way for cells such as "1,5", which have one reading only. NaN for the others."""
    values, place = np.full(len(cells), np.nan), np.strings.find(cells, ",")
    plain = (place >= 0) & (np.strings.str_len(cells) - place != 4)
    plain &= np.strings.find(np.strings.replace(cells, "E", "e"), "e") < 0
    if (read := _plain_numbers(np.strings.replace(cells[plain], ",", "."))) is not None:
        values[plain] = read
    return values


def find_numbers(
    columns: Mapping[str, np.ndarray],
    decimal: str | None = None,
    numeric: Collection[str] = (),
) -> tuple[dict[str, np.ndarray], list[str], list[str]]:
    """The columns that hold numbers, as floats; notes on them; and notes on cells that were lost.

    A cell such as "1,234" or "1.234" follows the rest of its column, or else of the table.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    quick = {name: _plain_numbers(cells) for name, cells in columns.items()}
    slow = {name: _Column(columns[name]) for name, values in quick.items() if values is None}
    slow = {name: c for name, c in slow.items() if name in numeric or c.holds_numbers()}
    numbers = {name: values for name, values in quick.items() if values is not None}
    marks = set().union(*(column.marks() for column in slow.values()))
    if decimal == "," or "," in marks:  # then "1.234" may be 1234
        dotted = [name for name in numbers if (np.strings.find(columns[name], ".") >= 0).any()]
        slow |= {name: _Column(columns[name]) for name in dotted}
        marks = marks.union(*(column.marks() for column in slow.values()))
    elif any((values[np.isfinite(values)] % 1).any() for values in numbers.values()):
        marks.add(".")
    notes, losses, commas = [], [], []
    for name, column in slow.items():
        mark = decimal or _decimal_mark(name, column, marks)
        numbers[name] = column.values(mark)
        if "," in column.marks() or (mark == "," and column.doubtful()):
            commas.append(name)
        if column.unit:
            notes.append(f"Read {name!r} as numbers in {column.unit!r} (option: text).")
        if (lost := column.filled & ~column.read).any():
            losses.append(
                f"{name!r} holds numbers, so {counted(column.counts[lost].sum(), 'other cell')} "
                f"became missing: {listing(column.cells[lost], 3)} (option: text)."
            )
    if commas:
        notes.append(f"Read decimal commas in {counted(len(commas), 'column')} (option: decimal).")
    return numbers, notes, losses


def _decimal_mark(name: str, column: _Column, table_marks: set[str]) -> str:
    doubtful = column.doubtful()
    for marks in (column.marks(), table_marks):
        if len(marks) == 1:
            return next(iter(marks))
    if not doubtful or not (table_marks or any("," in cell for cell in doubtful)):
        return "."
    raise ValueError(
        f"In column {name!r}, {doubtful[0]!r} may have decimals or thousands. "
        "Set the option decimal to the file's decimal mark, ',' or '.'."
    )
