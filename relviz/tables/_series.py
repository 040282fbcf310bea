"""Rows that follow on from each other, and how they differ from rows that were merely sorted."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.preprocessing import SplineTransformer

from relviz.tables import _columns as columns
from relviz.tables._dependence import LOOKED_AT, MANY

SERIAL = 0.3  # the correlation of neighbouring rows from which a column follows on
UNEVEN = 0.65  # sd over mean: about 1 for the gaps between sorted numbers


def series_order(table: pd.DataFrame, targets: pd.DataFrame, measured: bool) -> np.ndarray | None:
    """Each row's place in a series, if they form one: as they stand, by date, or site by site.

    `targets` has the rows of the table that are used.
    """
    targets = targets.head(LOOKED_AT)
    others = table.loc[targets.index].drop(columns=targets.columns)
    Y = targets.iloc[:, :20] if measured else pd.get_dummies(targets.iloc[:, 0], dtype=float)
    Y, first = columns.normal_scores(Y.to_numpy()), others.iloc[:, :50]
    dates = tuple(name for name, column in first.items() if columns.is_date(column))[:1]
    sites = first.columns[first.nunique() <= len(first) / MANY]
    likeness = {keys: serial(Y[_order(others, keys)]) for keys in [(), dates]}
    for site in sites:
        within = _centred(Y, pd.factorize(others[site], use_na_sentinel=False)[0])
        likeness[site, *dates] = serial(within[_order(others, (site, *dates))])
    best = max(likeness, key=lambda keys: np.median(likeness[keys]))
    plainly = np.median(likeness[best]) > max(0.6, np.median(likeness[()]) + 0.1)
    for keys in [*[best] * bool(plainly), ()]:
        order = _order(others, keys)
        if _is_series(targets.iloc[order], measured, others.iloc[order]):
            return np.argsort(_order(table, keys))
    return None


def _order(table: pd.DataFrame, keys: tuple[str, ...]) -> np.ndarray:
    """The rows sorted by these columns. ISO dates sort as text does."""
    codes = [pd.factorize(table[key], sort=True)[0] for key in reversed(keys)]
    return np.lexsort([np.arange(len(table)), *codes])


def _is_series(targets: pd.DataFrame, measured: bool, others: pd.DataFrame) -> bool:
    """Whether the rows follow on from each other, and not merely because they were sorted."""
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
    if np.median(serial(Y)) <= bar or any(_is_ranked(c) for _, c in targets.items()):
        return False
    return all(np.median(serial(rest)) > bar for rest in _unsorted(Y, targets, others))


def _unsorted(Y: np.ndarray, targets: pd.DataFrame, others: pd.DataFrame) -> Iterator[np.ndarray]:
    """The scores Y without each thing that rows may be sorted by: runs, a trend, a design."""

    def without(terms: np.ndarray, Y: np.ndarray = Y) -> np.ndarray:
        return Y - terms @ np.linalg.lstsq(terms, Y)[0]

    for _, column in others.items():
        if (runs := _runs(column)).max() < len(Y) / 3:
            means = pd.DataFrame(Y).groupby(runs).mean().to_numpy()
            if len(means) < 8 or np.median(serial(means)) < 0.5:  # or else they drift, as years do
                yield _centred(Y, runs)
    if any(follows_order(column, least=5) for _, column in others.items()):
        trend = np.vander(np.linspace(-1, 1, len(Y)), 3)  # scores alone would hide a drifting walk
        raw = targets.iloc[:, :100].fillna(targets.median()).fillna(0).to_numpy()
        yield max(without(trend), without(trend, raw), key=lambda rest: np.median(serial(rest)))
    levels, design = others.nunique(), np.ones((len(Y), 1))
    if 0 < levels[levels <= 12].sum() <= len(Y) / 4:
        design = pd.get_dummies(others.loc[:, levels <= 12].astype(str), dtype=float).to_numpy()
        yield without(design)
    for _, column in others.select_dtypes("float").items():
        if _is_sorted(column, restarts=len(Y) // 12):
            curve = SplineTransformer(int(np.clip(len(Y) // 15, 3, 10)))
            x = columns.normal_scores(column.to_numpy()[:, None])
            yield without(np.hstack([curve.fit_transform(x), design]))


def _is_ranked(target: pd.Series) -> bool:
    """Whether rows were put in order of a target, and it is no steadily growing total."""
    steps = np.abs(np.diff(target.dropna().to_numpy()))
    return follows_order(target) and not 1e-6 < steps.std() / steps.mean() < UNEVEN


def _is_sorted(column: pd.Series, restarts: int = 0) -> bool:
    """Whether measurements were put in order. Their gaps vary more than a clock's or a total's."""
    steps = np.diff(column.dropna().to_numpy())
    steps *= np.sign(np.sign(steps).sum())
    gaps = steps[steps >= 0]
    in_order = np.sum(steps < 0) <= restarts and len(np.unique(gaps.round(9))) > 3
    return bool(in_order and gaps.std() > UNEVEN * gaps.mean())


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
