"""What each column is: numbers, categories, or something to set aside."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd
from pandas.api import types

from ._names import counted, listing
from ._numbers import MISSING, find_numbers
from ._options import Decision

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|(19|20)\d\d[-/][01]\d|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}"
    rf"|{_MONTH} (\d\d?,? )?\d{{4}}|\d\d?:\d\d(:[\d.]+)?)([ T].*)?",
    re.IGNORECASE,
)
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|datum)\b")
_ID_NAME = re.compile(
    r"^id\b|\b(id|uuid|identifier)$|^(index|unnamed 0)$"
    r"|^(row|sample|case|record|serial|patient|subject)( code)? (number|no|nr)$"
)


def typed(table: pd.DataFrame, numeric: Collection[str], decisions: list[Decision]) -> pd.DataFrame:
    """Every column as floats, text or dates, with NaN for all that is missing."""
    columns = {name: _typed(column) for name, column in table.items()}
    # Text that `read_table` left is text. In any other frame it may be numbers, such as "1,5".
    doubtful = {
        name: column.fillna("").to_numpy(dtype=np.dtypes.StringDType())
        for name, column in columns.items()
        if column.dtype == object
        and (name in numeric or not (is_declared(table[name]) or "notes" in table.attrs))
    }
    numbers, notes, losses = find_numbers(doubtful, numeric=numeric)
    decisions += [
        Decision("table", note.split(" (option")[0], "categorical") for note in notes + losses
    ]
    columns |= {name: pd.Series(values) for name, values in numbers.items()}
    for name, column in columns.items():
        if is_numeric(column) and (infinite := np.isinf(column)).any():
            columns[name] = column.mask(infinite)
            note = f"{counted(infinite.sum(), 'infinite cell')} taken as missing"
            decisions.append(Decision(name, note))
    return pd.DataFrame(columns)


def _typed(column: pd.Series) -> pd.Series:
    if types.is_datetime64_any_dtype(column):
        return column
    if types.is_timedelta64_dtype(column):
        return column.dt.total_seconds()
    if types.is_any_real_numeric_dtype(column):
        return pd.Series(column.to_numpy(dtype=float, na_value=np.nan))
    text = column.astype(object).map(lambda cell: str(cell).strip()).astype(object)
    gaps = set() if "notes" in column.attrs or is_declared(column) else MISSING
    return text.mask(column.isna() | text.isin(gaps))


def is_declared(column: pd.Series) -> bool:
    """Whether a column's own type says that it holds categories."""
    return isinstance(column.dtype, pd.CategoricalDtype) or types.is_bool_dtype(column)


def is_numeric(column: pd.Series) -> bool:
    return types.is_float_dtype(column)


def is_date(column: pd.Series) -> bool:
    if column.dtype != object:
        return types.is_datetime64_any_dtype(column)
    return bool(column.dropna().head(500).map(lambda c: bool(_DATE.fullmatch(c))).mean() >= 0.9)


def as_days(column: pd.Series) -> pd.Series:
    """Dates as days since the earliest."""
    dates = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
    if (unread := column[dates.isna() & column.notna()]).size:
        raise ValueError(
            f"To use {column.name!r} as a variable, write its dates as 2024-01-31, "
            f"not as {unread.iloc[0]!r}."
        )
    return (dates - dates.min()) / pd.Timedelta(days=1)


def reason_to_set_aside(column: pd.Series) -> str | None:
    """Why a column is no variable, if it is none."""
    cells = column.dropna()
    distinct, gaps = cells.nunique(), len(column) - len(cells)
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", str(column.name))).lower()
    values = f"{counted(distinct, 'different value')} in {counted(len(cells), 'cell')}"
    if distinct == 0:
        return "empty"
    if distinct == 1 and (is_numeric(column) or gaps < 5):  # "yes" or blank is two categories
        return f"constant, one value in {counted(len(cells), 'cell')}"
    if is_date(column) or (is_numeric(column) and _DATE_NAME.search(words) and cells.min() > 1e4):
        return f"dates, {values}"
    named_so = bool(_ID_NAME.search(words)) and distinct > min(20, len(cells) / 2)
    if is_numeric(column):
        whole = (cells == cells.round()).all()
        numbered = named_so or _counts_rows(cells) or _is_saved_index(cells)
        return f"an identifier, {values}" if whole and numbered else None
    length = cells.head(500).map(lambda cell: len(cell.split())).mean()
    scattered = distinct > max(len(cells) / 2, 5)
    if (length >= 4 and (distinct > 20 or gaps > len(cells))) or (length >= 2.5 and scattered):
        return f"free text, {values}"
    return f"an identifier, {values}" if named_so or scattered else None


def _counts_rows(cells: pd.Series) -> bool:
    """Whether whole numbers count the rows: in runs, or shuffled with hardly a gap."""
    in_runs = (cells.diff() == 1).mean() > 0.8 and cells.nunique() > min(31, len(cells) / 2)
    dense = cells.is_unique and cells.max() - cells.min() < 1.2 * len(cells)
    return len(cells) >= 10 and bool(in_runs or dense)


def _is_saved_index(cells: pd.Series) -> bool:
    """Whether it is a nameless first column of row numbers, as pandas saves with a subset."""
    fits = cells.is_unique and cells.min() >= 0 and cells.max() < 50 * len(cells)
    return cells.name == "column 1" and len(cells) >= 20 and bool(fits)


def as_labels(column: pd.Series) -> pd.Categorical:
    """A column as categories named by text. Numbers keep their order."""
    codes, values = pd.factorize(column, sort=True)
    names = [str(v).removesuffix(".0") if is_numeric(column) else str(v) for v in values]
    return pd.Categorical.from_codes(codes, names)


def one_spelling(column: pd.Series, decisions: list[Decision]) -> pd.Series:
    """Join "Male", "male" and "male." under the commonest. "A" and "a" stay apart."""
    counts = column.value_counts()
    usual: dict[str, str] = {}
    changes = {}
    for spelling, count in counts.items():
        key = unicodedata.normalize("NFKC", spelling).casefold().rstrip(".")
        common = usual.setdefault(key, spelling)
        if common != spelling and (len(key) > 2 or count < 0.05 * counts[common]):
            changes[spelling] = common
    if not changes:
        return column
    note = f"{listing(changes, 3)} taken as {listing(dict.fromkeys(changes.values()), 3)}"
    cells = counted(counts[list(changes)].sum(), "cell")
    decisions.append(Decision(str(column.name), f"{note} in {cells}", "categorical"))
    return column.map(lambda cell: changes.get(cell, cell)).astype(object)
