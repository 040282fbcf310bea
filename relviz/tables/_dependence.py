"""Rows that are not independent: those of one subject, copies, and the steps of a series."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from relviz.tables import _columns as columns
from relviz.tables.reading import Decision, Names, counted, find_columns, listing

FOLDS = 5
MANY = 10  # values, from which a column may name subjects unasked
SERIAL = 0.3  # the correlation of neighbouring rows from which a column follows on
LOOKED_AT = 5000  # rows
SUBJECT = re.compile(
    r"^(subj(ect)?|patient|participant|person|individual|respondent|speaker|donor|animal|mouse|rat"
    r"|chick|user|customer|client|student|household|pid)( ?(id|code|name|number|no|nr))?$"
)


def find_subjects(
    table: pd.DataFrame,
    target: pd.Series,
    asked: Names,
    kept: Collection,
    decisions: list[Decision],
) -> pd.Series | None:
    """The column that says whom each row is about: the one asked for, or a repeated identifier."""
    if asked is None:
        head = table.head(LOOKED_AT)
        ranks = head.select_dtypes("float").iloc[:, :20].rank()
        odds = {n: _subject_odds(c, target, ranks) for n, c in head.items() if n not in kept}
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
    if not FOLDS <= count < len(cells) or (columns.is_numeric(column) and (cells % 1).any()):
        return 0
    coded = columns.is_numeric(column) or cells.astype(str).str.contains(r"\d").all()
    if SUBJECT.search(words) and (count >= MANY or coded):
        return 3 - count / len(cells)
    if count < MANY:
        return 0
    codes, labels = pd.factorize(column, sort=True)[0], pd.factorize(target, sort=True)[0]
    settled = count <= len(cells) / 2 and _between(labels[: len(codes), None], codes)[0] > 0.9
    if columns.ID_NAME.search(words):
        return 1 + settled
    if not settled or (others := ranks.drop(columns=column.name, errors="ignore")).empty:
        return 0
    # Each value has its own target and its own measurements, and those follow no trend.
    trend = others.corrwith(pd.Series(codes)).fillna(0) ** 2 if others.std().all() else 0
    return float(np.median(_between(others.to_numpy(), codes) - trend) > 0.6)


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


def is_series(targets: pd.DataFrame, measured: bool, others: pd.DataFrame) -> bool:
    """Whether the rows follow on from each other, and not merely because they were sorted."""
    targets, others = targets.head(LOOKED_AT), others.head(LOOKED_AT)
    bar = max(SERIAL, 2.5 / np.sqrt(len(targets)))
    if not measured:
        runs = _runs(targets.iloc[:, 0])
        flags = pd.get_dummies(targets.iloc[:, 0], dtype=float).to_numpy()
        numbers = others.select_dtypes("float")
        numbers = numbers.loc[:, numbers.nunique() > 12]
        numbers = numbers.loc[:, [not follows_order(column) for _, column in numbers.items()]]
        if numbers.empty or np.median(serial(flags)) <= bar:
            return False
        within = serial(_centred(columns.normal_scores(numbers.to_numpy()), runs))
        by_class = runs.max() < flags.shape[1]
        return bool(np.median(within) > 0.8 if by_class else within.max() > 1.5 * bar)
    Y = columns.normal_scores(targets.iloc[:, :100].to_numpy())
    if np.median(serial(Y)) <= bar or any(follows_order(c) for _, c in targets.items()):
        return False
    return all(np.median(serial(rest)) > bar for rest in _unsorted(Y, others))


def _unsorted(Y: np.ndarray, others: pd.DataFrame) -> Iterator[np.ndarray]:
    """What is left of Y without each thing that rows may be sorted by: runs, a trend, a design."""

    def without(terms: np.ndarray) -> np.ndarray:
        return Y - terms @ np.linalg.lstsq(terms, Y)[0]

    for _, column in others.items():
        if (runs := _runs(column)).max() < len(Y) / 3:
            means = pd.DataFrame(Y).groupby(runs).mean().to_numpy()
            if len(means) < 8 or np.median(serial(means)) < 0.5:  # or else they drift, as years do
                yield _centred(Y, runs)
    if any(follows_order(column, least=5) for _, column in others.items()):
        yield without(np.vander(np.linspace(-1, 1, len(Y)), 3))
    levels = others.nunique()
    if 0 < levels[levels <= 12].sum() <= len(Y) / 4:
        factors = others.loc[:, levels <= 12].astype(str)
        yield without(pd.get_dummies(factors, dtype=float).to_numpy())


def follows_order(column: pd.Series, least: int = MANY) -> bool:
    """Whether numbers all but only rise, or only fall, in at least so many steps."""
    if not columns.is_numeric(column):
        return False
    steps = np.sign(np.diff(column.dropna().to_numpy()))
    return bool(abs(steps.sum()) >= max(least, 0.9 * np.abs(steps).sum()))


def serial(Y: np.ndarray) -> np.ndarray:
    """Each column's correlation between neighbouring rows."""
    Y = Y - Y.mean(axis=0)
    return (Y[1:] * Y[:-1]).sum(axis=0) / np.maximum((Y * Y).sum(axis=0), 1e-12)


def _runs(column: pd.Series) -> np.ndarray:
    """A number for each run of equal neighbours."""
    codes = pd.factorize(column)[0]
    return np.cumsum(np.diff(codes, prepend=codes[0]) != 0)


def _centred(Y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return Y - pd.DataFrame(Y).groupby(groups).transform("mean").to_numpy()
