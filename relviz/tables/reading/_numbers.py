"""What one cell says: a number as people write it, a word, or nothing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from math import isnan, nan
from typing import NamedTuple

Cell = str | float  # a workbook or a DataFrame may hold numbers among its text

# What programs write for a missing value.
MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}

_QUANTITY = re.compile(
    r"""
    (?P<bound> [<>≤≥~]=?\ ? )?
    (?P<bracket> \( )?
    (?P<sign> [-+]? )\ ?
    (?P<currency> [A-Z]{0,2}[$€£¥₹] | [A-Z]{3}\  | Rs\.? | kr\.? | )\ ?
    (?P<digits> [-+]?[.,]?\d (?:[\d.,'\ ]*\d)? \.? (?:[eE][-+]?\d+)? | (?i:inf|infinity)$ )
    (?P<tail> [-+*]? )\ ?
    (?P<unit> [$€£¥%‰] | (?:°|sq\ )? [^\W\d_]{0,9} (?:/[^\W\d_]+)? (?:(?<=m)[23])? )
    (?(bracket) \) )
    """,
    re.VERBOSE,
)
_WITH_POINT = re.compile(
    r"(?i)[-+]?(inf.*|\d*(\.\d*)?(e[-+]?\d+)?)|-?[1-9]\d{0,2}([,' ]\d{3})+(\.\d*)?"
)
_SWAP_MARKS = str.maketrans(".,", ",.")


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. One may be NaN."""

    point: float
    comma: float
    unit: str = ""
    is_bound: bool = False  # as "<5" and "90+" are

    @property
    def mark(self) -> str | None:
        """The decimal mark that the cell proves: "," for "1,5", but none for "1,500"."""
        return "," if isnan(self.point) else "." if isnan(self.comma) else None

    def value(self, mark: str | None = None) -> float:
        """The value by the cell's own decimal mark, or else by `mark`."""
        return self.comma if (self.mark or mark) == "," else self.point


def read_number(cell: Cell) -> Number | None:
    """The number in a cell such as "1,5", "-$1 234.5", "(2.5)", "<0.1" or "12 kg"."""
    if not isinstance(cell, str):
        return Number(cell, cell)
    cell = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("’", "'")
    if not (parts := _QUANTITY.fullmatch(cell)):
        return None
    is_debit = parts["bracket"] or parts["tail"] == "-"
    digits = ("-" if is_debit else "") + parts["sign"] + parts["digits"]
    point, comma = _with_point(digits), _with_point(digits.translate(_SWAP_MARKS))
    if isnan(point) and isnan(comma):
        return None
    if parts["currency"] in ("$", "£", "¥") and not isnan(point):
        comma = point  # who writes the sign first writes a decimal point
    is_bound = bool(parts["bound"]) or parts["tail"] == "+"
    return Number(point, comma, parts["currency"].strip() + parts["unit"], is_bound)


def _with_point(digits: str) -> float:
    return float(re.sub("[,' ]", "", digits)) if _WITH_POINT.fullmatch(digits) else nan


def decimal_mark(numbers: Iterable[Number | None]) -> str | None:
    """The decimal mark that most of these numbers prove, if any proves one."""
    votes = Counter(number.mark for number in numbers if number and number.mark)
    return max(".,", key=votes.__getitem__) if votes else None


def as_text(cell: object) -> str:
    """A cell without the differences that nobody can see."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
    return str(cell).removesuffix(".0")


def is_gap(text: str) -> bool:
    """Whether a cell among numbers says that there is none. Among words, a dash is a category."""
    return text.strip("-–—.") in MISSING
