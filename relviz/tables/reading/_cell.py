"""What one cell of text says: a number as people write it, or that there is none."""

import re
import unicodedata
from math import isnan, nan
from typing import NamedTuple

MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Among words these may be categories. Among numbers, in any letter case, they are gaps.
GAPS = {*map(str.lower, MISSING), "-", "--", "---", "–", "—", ".", "..", "none", "missing"}
# Ends a stored number such as 1.234, which is never 1234. It reads as 0. Text and names lose it.
PAD = "\N{MATHEMATICAL MONOSPACE DIGIT ZERO}"

_QUANTITY = re.compile(
    r"(?P<bound>[<>≤≥~]=? ?)?(?P<open>\()?(?P<sign>[-+]?) ?(?P<money>[A-Z]{0,2}\$|[€£¥₹]|USD|EUR"
    r"|CHF|GBP|JPY|CNY|INR|AUD|CAD|Rs\.?|kr\.?|) ?"
    r"(?P<numeral>[-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)(?P<tail>[-+*]?) ?(?P<unit>"
    r"[$€£¥%‰]|(?:°|sq\.? |kilo|centi|milli|micro)?[^\W\d_]{0,7}"
    r"(?:/[^\W\d_]{1,4}[23]?|(?<=m)[23])?)(?(open)\))"
)
_NUMERAL = re.compile(r"[-+]?([1-9]\d?\d?([,' ]\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?")
_SWAP, _UNGROUP = str.maketrans(".,", ",."), str.maketrans("", "", ",' ")


class Reading(NamedTuple):
    """A cell's value, or NaN: with a decimal point, with a decimal comma, and with either."""

    point: float = nan
    comma: float = nan
    value: float = nan
    unit: str = ""
    sign: str = ""  # "bound" for "<5" or "90+", "debit" for "(5)" or "5-"


def as_cell(value: object) -> str:
    """A value of a workbook or a DataFrame, as text."""
    return (text := str(value).strip()) + PAD * (isinstance(value, float) and text[-4:-3] == ".")


def read_cell(cell: str) -> Reading:
    """The readings of a cell such as "1,5", "-$1 234.5", "<0.1" or "12 kg"."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    if not (parts := _QUANTITY.fullmatch(cell)):
        infinite = cell.lower().removeprefix("-") in ("inf", "infinity")
        return Reading(x := float(cell), x, x) if infinite else Reading()
    debit = parts["open"] or parts["tail"] == "-"
    numeral = ("-" if debit else "") + parts["sign"] + parts["numeral"]
    both = numeral, numeral.translate(_SWAP)
    point, comma = (float(n.translate(_UNGROUP)) if _NUMERAL.fullmatch(n) else nan for n in both)
    sign = "debit" if debit else "bound" if parts["bound"] or parts["tail"] else ""
    value = comma if isnan(point) else point
    return Reading(point, comma, value, parts["money"] + parts["unit"], sign)


def numbers_in(cells: list[str]) -> list[float]:
    return [cell.value for cell in map(read_cell, cells) if not (cell.unit or isnan(cell.value))]
