"""What each column is: numbers, categories, or something to set aside."""

import re
import unicodedata

import numpy as np
import pandas as pd
from pandas.api import types
from scipy.special import ndtri

from relviz.tables.reading import Decision, counted, listing

WILD = "wild cell"
WILD_GAP, VAST_GAP = 6, 100  # in ranges of the other cells
_CODE = re.compile(r"-1|-?(9\d?|([6-9])\2+\d?)(\.9+)?")  # for "unknown": -1, 98, -888, 999.9
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|(19|20)\d\d[-/][01]\d|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}"
    rf"|{_MONTH} (\d\d?,? )?\d{{4}}|\d\d?:\d\d(:[\d.]+)?)([ T].*)?",
    re.IGNORECASE,
)
_DATE_NAME = re.compile(r"(?<!to )\b(date|datetime|timestamp|datum)\b")
ID_NAME = re.compile(
    r"^id\b|\b(id|uuid|identifier)$|^(index|unnamed 0)$"
    r"|^(row|sample|case|record|serial|patient|subject)( code)? (number|no|nr)$"
)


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
    """Dates as days since 1970."""
    dates = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
    if (unread := column[dates.isna() & column.notna()]).size:
        raise ValueError(
            f"To use {column.name!r} as a variable, write its dates as 2024-01-31, "
            f"not as {unread.iloc[0]!r}."
        )
    return (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)


def name_words(column: pd.Series) -> str:
    """The words of a column's name: "patient id" for "PatientID"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", str(column.name))).lower()


def wild_values(column: pd.Series, decisions: list[Decision]) -> np.ndarray:
    """The numbers of a column that lie far from all the rest. A decision names them."""
    cells = column.to_numpy()
    known = cells[~np.isnan(cells)]
    wild = known[(known < _tame_end(known, -1)) | (known > _tame_end(known, 1))]
    if len(wild):
        values = listing([float(f"{v:.6g}") if v % 1 else int(v) for v in np.unique(wild)], 3)
        note = f"{counted(len(wild), WILD)} ({values}), far from all the rest, taken as missing"
        decisions.append(Decision(str(column.name), note, "keep"))
    return np.unique(wild)


def _tame_end(cells: np.ndarray, sign: int) -> float:
    """The largest of some numbers that is not wild, or with a `sign` of -1 the least.

    Wild cells lie past a gap that dwarfs the range of the rest. They are very few, or they are
    codes: up to three values that read as such, or whose gap is vast. A yield of 0 is neither.
    """
    values, counts = np.unique(sign * cells, return_counts=True)
    if len(values) < 3:
        return sign * np.inf
    varied = len(values) > 3  # beside a mere pair of values, only a code is wild
    spans = values - values[np.searchsorted(counts.cumsum(), 0.03 * len(cells)).clip(int(varied))]
    for k in np.flatnonzero((spans[:-1] > 0) & (np.diff(values) > WILD_GAP * spans[:-1])):
        far, few = values[k + 1 :], varied and counts[k + 1 :].sum() <= 1 + 0.03 * len(cells)
        coded = all(_CODE.fullmatch(f"{sign * value:.12g}") for value in far)
        if few or (len(far) <= 3 and (coded or far[0] - values[k] > VAST_GAP * spans[k])):
            return sign * values[k]
    return sign * np.inf


def normal_scores(values: np.ndarray) -> np.ndarray:
    """Each column's ranks as quantiles of a normal distribution. A missing cell gets 0."""
    ranks = pd.DataFrame(values).rank()
    return ndtri((ranks - 0.5) / ranks.count()).fillna(0).to_numpy().reshape(np.shape(values))


def reason_to_set_aside(column: pd.Series) -> str | None:
    """Why a column is no variable, if it is none."""
    cells = column.dropna()
    distinct, gaps = cells.nunique(), len(column) - len(cells)
    words = name_words(column)
    values = f"{counted(distinct, 'different value')} in {counted(len(cells), 'cell')}"
    if distinct == 0:
        return "empty"
    if distinct == 1 and (is_numeric(column) or gaps < 5):  # "yes" or blank is two categories
        return f"constant, one value in {counted(len(cells), 'cell')}"
    if is_date(column) or (is_numeric(column) and _DATE_NAME.search(words) and cells.min() > 1e4):
        return f"dates, {values}"
    named_so = bool(ID_NAME.search(words)) and distinct > min(20, len(cells) / 2)
    if is_numeric(column):
        whole = (cells == cells.round()).all()
        numbered = named_so or _counts_rows(cells) or _is_saved_index(cells)
        return f"an identifier, {values}" if whole and numbered else None
    length = cells.head(500).map(lambda cell: len(cell.split())).mean()
    scattered = distinct > max(len(cells) / 2, 5)
    varied = distinct > max(len(cells) / 4, 20) or gaps > len(cells)
    if (length >= 4 and varied) or (length >= 2.5 and scattered):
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
    return pd.Categorical.from_codes(codes, [as_label(value) for value in values])


def as_label(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def one_spelling(column: pd.Series, decisions: list[Decision]) -> pd.Series:
    """Join "Male", "male" and "male." under the commonest. "A" and "a" stay apart."""
    counts = column.value_counts()
    usual: dict[str, str] = {}
    changes = {}
    for spelling, count in counts.items():
        common = usual.setdefault(key := spelling_key(spelling), spelling)
        if common != spelling and (len(key) > 2 or count < 0.05 * counts[common]):
            changes[spelling] = common
    if not changes:
        return column
    note = f"{listing(changes, 3)} taken as {listing(dict.fromkeys(changes.values()), 3)}"
    cells = counted(counts[list(changes)].sum(), "cell")
    decisions.append(Decision(str(column.name), f"{note} in {cells}", "categorical"))
    return column.map(lambda cell: changes.get(cell, cell)).astype(object)


def spelling_key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")
