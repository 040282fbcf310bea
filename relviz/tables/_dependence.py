"""Rows that are not independent: those of one subject, and copies."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from relviz.tables import _columns as columns
from relviz.tables.reading import Decision, Names, counted, find_columns, listing

FOLDS = 5
MANY = 10  # values, from which a column may name subjects unasked
LOOKED_AT = 5000  # rows
SUBJECT = re.compile(
    r"^(u?subj(ect)?|patient|participant|person|individual|respondent|proband|speaker|donor|animal"
    r"|mouse|rat|chick|user|customer|client|employee|student|household|pid)"
    r"( ?(id|code|name|number|no|nr))?$"
)


def find_subjects(
    table: pd.DataFrame, target: pd.Series, asked: Names, decisions: list[Decision]
) -> pd.Series | None:
    """The column that says whom each row is about: the one asked for, or a repeated identifier."""
    if asked is None:
        head = table.head(LOOKED_AT)
        ranks = head.select_dtypes("float").iloc[:, :20].rank()
        odds = {name: _subject_odds(column, target, ranks) for name, column in head.items()}
        found = [max(odds, key=odds.__getitem__)] if any(odds.values()) else []
    elif isinstance(asked, str) and asked == "none" and asked not in table:
        found = []
    elif (
        len(found := find_columns(asked, [*table, str(target.name)])) != 1 or found[0] not in table
    ):
        raise ValueError(f"groups takes one column that is not a target, not {listing(found)}.")
    if not found:
        return None
    column = table[found[0]]
    if (count := column.nunique()) < FOLDS:
        raise ValueError(f"groups needs {FOLDS} or more values, and {found[0]!r} has {count}.")
    why = "a repeated identifier: " * (asked is None)
    note = f"{why}the rows of each of its {counted(count, 'value')} share a fold"
    decisions.append(Decision(found[0], note, "groups"))
    return column


def _subject_odds(column: pd.Series, target: pd.Series, ranks: pd.DataFrame) -> float:
    """How much a column looks like a repeated identifier, by its name or by its rows; or 0."""
    cells, words = column.dropna(), columns.name_words(column)
    count = cells.nunique()
    if not FOLDS <= count < len(cells):
        return 0
    fractions = columns.is_numeric(column) and (cells % 1).any()
    coded = columns.is_numeric(column) or cells.astype(str).str.contains(r"\d").all()
    if SUBJECT.search(words) and (count >= MANY or coded):
        return 3 - count / len(cells)
    if count < MANY or fractions:
        return 0
    codes, labels = pd.factorize(column, sort=True)[0], pd.factorize(target, sort=True)[0]
    settled = _between(labels[: len(codes), None], codes)[0] * (count <= len(cells) / 2)
    if columns.ID_NAME.search(words):
        return 1 + (settled > 0.9)
    sizes = cells.value_counts()  # numbers that repeat unevenly may well be measurements
    doubt = columns.is_numeric(column) and sizes.max() > 3 * sizes.median()
    fixed, alike = (0.9, 0.6) if doubt else (0.6, 0.35)
    if settled < fixed or (others := ranks.drop(columns=column.name, errors="ignore")).empty:
        return 0
    # Each value has its own target and its own measurements, and those follow no trend.
    trend = others.corrwith(pd.Series(codes)).fillna(0) ** 2 if others.std().all() else 0
    return float(settled * np.median(_between(others.to_numpy(), codes) - trend) > alike)


def _between(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The share of each column's variance that lies between groups."""
    frame = pd.DataFrame(values)
    return (1 - frame.groupby(groups).var().mean() / frame.var()).fillna(0).to_numpy()


def row_groups(
    values: pd.DataFrame, target: pd.Series, subjects: pd.Series | None, decisions: list[Decision]
) -> np.ndarray:
    """One number for each set of rows that must share a fold: a subject's, or copies."""
    rows, copies = np.arange(len(values)), _distinct(values)
    groups = copies if _has_copies(values, target, copies.max() + 1) else rows
    if subjects is not None:
        codes = pd.factorize(subjects)[0]
        codes = pd.factorize(np.where(codes < 0, -1 - rows, codes))[0]
        links = coo_array((rows >= 0, (codes, len(rows) + groups)), shape=(2 * len(rows),) * 2)
        joined = pd.factorize(connected_components(links, directed=False)[1][codes])[0]
        return joined if joined.max() >= max(FOLDS, codes.max() / 2) else codes
    if repeats := len(rows) - groups.max() - 1:
        note = f"{counted(repeats, 'row')} with the inputs of another: equal rows share a fold"
        decisions.append(Decision("folds", note))
    return groups


def _distinct(values: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(values, index=False))[0]


def _has_copies(values: pd.DataFrame, target: pd.Series, distinct: int) -> bool:
    """Whether rows are equal more often than they are bound to be with so few values."""
    if not MANY <= distinct < len(values):
        return False
    levels = values.nunique(dropna=False)
    coarse = ((levels <= 12) | (values.dtypes == "category")).all()
    if coarse and np.log(levels).sum() <= np.log(4 * distinct):
        return False
    codes = np.column_stack([pd.factorize(c)[0] for _, c in [*values.items(), (0, target)]])
    shuffled = np.random.default_rng(0).permuted(codes, axis=0)
    inputs, whole, real = (len(np.unique(M, axis=0)) for M in (shuffled[:, :-1], shuffled, codes))
    return len(codes) - inputs < (len(codes) - distinct) / 2 or real < 0.8 * whole
