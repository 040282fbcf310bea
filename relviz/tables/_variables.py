"""The columns that serve as inputs, and their encoding as one matrix."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtri

from relviz.fitting import blocks, standard_units
from relviz.tables import _columns as columns
from relviz.tables.reading import Decision, counted

MAX_CATEGORIES = 20
RARE = 3  # a category with fewer rows would be a far outlier once it is standardised
FLAGGED = 5  # from so many missing cells, their being missing is a feature
OTHER, MISSING = "(other)", "(missing)"
KNOTS = 200


class Measure:
    """A column of numbers. If it is skewed or heavy-tailed, its feature is its normal score."""

    def __init__(self, column: pd.Series, wild: np.ndarray | None) -> None:
        """`wild` has the values that were taken as missing. With None, all stay as they are."""
        self.name, self.wild, cells = str(column.name), wild, column.dropna().to_numpy()
        self.flagged = len(column) - len(cells) >= FLAGGED
        self.features = [self.name, *[f"{self.name} = {MISSING}"] * self.flagged]
        values, counts = np.unique(cells, return_counts=True)
        self.ranked = wild is not None and len(values) > 2 and _is_uneven(cells)
        reach = np.inf if self.ranked else columns.WILD_GAP * np.ptp(values)
        self.tame = values[0] - reach, values[-1] + reach
        scores = ndtri((counts.cumsum() - counts / 2) / len(cells))
        steps = np.linspace(scores[0], scores[-1], KNOTS)[:-1]
        knots = np.unique([*np.searchsorted(scores, steps), len(scores) - 1] * self.ranked)
        self.knots = values[knots.astype(int)], scores[knots.astype(int)]

    def encode(self, column: pd.Series) -> np.ndarray:
        cells = column.to_numpy(dtype=float)
        if self.wild is not None:
            wild = np.isin(cells, self.wild) | (cells != cells.clip(*self.tame))
            cells = np.where(wild, np.nan, cells)
        values = np.interp(cells, *self.knots) if self.ranked else cells
        return np.column_stack([values, *[np.isnan(cells)] * self.flagged])


def _is_uneven(cells: np.ndarray) -> bool:
    """Whether the skewness is past 1, the kurtosis past 6, the unit extreme, or a gap vast."""
    mean, scale = standard_units(cells[:, None])
    z = (cells - mean) / scale
    tailed, split = abs(np.mean(z**3)) > 1 or np.mean(z**4) > 6, np.diff(np.sort(z)).max()
    return bool(tailed or split > 0.6 * np.ptp(z) or abs(np.log10(scale[0])) > 15)


class Category:
    """A column of categories: one feature for a pair, and otherwise one for each."""

    def __init__(self, column: pd.Series) -> None:
        self.name = str(column.name)
        self.levels = [*column.cat.categories, *[MISSING] * int(column.hasnans)]
        self.features = [f"{self.name} = {v}" for v in self.levels[len(self.levels) == 2 :]]

    def encode(self, column: pd.Series) -> np.ndarray:
        """A category that was never seen is "(other)", or else missing."""
        codes, seen = pd.factorize(column)
        places = {columns.spelling_key(level): k for k, level in enumerate(self.levels)}
        places |= {level: k for k, level in enumerate(self.levels)}
        unknown = places.get(OTHER, places.get(MISSING, -1))
        texts = [columns.as_label(value) for value in seen]
        known = [places.get(t, places.get(columns.spelling_key(t), unknown)) for t in texts]
        codes = np.array([*known, places.get(MISSING, -1)])[codes]
        flags = pd.get_dummies(pd.Categorical.from_codes(codes, range(len(self.levels))))
        flags = flags.to_numpy()[:, int(len(self.levels) == 2) :]
        return np.where(codes[:, None] < 0, np.nan, flags) if (codes < 0).any() else flags


class Variables:
    """The encoding of some columns. Missing numbers stay NaN, for each fold to fill."""

    def __init__(self, values: pd.DataFrame, wild: Mapping[str, np.ndarray]) -> None:
        self.names = list(values.columns)
        self.coders = [
            Measure(column, wild.get(name)) if columns.is_numeric(column) else Category(column)
            for name, column in values.items()
        ]
        self.features = [feature for coder in self.coders for feature in coder.features]
        widths = np.array([len(coder.features) for coder in self.coders], dtype=int)
        self.owners = np.repeat(np.arange(len(widths)), widths)  # each feature's variable
        self.starts = widths.cumsum() - widths

    def encode(self, values: pd.DataFrame) -> np.ndarray:
        parts = [coder.encode(values[coder.name]) for coder in self.coders]
        return np.hstack([np.empty((len(values), 0)), *parts])

    def batches(self, values: pd.DataFrame) -> Iterator[np.ndarray]:
        """The encoded rows, a part at a time: a long table's matrix may not fit in memory."""
        for rows in blocks(len(values), len(self.features) + 100, 4_000_000):
            yield self.encode(values.iloc[rows])

    def decode(self, feature: int, values: np.ndarray) -> np.ndarray:
        """Values of a feature, in its column's own units."""
        coder = self.coders[self.owners[feature]]
        if isinstance(coder, Measure) and coder.ranked and self.features[feature] == coder.name:
            return np.interp(values, coder.knots[1], coder.knots[0])
        return values

    def by_variable(self, shares: np.ndarray) -> np.ndarray:
        """Add up the features of each variable: (..., features) -> (..., variables)."""
        return np.add.reduceat(shares, self.starts, axis=-1)


def choose_variables(
    table: pd.DataFrame, keep: Collection, categorical: Collection, decisions: list[Decision]
) -> pd.DataFrame:
    """The usable columns of a typed table, each as floats or as categories."""
    chosen = {}
    for name, column in table.items():
        reason = columns.reason_to_set_aside(column)
        useless = bool(reason and reason.startswith(("empty", "constant")))
        if useless or (reason and name not in keep):
            decisions.append(Decision(name, f"set aside: {reason}", "" if useless else "keep"))
        elif name in categorical:
            chosen[name] = _pooled(name, columns.as_labels(column), decisions)
        elif columns.is_numeric(column):
            chosen[name] = column
        elif columns.is_date(column):
            chosen[name] = columns.as_days(column)
            decisions.append(Decision(name, "dates, used as days since 1970", "drop"))
        else:
            labels = columns.as_labels(columns.one_spelling(column, decisions))
            chosen[name] = _pooled(name, labels, decisions)
    return pd.DataFrame(chosen, table.index)


def _pooled(name: str, labels: pd.Categorical, decisions: list[Decision]) -> pd.Series:
    """Categories, with the rare ones as one."""
    column = pd.Series(labels)
    counts = column.value_counts()
    rare = counts[(counts < RARE) | (np.arange(len(counts)) >= MAX_CATEGORIES)]
    note = f"categorical, {len(counts):,} " + ("category" if len(counts) == 1 else "categories")
    if 1 < len(rare) < len(counts) or len(counts) > MAX_CATEGORIES:
        rare = rare[1:] if len(rare) == len(counts) else rare
        column = column.astype(object).mask(column.isin(rare.index), OTHER).astype("category")
        note += f"; the {len(rare):,} rarest ({counted(rare.sum(), 'row')}) are one"
    decisions.append(Decision(name, note, "numeric, drop"))
    return column
