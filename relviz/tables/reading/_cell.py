"""What one cell of text says: a number as people write it, or that there is none."""

import math
import re
import unicodedata
from typing import NamedTuple

import numpy as np

TEXT = np.dtypes.StringDType()
MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Among words these may be categories. Among numbers they are gaps.
_GAPS = {cell.lower() for cell in MISSING} | {"-", "--", "–", "—", ".", "..", "none", "missing"}

_QUANTITY = re.compile(
    r"(?P<bound>[<>≤≥~]=? ?)?(?P<open>\()?(?P<sign>[-+]?) ?(?P<money>[A-Z]{0,2}\$|[€£¥₹]|USD|EUR"
    r"|CHF|) ?(?P<numeral>[-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)(?P<tail>[-+*]?) ?"
    r"(?P<unit>[$€£¥%‰]|°?[^\W\d_]{0,7}(?:/[^\W\d_]{1,4}[23]?|(?<=m)[23])?)(?(open)\))"
)
_NUMERAL = {
    mark: re.compile(rf"[-+]?([1-9]\d?\d?([{group}' ]\d{{3}})+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, group in [(".", ","), (",", ".")]
}


class Reading(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, or NaN."""

    point: float = np.nan
    comma: float = np.nan
    unit: str = ""
    sign: str = ""  # "bound" for "<5" or "90+", "debit" for "(5)" or "5-"

    @property
    def value(self) -> float:
        return self.comma if math.isnan(self.point) else self.point

    @property
    def is_number(self) -> bool:
        return not math.isnan(self.value)


def read_cell(cell: str) -> Reading:
    """Both readings of a cell such as "1,5", "-$1 234.5", "<0.1" or "12 kg"."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    if cell.lower() in ("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"):
        return Reading(float(cell), float(cell))
    if not (parts := _QUANTITY.fullmatch(cell)):
        return Reading()
    debit = parts["open"] or parts["tail"] == "-"
    numeral = ("-" if debit else "") + parts["sign"] + parts["numeral"]
    point, comma = (
        float(re.sub(rf"[^-+\deE{m}]", "", numeral).replace(",", "."))
        if p.fullmatch(numeral)
        else np.nan
        for m, p in _NUMERAL.items()
    )
    sign = "debit" if debit else "bound" if parts["bound"] or parts["tail"] else ""
    return Reading(point, comma, parts["money"] + parts["unit"], sign)


def is_gap(cell: str) -> bool:
    """Whether a cell among numbers says that there is no value."""
    return cell.lower() in _GAPS
